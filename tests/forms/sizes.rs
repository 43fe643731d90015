//! Answers of every size and order, across the points at which the reader changes how it keeps them.

use elicit_runtime::form::{Fault, Field, Form, Rule};
use serde_json::{Value, json};

fn shuffled<T>(items: impl IntoIterator<Item = T>, random: &mut fastrand::Rng) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    random.shuffle(&mut items);
    items
}

#[test]
fn a_form_of_any_length_is_read_in_any_order() {
    let random = &mut fastrand::Rng::with_seed(2027);
    for count in [1, 12, 13, 16, 17, 128, 129, 2_000] {
        let form = Form::new((0..count).map(|at| Field::text(format!("f{at}")))).unwrap();
        let expected: Value = (0..count).map(|at| (format!("f{at}"), format!("line\n{at}"))).collect();
        for order in [(0..count).collect(), (0..count).rev().collect(), shuffled(0..count, random)] {
            let members: Vec<_> = order.iter().map(|at| format!(r#""f{at}":"line\n{at}""#)).collect();
            let read = |members: &[String]| form.read_content(&format!("{{{}}}", members.join(",")));
            assert_eq!(json!(read(&members).unwrap()), expected);

            let blamed = |members: &[String]| {
                let invalid = read(members).unwrap_err();
                let [failure] = invalid.failures() else { panic!("{invalid}") };
                assert_eq!(failure.field(), format!("f{}", order[0]));
                (invalid.fault(), failure.rule())
            };
            assert_eq!(blamed(&members[1..]), (None, Rule::Required));
            assert_eq!(
                blamed(&[&members, &members[..1]].concat()),
                (Some(Fault::RepeatedKey), Rule::Repeated)
            );
        }
    }
}

#[test]
fn a_key_that_came_early_is_a_repeat_when_its_turn_comes() {
    let form = Form::new(["a", "b"].map(Field::integer)).unwrap();
    let invalid = form.read_content(r#"{"b":1,"a":2,"b":3}"#).unwrap_err();
    assert_eq!(invalid.to_string(), "the answer repeats a key; `b` is given twice");
}

#[test]
fn any_number_of_picks_keep_their_order_and_count_once() {
    let random = &mut fastrand::Rng::with_seed(2027);
    for options in [4, 64, 65, 1_024, 1_025, 50_000] {
        let form = Form::new([Field::multi_select("many", (0..options).map(|at| at.to_string()))]).unwrap();
        // Options that are 64 apart have the same bit in different words of the set that finds repeats.
        for (count, step) in [(2, 1), (2, 64), (16, 1), (17, 64), (300, 1), (300, 64)] {
            let picks: Vec<_> =
                (0..count).map(|_| (random.usize(..count) * step % options).to_string()).collect();
            let once: Vec<_> =
                (0..count).filter(|&at| !picks[..at].contains(&picks[at])).map(|at| &picks[at]).collect();
            let answer = json!({ "many": picks });
            for values in [form.read_content(&answer), form.read_content(&answer.to_string())] {
                assert_eq!(json!(values.unwrap()), json!({ "many": once }));
            }
        }
    }
}
