//! The table of `plan`.

use super::*;
use crate::dialog::core::call::{ArrivedAs, Attending};
use crate::dialog::core::delivery::{Pause, plan};
use crate::dialog::core::question::{Link, LinkProgress, Question, Way};
use crate::dialog::core::reply::PageLink;

const HOLD_ENDS_MS: u64 = 25_000;

fn asked(prompt: Prompt) -> Question {
    Question {
        prompt: Some(prompt),
        is_awaited: true,
        ..Question::new("key".to_owned(), QuestionKind::Form, 0)
    }
}

fn linked(progress: LinkProgress, change: fn(&mut Link)) -> Question {
    let page =
        PageLink { record: String::new(), action: String::new(), is_for_others: false, open_for_ms: None };
    let mut link =
        Link { page, holds_answer: false, progress, requests: 0, attention: 0, is_approved: Some(false) };
    change(&mut link);
    Question { link: Some(link), ..asked(page_prompt("pay")) }
}

fn planned(
    question: Question,
    call: Call,
    arrived_as: ArrivedAs,
    rules: Rules,
    now_ms: u64,
) -> (Way, Option<Pause>) {
    let attending = Attending { hold_ends_ms: Some(HOLD_ENDS_MS), ..Attending::new(call, arrived_as, 0) };
    let plan = plan(&[question], Some(&attending), &rules, now_ms);
    (plan.ways[0].1, plan.pause)
}

#[test]
fn each_question_takes_the_first_way_that_its_client_has() {
    let (form, page) = (|| asked(form_prompt()), || linked(LinkProgress::Unsent, |_| {}));
    let page_with = |change| linked(LinkProgress::Unsent, change);
    let browser = Rules { has_browser: true, ..RULES };
    let (round, call_again) = (Some(Pause::Round), Some(Pause::CallAgain));
    let table = [
        (form(), call(1, FORMS), RULES, Way::InRound, round),
        (form(), older_call(1, FORMS), RULES, Way::Request, None),
        (form(), call(1, NOTHING), RULES, Way::Unshowable, None),
        (asked(page_prompt("pay")), call(1, LINKS), RULES, Way::Stage, None),
        (page(), call(1, LINKS), browser, Way::Watch, None),
        (page(), call(1, LINKS), RULES, Way::InRound, round),
        (page(), older_call(1, LINKS), RULES, Way::Request, None),
        (page(), call(1, FORMS), RULES, Way::InResult, call_again),
        (page(), older_call(1, NOTHING), RULES, Way::InResult, call_again),
        (page_with(|link| link.requests = 3), call(1, LINKS), RULES, Way::InResult, call_again),
        (
            page_with(|link| link.page.is_for_others = true),
            call(1, LINKS),
            browser,
            Way::InResult,
            call_again,
        ),
        (page_with(|link| link.is_approved = None), call(1, LINKS), RULES, Way::Look, None),
        (page_with(|link| link.is_approved = Some(true)), call(1, LINKS), RULES, Way::Redeem, None),
        (Question { prompt: None, ..form() }, call(1, FORMS), RULES, Way::AskHandler, None),
    ];
    for (row, (question, call, rules, way, pause)) in table.into_iter().enumerate() {
        assert_eq!(planned(question, call, ArrivedAs::First, rules, 0), (way, pause), "in row {row}");
    }
}

#[test]
fn a_held_call_ends_in_the_way_that_brings_its_client_back() {
    let impatient = Call { patience_ms: HOLD_ENDS_MS, ..call(1, LINKS) };
    let anonymous = Call { knows_caller: false, ..call(1, LINKS) };
    let table = [
        (call(1, LINKS), ArrivedAs::Retry(2), Some(Pause::Round)),
        (call(1, LINKS), ArrivedAs::Retry(RULES.rounds), Some(Pause::CallAgain)),
        (anonymous, ArrivedAs::Retry(RULES.rounds), Some(Pause::OutOfRounds)),
        (call(1, LINKS), ArrivedAs::Identical, Some(Pause::CallAgain)),
        (call(1, NOTHING), ArrivedAs::First, Some(Pause::CallAgain)),
        (older_call(1, LINKS), ArrivedAs::First, Some(Pause::CallAgain)),
        (impatient, ArrivedAs::Retry(2), Some(Pause::CallAgain)),
    ];
    for (row, (call, arrived_as, pause)) in table.into_iter().enumerate() {
        let at = |now_ms| planned(linked(LinkProgress::Consented, |_| {}), call, arrived_as, RULES, now_ms);
        assert_eq!(
            [at(HOLD_ENDS_MS - 1), at(HOLD_ENDS_MS)],
            [(Way::Watch, None), (Way::Watch, pause)],
            "in row {row}"
        );
    }
}

#[test]
fn with_no_call_open_nothing_is_delivered_or_taken_up() {
    let questions = [asked(form_prompt()), linked(LinkProgress::Shown, |link| link.is_approved = Some(true))];
    let plan = plan(&questions, None, &RULES, 0);
    assert_eq!((&plan.ways[..], plan.pause), (&[(0, Way::Wait), (1, Way::Wait)][..], None));
}
