//! How a call finds its dialog in the store, or begins one.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::driver::{Driver, Interrupted, SEND_AGAIN, STILL_RUNNING, patiently};
use super::journal::Journal;
use super::note::{Header, NotSaved, Place, Running, Saved, check_room};
use crate::approvals::outcome::{ApprovalOutcome, PageUpdate};
use crate::approvals::retry_while_unavailable;
use crate::dialog::budget::{BudgetPermit, BudgetUse};
use crate::dialog::core::{Dialog, Event, Stop, TWIN};
use crate::dialog::handler::Handler;
use crate::dialog::open_call::OpenCall;
use crate::dialog::output::{CallAgain, Outcome, Output, Served};
use crate::dialog::owner::{Owner, Responses};
use crate::dialog::render::{LOST, NOT_FINISHED, SUPERSEDED};
use crate::dialog::run::{Run, RunKind};
use crate::dialog::state::refuse;
use crate::staging::{self, Principal, millis};

/// How often a call looks whether a handler that runs elsewhere has come to rest.
const LOOK_EVERY: Duration = Duration::from_millis(50);

const RUN_WAS_LOST: &str = "An earlier, identical request began to run and never reported an outcome, so its server may have stopped. It may have run: check its outcome. This call ran nothing. Calling again starts anew.";
const CALL_ELSEWHERE: &str = "the server is restarting, so this call asked nothing and acted on no answer. An earlier request stays as it was. The next step is to call the tool again with exactly the same arguments, in a moment.";
const NOT_NEEDED: &str = "An identical call has since ended without asking, so this request was withdrawn.";

pub(in crate::dialog) async fn serve(
    call: Arc<OpenCall>,
    responses: Responses,
    mut handler: Handler,
    budget: Arc<Mutex<BudgetUse>>,
) -> Served {
    let (activity, mut finished) = (&call.origin.settings.activity, None);
    let needs_no_later_start = activity.shutting_down.is_cancelled();
    if call.state.is_none()
        && (needs_no_later_start || call.origin.may_take_over() && handler.can_start_twice)
    {
        match trial(&call, &mut handler).await {
            Some((output, false)) => return Ok(Outcome::Done { output, asked: false }),
            Some((output, true)) => finished = Some(output),
            None => {}
        }
    }
    let (hold_ends, share) = (call.arrived + call.hold(), activity.begin_work());
    let mut search =
        Search { call: Arc::clone(&call), responses, handler, budget, hold_ends, took_over_at: None };
    let work = async move {
        let (call, _share) = (Arc::clone(&search.call), share);
        let Some(output) = finished else { return call.reply(search.serve().await) };
        // The handler has run, so its output is the reply whatever the store does.
        let mut reply = Some(Ok(Outcome::Done { output, asked: false }));
        patiently(Box::pin(search.withdraw_unneeded()), hold_ends, || call.reply(reply.take())).await;
        call.reply(reply);
    };
    call.attend(Some(Box::pin(work))).await.unwrap_or(Err(LOST))
}

/// A tool that never asks should not need the store. So the handler is first started with no dialog, and dropped as
/// soon as it needs one. If it ends before that, this gives its output and whether it took its `Ask`.
async fn trial(call: &Arc<OpenCall>, handler: &mut Handler) -> Option<(Box<dyn Output>, bool)> {
    let mut running = handler.start(Arc::new(Run::new(call, RunKind::Trial)))?;
    let output = running.until_it_asks().await.filter(|_| !running.run.has_asked())?;
    running.run.cancelled.cancel();
    Some((output, running.run.has_ask.load(Ordering::Relaxed)))
}

/// Finds a call's dialog, and waits an outage out for as long as the call may be held.
async fn find(call: &OpenCall, hold_ends: Instant) -> Result<Option<(Place, Saved)>, staging::Error> {
    let origin = &call.origin;
    let read = || async {
        match call.state {
            Some(state) => {
                let mut place = Place::of(origin, &state.dialog);
                Ok(place.load(origin).await?.map(|saved| (place, saved)))
            }
            None if origin.may_take_over() => Place::find_shared(origin).await,
            None => Ok(None),
        }
    };
    retry_while_unavailable(read, || {
        Instant::now() >= hold_ends
            || call.departure().is_some()
            || origin.settings.activity.shutting_down.is_cancelled()
    })
    .await
}

struct Search {
    call: Arc<OpenCall>,
    responses: Responses,
    handler: Handler,
    budget: Arc<Mutex<BudgetUse>>,
    hold_ends: Instant,
    /// The version at which this call said that it takes over a handler that was running.
    took_over_at: Option<u64>,
}

impl Search {
    /// Gives the call's reply, unless it has been given one already.
    async fn serve(&mut self) -> Option<Served> {
        let call = Arc::clone(&self.call);
        let superseded = || Some(Ok(call.output.stop_call(SUPERSEDED)));
        loop {
            // The store is not touched, so the process may exit at any moment.
            if call.origin.settings.activity.shutting_down.is_cancelled() {
                let text = format!("{NOT_FINISHED}: {CALL_ELSEWHERE}");
                return Some(Ok(Outcome::CallAgain(CallAgain { text, links: Vec::new() })));
            }
            let Ok(found) = find(&call, self.hold_ends).await else { return Some(Err(SEND_AGAIN)) };
            if self
                .took_over_at
                .is_some_and(|ours| found.as_ref().is_none_or(|(_, it)| it.header().newest_call > ours))
            {
                return superseded();
            }
            let (driven, is_ours) = match found {
                None if call.state.is_some() => {
                    return Some(Err(refuse(&"the store has no such dialog for this caller and call")));
                }
                None => (self.begin().await, true),
                Some((place, Saved::Running(header, running))) => {
                    match self.wait_for_run(place, header, running).await {
                        None => continue,
                        served => return served,
                    }
                }
                Some(_) if call.departure().is_some() => return Some(Err(LOST)),
                Some((place, Saved::Resting(header, dialog, journal))) => {
                    self.resume(place, header, *dialog, journal).await
                }
            };
            match driven {
                Ok(()) => return None,
                Err(Interrupted::Failed(error)) => return Some(Err(error)),
                Err(Interrupted::Overtaken) if is_ours && call.state.is_none() => return superseded(),
                Err(_) if call.departure().is_some() => return Some(Err(LOST)),
                Err(Interrupted::Overtaken | Interrupted::Elsewhere) => {}
            }
        }
    }

    async fn begin(&mut self) -> Result<(), Interrupted> {
        let (call, origin) = (&self.call, &self.call.origin);
        let Some(mut running) = self.handler.start(Arc::new(Run::new(call, RunKind::First))) else {
            call.reply(Some(Ok(call.output.stop_call(TWIN))));
            return Ok(());
        };
        if let Some(output) = running.until_it_asks().await {
            running.run.cancelled.cancel();
            call.reply(Some(Ok(Outcome::Done { output, asked: false })));
            return Ok(());
        }
        let permit = BudgetPermit::new(&self.budget, origin.budget_holder());
        let mut owner = Owner::begin(running, permit).map_err(Interrupted::Failed)?;
        // If the store fails here, it also refuses the dialog's note.
        if let Ok(Err(why)) = check_room(origin).await {
            owner.tell(Event::Stop(Stop::failed(why)));
        }
        let header = Header {
            server: Some(hex::encode(origin.digests.server)),
            language: origin.language.clone(),
            newest_call: 0,
        };
        let place = Place::of(origin, &owner.dialog().seed().name);
        Driver::new(owner, Journal::default(), place, header, call, self.hold_ends)
            .drive(&mut self.handler)
            .await
    }

    /// Also gives whether the call got as far as to write the note.
    async fn resume(
        &mut self,
        place: Place,
        mut header: Header,
        dialog: Dialog,
        journal: Journal,
    ) -> (Result<(), Interrupted>, bool) {
        let run = Run::resumed(&self.call, *dialog.seed(), header.language.clone());
        let (mut owner, loaded) = (Owner::resume(dialog, run), place.version);
        owner.admit(Arc::clone(&self.call), self.responses.clone(), self.call.arrived.elapsed());
        if self.call.state.is_none() {
            header.newest_call = loaded + 1;
        }
        let mut driver = Driver::new(owner, journal, place, header, &self.call, self.hold_ends);
        (driver.drive(&mut self.handler).await, driver.has_written)
    }

    /// Waits a moment for a handler that runs in another call. Gives a reply if this call cannot wait any longer.
    async fn wait_for_run(
        &mut self,
        mut place: Place,
        mut header: Header,
        mut running: Running,
    ) -> Option<Served> {
        let (call, origin) = (&self.call, &self.call.origin);
        let (store, departure) = (origin.settings.approvals.store(), call.departure());
        // A handler that blocks its thread says nothing either, so a run counts as dead only after the timeout.
        let is_dead = store.now().saturating_sub(running.alive_ms) >= millis(origin.settings.timeout);
        let takes_over = self.took_over_at.is_none() && departure.is_none();
        // The handler's process learns of a cancellation from the note.
        running.is_cancelled |=
            self.took_over_at.is_some() && matches!(departure, Some(Event::CallCancelled));
        let changes_the_note = is_dead || takes_over || running.is_cancelled;
        if call.state.is_none() && changes_the_note {
            header.newest_call = self.took_over_at.unwrap_or(place.version + 1);
            running.is_shared = !is_dead;
            // Once a dead run is no longer shared, nobody comes to withdraw its pages. So that is done first.
            for record in running.records.iter().filter(|_| is_dead) {
                let owner = Principal::or_anonymous(origin.principal());
                if store.withdraw(record, &owner).await.is_ok() {
                    let stopped = PageUpdate::Report(ApprovalOutcome::ServerStopped);
                    let _logged = stopped.make(&origin.settings.approvals, record, &owner).await;
                }
            }
            let (newest_call, expires_at_ms) = (header.newest_call, place.expires_at_ms);
            let text = Saved::<(), ()>::Running(header, running).to_text();
            match async { place.save(origin, text?, !is_dead, expires_at_ms).await }.await {
                Ok(()) => self.took_over_at = Some(newest_call),
                Err(NotSaved::Conflict) => return None,
                Err(_) => return Some(Err(SEND_AGAIN)),
            }
            if is_dead {
                return Some(Ok(call.output.stop_call(RUN_WAS_LOST)));
            }
        }
        if departure.is_some() || Instant::now() >= self.hold_ends {
            return Some(Err(STILL_RUNNING));
        }
        call.set_activity(Some("progress-working"));
        sleep(LOOK_EVERY).await;
        None
    }

    /// The handler took its `Ask`, and ended without a question. So no approval may stay armed for an identical call.
    async fn withdraw_unneeded(&mut self) {
        if let Ok(Some((place, Saved::Resting(header, dialog, journal)))) =
            Place::find_shared(&self.call.origin).await
            && !dialog.has_ended()
        {
            let run = Run::resumed(&self.call, *dialog.seed(), header.language.clone());
            let mut owner = Owner::resume(*dialog, run);
            owner.halt(NOT_NEEDED.into());
            let _logged = Driver::new(owner, journal, place, header, &self.call, self.hold_ends)
                .drive(&mut self.handler)
                .await;
        }
    }
}
