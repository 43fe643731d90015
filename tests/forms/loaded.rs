//! Forms loaded from JSON, and built in code.

use elicit_runtime::form::{Answer, Field, Flaw, Form, Format, Revision, Rule};
use serde_json::json;

use crate::{one_field, rule, schema};

#[test]
fn a_field_that_cannot_be_asked_is_refused_by_name() {
    let cases = [
        (json!({ "type": "object" }), Flaw::Nested),
        (json!({ "type": ["string", "null"] }), Flaw::SeveralTypes),
        (json!(true), Flaw::NotAnObject),
        (json!({}), Flaw::MissingKeyword),
        (json!({ "$ref": "#/a" }), Flaw::UnsupportedKeyword),
        (json!({ "type": "string", "pattern": "a" }), Flaw::UnsupportedKeyword),
        (json!({ "type": "string", "minimum": 1 }), Flaw::UnsupportedKeyword),
        (json!({ "type": "string", "oneOf": [{ "title": "A" }] }), Flaw::BadKeyword),
        (json!({ "type": "string", "format": "uuid" }), Flaw::UnknownFormat),
        (json!({ "type": "string", "format": "date", "maxLength": 9 }), Flaw::FormatCannotFit),
        (json!({ "type": "string", "title": 1 }), Flaw::BadKeyword),
        (json!({ "type": "string", "minLength": "1" }), Flaw::BadKeyword),
        (json!({ "type": "string", "minLength": -1 }), Flaw::BadCount),
        (json!({ "type": "string", "maxLength": 1.5 }), Flaw::BadCount),
        (json!({ "type": "string", "minLength": 3, "maxLength": 2 }), Flaw::MinAboveMax),
        (json!({ "type": "string", "enum": [] }), Flaw::NoOptions),
        (json!({ "type": "string", "enum": [1] }), Flaw::BadKeyword),
        (json!({ "type": "string", "enum": ["a", "a"] }), Flaw::RepeatedOption),
        (json!({ "type": "integer", "enum": [1, 2] }), Flaw::UnsupportedKeyword),
        (json!({ "type": "integer", "minimum": 1.2, "maximum": 1.8 }), Flaw::MinAboveMax),
        (json!({ "type": "number", "minimum": 2, "maximum": 1 }), Flaw::MinAboveMax),
        (json!({ "type": "array" }), Flaw::MissingKeyword),
        (json!({ "type": "array", "items": { "type": "object" } }), Flaw::FreeList),
        (
            json!({ "type": "array", "items": { "type": "string", "enum": ["a"] }, "minItems": 2 }),
            Flaw::TooFewOptions,
        ),
        (
            json!({ "type": "array", "items": { "type": "string", "enum": ["a"] }, "default": ["b"] }),
            Flaw::Default(Rule::Option),
        ),
        (
            json!({ "type": "array", "items": { "type": "string", "enum": ["a"] }, "default": ["a", "a"] }),
            Flaw::Default(Rule::Repeated),
        ),
        (json!({ "type": "string", "format": "email", "default": "x" }), Flaw::Default(Rule::Format)),
        (json!({ "type": "string", "default": {} }), Flaw::Default(Rule::Type)),
        (json!({ "type": "boolean", "default": "true" }), Flaw::Default(Rule::Type)),
        (json!({ "type": "integer", "default": 1.5 }), Flaw::Default(Rule::Type)),
    ];
    for (field, flaw) in cases {
        let error = Form::from_json(&one_field(&field)).unwrap_err();
        assert_eq!((error.flaw(), error.field()), (flaw, Some("x")), "{field}");
    }
}

#[test]
fn a_malformed_schema_is_told_what_is_wrong() {
    let cases = [
        (
            r#"{"type":"object","properties":{"x":{"type":"string","pattern":"^a"}}}"#,
            "field `x`: `pattern` is not supported here, and is never ignored; remove it",
        ),
        (
            r#"{"type":"object","properties":{},"additionalProperties":{"type":"string"}}"#,
            "`additionalProperties` is not supported here, and is never ignored; remove it",
        ),
        (
            r#"{"type":"object","properties":{"x":{"type":"string"},"x":{"type":"string"}}}"#,
            "field `x`: two fields have this name; give each its own",
        ),
        (
            r#"{"type":"object","properties":{"x":{"type":"string","type":"number"}}}"#,
            "field `x`: `type` is given twice",
        ),
        (
            r#"{"type":"object","properties":{},"required":["\u001b[2J"]}"#,
            r"field `\u{1b}[2J`: the form has no such field",
        ),
        (r#"{"type":"array","properties":{}}"#, r#"`type` must be "object""#),
        (r#"{"type":"object"}"#, "`properties` is missing"),
        ("{\n\"type\" 1}", "this is not valid JSON (line 2, column 8)"),
    ];
    for (schema, message) in cases {
        assert_eq!(Form::from_json(schema).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_root_schema_keyword_and_a_form_with_no_fields_are_allowed() {
    let form = Form::from_json(
        r#"{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","properties":{}}"#,
    )
    .unwrap();
    assert_eq!(schema(&form), json!({ "type": "object", "properties": {} }));
    assert!(matches!(form.read(r#"{"action":"accept"}"#), Ok(Answer::Accepted(_))));
}

#[test]
fn a_loaded_form_keeps_its_order_and_its_enum_styles() {
    let text = concat!(
        r#"{"type":"object","properties":{"#,
        r#""z":{"type":"string","title":"Z","enum":["a"],"enumNames":["Ant"],"default":"a"},"#,
        r#""y":{"type":"string","title":"Y","oneOf":[{"const":"a","title":"Ant"}]},"#,
        r#""x":{"type":"string","title":"X","enum":["a"]}"#,
        r#"},"required":["y"]}"#
    );
    assert_eq!(Form::from_json(text).unwrap().schema(Revision::V2025_11_25).unwrap().to_string(), text);
}

#[test]
fn an_integers_loose_bounds_admit_the_same_integers() {
    let form =
        Form::from_json(&one_field(&json!({ "type": "integer", "minimum": 0.5, "maximum": 1e30 }))).unwrap();
    assert_eq!(schema(&form)["properties"]["x"], json!({ "type": "integer", "title": "X", "minimum": 1 }));
}

#[test]
fn the_untyped_answer_keeps_what_it_ignores() {
    let form = Form::new([Field::text("b"), Field::number("a"), Field::boolean("c").optional()]).unwrap();
    let result = r#"{"action":"accept","content":{"a":30,"b":"x","c":null,"d":["e"]},"_meta":{"k":1}}"#;
    let Ok(Answer::Accepted(values)) = form.read(result) else { panic!() };
    assert_eq!(serde_json::to_string(&values).unwrap(), r#"{"b":"x","a":30}"#);
    assert_eq!((values.get("b"), values.get("c"), values.get("d")), (Some(&json!("x")), None, None));
    assert_eq!((&values.unknown()["d"], &values.beside()["_meta"]), (&json!(["e"]), &json!({ "k": 1 })));
}

#[test]
fn an_empty_option_can_be_picked_where_it_is_offered() {
    let form = Form::new([Field::select("x", ["", "a"])]).unwrap();
    assert_eq!(form.read_content(r#"{"x":""}"#).unwrap().get("x"), Some(&json!("")));
    assert_eq!(
        rule(Form::new([Field::select("x", ["a"])]).unwrap().read_content(r#"{"x":""}"#)),
        Rule::Required
    );
}

#[test]
fn a_form_built_in_code_is_the_form_that_its_schema_loads_as() {
    let form = Form::new([
        Field::text("mail")
            .titled("Address")
            .described("For the receipt")
            .formatted(Format::Email)
            .min_length(5)
            .max_length(80),
        Field::integer("n").min(1).max(9_u64).suggest(3).optional(),
        Field::multi_select("sizes", [("s", "Small"), ("l", "Large")])
            .min_items(1)
            .max_items(2)
            .suggest(["l"]),
    ]);
    let expected = json!({
        "type": "object",
        "properties": {
            "mail": { "type": "string", "title": "Address", "description": "For the receipt", "minLength": 5, "maxLength": 80, "format": "email" },
            "n": { "type": "integer", "title": "N", "minimum": 1, "maximum": 9, "default": 3 },
            "sizes": {
                "type": "array", "title": "Sizes", "minItems": 1, "maxItems": 2, "default": ["l"],
                "items": { "anyOf": [{ "const": "s", "title": "Small" }, { "const": "l", "title": "Large" }] },
            },
        },
        "required": ["mail", "sizes"],
    });
    assert_eq!(schema(&form.unwrap()), expected);
    assert_eq!(schema(&Form::from_json(&expected).unwrap()), expected);
}

#[test]
fn a_form_built_in_code_is_held_to_the_same_rules() {
    let cases = [
        (Field::text("x").min(1), Flaw::RangeMisplaced),
        (Field::integer("x").max_length(1), Flaw::LengthMisplaced),
        (Field::integer("x").min(0.5), Flaw::FractionalBound),
        (Field::number("x").max(f64::NAN), Flaw::NotFinite),
        (Field::number("x").suggest(f64::INFINITY), Flaw::Default(Rule::Type)),
        (Field::integer("x").max(1).min(2), Flaw::MinAboveMax),
        (Field::integer("x").multiline(), Flaw::MultilineMisplaced),
        (Field::text("x").multiline().formatted(Format::Date), Flaw::MultilineMisplaced),
        (Field::text("x").own_text("Other"), Flaw::OwnTextMisplaced),
        (Field::select("x", ["a"]).own_text("Or a new password"), Flaw::SecretName),
        (Field::select("x", [""; 0]), Flaw::NoOptions),
        (Field::text("x").titled("Your password"), Flaw::SecretName),
    ];
    for (field, flaw) in cases {
        assert_eq!(Form::new([field]).unwrap_err().flaw(), flaw);
    }
}
