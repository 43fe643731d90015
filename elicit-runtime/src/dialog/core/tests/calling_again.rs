//! Identical calls, calls that are cut, and the deadline.

use super::*;
use crate::approvals::outcome::ApprovalOutcome::{CarriedOut, Failed};

/// The held call has found "pay" approved, and the handler is at work.
fn at_work() -> Table {
    Table::with_a_call_held().play([
        (9, approved("pay"), &["pay: no job", "pay: redeem"]),
        (9, redeemed("pay"), &["pay: no job", "poll"]),
        (9, awaiting(&["pay"]), &["release pay: approved"]),
        (9, awaiting(&[]), &[]),
    ])
}

#[test]
fn identical_calls_share_one_request_and_the_newest_takes_over() {
    Table::with_a_call_held().play([
        (6, again(3), &["pay: no job", "2: superseded", "pay: look"]),
        (6, pending("pay"), &["pay: no job", "pay: watch"]),
        (31, Event::TimePassed, &["pay: no job", "3: call again, pay"]),
    ]);
}

#[test]
fn of_two_that_begin_at_once_the_second_stages_nothing_and_goes_to_the_first() {
    Table::new(call(1, NOTHING)).play([
        (0, approval("pay"), &[]),
        (0, awaiting(&["pay"]), &["claim"]),
        (0, Event::Claimed(false), &["1: elsewhere", "page of nothing staged: Withdraw(Unused)", "poll"]),
    ]);
}

#[test]
fn a_dialog_whose_question_is_in_the_clients_form_belongs_to_its_call() {
    Table::new(call(1, FORMS)).play([
        (0, form("who"), &[]),
        (0, awaiting(&["who"]), &["1: round, who"]),
        (1, again(2), &["2: elsewhere"]),
    ]);
}

#[test]
fn an_ending_waits_for_its_page_and_is_told_once() {
    at_work().play([
        (10, ended(CarriedOut), &["page of pay: Report(CarriedOut)"]),
        (10, updated("pay"), &["2: ended"]),
        (11, again(3), &["3: elsewhere"]),
    ]);
}

#[test]
fn an_approval_is_taken_up_only_while_a_call_can_hear_the_result() {
    Table::with_a_call_held().play([
        (6, Event::CallLost, &["pay: no job", "2: lost", "page of pay: Attention(1)"]),
        (6, updated("pay"), &[]),
        (7, approved("pay"), &[]),
        (60, again(3), &["page of pay: Attention(2)", "pay: look"]),
        (60, approved("pay"), &["pay: no job", "pay: redeem"]),
    ]);
}

#[test]
fn an_approval_that_was_taken_up_as_its_call_went_waits_for_the_next() {
    Table::with_a_call_held().play([
        (9, approved("pay"), &["pay: no job", "pay: redeem"]),
        (9, redeemed("pay"), &["pay: no job", "poll"]),
        (9, Event::CallLost, &["2: lost"]),
        (9, awaiting(&["pay"]), &[]),
        (20, again(3), &["poll"]),
        (20, awaiting(&["pay"]), &["release pay: approved"]),
    ]);
}

#[test]
fn an_ending_that_no_call_heard_is_told_once_as_an_earlier_one() {
    let unheard: [Row; 3] = [
        (10, Event::CallLost, &["2: lost"]),
        (12, ended(CarriedOut), &["page of pay: Report(CarriedOut)"]),
        (12, updated("pay"), &[]),
    ];
    at_work()
        .play(unheard)
        .reloaded()
        .play([(90, again(3), &["3: ended earlier, at 12"]), (91, again(4), &["4: elsewhere"])]);
}

#[test]
fn an_ending_whose_call_goes_while_its_page_is_updated_has_not_been_heard() {
    at_work().play([
        (10, ended(CarriedOut), &["page of pay: Report(CarriedOut)"]),
        (10, Event::CallCancelled, &["2: lost"]),
        (10, updated("pay"), &[]),
        (30, again(3), &["3: ended earlier, at 10"]),
    ]);
}

#[test]
fn a_denial_that_came_between_two_calls_is_an_earlier_ending_too() {
    Table::with_a_link_shown().play([
        (60, again(2), &["pay: look"]),
        (60, closed("pay", Cause::Denied, 20), &["pay: no job", "poll"]),
        (60, awaiting(&["pay"]), &["release pay: Denied"]),
        (60, ended(Failed), &["2: ended earlier, at 20"]),
    ]);
}

#[test]
fn a_denial_that_a_held_call_sees_is_its_own() {
    Table::with_a_call_held().play([
        (9, closed("pay", Cause::Denied, 9), &["pay: no job", "poll"]),
        (9, awaiting(&["pay"]), &["release pay: Denied"]),
        (9, ended(Failed), &["2: ended"]),
    ]);
}

#[test]
fn a_cancellation_only_ends_a_call_that_waits_on_a_page() {
    Table::with_a_call_held().play([(
        6,
        Event::CallCancelled,
        &["pay: no job", "2: lost", "page of pay: Attention(1)"],
    )]);
}

#[test]
fn a_cancellation_reaches_a_handler_at_work_and_stops_its_later_questions() {
    at_work().play([
        (10, Event::CallCancelled, &["2: lost", "cancel the handler"]),
        (11, form("who"), &[]),
        (11, awaiting(&["who"]), &["release who: Cancelled"]),
    ]);
}

#[test]
fn a_cancellation_ends_a_dialog_whose_form_is_on_the_screen() {
    Table::new(older_call(1, FORMS)).play([
        (0, form("who"), &[]),
        (0, awaiting(&["who"]), &["who: request"]),
        (3, Event::CallCancelled, &["who: no job", "1: lost", "cancel the handler", "poll"]),
        (3, awaiting(&["who"]), &["release who: Cancelled"]),
    ]);
}

#[test]
fn a_call_that_is_lost_while_its_handler_acts_on_a_form_leaves_its_result_for_an_identical_one() {
    Table::new(older_call(1, FORMS)).play([
        (0, form("who"), &[]),
        (0, awaiting(&["who"]), &["who: request"]),
        (3, answered("who"), &["who: no job", "poll"]),
        (3, awaiting(&["who"]), &["release who: content"]),
        (4, Event::CallLost, &["claim", "1: lost"]),
        (4, Event::Claimed(true), &[]),
        (5, ended(CarriedOut), &[]),
        (9, again(2), &["2: ended earlier, at 5"]),
    ]);
}

#[test]
fn a_clients_patience_counts_over_all_the_rounds_of_its_call() {
    Table::new(call(1, LINKS)).play([
        (0, approval("pay"), &[]),
        (0, awaiting(&["pay"]), &["claim"]),
        (0, Event::Claimed(true), &["stage pay"]),
        (0, staged("pay"), &["1: round, pay"]),
        (20, retry(2, &[("pay", "accept")]), &["pay: look"]),
        (20, pending("pay"), &["pay: no job", "pay: watch"]),
        (45, Event::TimePassed, &["pay: no job", "2: round"]),
        (45, retry(3, &[]), &["pay: look"]),
        (45, pending("pay"), &["pay: no job", "pay: watch"]),
        (59, Event::TimePassed, &[]),
        (60, Event::TimePassed, &["pay: no job", "3: call again, pay"]),
    ]);
}

#[test]
fn a_dialog_that_is_handed_over_ends_its_call_at_once_and_withdraws_nothing() {
    Table::with_a_call_held().play([(6, Event::HandOver, &["pay: no job", "2: call again, pay"])]);
    Table::new(older_call(1, FORMS)).play([
        (0, form("who"), &[]),
        (0, awaiting(&["who"]), &["who: request"]),
        (3, Event::HandOver, &["claim"]),
        (3, Event::Claimed(true), &["who: no job", "1: call again"]),
    ]);
    at_work().play([(10, Event::HandOver, &[])]);
}

#[test]
fn the_deadline_fires_the_handlers_token_and_drops_it_a_little_later() {
    let table =
        at_work().play([(3599, Event::TimePassed, &[]), (3600, Event::TimePassed, &["cancel the handler"])]);
    assert_eq!(table.dialog.wake_at_ms(), Some(3_610_000));
    table.play([(3610, Event::TimePassed, &["drop the handler"])]);
}

#[test]
fn whoever_loads_a_dialog_finishes_the_updates_of_its_pages() {
    let mut table = Table::with_a_call_held()
        .play([(6, ended(Failed), &["pay: no job", "page of pay: Withdraw(Unused)"])])
        .reloaded();
    assert_eq!(table.actions(), ["page of pay: Withdraw(Unused)"]);
}
