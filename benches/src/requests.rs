//! Requests as rmcp's own type, and the race to build one.

use elicit_runtime::Form;
use elicit_runtime::protocol::{Request, Revision};
use elicit_runtime::rmcp::to_request;
use rmcp::model::{ElicitRequest, ElicitRequestParams, ElicitationSchema};
use serde::Serialize;
use serde_json::{Value, json};

use crate::race::{Races, Side};

pub fn rmcp_request(message: &str, requested_schema: ElicitationSchema) -> ElicitRequest {
    let message = message.to_owned();
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema })
}

/// A request, without its `_meta` and the two keywords that schemars puts at the root of a schema.
pub fn without_annotations(request: &impl Serialize) -> Value {
    let mut request = json!(request);
    request["params"].as_object_mut().unwrap().remove("_meta");
    let schema = request["params"]["requestedSchema"].as_object_mut().unwrap();
    schema.retain(|keyword, _| keyword != "$schema" && keyword != "title");
    request
}

/// Races `request`. `shape` ends its name.
pub fn race_request<T>(
    races: &mut Races,
    shape: &str,
    form: impl Fn() -> Form<T>,
    schema: impl Fn() -> ElicitationSchema,
) {
    const MESSAGE: &str = "Tell us about your team";
    let ours = || to_request(&Request::form(MESSAGE, form()).unwrap(), Revision::V2026_07_28).unwrap();
    let peer = || rmcp_request(MESSAGE, schema());
    assert_eq!(without_annotations(&ours()), without_annotations(&peer()));
    races.run(&format!("request{shape}"), [Side::new("ours", ours), Side::new("rmcp's from_type", peer)]);
}
