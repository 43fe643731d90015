//! Rounds, the order of answers, audits and timeouts.

use super::*;
use crate::approvals::outcome::ApprovalOutcome::CarriedOut;

fn in_a_round(rules: Rules) -> Table {
    Table::under(rules, call(1, LINKS))
        .play([(0, form("who"), &[]), (0, awaiting(&["who"]), &["1: round, who"])])
}

#[test]
fn a_retry_that_is_sent_again_gets_the_same_reply_and_answers_nothing() {
    let table = in_a_round(RULES);
    let first = table.turn;
    table.play([
        (5, retry(2, &[("who", "accept"), ("where", "accept")]), &["poll"]),
        (5, awaiting(&["who"]), &["release who: content"]),
        (5, form("where"), &[]),
        (5, awaiting(&["where"]), &["2: round, where"]),
        (6, retry_in(first, 3, &[("where", "accept")]), &["3: round, where"]),
        (6, retry_in([9; 16], 4, &[("where", "accept")]), &["4: unknown state"]),
    ]);
}

#[test]
fn a_question_that_is_asked_but_not_awaited_is_not_sent() {
    Table::new(call(1, FORMS)).play([
        (0, form("who"), &[]),
        (0, form("where"), &[]),
        (0, awaiting(&["where"]), &["1: round, where"]),
    ]);
}

#[test]
fn a_refusal_is_released_before_a_yes_of_the_same_round() {
    Table::new(call(1, FORMS)).play([
        (0, form("a"), &[]),
        (0, form("b"), &[]),
        (0, awaiting(&["a", "b"]), &["1: round, a, b"]),
        (5, retry(2, &[("a", "accept"), ("b", "decline")]), &["poll"]),
        (5, awaiting(&["a", "b"]), &["release b: Declined"]),
    ]);
}

#[test]
fn a_yes_waits_until_the_page_beside_it_has_been_looked_at() {
    Table::new(call(1, LINKS)).play([
        (0, form("a"), &[]),
        (0, approval("pay"), &[]),
        (0, awaiting(&["a", "pay"]), &["claim"]),
        (0, Event::Claimed(true), &["stage pay"]),
        (0, staged("pay"), &["1: round, a, pay"]),
        (9, retry(2, &[("a", "accept"), ("pay", "accept")]), &["pay: look"]),
        (9, closed("pay", Cause::Denied, 8), &["pay: no job", "poll"]),
        (9, awaiting(&["a", "pay"]), &["release pay: Denied"]),
    ]);
}

#[test]
fn an_answer_is_released_only_once_the_host_has_recorded_it() {
    let audited = || {
        in_a_round(Rules { is_audited: true, ..RULES }).play([(
            5,
            retry(2, &[("who", "accept")]),
            &["audit who: Answered"],
        )])
    };
    audited()
        .play([(5, Event::Audited(true), &["poll"]), (5, awaiting(&["who"]), &["release who: content"])]);
    audited()
        .play([(5, Event::Audited(false), &["poll"]), (5, awaiting(&["who"]), &["release who: Unrecorded"])]);
}

#[test]
fn a_form_runs_out_of_time_with_no_call_open() {
    let table = in_a_round(RULES);
    assert_eq!(table.dialog.wake_at_ms(), Some(RULES.timeout_ms));
    table.play([(300, Event::TimePassed, &["poll"]), (300, awaiting(&["who"]), &["release who: TimedOut"])]);
}

#[test]
fn only_its_page_says_whether_a_link_has_expired() {
    Table::with_a_link_shown().play([
        (600, Event::TimePassed, &["pay: look"]),
        (600, closed("pay", Cause::Denied, 599), &["pay: no job", "poll"]),
        (600, awaiting(&["pay"]), &["release pay: Denied"]),
    ]);
}

#[test]
fn a_question_that_the_handler_gives_up_is_withdrawn() {
    Table::with_a_call_held().play([(
        6,
        Event::Dropped("pay".to_owned()),
        &["pay: no job", "page of pay: Withdraw(Unused)"],
    )]);
}

#[test]
fn before_2026_a_question_is_a_request_and_the_call_stays_open() {
    Table::new(older_call(1, FORMS)).play([
        (0, form("who"), &[]),
        (0, awaiting(&["who"]), &["who: request"]),
        (99, answered("who"), &["who: no job", "poll"]),
        (99, awaiting(&["who"]), &["release who: content"]),
        (99, ended(CarriedOut), &["1: ended"]),
    ]);
}
