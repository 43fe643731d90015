//! A request says the same as rmcp's type as it does as JSON.

use elicit_runtime::form::{Form, Revision};
use elicit_runtime::protocol::Request;
use elicit_runtime::rmcp::to_request;
use proptest::proptest;
use serde_json::{Value, json};

use crate::oracle::{form_and_content, seeded};

/// rmcp writes a number's bounds as floats, and keywords in an order of its own. That of the fields counts.
fn comparable(request: &Value) -> (Vec<String>, Value) {
    let mut schema = request["params"]["requestedSchema"].clone();
    let fields = schema["properties"].as_object_mut().unwrap();
    for field in fields.values_mut().filter(|field| field["type"] == "number") {
        for value in field.as_object_mut().unwrap().values_mut() {
            *value = value.as_f64().map_or_else(|| value.clone(), Value::from);
        }
    }
    (fields.keys().cloned().collect(), schema)
}

fn assert_same(form: Form) {
    let request = Request::form("Hello", form).unwrap();
    for revision in [Revision::V2025_06_18, Revision::V2025_11_25, Revision::V2026_07_28] {
        let expected = request.to_json(revision).map(|json| comparable(&json.to_value()));
        // The third comes from the cache.
        for _ in 0..3 {
            assert_eq!(to_request(&request, revision).map(|typed| comparable(&json!(typed))), expected);
        }
    }
}

#[test]
fn any_form_keeps_its_schema() {
    proptest!(seeded(200), |((_, schema) in form_and_content())| assert_same(Form::from_json(&schema).unwrap()));
}

#[test]
fn descriptions_defaults_and_enum_names_are_kept_in_the_forms_order() {
    let titled = json!([{ "const": "a", "title": "A" }]);
    let fields = [
        json!({ "type": "string", "default": "a" }),
        json!({ "type": "integer", "default": 2 }),
        json!({ "type": "number", "default": 2.5 }),
        json!({ "type": "boolean", "default": true }),
        json!({ "type": "string", "enum": ["a"], "default": "a" }),
        json!({ "type": "string", "enum": ["a"], "enumNames": ["A"], "default": "a" }),
        json!({ "type": "string", "oneOf": titled, "default": "a" }),
        json!({ "type": "array", "items": { "type": "string", "enum": ["a"] }, "default": ["a"] }),
        json!({ "type": "array", "items": { "anyOf": titled }, "default": ["a"] }),
    ];
    let named = fields.into_iter().zip(('a'..='z').rev()).map(|(mut field, name)| {
        field["description"] = "Help".into();
        (name, field)
    });
    assert_same(
        Form::from_json(&json!({ "type": "object", "properties": named.collect::<Value>() })).unwrap(),
    );
}

#[test]
fn a_form_that_is_changed_after_use_sends_its_new_schema() {
    let form = Form::from_json(r#"{"type":"object","properties":{"name":{"type":"string"}}}"#).unwrap();
    assert_same(form.clone());
    assert_same(form.suggest("name", "Example").unwrap());
}
