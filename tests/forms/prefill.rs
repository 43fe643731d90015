//! Finishing what a model has begun.

use elicit_runtime::Elicit;
use elicit_runtime::form::{Field, Form, Rule, Values};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::oracle::{form_and_content, seeded};
use crate::{rule, schema};

#[derive(Elicit, Debug)]
#[elicit(rename_all = "camelCase")]
#[expect(dead_code)]
struct Trip {
    #[elicit(check = no_digits)]
    home_town: String,
    #[elicit(min = 1, max = 12, default = 2)]
    guests: u8,
    id: Option<uuid::Uuid>,
    share: Option<f32>,
    extras: Vec<Extra>,
}

#[derive(Elicit, Debug)]
enum Extra {
    Cot,
    Dog,
}

fn no_digits(town: &str) -> Result<(), &'static str> {
    if town.contains(char::is_numeric) { Err("must have no digits") } else { Ok(()) }
}

pub(crate) fn suggested<T>(form: &Form<T>) -> Value {
    form.fields().iter().filter_map(|field| Some((field.name(), field.suggestion()?))).collect()
}

#[test]
fn valid_values_are_shown_and_the_rest_is_left_for_the_person() {
    let cases = [
        (json!({ "homeTown": "Oslo", "guests": 4.0 }), json!({ "homeTown": "Oslo", "guests": 4 })),
        (json!({ "home_town": "Oslo", "other": { "a": [1] } }), json!({ "homeTown": "Oslo", "guests": 2 })),
        (json!({ "homeTown": "Oslo", "guests": 40 }), json!({ "homeTown": "Oslo", "guests": 2 })),
        (json!({ "homeTown": "0150", "guests": 3, "id": "no uuid" }), json!({ "guests": 3 })),
        (
            json!({ "homeTown": "", "guests": null, "share": "half", "extras": ["Cat"] }),
            json!({ "guests": 2 }),
        ),
        (
            json!({ "homeTown": ["Oslo"], "extras": ["Dog", "Cot", "Dog"] }),
            json!({ "guests": 2, "extras": ["Dog", "Cot"] }),
        ),
        (json!(null), json!({ "guests": 2 })),
        (json!(["Oslo"]), json!({ "guests": 2 })),
    ];
    for (given, expected) in cases {
        assert_eq!(suggested(&Trip::form().prefill(&given)), expected, "{given}");
    }
}

#[test]
fn any_serializable_type_can_give_the_values() {
    #[derive(serde::Serialize)]
    struct Arguments {
        home_town: Option<&'static str>,
        guests: u128,
        share: f32,
    }
    let form = Trip::form().prefill(&Arguments { home_town: None, guests: u128::MAX, share: 0.1 });
    assert_eq!(suggested(&form), json!({ "guests": 2, "share": 0.1 }));
}

#[test]
fn what_was_given_never_stands_in_for_the_persons_answer() {
    let form = Trip::form().prefill(&json!({ "homeTown": "Oslo", "guests": 4 }));
    assert_eq!(schema(&form)["required"], json!(["homeTown", "guests"]));
    assert_eq!(rule(form.read_content(r#"{"guests":4}"#)), Rule::Required);
}

#[test]
fn a_value_too_large_for_any_answer_is_left_out() {
    let form = Form::new([Field::text("a"), Field::text("b")]).unwrap().answer_limit(50);
    assert_eq!(suggested(&form.prefill(&json!({ "a": "x".repeat(50), "b": "y" }))), json!({ "b": "y" }));
}

#[test]
fn whatever_is_given_the_form_accepts_what_it_then_shows() {
    proptest!(seeded(500), |((given, schema) in form_and_content())| {
        let form = Form::from_json(&schema).unwrap();
        let filled = form.clone().prefill(&given);
        let shown = suggested(&filled);
        if let Err(invalid) = filled.read_content(&shown) {
            prop_assert!(invalid.failures().iter().all(|failure| matches!(failure.rule(), Rule::Required | Rule::Const(_))));
        }
        for (name, value) in form.read_content(&given).iter().flat_map(Values::iter) {
            prop_assert!(value == "" || &shown[name] == value, "{name}");
        }
    });
}

#[derive(Elicit, serde::Serialize)]
#[elicit(rename_all = "kebab-case")]
enum Place {
    WindowSeat,
    Aisle,
    #[elicit(own_text = "Another seat")]
    SomeOther(String),
}

#[derive(Elicit, serde::Serialize)]
struct Flight {
    seat: Place,
    #[elicit(max_items = 2)]
    spare: Vec<Place>,
}

#[test]
fn a_form_is_filled_from_its_own_struct_as_serde_writes_it() {
    let other = |text: &str| Place::SomeOther(text.into());
    let filled = |seat, spare| suggested(&Flight::form().prefill(&Flight { seat, spare }));
    assert_eq!(
        filled(Place::WindowSeat, vec![other("Crew"), Place::Aisle]),
        json!({ "seat": "window-seat", "spare": ["aisle"], "spare_other": "Crew" })
    );
    assert_eq!(filled(other("Crew"), vec![]), json!({ "seat_other": "Crew", "spare": [] }));
}

#[test]
fn only_text_that_the_person_could_have_written_goes_in_the_box() {
    for seat in [json!("SomeOther"), json!("some-other"), json!({ "note": "a" }), json!({ "SomeOther": 1 })] {
        assert_eq!(suggested(&Flight::form().prefill(&json!({ "seat": seat }))), json!({}), "{seat}");
    }
}

#[test]
fn a_multi_select_keeps_its_valid_picks_if_they_are_a_valid_answer() {
    let extras = Trip::form().prefill(&json!({ "extras": ["Cat", "Dog", 3, null] }));
    assert_eq!(suggested(&extras)["extras"], json!(["Dog"]));

    let spare = |given| suggested(&Flight::form().prefill(&json!({ "spare": given })));
    assert_eq!(spare(json!(["a", "b", "aisle", "Aisle"])), json!({ "spare": ["aisle"], "spare_other": "a" }));
    assert_eq!(spare(json!(["a", "aisle", "window-seat"])), json!({ "spare": ["aisle", "window-seat"] }));

    let two = Form::new([Field::multi_select("x", ["a", "b"]).min_items(2)]).unwrap();
    assert_eq!(suggested(&two.prefill(&json!({ "x": ["a", "z"] }))), json!({}));
}
