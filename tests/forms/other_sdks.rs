//! Schemas as other SDKs write them.

use elicit_runtime::form::{Answer, Fault, Flaw, Form};
use serde_json::{Value, json};

use crate::{one_field, schema};

/// The field as we send it on, without its title.
fn sent(field: &Value) -> Value {
    let mut sent = schema(&Form::from_json(&one_field(field)).unwrap())["properties"]["x"].take();
    sent.as_object_mut().unwrap().remove("title");
    sent
}

#[test]
fn a_keyword_that_changes_no_verdict_is_passed_over_and_not_sent_on() {
    let extra = json!({
        "$comment": "c", "$id": "urn:a", "$defs": { "Unused": { "pattern": "a" } }, "examples": [1], "deprecated": true,
        "readOnly": true, "x-order": { "type": 3 }, "ui:widget": "w", "nullable": true, "default": null, "uniqueItems": true,
    });
    let noted = |mut schema: Value| {
        schema.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        schema
    };
    let (option, items) = (json!({ "const": "a", "title": "A" }), json!({ "type": "string", "enum": ["a"] }));
    let cases = [
        (json!({ "type": "string", "format": "textarea" }), json!({ "type": "string" })),
        (json!({ "type": "integer", "format": "uint8" }), json!({ "type": "integer" })),
        (json!({ "type": "number", "format": "double" }), json!({ "type": "number" })),
        (
            json!({ "type": "string", "oneOf": [noted(option.clone())] }),
            json!({ "type": "string", "oneOf": [option] }),
        ),
        (
            json!({ "type": "array", "items": noted(items.clone()) }),
            json!({ "type": "array", "items": items }),
        ),
    ];
    for (field, plain) in cases {
        assert_eq!(sent(&noted(field)), plain);
    }
    for open in [json!(true), json!({})] {
        let root = json!({ "type": "object", "properties": {}, "title": "T", "description": "D", "additionalProperties": open });
        let form = Form::from_json(&noted(root)).unwrap();
        assert_eq!(schema(&form), json!({ "type": "object", "properties": {} }));
        assert!(form.read_content(r#"{"other":1}"#).is_ok());
    }
}

#[test]
fn any_other_constraint_is_refused_by_name_wherever_it_stands() {
    let keywords = "pattern, multipleOf, not, allOf, if, $ref, $dynamicRef, contains, prefixItems, propertyNames, \
        patternProperties, minProperties, dependentRequired, unevaluatedProperties, formatMinimum";
    for keyword in keywords.split(", ") {
        let schemas = [
            json!({ "type": "object", "properties": {}, keyword: false }),
            one_field(&json!({ "type": "string", keyword: false })),
            one_field(&json!({ "type": "number", keyword: false })),
            one_field(&json!({ "type": "string", "oneOf": [{ "const": "a", keyword: false }] })),
            one_field(
                &json!({ "type": "array", "items": { "type": "string", "enum": ["a"], keyword: false } }),
            ),
        ];
        for schema in schemas {
            let error = Form::from_json(&schema).unwrap_err();
            assert_eq!(error.flaw(), Flaw::UnsupportedKeyword, "{schema}");
            assert!(error.to_string().contains(&format!("`{keyword}`")), "{error}");
        }
    }
}

#[test]
fn what_mcp_lacks_goes_out_in_the_nearest_words_that_it_has() {
    let text = |value: &str| json!({ "type": "string", "const": value });
    let select = |values: &[&str]| json!({ "type": "string", "enum": values });
    let cases = [
        (text("a"), select(&["a"])),
        (json!({ "type": "string", "const": "a", "enum": ["a", "b"] }), select(&["a"])),
        (json!({ "type": "string", "enum": ["a", "bb"], "maxLength": 1 }), select(&["a"])),
        (json!({ "anyOf": [text("a"), select(&["b", "c"])] }), select(&["a", "b", "c"])),
        (json!({ "type": "array", "items": text("a") }), json!({ "type": "array", "items": select(&["a"]) })),
        (json!({ "type": "integer", "const": 3 }), json!({ "type": "integer", "minimum": 3, "maximum": 3 })),
        (
            json!({ "type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 4.5, "minimum": -3 }),
            json!({ "type": "integer", "minimum": 1, "maximum": 4 }),
        ),
        (json!({ "type": "number", "exclusiveMinimum": 0 }), json!({ "type": "number", "minimum": 0 })),
        (json!({ "type": "boolean", "const": true }), json!({ "type": "boolean", "default": false })),
    ];
    for (field, expected) in cases {
        assert_eq!(sent(&field), expected, "{field}");
    }
}

#[test]
fn const_and_exclusive_bounds_are_enforced_and_named() {
    let cases = [
        (
            json!({ "type": "number", "exclusiveMinimum": 0 }),
            json!(5e-324),
            json!(-0.0),
            "must be more than 0",
        ),
        (
            json!({ "type": "number", "exclusiveMaximum": 1.5 }),
            json!(1.25),
            json!(1.5),
            "must be less than 1.5",
        ),
        (
            json!({ "type": "number", "minimum": 2, "exclusiveMinimum": true }),
            json!(3),
            json!(2),
            "must be more than 2",
        ),
        (
            json!({ "type": "number", "minimum": 2, "exclusiveMinimum": 1 }),
            json!(2),
            json!(1.5),
            "must be at least 2",
        ),
        (
            json!({ "type": "integer", "exclusiveMaximum": u64::MAX }),
            json!(u64::MAX - 1),
            json!(u64::MAX),
            "must be at most 18446744073709551614",
        ),
        (json!({ "type": "number", "const": 3 }), json!(3.0), json!(4), "must be 3"),
        (json!({ "type": "boolean", "const": true }), json!(true), json!(false), "must be true"),
        (json!({ "type": "boolean", "enum": [false] }), json!(false), json!(true), "must be false"),
    ];
    for (field, valid, invalid, message) in cases {
        let form = Form::from_json(&one_field(&field)).unwrap();
        assert!(form.read_content(&json!({ "x": valid })).is_ok(), "{field}");
        assert_eq!(
            form.read_content(&json!({ "x": invalid })).unwrap_err().to_string(),
            format!("`x` {message}")
        );
    }
}

#[test]
fn a_field_that_nothing_could_answer_or_that_is_secret_is_refused() {
    let cases = [
        (json!({ "type": "number", "exclusiveMinimum": 1, "maximum": 1 }), Flaw::MinAboveMax),
        (json!({ "type": "number", "minimum": 1, "exclusiveMaximum": 1 }), Flaw::MinAboveMax),
        (json!({ "type": "integer", "exclusiveMinimum": 1, "exclusiveMaximum": 2 }), Flaw::MinAboveMax),
        (json!({ "type": "integer", "exclusiveMinimum": 1e300 }), Flaw::OutsideType),
        (json!({ "type": "integer", "const": 1.5 }), Flaw::Unanswerable),
        (json!({ "type": "number", "const": 0, "exclusiveMinimum": 0 }), Flaw::Unanswerable),
        (json!({ "type": "string", "const": "a", "minLength": 2 }), Flaw::Unanswerable),
        (json!({ "type": "string", "const": "a", "enum": ["b"] }), Flaw::NoOptions),
        (json!({ "type": "string", "const": 1 }), Flaw::BadKeyword),
        (json!({ "type": "string", "format": "password", "writeOnly": true }), Flaw::SecretName),
    ];
    for (field, flaw) in cases {
        assert_eq!(Form::from_json(&one_field(&field)).unwrap_err().flaw(), flaw, "{field}");
    }
}

#[test]
fn a_closed_form_refuses_an_unknown_field_without_quoting_it_and_can_still_be_declined() {
    let form = Form::from_json(r#"{"type":"object","properties":{},"additionalProperties":false}"#).unwrap();
    let invalid = form.read_content(r#"{"colour":null}"#).unwrap_err();
    assert_eq!(invalid.fault(), Some(Fault::UnknownField));
    assert!(!invalid.to_string().contains("colour"));
    assert_eq!(form.read(r#"{"action":"decline","content":{"colour":1}}"#), Ok(Answer::Declined));
    assert!(form.read(r#"{"action":"accept","content":{},"_meta":{}}"#).is_ok());
}

#[test]
fn a_refusal_names_the_cause_and_the_remedy() {
    let cases = [
        (json!({ "type": "integer", "enum": [1, 2] }), "options must be text"),
        (json!({ "type": "array", "items": { "type": "integer", "enum": [1, 2] } }), "must be text"),
        (json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] }), "`x: T = None` in pydantic"),
        (json!({ "type": ["string", "null"] }), "`.optional()`"),
        (json!({ "$ref": "#/$defs/Seat" }), "`Literal[..]` in pydantic"),
        (json!({ "type": "array", "items": { "$ref": "#/$defs/Seat" } }), "`Literal[..]` in pydantic"),
        (json!({ "type": "string", "format": "uuid" }), "`uuid` is an unknown format"),
    ];
    for (field, words) in cases {
        let message = Form::from_json(&one_field(&field)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
