//! Schemas of any size, each with a valid answer.

use elicit_runtime::Elicit;
use serde_json::{Map, Value, json};

use crate::peers::schema_of;
use crate::profile::{ANSWER, Profile};

pub struct Case {
    pub schema: Value,
    pub answer: Value,
}

impl Case {
    pub fn profile() -> Self {
        Self { schema: schema_of(&Profile::form()), answer: serde_json::from_str(ANSWER).unwrap() }
    }

    /// The profile's fields, again and again.
    pub fn of_fields(count: usize) -> Self {
        let Self { schema, answer } = Self::profile();
        let fields = schema["properties"].as_object().unwrap().iter().cycle().zip(0..count);
        Self::of(
            fields.map(|((name, field), at)| (format!("{name}_{at}"), field.clone(), answer[name].clone())),
        )
    }

    /// A select with its last option picked, and a multi-select with these.
    pub fn of_options(count: usize, picks: impl IntoIterator<Item = usize>) -> Self {
        let options = options(count);
        let select = json!({ "type": "string", "enum": options });
        let picks = picks.into_iter().map(|at| options[at].as_str()).collect();
        Self::of([
            ("many".into(), json!({ "type": "array", "items": select }), picks),
            ("one".into(), select, json!(options.last())),
        ])
    }

    fn of(fields: impl IntoIterator<Item = (String, Value, Value)>) -> Self {
        let (properties, answer): (Map<_, _>, Map<_, _>) =
            fields.into_iter().map(|(name, field, value)| ((name.clone(), field), (name, value))).unzip();
        let required: Vec<_> = properties.keys().collect();
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        Self { schema, answer: answer.into() }
    }
}

pub fn options(count: usize) -> Vec<String> {
    (0..count).map(|at| format!("option-{at}")).collect()
}

pub fn reversed(answer: &Value) -> Value {
    answer.as_object().unwrap().clone().into_iter().rev().collect()
}
