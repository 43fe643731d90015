//! When a call ends before its dialog does, and with what.

use std::fmt::Write;

use super::{Arrival, Delivery, Errand, Prompt, Way};
use crate::dialog::adapter::CallAgain;
use crate::dialog::journal::{Standing, Stop};
use crate::dialog::question::message::visible;
use crate::dialog::run::RunState;
use crate::dialog::settings::Pages;
use crate::protocol::Request;

const OUT_OF_ROUNDS: &str = "The call has more questions than this client makes rounds for, so it was stopped. What it did before stays done. The person is not at fault: the server cannot go on in a new call, since it does not know its callers.";

pub(crate) enum Pause {
    /// The client is to retry, with its answers to these requests.
    Round(Vec<(String, Request<()>)>),
    CallAgain(CallAgain),
    /// Nobody hears this call's reply.
    Lost,
}

impl Delivery<'_> {
    pub(super) fn pause(self, ways: &[(String, usize, Way)]) -> Option<Pause> {
        let mut state = self.run.state();
        // A handler that has yet to be restarted hears of a "no" before anything more is asked.
        let is_due = state.waiters.is_empty() && state.journal.needs_a_run();
        if !state.stalled || is_due || ways.is_empty() || self.ways(&state) != ways {
            return None;
        }
        let any = |wanted: Way| ways.iter().any(|(_, _, way)| *way == wanted);
        let asks_a_form = ways
            .iter()
            .any(|(key, _, way)| *way == Way::Errand(Errand::Request) && state.journal.link(key).is_none());
        let is_preparing = any(Way::Errand(Errand::Stage)) || any(Way::Errand(Errand::Check));
        let has_news = (any(Way::Round) || any(Way::Result)) && !is_preparing;
        // Its link may be on its way to them, and would be sent again if this call ended first.
        let refers = |key| state.prompt(key).and_then(Prompt::for_others).is_some();
        let is_referring = ways.iter().any(|(key, _, way)| *way == Way::Errand(Errand::Stage) && refers(key));
        if asks_a_form || is_referring || !has_news && !self.line.hold_is_over() {
            return None;
        }

        let reach = self.line.reach;
        let round = if let Arrival::Retry(round) = self.arrival { round } else { 1 };
        let has_rounds_left = reach.has_rounds() && round < self.run.dialogs.0.rounds;
        // A client that declares nothing may not know rounds either.
        let retries_by_itself =
            self.arrival != Arrival::Join && (reach.capabilities.form || reach.capabilities.url);
        if has_rounds_left && (any(Way::Round) || retries_by_itself && !any(Way::Result)) {
            return Some(Pause::Round(self.round(&mut state, ways)));
        }
        // A client that takes progress waits for as long as that comes.
        if !reach.has_rounds()
            && !has_news
            && self.arrival == Arrival::First
            && self.line.client.takes_progress()
        {
            return None;
        }
        if self.line.knows_caller {
            return Some(Pause::CallAgain(self.call_again(&mut state, ways)));
        }
        drop(state);
        self.run.write(|journal| journal.close(Stop::Failed(OUT_OF_ROUNDS.to_owned())));
        None
    }

    /// The requests of a round, noted as sent.
    fn round(self, state: &mut RunState, ways: &[(String, usize, Way)]) -> Vec<(String, Request<()>)> {
        let keys: Vec<_> =
            ways.iter().filter(|(_, _, way)| *way == Way::Round).map(|(key, ..)| key).collect();
        // An SDK may sort the requests by their keys, and a client shows them in that order.
        let digits = (!keys.is_sorted()).then(|| keys.len().to_string().len());
        let expires_ms = self.run.form_expiry().min(state.journal.deadline_ms);
        let mut requests = Vec::new();
        for (place, key) in keys.into_iter().enumerate() {
            let sent_as = digits.map_or_else(|| key.clone(), |digits| format!("{place:0digits$}~{key}"));
            let form = if let Some(Prompt::Form(request)) = state.prompt(key) {
                Some(request.clone())
            } else {
                None
            };
            let Some(attempt) = state.journal.attempt(key) else { continue };
            attempt.sent_as = Some(sent_as.clone());
            let request = match &mut attempt.link {
                Some(link) => {
                    link.requests += 1;
                    self.link_request(link)
                }
                None => {
                    attempt.expires_ms = expires_ms;
                    form
                }
            };
            requests.extend(request.map(|request| (sent_as, request)));
        }
        requests
    }

    fn call_again(self, state: &mut RunState, ways: &[(String, usize, Way)]) -> CallAgain {
        let (mut links, mut list, mut only_others) = (Vec::new(), String::new(), true);
        for (key, ..) in ways {
            let Some(link) =
                state.journal.link(key).filter(|link| !matches!(link.standing, Standing::Doubted(_)))
            else {
                continue;
            };
            let Some(url) = self.run.dialogs.link_to(&link.record) else { continue };
            link.standing = Standing::Shown;
            only_others &= link.is_for_others;
            _ = write!(list, "\n\n{:?}\n{url}", visible(&link.action));
            links.push((key.clone(), url));
        }
        let what = match self.run.dialogs.0.pages {
            _ if links.is_empty() => "it has more to ask the person. Call the tool again now",
            _ if only_others => {
                "it waits for somebody else's approval, who has been asked and may take days. Tell the person so, and that they can follow the request or take it back at the link below. Do not open it yourself. When they ask you to, call the tool again"
            }
            Some(Pages::Local(_)) => {
                "it waits for the person's answer on a page that their browser was told to open. Tell them so, and that the link below brings the page back if they cannot find it. Do not open it yourself. Then call the tool again"
            }
            _ => {
                "it waits for the person's answer on a page. Show them the link below, and do not open it yourself. Then call the tool again"
            }
        };
        let text = format!(
            "This call is not finished: {what} with exactly the same arguments. That goes on where this call left off, and repeats nothing.{list}"
        );
        CallAgain { text, links }
    }
}
