//! The one place that decides how a question reaches the person.
//!
//! | question | first | then | then |
//! |---|---|---|---|
//! | a form | a request to the client, or an `input_required` round | | |
//! | a page | the local browser | a request or a round, if the client opens links | a link in the result |
//!
//! Only an open call delivers, so an answer is acted on only while somebody is there to hear the result.

mod errands;
mod line;
mod pause;
mod riders;

use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

pub(super) use errands::OVER_QUOTA;
use futures_util::future::BoxFuture;
pub(crate) use line::{Line, Reach};
pub(crate) use pause::Pause;
use tokio::time::{Instant, sleep_until};

use super::journal::{Answer, Attempt, Evidence, Link, Standing, Stop};
use super::question::ATTEMPTS;
use super::run::{Run, RunState};
use super::settings::{Dialogs, Pages};
use super::teams::Rider;
use crate::protocol::Request;
use crate::staging::{Fields, Kind};

/// What a question wants shown.
#[derive(Clone)]
pub(crate) enum Prompt {
    Form(Request<()>),
    Page { kind: Kind, action: String, fields: Fields, rider: Option<Box<Rider>> },
}

impl Prompt {
    pub(crate) fn with(mut self, added: Option<Rider>) -> Self {
        if let Self::Page { rider, .. } = &mut self {
            *rider = added.map(Box::new);
        }
        self
    }

    /// How long somebody other than the caller has to decide, if the question is for them.
    fn for_others(&self) -> Option<Duration> {
        let Self::Page { rider, .. } = self else { return None };
        Some(rider.as_ref()?.referred.as_ref()?.0)
    }

    /// What the person sees. A form's fields are left out, since a suggested value may be a secret.
    pub(crate) fn evidence(&self) -> Evidence {
        let (message, fields) = match self {
            Self::Form(request) => (request.message(), None),
            Self::Page { kind, action, fields, .. } => {
                (&**action, (*kind == Kind::Approval).then(|| fields.as_json().to_owned()))
            }
        };
        Evidence { message: message.to_owned(), fields, signature: None }
    }
}

/// Pages that the person's own browser is opened on.
pub(crate) trait Browser: Send + Sync {
    /// Opens a record's page, unless that has been done. The error is for the model.
    fn open<'a>(&'a self, dialogs: &'a Dialogs, record: &'a str) -> BoxFuture<'a, Result<(), String>>;

    /// The address of the pages as a client may see it, once they are served.
    fn address(&self) -> Option<&str>;
}

/// How a call came to its dialog.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    First,
    /// With a state, as the call with this number since the last that had none.
    Retry(u32),
    /// With no state, after the model was told to call again or a call was lost.
    Join,
}

/// What this call does next about one question.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// Something to do while the call is open.
    Errand(Errand),
    /// It goes into an `input_required` reply.
    Round,
    /// Its link goes into the result.
    Result,
    /// The person has the link.
    Hold,
}

#[derive(Clone, Copy, PartialEq)]
enum Errand {
    Stage,
    Request,
    /// Looks whether the page has a decision that the client's reply does not tell of.
    Check,
    /// Waits for the page's decision.
    Follow,
}

/// An errand for one attempt of one question. Each writes its own result into the journal.
struct Running<'a> {
    purpose: Purpose,
    work: BoxFuture<'a, ()>,
}

type Purpose = (String, usize, Errand);

/// One call's delivery.
#[derive(Clone, Copy)]
pub(crate) struct Delivery<'a> {
    pub run: &'a Run,
    pub line: &'a Line,
    pub arrival: Arrival,
}

impl Delivery<'_> {
    /// Puts the handler's questions to the person, and resolves if the call has to end before the dialog does.
    pub(crate) async fn until_pause(self) -> Pause {
        // On a first call the handler may report progress of its own, which ours must not undercut.
        let working = (self.arrival != Arrival::First).then_some("progress-working");
        let doing = || if self.run.state().stalled { Some("progress-waiting") } else { working };
        tokio::select! {
            biased;
            pause = self.deliver() => pause,
            never = self.line.keep_alive(doing) => match never {},
        }
    }

    async fn deliver(self) -> Pause {
        let (mut errands, mut cancelled) = (Vec::<Running<'_>>::new(), false);
        loop {
            let changed = self.run.changed.notified();
            if !cancelled && self.line.cancelled.is_cancelled() {
                if self.is_only_lost() {
                    return Pause::Lost;
                }
                self.run.cancel();
                cancelled = true;
            }
            let ways = self.ways(&self.run.state());
            self.start_errands(&ways, &mut errands);
            if let Some(pause) = self.pause(&ways) {
                return pause;
            }
            let hold_ends =
                self.line.hold_ends.get().copied().filter(|ends| !ways.is_empty() && Instant::now() < *ends);
            tokio::select! {
                biased;
                () = self.line.cancelled.cancelled(), if !cancelled => {}
                () = changed => {}
                () = one_of(&mut errands) => {}
                Some(()) = async { sleep_until(hold_ends?).await; Some(()) } => {}
            }
        }
    }

    /// Whether the dialog outlives the cancellation of this call.
    pub(crate) fn is_only_lost(self) -> bool {
        match self.arrival {
            Arrival::Retry(_) | Arrival::Join => true,
            // From 2026-07-28 a cancellation may be a cut connection. Before, a late one may be the client's timeout.
            Arrival::First => {
                self.run.has_been_on_a_page()
                    && (self.line.reach.has_rounds()
                        || self.line.client.is_gone()
                        || self.line.opened.elapsed() >= self.line.hold)
            }
        }
    }

    /// The way of each question that has no answer yet, with the number of its attempt.
    fn ways(self, state: &RunState) -> Vec<(String, usize, Way)> {
        let way = |(key, attempt): (&str, &Attempt)| {
            let number = state.journal.entries.get(key).map_or(0, |entry| entry.answers.len());
            let way = match (&attempt.link, state.prompt(key)) {
                (Some(link), _) => self.way_of_link(link),
                (None, Some(Prompt::Page { .. })) => Way::Errand(Errand::Stage),
                // The handler has yet to be restarted.
                (None, None) => return None,
                (None, _) if self.line.reach.has_rounds() && self.line.reach.capabilities.form => Way::Round,
                (None, _) => Way::Errand(Errand::Request),
            };
            Some((key.to_owned(), number, way))
        };
        state.journal.unanswered().filter_map(way).collect()
    }

    fn way_of_link(self, link: &Link) -> Way {
        let reach = self.line.reach;
        match link.standing {
            _ if !link.checked => Way::Errand(Errand::Check),
            Standing::Doubted(_) => Way::Errand(Errand::Check),
            Standing::Consented | Standing::Shown => Way::Hold,
            Standing::Unsent if link.is_for_others => Way::Result,
            Standing::Unsent if matches!(self.run.dialogs.0.pages, Some(Pages::Local(_))) => Way::Hold,
            Standing::Unsent if !reach.capabilities.url || link.requests >= ATTEMPTS => Way::Result,
            Standing::Unsent if reach.has_rounds() => Way::Round,
            Standing::Unsent => Way::Errand(Errand::Request),
        }
    }

    /// Starts the errands that are due, and drops those whose question no longer waits.
    fn start_errands<'a>(self, ways: &[(String, usize, Way)], errands: &mut Vec<Running<'a>>)
    where
        Self: 'a,
    {
        let mut due = Vec::new();
        for (key, attempt, way) in ways {
            let has_link = self.run.state().journal.link(key).is_some();
            let errands = match way {
                // Some clients answer the request only after the person has been to the page.
                Way::Errand(Errand::Request) if has_link => &[Errand::Request, Errand::Follow][..],
                Way::Errand(errand) => std::slice::from_ref(errand),
                Way::Hold => &[Errand::Follow],
                Way::Round | Way::Result => &[],
            };
            due.extend(errands.iter().map(|errand| (key.clone(), *attempt, *errand)));
        }
        // A question that is only not awaited for the moment keeps its request.
        let is_open = |(key, attempt, errand): &Purpose| {
            let state = self.run.state();
            let entry = state.journal.entries.get(key);
            *errand == Errand::Request
                && entry.is_some_and(|entry| entry.open.is_some() && entry.answers.len() == *attempt)
        };
        errands.retain(|running| due.contains(&running.purpose) || is_open(&running.purpose));
        for purpose in due {
            if !errands.iter().any(|running| running.purpose == purpose) {
                errands.push(Running { work: self.errand(purpose.0.clone(), purpose.2), purpose });
            }
        }
    }

    fn stop(self, key: &str, stop: Stop) {
        self.run.write(|journal| journal.record(key, Answer::Stopped(stop)));
    }
}

/// Resolves when one of the errands has ended, and removes it.
async fn one_of(errands: &mut Vec<Running<'_>>) {
    poll_fn(|context| {
        let ended = errands.iter_mut().position(|running| running.work.as_mut().poll(context).is_ready());
        ended.map_or(Poll::Pending, |ended| Poll::Ready(errands.remove(ended)))
    })
    .await;
}
