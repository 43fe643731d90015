//! A call joins an approved dialog only if its arguments are the same, and only once.
#![no_main]

use elicit_fuzz::{Ended, Message, block_on, call, dialogs};
use elicit_runtime::Ask;
use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::{Principal, Staging};
use serde_json::{Value, json};

/// JSON in which `1` and `1.0` are one number.
fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| same(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|other| same(one, other)))
        }
        _ => one == other,
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once('|').unwrap_or((text, text));
    let [Ok(first), Ok(second)] =
        [first, second].map(|members| serde_json::from_str::<Value>(&format!("{{{members}}}")))
    else {
        return;
    };
    let staging = Staging::memory();
    let dialogs = dialogs(&staging, text.len() % 2 == 0).pages_at("https://pages.example").unwrap();
    let send = |arguments: &Value| {
        let message = Message {
            arguments: arguments.as_object().cloned(),
            declares_nothing: true,
            ..Message::default()
        };
        call(&dialogs, message, async |ask: Ask| ask.approve("q", "m", json!({})).await)
    };
    let is_done = |outcome| matches!(outcome, Ok(Outcome::Done { output: Ended(true), .. }));
    block_on(async {
        let Ok(Outcome::CallAgain(told)) = send(&first).await else { panic!() };
        staging.approve(told.links[0].1.rsplit('/').next().unwrap(), &Principal::local()).await.unwrap();
        let joined = is_done(send(&second).await);
        assert!(!joined || same(&first, &second));
        assert_ne!(joined, is_done(send(&first).await));
    });
});
