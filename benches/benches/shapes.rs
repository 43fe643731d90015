//! Forms and answers that are unlike the ten-field one.

use std::time::Duration;

use elicit_benches::loaded::{Case, options, reversed};
use elicit_benches::peers::{race_checking, race_loading, race_reading};
use elicit_benches::profile::Profile;
use elicit_benches::race::Races;
use elicit_benches::requests::race_request;
use elicit_runtime::Elicit;
use garde::Validate;
use rmcp::model::{ElicitationSchema, EnumSchema, PrimitiveSchemaDefinition};
use rmcp::schemars::{self, JsonSchema};
use seq_macro::seq;
use serde::Deserialize;
use serde_json::{Value, json};

/// Races a struct of so many bounded text fields.
macro_rules! race_fields {
    ($races:expr, $shape:literal, $count:literal) => {{
        seq!(N in 0..$count {
            #[derive(Debug, PartialEq, Elicit, Deserialize, Validate, JsonSchema)]
            struct Lines {#(
                #[elicit(title = "Line", min_length = 1, max_length = 80)]
                #[garde(length(chars, min = 1, max = 80))]
                #[schemars(title = "Line")]
                line~N: String,
            )*}
        });
        let answer: Value = (0..$count).map(|at| (format!("line{at}"), "A line of ordinary text")).collect();
        race_reading::<Lines>($races, $shape, &answer.to_string());
        race_request($races, $shape, Lines::form, || ElicitationSchema::from_type::<Lines>().unwrap());
    }};
}

fn main() {
    let races = &mut Races::lasting(Duration::from_secs(1));
    race_fields!(races, ", 1 field", 1);
    race_fields!(races, ", 100 fields", 100);
    answers(races);
    loaded_forms(races);
    changed_forms(races);
}

/// Other answers to the ten-field form.
fn answers(races: &mut Races) {
    let Case { schema, answer } = Case::profile();
    let with = |changes: Value| {
        let mut answer = answer.as_object().unwrap().clone();
        answer.extend(changes.as_object().unwrap().clone());
        answer.retain(|_, value| !value.is_null());
        Value::from(answer).to_string()
    };
    let note = |text: &str| with(json!({ "note": text.repeat(5_000) }));
    let answers = [
        (", reverse order", reversed(&answer).to_string()),
        (", indented", format!("{answer:#}")),
        (", a blank", with(json!({ "note": null }))),
        (", 3 unknown fields", with(json!({ "source": "web", "attempt": 2, "tags": ["new"] }))),
        (", long text", note("Plain words. ")),
        (", long non-ASCII text", note("Größe, 大きさ 📏. ")),
        (", long text with escapes", note("A \"quoted\" line.\n")),
        (", 1 invalid field", with(json!({ "seats": 501 }))),
        (
            ", 4 invalid fields",
            with(json!({ "name": "", "email": "@", "start_date": "2027-02-30", "seats": 0 })),
        ),
    ];
    for (shape, answer) in answers {
        race_reading::<Profile>(races, shape, &answer);
        race_checking(races, shape, &schema, &answer.parse().unwrap());
    }
}

fn loaded_forms(races: &mut Races) {
    let cases = [
        (", 1 field", Case::of_fields(1)),
        (", 100 fields", Case::of_fields(100)),
        (", 1,000 fields", Case::of_fields(1_000)),
        (", 1,000 options", Case::of_options(1_000, (0..1_000).step_by(100))),
        (", 10,000 options", Case::of_options(10_000, (0..10_000).step_by(100))),
    ];
    for (shape, Case { schema, answer }) in cases {
        race_loading(races, shape, &schema);
        race_checking(races, shape, &schema, &answer);
    }

    let Case { schema, answer } = Case::of_fields(1_000);
    let cases = [
        (", 1,000 fields in reverse", Case { schema, answer: reversed(&answer) }),
        (", 10,000 options, 3 picked", Case::of_options(10_000, [7_000, 24, 88])),
        (", 10,000 options, all in reverse", Case::of_options(10_000, (0..10_000).rev())),
    ];
    for (shape, Case { schema, answer }) in cases {
        race_checking(races, shape, &schema, &answer);
    }
}

/// Requests for forms that are changed for each call, so that no schema is cached.
fn changed_forms(races: &mut Races) {
    #[derive(Elicit, JsonSchema)]
    #[expect(dead_code, reason = "no answer is read")]
    struct Pick {
        #[elicit(options)]
        project: String,
    }

    let form = || Profile::form().suggest("name", "Example").unwrap();
    race_request(races, ", a suggestion", form, || {
        let mut schema = ElicitationSchema::from_type::<Profile>().unwrap();
        if let Some(PrimitiveSchemaDefinition::String(name)) = schema.properties.get_mut("name") {
            name.default = Some("Example".to_owned());
        }
        schema
    });

    for (shape, options) in [(", 20 live options", options(20)), (", 10,000 live options", options(10_000))] {
        race_request(
            races,
            shape,
            || Pick::form().options("project", &options).unwrap(),
            || {
                let mut schema = ElicitationSchema::from_type::<Pick>().unwrap();
                let select = EnumSchema::builder(options.clone()).title("Project").build();
                schema.properties.insert("project".to_owned(), PrimitiveSchemaDefinition::Enum(select));
                schema
            },
        );
    }
}
