//! How each question reaches the person, and when a call ends before its dialog does.
//!
//! | question | first | then | then |
//! |---|---|---|---|
//! | a form | a request to the client, or an `input_required` round | | |
//! | a page | the local browser | a request or a round, if the client opens links | a link in the result |
//!
//! A call ends when it has something for the client that only a reply can carry, or when its hold is over. It ends in
//! a round if the client retries by itself and has patience left, and otherwise by telling the model to call again.
//!
//! Only an open call delivers a question or takes an approval up.

use smallvec::SmallVec;

use super::call::{ATTEMPTS, ArrivedAs, Attending, ClientSupport, Rules};
use super::question::{Link, LinkProgress, Prompt, Question, Way};

#[derive(Debug, PartialEq)]
pub(super) struct Plan {
    /// The position and the way of each open question.
    pub ways: SmallVec<(usize, Way), 2>,
    /// How the call ends, as soon as the handler has nothing left to do.
    pub pause: Option<Pause>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pause {
    Round,
    CallAgain,
    /// The client makes no more calls by itself, and a later call could not be told from a stranger's.
    OutOfRounds,
}

pub(super) fn plan(
    questions: &[Question],
    attending: Option<&Attending>,
    rules: &Rules,
    now_ms: u64,
) -> Plan {
    let support = attending.map(|attending| attending.call.support);
    let open = questions.iter().enumerate().filter(|(_, question)| question.is_open());
    let ways: SmallVec<_, 2> = open.map(|(at, question)| (at, way(question, support, rules))).collect();
    let pause = attending.and_then(|attending| pause(questions, &ways, attending, rules, now_ms));
    Plan { ways, pause }
}

fn way(question: &Question, support: Option<ClientSupport>, rules: &Rules) -> Way {
    if question.needs_a_look() {
        return Way::Look;
    }
    let Some(support) = support else { return Way::Wait };
    match (question.staged(), &question.prompt) {
        (Some(link), _) if link.is_approved == Some(false) => way_of_link(link, support, rules),
        (_, None) => Way::AskHandler,
        (Some(_), _) => Way::Redeem,
        // The store has failed this call once already.
        (None, _) if question.under_way == Some(Way::Wait) => Way::Wait,
        (None, Some(Prompt::Page { .. })) => Way::Stage,
        (None, Some(Prompt::Form(_))) if !support.capabilities.form => Way::Unshowable,
        (None, Some(Prompt::Form(_))) => in_the_client(support),
    }
}

fn way_of_link(link: &Link, support: ClientSupport, rules: &Rules) -> Way {
    if link.progress != LinkProgress::Unsent {
        Way::Watch
    } else if link.page.is_for_others {
        Way::InResult
    } else if rules.has_browser {
        Way::Watch
    } else if support.capabilities.url && link.requests < ATTEMPTS {
        in_the_client(support)
    } else {
        Way::InResult
    }
}

fn in_the_client(support: ClientSupport) -> Way {
    if support.has_rounds() { Way::InRound } else { Way::Request }
}

/// Whether the call ends now, and how.
fn pause(
    questions: &[Question],
    ways: &[(usize, Way)],
    &Attending { call, arrived_as, hold_ends_ms, patience_ends_ms }: &Attending,
    rules: &Rules,
    now_ms: u64,
) -> Option<Pause> {
    let any = |wanted: &[Way]| ways.iter().any(|(_, way)| wanted.contains(way));
    let shows_a_form = ways.iter().any(|&(at, way)| way == Way::Request && questions[at].link.is_none());
    let is_preparing = any(&[Way::Stage, Way::Unshowable, Way::AskHandler]);
    let has_news = any(&[Way::InRound, Way::InResult]) && !any(&[Way::Look, Way::Redeem]);
    let is_hold_over = hold_ends_ms.is_some_and(|ends_ms| ends_ms <= now_ms);
    let must_end = rules.is_shutting_down || !shows_a_form && (has_news || is_hold_over);
    if ways.is_empty() || is_preparing || !must_end {
        return None;
    }

    let ClientSupport { capabilities, .. } = call.support;
    let round = if let ArrivedAs::Retry(round) = arrived_as { round } else { 1 };
    // A client that declares nothing may not know rounds either.
    let retries_by_itself = arrived_as != ArrivedAs::Identical && (capabilities.form || capabilities.url);
    let waits_longer = retries_by_itself && now_ms < patience_ends_ms && !rules.is_shutting_down;
    let wants_a_round = any(&[Way::InRound]) || waits_longer && !any(&[Way::InResult]);
    if call.support.has_rounds() && round < rules.rounds && wants_a_round {
        Some(Pause::Round)
    } else if call.knows_caller {
        Some(Pause::CallAgain)
    } else {
        Some(Pause::OutOfRounds)
    }
}
