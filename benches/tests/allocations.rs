//! What reading and loading take from the heap.

use allocation_counter::{AllocationInfo, measure};
use elicit_benches::loaded::{Case, reversed};
use elicit_benches::profile::{ANSWER, Profile};
use elicit_runtime::form::Input;
use elicit_runtime::{Elicit, Form};
use serde_json::json;

/// The first run fills whatever is cached.
fn heap<T>(work: impl Fn() -> T) -> AllocationInfo {
    drop(work());
    measure(|| drop(work()))
}

#[test]
fn a_valid_answer_allocates_only_for_the_values_returned() {
    let Case { answer, .. } = Case::profile();
    let (backwards, result) = (reversed(&answer), json!({ "action": "accept", "content": answer }));
    let Profile { name, email, website, start_date, topics, note, .. } =
        Profile::form().read_content(ANSWER).unwrap();
    let texts = [name, email, website, start_date, note.unwrap()];
    let returned = (texts.len() as u64 + 1, (texts.concat().len() + size_of_val(&*topics)) as u64);

    for content in
        [Input::from(ANSWER), (&answer).into(), (&backwards).into(), (&backwards.to_string()).into()]
    {
        let used = heap(|| Profile::form().read_content(content).unwrap());
        assert_eq!((used.count_total, used.bytes_total), returned);
    }
    for result in [Input::from(&result), (&result.to_string()).into()] {
        let used = heap(|| Profile::form().read(result).unwrap());
        assert_eq!((used.count_total, used.bytes_total), returned);
    }
}

#[test]
fn checking_a_valid_answer_allocates_nothing() {
    let Case { schema, answer } = Case::profile();
    let form = Form::from_json(&schema).unwrap();
    for content in [Input::from(ANSWER), (&answer).into()] {
        assert_eq!(heap(|| form.check_content(content).unwrap()).count_total, 0);
    }
}

#[test]
fn ten_times_the_form_takes_about_ten_times_the_memory() {
    let peak = |Case { schema, answer }| {
        heap(|| Form::from_json(&schema).unwrap().read_content(&answer).unwrap()).bytes_max
    };
    let pairs = [
        ("100 and 1,000 fields", [100, 1_000].map(Case::of_fields)),
        ("1,000 and 10,000 options", [1_000, 10_000].map(Case::of_options)),
    ];
    for (name, cases) in pairs {
        let [small, large] = cases.map(peak);
        println!("{name}: at most {small} and {large} bytes to load and read");
        assert!(large <= 12 * small);
    }
}
