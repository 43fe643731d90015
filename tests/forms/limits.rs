//! Each limit of a form: at it, just past it, and far past it.

use elicit_runtime::form::{Fault, Field, Flaw, Form};
use serde_json::{Map, Value, json};

use crate::one_field;

const MIB: usize = 1 << 20;
const MAX_FIELDS: usize = 2_000;
const MAX_OPTIONS: usize = 50_000;
const MAX_SCHEMA_BYTES: usize = 8 * MIB;

fn names(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|n| format!("n{n}"))
}

#[test]
fn an_answer_is_at_most_a_mebibyte_as_text_and_as_a_value() {
    let form = Form::new([Field::text("x")]).unwrap();
    let content = |bytes: usize| json!({ "x": "a".repeat(bytes - r#"{"x":""}"#.len()) });
    assert!(form.read_content(&content(MIB).to_string()).is_ok() && form.read_content(&content(MIB)).is_ok());
    for bytes in [MIB + 2, 16 * MIB] {
        assert_eq!(form.read_content(&content(bytes)).unwrap_err().fault(), Some(Fault::TooLarge(MIB)));
    }
    for bytes in [MIB + 1, 16 * MIB] {
        assert_eq!(form.read_content(&" ".repeat(bytes)).unwrap_err().fault(), Some(Fault::TooLarge(MIB)));
    }
}

#[test]
fn whatever_a_value_holds_counts_towards_a_limit_that_can_be_set() {
    let form = Form::new([Field::multi_select("x", ["a"])]).unwrap().answer_limit(100);
    let results = [
        json!({ "action": "accept", "content": { "x": vec!["a"; 50] } }),
        json!({ "action": "accept", "content": { "y": vec![""; 50] } }),
        json!({ "action": "decline", "content": names(50).map(|name| (name, json!(1))).collect::<Map<_, _>>() }),
        json!({ "action": "cancel", "_meta": { "a": "b".repeat(100) } }),
    ];
    for result in results {
        assert_eq!(form.read(&result).unwrap_err().fault(), Some(Fault::TooLarge(100)));
    }
}

#[test]
fn a_form_has_a_limit_on_its_fields() {
    let schema = |count| json!({ "type": "object", "properties": names(count).map(|name| (name, json!({ "type": "integer" }))).collect::<Map<_, _>>() });
    let content: Value = names(MAX_FIELDS).map(|name| (name, 1)).collect();
    assert_eq!(
        Form::from_json(&schema(MAX_FIELDS)).unwrap().read_content(&content).unwrap().iter().count(),
        MAX_FIELDS
    );
    assert_eq!(Form::from_json(&schema(MAX_FIELDS + 1)).unwrap_err().flaw(), Flaw::TooManyFields);
    assert_eq!(Form::new(names(usize::MAX).map(Field::text)).unwrap_err().flaw(), Flaw::TooManyFields);
}

#[test]
fn a_field_has_a_limit_on_its_options() {
    let all: Vec<_> = names(MAX_OPTIONS).collect();
    let form = Form::new([Field::multi_select("x", &all)]).unwrap();
    assert_eq!(form.read_content(&json!({ "x": all })).unwrap().get("x"), Some(&json!(all)));
    let schema = one_field(&json!({ "type": "string", "enum": names(MAX_OPTIONS + 1).collect::<Vec<_>>() }));
    assert_eq!(Form::from_json(&schema).unwrap_err().flaw(), Flaw::TooManyOptions);
    assert_eq!(form.options("x", names(usize::MAX)).unwrap_err().flaw(), Flaw::TooManyOptions);
}

#[test]
fn schema_text_has_a_limit() {
    let empty = r#"{"type":"object","properties":{}}"#;
    let padded = |bytes: usize| empty.to_owned() + &" ".repeat(bytes - empty.len());
    assert!(Form::from_json(&padded(MAX_SCHEMA_BYTES)).is_ok());
    for bytes in [MAX_SCHEMA_BYTES + 1, 8 * MAX_SCHEMA_BYTES] {
        assert_eq!(Form::from_json(&padded(bytes)).unwrap_err().flaw(), Flaw::TooLarge);
    }
}

#[test]
fn lengths_count_code_points_in_text_of_any_size() {
    for length in [1, 48, 64, 191, 192, 193, 1000] {
        let form = Form::new([Field::text("x").min_length(length).max_length(length)]).unwrap();
        for (letter, count) in ["a", "é", "語", "😀"]
            .into_iter()
            .flat_map(|letter| [length - 1, length, length + 1].map(|count| (letter, count)))
        {
            assert_eq!(
                form.check_content(&json!({ "x": letter.repeat(count as usize) })).is_ok(),
                count == length
            );
        }
    }
}
