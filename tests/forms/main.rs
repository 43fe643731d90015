//! Forms and the protocol.

mod answers;
mod checks;
mod docs;
mod formats;
#[cfg(feature = "full")]
mod in_dialogs;
mod limits;
mod loaded;
mod oracle;
mod other_sdks;
mod own_text;
mod prefill;
mod protocol;
mod reference;
#[cfg(feature = "full")]
mod rmcp_requests;
mod run_time;
mod schemas;
mod secrets;
mod sizes;
mod types;

use elicit_runtime::form::{Form, Invalid, Revision, Rule};
use serde_json::{Value, json};

fn schema<T>(form: &Form<T>) -> Value {
    form.schema(Revision::V2026_07_28).unwrap().to_value()
}

/// The schema of a form whose one field, `x`, is required.
fn one_field(field: &Value) -> Value {
    json!({ "type": "object", "properties": { "x": field }, "required": ["x"] })
}

fn broken(invalid: &Invalid) -> Vec<(&str, Rule)> {
    invalid.failures().iter().map(|failure| (failure.field(), failure.rule())).collect()
}

/// The rule that a content's only failing field broke.
#[track_caller]
fn rule<T>(read: Result<T, Invalid>) -> Rule {
    let Err(invalid) = read else { panic!("the answer was accepted") };
    let [failure] = invalid.failures() else { panic!("not one failure: {invalid}") };
    failure.rule()
}
