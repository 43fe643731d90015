use serde_json::json;

use super::*;

fn subject(kind: EntryKind, digest: u8) -> Subject {
    Subject { kind, digest: [digest; 32], optional: false }
}

/// A journal whose handler awaits these questions. A link's record is named after its key.
fn awaiting(questions: &[(&str, EntryKind)]) -> Journal {
    let mut journal = Journal { deadline_ms: 1000, ..Journal::default() };
    for &(key, kind) in questions {
        ask(&mut journal, key, kind);
    }
    journal
}

fn ask(journal: &mut Journal, key: &str, kind: EntryKind) {
    journal.meet(key, subject(kind, 0)).unwrap();
    journal.open(key, 100);
    journal.awaited.push(key.to_owned());
    let attempt = journal.attempt(key).unwrap();
    attempt.sent_as = Some(key.to_owned());
    attempt.link = (kind == EntryKind::Link).then(|| Link {
        record: key.to_owned(),
        action: "Pay".to_owned(),
        holds_answer: true,
        is_for_others: false,
        standing: Standing::Unsent,
        requests: 1,
        checked: true,
    });
}

/// The journal as the next run finds it.
fn restarted(journal: &Journal) -> Journal {
    serde_json::from_str(&serde_json::to_string(journal).unwrap()).unwrap()
}

fn yes() -> Answer {
    Answer::Content(json!({ "confirm": "yes" }))
}

fn approved(record: &str) -> Answer {
    Answer::Approved { record: record.to_owned(), sealed: None }
}

#[test]
fn a_response_is_recorded_as_what_it_means() {
    let accept = |content| json!({ "action": "accept", "content": content });
    let cases = [
        (EntryKind::Confirmation, Some(accept(json!({ "confirm": "yes" }))), yes()),
        (EntryKind::Confirmation, Some(accept(json!({ "confirm": "no" }))), Answer::Stopped(Stop::Declined)),
        (
            EntryKind::Form,
            Some(accept(json!({ "confirm": "no" }))),
            Answer::Content(json!({ "confirm": "no" })),
        ),
        (EntryKind::Form, Some(json!({ "action": "accept" })), Answer::Content(json!({}))),
        (
            EntryKind::Form,
            Some(json!({ "action": "cancel", "content": 1 })),
            Answer::Stopped(Stop::Cancelled),
        ),
        (
            EntryKind::Form,
            Some(json!("accept")),
            Answer::Stopped(Stop::malformed(crate::form::Fault::Action)),
        ),
        (EntryKind::Form, None, Answer::Missing),
    ];
    for (kind, response, expected) in cases {
        let mut journal = awaiting(&[("q", kind)]);
        journal.take_responses(response.into_iter().map(|result| ("q".to_owned(), result)).collect());
        journal.take_responses([("q".to_owned(), accept(json!({ "late": 1 })))].into());
        assert_eq!((journal.read("q", true), journal.read("q", true)), (Some(expected), None));
    }
}

#[test]
fn whatever_ends_a_question_leaves_no_link_and_no_secret() {
    type Event = fn(&mut Journal);
    let (withdraw, wipe) = (|| Chore::Withdraw("q".to_owned()), || Chore::Wipe("q".to_owned()));
    let report = |fate| Chore::Report("q".to_owned(), fate);
    let cases: [(Event, Vec<Chore>); 9] = [
        (|journal| journal.abandon("q"), vec![withdraw()]),
        (|journal| journal.expire(1000), vec![withdraw()]),
        (|journal| journal.record("q", Answer::Stopped(Stop::Declined)), vec![withdraw()]),
        (|journal| journal.record("q", Answer::Stopped(Stop::Denied)), vec![]),
        (|journal| journal.record("q", approved("q")), vec![wipe(), report(Fate::Unused)]),
        (
            |journal| {
                journal.record("q", approved("q"));
                journal.meet("q", subject(EntryKind::Link, 0)).unwrap();
                journal.read("q", true);
            },
            vec![wipe(), report(Fate::CarriedOut)],
        ),
        (|journal| drop(journal.meet("q", subject(EntryKind::Link, 1))), vec![withdraw()]),
        (Journal::forget_unreached, vec![withdraw()]),
        (
            |journal| {
                journal.record("q", approved("q"));
                journal.forget_unreached();
            },
            vec![wipe(), report(Fate::Unused)],
        ),
    ];
    for (number, (event, expected)) in cases.into_iter().enumerate() {
        let mut journal = restarted(&awaiting(&[("q", EntryKind::Link)]));
        event(&mut journal);
        journal.end(Fate::CarriedOut);
        assert_eq!(journal.chores, expected, "case {number}");
    }
}

#[test]
fn replays_come_first_then_refusals_then_new_steps_and_then_new_answers() {
    let mut journal = awaiting(&["old", "no", "new", "waits"].map(|key| (key, EntryKind::Confirmation)));
    journal.meet("cut", subject(EntryKind::Step, 0)).unwrap();
    journal.step("cut", Answer::Stopped(Stop::Interrupted));
    journal.record("old", yes());
    journal.read("old", true);
    journal.record("no", Answer::Stopped(Stop::Declined));
    journal.record("new", yes());

    let mut journal = restarted(&journal);
    journal.meet("step", subject(EntryKind::Step, 0)).unwrap();
    let ranks = ["old", "no", "new", "cut", "waits", "step"].map(journal.ranks());
    assert_eq!(
        ranks,
        [Some(Rank::Replay(0)), Some(Rank::Refusal), Some(Rank::Fresh), Some(Rank::Interrupted), None, None]
    );
    assert!(ranks[..4].is_sorted());

    assert_eq!(journal.final_refusal(), Some(&Stop::Declined));
    journal.meet("no", subject(EntryKind::Confirmation, 1)).unwrap();
    journal.read("no", true);
    assert_eq!((journal.ranks()("step"), journal.final_refusal()), (Some(Rank::NewStep), None));
}

#[test]
fn a_yes_waits_until_the_pages_beside_it_have_been_looked_at() {
    let mut journal = awaiting(&[("form", EntryKind::Form), ("link", EntryKind::Link)]);
    journal
        .take_responses(["form", "link"].map(|key| (key.to_owned(), json!({ "action": "accept" }))).into());
    assert_eq!((journal.ranks()("form"), journal.needs_a_run()), (None, false));
    journal.link("link").unwrap().checked = true;
    assert_eq!((journal.ranks()("form"), journal.needs_a_run()), (Some(Rank::Fresh), true));
}

#[test]
fn a_changed_question_voids_its_answer_and_those_asked_after_it_and_may_change_twice() {
    let mut journal = awaiting(&[("price", EntryKind::Form), ("beside", EntryKind::Form)]);
    for key in ["price", "beside"] {
        journal.record(key, yes());
    }
    journal.read("price", true);
    ask(&mut journal, "after", EntryKind::Form);
    for (digest, expected) in [(1, Ok(())), (2, Ok(())), (3, Err(Misuse::EverChanging))] {
        journal = restarted(&journal);
        assert_eq!(journal.meet("price", subject(EntryKind::Form, digest)).map(drop), expected);
        assert!(journal.entries.keys().eq(["beside", "price"]) && !journal.has_answer("price"));
    }
    journal.meet("beside", subject(EntryKind::Form, 0)).unwrap();
    assert_eq!(journal.meet("beside", subject(EntryKind::Form, 0)).map(drop), Err(Misuse::RepeatedKey));
}

#[test]
fn time_stops_forms_and_the_deadline_stops_everything() {
    for (now_ms, expected) in
        [(99, [false, false, false]), (100, [true, false, false]), (1000, [true, true, true])]
    {
        let mut journal = awaiting(&[("form", EntryKind::Form), ("link", EntryKind::Link)]);
        journal.expire(now_ms);
        journal.meet("later", subject(EntryKind::Form, 0)).unwrap();
        journal.open("later", 2000);
        assert_eq!(["form", "link", "later"].map(|key| journal.has_answer(key)), expected);
    }
}
