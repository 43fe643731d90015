//! Forms and answers that are unlike the ten-field one.

use std::hint::black_box;
use std::time::Duration;

use elicit_benches::loaded::{Case, options, reversed};
use elicit_benches::peers::{garde_checked, race_checking, race_loading, race_reading};
use elicit_benches::profile::Profile;
use elicit_benches::race::{Races, Side};
use elicit_benches::requests::{race_changed_request, race_request};
use elicit_runtime::Elicit;
use elicit_runtime::form::Input;
use garde::Validate;
use rmcp::model::{EnumSchema, PrimitiveSchemaDefinition};
use rmcp::schemars::{self, JsonSchema};
use seq_macro::seq;
use serde::Deserialize;
use serde_json::{Value, json};

/// A struct of so many bounded text fields, with the peers' derives or without.
macro_rules! lines {
    ($name:ident, $count:literal, [$($derive:ident),*] $(#[$attribute:meta])*) => {
        seq!(N in 0..$count {
            #[derive(Debug, PartialEq, Elicit $(, $derive)*)]
            struct $name {#(
                #[elicit(title = "Line", min_length = 1, max_length = 80)]
                $(#[$attribute])*
                line~N: String,
            )*}
        });
    };
    ($name:ident, $count:literal) => {
        lines!($name, $count, [Deserialize, Validate, JsonSchema] #[garde(length(chars, min = 1, max = 80))] #[schemars(title = "Line")]);
    };
}

lines!(One, 1);
lines!(Hundred, 100);
lines!(Thousand, 1000, []);

const LINE: &str = "A line of ordinary text";

fn lines(count: usize) -> Value {
    (0..count).map(|at| (format!("line{at}"), LINE)).collect()
}

fn main() {
    let races = &mut Races::lasting(Duration::from_secs(1));
    race_reading::<One>(races, ", 1 field", &lines(1).to_string());
    race_request::<One>(races, ", 1 field");
    race_reading::<Hundred>(races, ", 100 fields", &lines(100).to_string());
    race_request::<Hundred>(races, ", 100 fields");
    thousand_fields(races, "read_text", [1_000, 100].map(|count| lines(count).to_string()), |text| {
        serde_json::from_str(text)
    });
    thousand_fields(races, "read_value", [1_000, 100].map(lines), |value| Hundred::deserialize(value));
    answers(races);
    loaded_forms(races);
    changed_forms(races);
}

/// The peers' derives are too slow to compile for a thousand fields, so they read a hundred ten times.
fn thousand_fields<A>(
    races: &mut Races,
    name: &str,
    [whole, tenth]: [A; 2],
    parse: fn(&A) -> serde_json::Result<Hundred>,
) where
    for<'a> &'a A: Into<Input<'a>>,
{
    let ours = || Thousand::form().read_content(black_box(&whole)).unwrap();
    let peer = || [(); 10].map(|()| garde_checked(parse(black_box(&tenth)).unwrap()).unwrap());
    assert_eq!(
        [format!("{:?}", ours()), format!("{:?}", peer())].map(|read| read.matches(LINE).count()),
        [1_000; 2]
    );
    races.run(
        &format!("{name}, 1,000 fields"),
        [Side::new("ours", ours), Side::new("serde + garde, in tenths", peer)],
    );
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

    race_changed_request::<Profile>(
        races,
        ", a suggestion",
        |form| form.suggest("name", "Example"),
        |schema| {
            if let Some(PrimitiveSchemaDefinition::String(name)) = schema.properties.get_mut("name") {
                name.default = Some("Example".to_owned());
            }
        },
    );
    for (shape, options) in [(", 20 live options", options(20)), (", 10,000 live options", options(10_000))] {
        race_changed_request::<Pick>(
            races,
            shape,
            |form| form.options("project", &options),
            |schema| {
                let select = EnumSchema::builder(options.clone()).title("Project").build();
                schema.properties.insert("project".to_owned(), PrimitiveSchemaDefinition::Enum(select));
            },
        );
    }
}
