//! How a handler lives between calls: suspended in this process, or restarted from a journal in the store.
//!
//! Both ways keep the same [`Turns`], and hand the client the same kind of state, which is only a handle.

mod binding;
mod handle;
mod handler;
mod joining;
mod kept_request;
mod registry;
mod restarted;
mod saved;
mod suspended;
mod turns;
mod version_1;

use std::collections::BTreeMap;
use std::future::{poll_fn, ready};
use std::sync::{Arc, Mutex, OnceLock};
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use handle::Handle;
pub(super) use handle::is_state_at;
use handler::{Halted, Handler, Returned};
pub(crate) use joining::Unsought;
pub(super) use restarted::{Restart, restart};
use serde_json::Value;
use tokio::time::Instant;

use super::adapter::{Call, Offer, Outcome, Output};
use super::ask::Ask;
use super::audit::Origin;
use super::delivery::{Arrival, Delivery, Line, Pause, Reach};
use super::digest::Digest;
use super::halt::Halt;
use super::journal::{Journal, Stop};
use super::question::message::visible;
use super::records::Fate;
use super::run::{Driver, Ending, Run};
use super::settings::Dialogs;
use crate::protocol::WireError;
use crate::staging::Principal;

/// A silent call ends before the 30 seconds of common proxies.
const SILENT_HOLD: Duration = Duration::from_secs(25);

/// A call that gets progress still ends before the 60 seconds of common clients.
const HOLD: Duration = Duration::from_secs(45);

/// Every call gets to look at the store.
const LEAST_HOLD: Duration = Duration::from_millis(250);

/// One error for every state that leads nowhere. A dialog that is gone looks like one that never was.
const BAD_STATE: WireError = WireError::invalid_params(
    "Invalid or expired requestState. If this request has been sent before, the call may have run: check its outcome before calling again",
);
const LOST: WireError = WireError::internal("The call was cut off. Send the same request again to go on");
const PANICKED: WireError = WireError::internal(
    "The handler panicked. It may have done part of its work: check before calling again",
);

type Reply = Result<Outcome<Returned>, WireError>;
type Responses = BTreeMap<String, Value>;

/// One call, ready to run its handler.
#[must_use]
pub struct Serving {
    pub(super) dialogs: Dialogs,
    pub(super) principal: Option<Principal>,
    /// What a dialog is bound to: the caller, the method, the target and the arguments.
    pub(super) binding: Digest,
    /// The same as format version 1 has it, if the state is of that version.
    call: Digest,
    /// The server, the method and the target.
    tool: u64,
    language: Option<String>,
    weight: usize,
    pub(super) depth: u8,
    pub(super) callers: Result<Digest, WireError>,
    pub(super) origin: Option<Arc<Origin>>,
    /// A guard is going to ask, whatever the tool's other calls have done.
    pub(super) will_ask: bool,
    /// How strict a guard is with this call, and what stops a suspended dialog that began under a milder ruling.
    pub(super) ruled: Option<(u8, String)>,
    /// Why this call cannot ask, if it cannot. That troubles only a handler that would.
    refusal: Option<WireError>,
    state: Option<String>,
    responses: Responses,
    stray_responses: bool,
    line: Arc<Line>,
}

impl Dialogs {
    /// Prepares a call. It touches no store, and leaves a state that is not its own where it is.
    pub fn serve(&self, call: Call<'_>) -> Serving {
        let reach = Reach { revision: call.revision, capabilities: call.capabilities };
        let depth = call.within.map_or(0, |outer| outer.depth.saturating_add(1));
        let state = call.state.take_if(|state| reach.has_rounds() && is_state_at(depth, state));

        let identity = self.identify(call.http);
        let known = identity.as_ref().ok().and_then(Option::as_ref);
        let outer = call.within.map(|outer| outer.callers.clone()).transpose();
        let callers = outer.and_then(|outer| {
            identity.as_ref().map_err(Clone::clone)?;
            Ok(binding::of_callers(known, outer))
        });
        let (binding, weight) = binding::of_call(self, &call, callers.as_ref().ok());
        let is_version_1 = state.as_deref().is_some_and(|state| Handle::read(state).is_none());

        let hold = self
            .0
            .hold
            .unwrap_or(if call.client.takes_progress() { HOLD } else { SILENT_HOLD })
            .max(LEAST_HOLD);
        let language = self.language_of(call.http);
        let words = self.languages().choose(language.as_deref()).clone();
        Serving {
            dialogs: self.clone(),
            principal: known.map(|identity| identity.principal.clone()),
            binding,
            call: if is_version_1 { binding::in_version_1(&call, known) } else { Digest::default() },
            tool: if self.restarts() { binding::of_tool(&call) } else { 0 },
            language,
            origin: self.is_watched().then(|| {
                let oauth_client = known.and_then(|identity| identity.oauth_client.clone());
                Arc::new(Origin {
                    target: call.target.to_owned(),
                    oauth_client,
                    address: binding::of_address(&call),
                })
            }),
            will_ask: false,
            ruled: None,
            weight,
            depth,
            refusal: callers.clone().err().or(call.state.as_ref().map(|_| BAD_STATE)),
            callers,
            stray_responses: state.is_none()
                && call.responses.as_ref().is_some_and(|responses| !responses.is_empty()),
            responses: state.as_ref().and_then(|_| call.responses.take()).unwrap_or_default(),
            state,
            line: Arc::new(Line {
                client: call.client,
                reach,
                words,
                cancelled: call.cancelled,
                knows_caller: known.is_some() || call.http.is_none(),
                opened: Instant::now(),
                hold,
                hold_ends: OnceLock::new(),
                progress: Mutex::default(),
            }),
        }
    }
}

impl Serving {
    /// Runs the handler, unless the call goes on with a dialog whose handler is suspended or has nothing new to read.
    pub fn run<T, F>(
        self,
        handler: impl FnOnce(Offer) -> F + Send + 'static,
    ) -> impl Future<Output = Result<Outcome<T>, WireError>> + Send + 'static
    where
        T: Output,
        F: Future<Output = T> + Send + 'static,
    {
        self.reply(Handler::new(handler)).map(|reply| reply?.typed())
    }

    fn reply(self, handler: Handler) -> BoxFuture<'static, Reply> {
        match (&self.state, &self.callers, self.dialogs.0.restart) {
            (Some(_), Err(unknown), _) => ready(Err(refuse(&unknown.message))).boxed(),
            (.., Some(restart)) => restart(self, handler),
            (.., None) => self.suspended(handler).boxed(),
        }
    }

    fn may_join(&self) -> bool {
        self.refusal.is_none() && self.line.knows_caller
    }

    fn new_run(&self, journal: Option<Journal>) -> Arc<Run> {
        let run = Run::new(self.dialogs.clone(), self.principal.clone(), journal, self.language.clone());
        {
            let mut state = run.state();
            state.origin.clone_from(&self.origin);
            state.strictness = self.ruled.as_ref().map_or(0, |(strictness, _)| *strictness);
            (state.weight, state.stray_responses) = (self.weight, self.stray_responses);
        }
        self.attach(&run);
        run
    }

    /// Makes this the call that is open.
    fn attach(&self, run: &Run) {
        let mut state = run.state();
        (state.line, state.reach) = (Some(Arc::clone(&self.line)).filter(|_| !state.over), self.line.reach);
    }

    /// Tells the journal of an earlier call what this one brings: a ruling, the time, and responses.
    fn hand_over(&self, run: &Run, responses: Responses) {
        let began_under = run.state().strictness;
        run.write(|journal| {
            if let Some((_, why)) = self.ruled.as_ref().filter(|(strictness, _)| *strictness > began_under) {
                journal.close(Stop::Failed(why.clone()));
            }
            journal.expire(run.now());
            journal.take_responses(responses);
        });
    }

    fn start(&self, run: Arc<Run>, handler: Handler) -> Driver {
        let ask = Ask { run: Arc::clone(&run), optional: false };
        let offer =
            Offer { ask, refusal: self.refusal.clone(), depth: self.depth, callers: self.callers.clone() };
        Driver::new(run, (handler.start)(offer))
    }

    fn delivery<'a>(&'a self, run: &'a Run, arrival: Arrival) -> Delivery<'a> {
        Delivery { run, line: &self.line, arrival }
    }

    /// Whether this call has been cut in a way that its dialog outlives, so that the outcome is kept for another.
    fn first_call_is_lost(&self, run: &Run) -> bool {
        self.line.cancelled.is_cancelled() && self.delivery(run, Arrival::First).is_only_lost()
    }

    /// Drives the handler within this call, until one of the two ends.
    async fn attend(&self, driver: &mut Driver, arrival: Arrival) -> Result<Ending, Pause> {
        if self.line.cancelled.is_cancelled() && arrival == Arrival::First {
            driver.run.cancel();
        }
        // Most calls ask nothing and wait for nothing.
        if let Poll::Ready(ending) = poll_fn(|context| Poll::Ready(driver.poll(context))).await {
            return Ok(ending);
        }
        let run = Arc::clone(&driver.run);
        Box::pin(async {
            tokio::select! {
                biased;
                ending = driver.finish() => Ok(ending),
                pause = self.delivery(&run, arrival).until_pause() => Err(pause),
            }
        })
        .await
    }

    /// Awaits something that is no business of the handler's, for as long as the call is open.
    async fn meanwhile<T>(&self, work: impl Future<Output = T>) -> Result<T, WireError> {
        tokio::select! {
            biased;
            () = self.line.cancelled.cancelled() => Err(LOST),
            done = work => Ok(done),
            never = self.line.keep_alive(|| Some("progress-working")) => match never {},
        }
    }
}

impl std::fmt::Debug for Serving {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Serving").field("revision", &self.line.reach.revision).finish_non_exhaustive()
    }
}

fn refuse(reason: &dyn std::fmt::Display) -> WireError {
    tracing::warn!(%reason, "requestState refused");
    BAD_STATE
}

impl Run {
    /// Ends the dialog, and gives what its call ends with. The journal is left with the chores of that.
    fn conclude(&self, ending: Ending, halted: Halted) -> Box<dyn Output> {
        let mut output = match ending {
            Ending::Returned(output) => output,
            Ending::Refused(stop) => halted(stop.into()),
            Ending::Panicked(panic) if !self.state().asked => std::panic::resume_unwind(panic),
            Ending::Panicked(_) => halted(Halt::from(PANICKED)),
        };
        let mut state = self.state();
        let by_approver = state.journal.is_refused_by_approver;
        if by_approver && output.is_error() {
            output.remark(
                "That was the doing of the approver who had been asked, and not of the person.".to_owned(),
            );
        }
        if let Some(reason) = state.journal.reason.take().filter(|_| output.is_error()) {
            let who = if by_approver { "approver" } else { "person" };
            output.remark(format!("The reason that the {who} gave, in their words: {:?}", visible(&reason)));
        }
        state.end(match (output.is_unfinished(), output.is_error()) {
            (true, _) => Fate::HandedOn,
            (false, true) => Fate::Failed,
            (false, false) => Fate::CarriedOut,
        });
        output
    }
}
