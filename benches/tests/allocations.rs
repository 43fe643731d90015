//! What reading and loading take from the heap.

use allocation_counter::{AllocationInfo, measure};
use elicit_benches::loaded::{Case, options, reversed};
use elicit_benches::profile::{ANSWER, Profile};
use elicit_runtime::form::{Field, Input};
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
    let cases = [1, 10, 100].map(Case::of_fields).into_iter().chain([Case::of_options(10_000, 0..16)]);
    for Case { schema, answer } in cases {
        let form = Form::from_json(&schema).unwrap();
        for content in [Input::from(&answer), (&answer.to_string()).into()] {
            assert_eq!(heap(|| form.check_content(content).unwrap()).count_total, 0);
        }
    }
}

#[test]
fn whatever_an_answer_took_from_the_heap_is_given_back() {
    let picks = json!(options(40));
    let fields =
        [Field::text("text"), Field::multi_select("picks", options(40)), Field::integer("number").optional()];
    let form = Form::new(fields).unwrap();
    let endings = ["}", r#","number":"one"}"#, r#","text":"again"}"#, r#","other":{}}"#, ",}", ""];
    for start in [r#""text":"a\nb","picks":[]"#.to_owned(), format!(r#""text":"a","picks":{picks}"#)] {
        for content in endings.map(|ending| format!("{{{start}{ending}")) {
            let declined = format!(r#"{{"action":"decline","content":{content}}}"#);
            let used =
                heap(|| (form.check_content(&content), form.read_content(&content), form.read(&declined)));
            assert_eq!(used.count_current, 0, "{content}");
        }
    }
    let unfinished = format!(r#"{{"picks":{}"#, picks.to_string().trim_end_matches(']'));
    assert_eq!(heap(|| form.check_content(&unfinished)).count_current, 0);
}

#[test]
fn ten_times_the_form_takes_about_ten_times_the_memory() {
    let peak = |Case { schema, answer }| {
        heap(|| Form::from_json(&schema).unwrap().read_content(&answer).unwrap()).bytes_max
    };
    let pairs = [
        ("100 and 1,000 fields", [100, 1_000].map(Case::of_fields)),
        (
            "1,000 and 10,000 options",
            [1_000, 10_000].map(|count| Case::of_options(count, (0..count).step_by(100))),
        ),
    ];
    for (name, cases) in pairs {
        let [small, large] = cases.map(peak);
        println!("{name}: at most {small} and {large} bytes to load and read");
        assert!(large <= 12 * small);
    }
}
