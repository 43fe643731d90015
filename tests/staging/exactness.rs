//! Fields come back as they were staged, or are refused.

use std::collections::BTreeMap;

use elicit_runtime::staging::{Fields, FieldsError};
use proptest::{collection::vec, num, prelude::any};
use serde::{Deserialize, Serialize};

use crate::support::{Database, owner, samples};

#[derive(Debug, Serialize, Deserialize)]
struct Values {
    doubles: Vec<f64>,
    singles: Vec<f32>,
    integers: (i64, u64, i128, u128),
    text: String,
}

on_stores!(typed_fields_come_back_bit_for_bit: memory, sqlite, postgres);
async fn typed_fields_come_back_bit_for_bit(database: &Database) {
    let staging = database.staging().await;
    let doubles = vec(num::f64::ANY, 200);
    let singles = vec(num::f32::ANY, 200);
    let strategy = (doubles, singles, any::<(i64, u64, i128, u128)>(), any::<Vec<char>>());
    for (mut doubles, mut singles, integers, text) in samples(&strategy, 20) {
        doubles.retain(|number| number.is_finite());
        singles.retain(|number| number.is_finite());
        let text = text.into_iter().chain(['\0']).collect();
        let values = Values { doubles, singles, integers, text };

        let fields = Fields::new(&values).unwrap();
        let id = staging.stage(&owner(), "pay", fields).await.unwrap().id;
        let content = staging.consume(id, &owner()).await.unwrap();
        // `Debug` tells all finite floats apart, even the two zeros, which `==` does not.
        let back: Values = content.fields.parse().unwrap();
        assert_eq!(format!("{back:?}"), format!("{values:?}"));
    }
}

fn refusal(value: impl Serialize) -> Option<FieldsError> {
    Fields::new(&BTreeMap::from([("field", value)])).err()
}

#[test]
fn values_that_json_would_change_are_refused_at_any_depth() {
    #[derive(Serialize)]
    enum Nest {
        Newtype(f64),
        Tuple(u8, f64),
        Struct { number: f64 },
    }
    let refusals = [
        refusal(f64::NAN),
        refusal(f32::INFINITY),
        refusal(Some(f64::NEG_INFINITY)),
        refusal(vec![(1, f64::NAN)]),
        refusal(Nest::Newtype(f64::NAN)),
        refusal(Nest::Tuple(1, f64::NAN)),
        refusal(Nest::Struct { number: f64::NAN }),
        refusal(Some(None::<u8>)),
        refusal(Some(())),
    ];
    assert_eq!(refusals, [const { Some(FieldsError::Lossy) }; 9]);
    assert_eq!(refusal((None::<f64>, Some(Some(1.5)), ())), None);
    let tuple_keys = BTreeMap::from([((1, 2), 3)]);
    assert_eq!(refusal(tuple_keys), Some(FieldsError::Unserializable));
    assert_eq!(Fields::new(&[1]), Err(FieldsError::NotAnObject));
}

#[test]
fn raw_text_must_be_one_unambiguous_json_object() {
    let deep = format!("{{\"a\":{}{}}}", "[".repeat(10_000), "]".repeat(10_000));
    let cases = [
        ("[]", FieldsError::NotAnObject),
        ("null", FieldsError::NotAnObject),
        ("", FieldsError::Malformed),
        ("{} {}", FieldsError::Malformed),
        (r#"{"a":1e999}"#, FieldsError::Malformed),
        (r#"{"a":"\ud800"}"#, FieldsError::Malformed),
        (&deep, FieldsError::Malformed),
        (r#"{"a":1,"a":1000}"#, FieldsError::RepeatedKey),
        (r#"{"b":[{"a":1,"\u0061":2}]}"#, FieldsError::RepeatedKey),
    ];
    for (text, expected) in cases {
        assert_eq!(Fields::from_json(text), Err(expected));
    }
}

#[test]
fn reading_fields_as_another_type_is_an_error() {
    let fields = Fields::from_json(r#"{"text":1}"#).unwrap();
    assert_eq!(fields.parse::<Values>().err(), Some(FieldsError::WrongType));
}
