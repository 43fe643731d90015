//! Keeps a dialog's note in step with its owner, for the length of one call.
//!
//! Two rules make that safe. The handler is polled, and the host hears of a decision, only while the note says
//! [`Running`]. And nothing is staged, changed on a page or replied on the strength of a state that another call could
//! still replace.

use std::future::poll_fn;
use std::hash::{BuildHasher, RandomState};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::journal::{Journal, RunEnding};
use super::note::{Header, NotSaved, Place, Running, Saved, claim};
use crate::approvals::outcome::report_holding;
use crate::approvals::retry_while_unavailable;
use crate::dialog::core::{Action, Call, Event, Reply};
use crate::dialog::halt::STORE_FAULT;
use crate::dialog::handler::Handler;
use crate::dialog::open_call::OpenCall;
use crate::dialog::output::Outcome;
use crate::dialog::owner::Owner;
use crate::protocol::WireError;
use crate::staging::millis;

/// How long a write may take once the hold is over.
const PATIENCE: Duration = Duration::from_secs(4);

/// How often a call that is open looks whether an identical one has taken over.
const LOOK_EVERY: Duration = Duration::from_secs(2);

pub(super) const SEND_AGAIN: WireError =
    WireError::internal("The server cannot reach its store. Nothing is lost: send the same request again");
pub(super) const STILL_RUNNING: WireError = WireError::internal(
    "This request was already received, and its handler has not finished or its server has stopped. It may have run: send the same request again, or check its outcome",
);
const START_AGAIN: WireError = WireError::internal(
    "The server has to start this call anew. Nothing is lost: send the same request again",
);

/// Why a driver has stopped before its work was done.
pub(super) enum Interrupted {
    /// Another call has changed the dialog.
    Overtaken,
    /// The call has come to the wrong dialog.
    Elsewhere,
    Failed(WireError),
}

pub(super) struct Driver<'a> {
    owner: Owner,
    journal: Journal,
    place: Place,
    /// This call has written the note.
    pub has_written: bool,
    header: Header,
    call: &'a Arc<OpenCall>,
    hold_ends: Instant,
    next_look: Instant,
    /// Our name in a note that says that we are running.
    runner: u64,
    /// While the note says that this call runs the handler: when it last said that the call is alive.
    alive_ms: Option<u64>,
    /// The reply that is given once the dialog is saved.
    reply: Option<(Call, Reply)>,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        owner: Owner,
        journal: Journal,
        place: Place,
        header: Header,
        call: &'a Arc<OpenCall>,
        hold_ends: Instant,
    ) -> Self {
        // Each `RandomState` has keys of its own, which differ between processes too.
        let runner = RandomState::new().hash_one(());
        Self {
            owner,
            journal,
            place,
            header,
            call,
            hold_ends,
            next_look: Instant::now() + LOOK_EVERY,
            runner,
            alive_ms: None,
            reply: None,
            has_written: false,
        }
    }

    /// Works until the call has its reply, and the dialog rests in the store or has ended.
    pub(super) async fn drive(&mut self, handler: &mut Handler) -> Result<(), Interrupted> {
        self.report_holding(true).await;
        let driven = self.work(handler).await;
        self.report_holding(false).await;
        driven
    }

    /// Tells the pages that were approved earlier whether their outcome now depends on this process.
    async fn report_holding(&mut self, is_holding: bool) {
        let (run, dialog) = (Arc::clone(&self.owner.run), self.owner.dialog());
        let (records, deadline_ms) = (dialog.redeemed().to_vec(), dialog.deadline_ms());
        let reported = async {
            for record in &records {
                if let (Ok(Some(process)), Some(owner)) = (run.presence().await, run.principal()) {
                    let _logged =
                        report_holding(run.approvals(), (record, owner), (process, is_holding), deadline_ms)
                            .await;
                }
            }
        };
        self.owner.alongside(Box::pin(reported), false).await;
    }

    async fn work(&mut self, handler: &mut Handler) -> Result<(), Interrupted> {
        let mut is_woken = self.owner.handler.is_some();
        loop {
            if is_woken {
                self.poll_handler(handler).await?;
                tokio::task::coop::consume_budget().await;
            }
            let mut is_saved = false;
            while let Some(action) = self.owner.next_action() {
                // The dialog is saved before each reply.
                is_saved = matches!(action, Action::Reply { .. });
                self.carry_out(action, handler).await?;
            }
            let has_call = self.owner.open_call().is_some();
            if !has_call && self.owner.dialog().is_waiting() {
                self.owner.handler = None;
            }
            if !is_saved {
                self.save().await?;
            }
            if self.owner.dialog().has_actions() {
                is_woken = false;
            } else if self.owner.handler.is_none() && self.owner.is_idle() {
                return Ok(());
            } else {
                is_woken = self.wait().await?;
            }
        }
    }

    /// Gives whether the handler has been woken.
    async fn wait(&mut self) -> Result<bool, Interrupted> {
        tokio::select! {
            biased;
            () = sleep_until(self.next_look), if self.place.version > 0 => {}
            is_woken = poll_fn(|context| self.owner.poll_news(context)) => return Ok(is_woken),
        }
        let (origin, now_ms) = (&self.call.origin, self.owner.now_ms());
        let is_outdated = self.owner.alongside(self.place.is_outdated(origin), self.alive_ms.is_some()).await;
        self.next_look = Instant::now() + LOOK_EVERY;
        if is_outdated.unwrap_or(false) {
            self.catch_up().await?;
        }
        // The next save says that the run is alive, long before other calls would take it for dead.
        if self
            .alive_ms
            .is_some_and(|alive_ms| now_ms.saturating_sub(alive_ms) > millis(origin.settings.timeout) / 4)
        {
            self.alive_ms = Some(now_ms);
        }
        Ok(false)
    }

    async fn carry_out(&mut self, action: Action, handler: &mut Handler) -> Result<(), Interrupted> {
        match action {
            Action::PollHandler => return self.poll_handler(handler).await,
            Action::Release { ref key, ref answer } => {
                self.journal.record(key, answer.clone());
                self.owner.carry_out(action);
                return self.poll_handler(handler).await;
            }
            Action::Claim => return self.claim().await,
            Action::Reply { call, reply } => return self.reply(call, reply).await,
            Action::Audit(_) => self.begin_running().await?,
            Action::UpdatePage { .. } if self.alive_ms.is_some() => {}
            Action::Stage { .. } | Action::UpdatePage { .. } => self.save().await?,
            Action::CancelHandler | Action::DropHandler | Action::Job { .. } | Action::Complete(_) => {}
        }
        self.owner.carry_out(action);
        Ok(())
    }

    async fn poll_handler(&mut self, handler: &mut Handler) -> Result<(), Interrupted> {
        if self.owner.handler.is_none() && !self.start_handler(handler).await? {
            return Ok(());
        }
        self.begin_running().await?;
        match self.journal.replay(&mut self.owner) {
            None => {}
            // It has failed before it came to its dialog, as on arguments that do not parse. That spends nothing.
            Some(RunEnding::Returned(Ok(output))) if output.is_error() && !self.owner.run.has_asked() => {
                self.owner.handler = None;
                self.write(false).await?;
                self.call.reply(Some(Ok(Outcome::Done { output, asked: false })));
            }
            Some(RunEnding::Returned(ending)) => self.owner.end(ending),
            Some(RunEnding::Stopped(stop)) => self.owner.halt(stop.into()),
        }
        Ok(())
    }

    /// Gives false if there is no need, or nobody to hear the result.
    async fn start_handler(&mut self, handler: &mut Handler) -> Result<bool, Interrupted> {
        if self.owner.open_call().is_none() || self.owner.dialog().has_ended() {
            return Ok(false);
        }
        if let Some(stop) = self.journal.final_refusal(&self.owner) {
            self.owner.halt(stop.into());
            return Ok(false);
        }
        if !handler.can_start() {
            return Err(Interrupted::Failed(START_AGAIN));
        }
        self.begin_running().await?;
        self.owner.notice_departure();
        if self.owner.open_call().is_some() {
            self.owner.handler = handler.start(Arc::clone(&self.owner.run));
        }
        Ok(self.owner.handler.is_some())
    }

    async fn claim(&mut self) -> Result<(), Interrupted> {
        self.save().await?;
        let (origin, dialog) = (&self.call.origin, self.owner.dialog());
        let (name, expires_at_ms) =
            (dialog.seed().name, dialog.deadline_ms().saturating_add(2 * dialog.kept_for_ms()));
        let has_expired = || origin.settings.approvals.store().now() >= expires_at_ms;
        let claiming = retry_while_unavailable(|| claim(origin, &name, expires_at_ms), has_expired);
        let claiming = patiently(claiming, self.hold_ends, giving_up(&self.owner, SEND_AGAIN));
        match self.owner.alongside(claiming, self.alive_ms.is_some()).await.map_err(NotSaved::from) {
            Ok(has_claim) => self.owner.tell(Event::Claimed(has_claim)),
            Err(NotSaved::NoRoom(why)) => self.owner.halt(why.into()),
            Err(_) => return Err(Interrupted::Failed(STORE_FAULT)),
        }
        Ok(())
    }

    async fn reply(&mut self, call: Call, reply: Reply) -> Result<(), Interrupted> {
        if let Reply::Elsewhere = reply {
            if self.owner.handler.is_some() {
                self.owner.halt(crate::dialog::core::TWIN.into());
                self.save().await?;
            }
            return Err(Interrupted::Elsewhere);
        }
        self.reply = Some((call, reply));
        self.save().await?;
        let Some((call, reply)) = self.reply.take() else { return Ok(()) };
        if self.call.departure().is_some() && !matches!(reply, Reply::Lost | Reply::Superseded) {
            self.owner.tell(Event::ReplyLost { call, was_saved: true });
            self.save().await?;
        }
        self.owner.carry_out(Action::Reply { call, reply });
        Ok(())
    }

    async fn begin_running(&mut self) -> Result<(), Interrupted> {
        if self.alive_ms.is_none() && self.place.version > 0 {
            self.write(true).await?;
        }
        Ok(())
    }

    /// Saves the dialog, unless no other call could ever come to it. It rests unless something is in the middle of its work.
    async fn save(&mut self) -> Result<(), Interrupted> {
        if self.place.version == 0 && !self.owner.dialog().is_reachable() {
            return Ok(());
        }
        let is_at_work = self.owner.handler.is_some() && !self.owner.dialog().is_waiting();
        self.write(is_at_work || self.alive_ms.is_some() && self.owner.dialog().is_auditing()).await
    }

    async fn write(&mut self, mut is_running: bool) -> Result<(), Interrupted> {
        let mut has_made_room = false;
        loop {
            match self.try_write(is_running).await {
                Ok(()) => return Ok(()),
                Err(NotSaved::Conflict) => self.catch_up().await?,
                Err(NotSaved::NoRoom(why)) if !self.owner.dialog().has_ended() => {
                    // The reply would lead back to a state that cannot be saved.
                    if let Some((call, _)) = self.reply.take() {
                        self.owner.tell(Event::ReplyLost { call, was_saved: false });
                        self.call.reply(Some(Ok(self.call.output.stop_call(why))));
                        self.owner.carry_out(Action::Reply { call, reply: Reply::Lost });
                    }
                    self.owner.halt(why.into());
                    is_running = false;
                }
                Err(NotSaved::NoRoom(_)) if !std::mem::replace(&mut has_made_room, true) => {
                    self.owner.tell(Event::NoRoom)
                }
                // A store that fails does not keep an ending back.
                Err(_) if self.owner.dialog().has_ended() => return Ok(()),
                Err(_) => return Err(Interrupted::Failed(STORE_FAULT)),
            }
        }
    }

    /// If the store takes too long, the call gets an error, and the write goes on without it.
    async fn try_write(&mut self, is_running: bool) -> Result<(), NotSaved> {
        let (dialog, header, now_ms) = (self.owner.dialog(), self.header.clone(), self.owner.now_ms());
        let alive_ms = is_running.then(|| self.alive_ms.unwrap_or(now_ms));
        let no_journal = Journal::default();
        let (saved, until_ms) = match alive_ms {
            Some(alive_ms) => {
                let (is_shared, records) =
                    (dialog.is_shared(now_ms), dialog.open_records().map(str::to_owned).collect());
                (
                    Saved::Running(
                        header,
                        Running { runner: self.runner, alive_ms, is_shared, is_cancelled: false, records },
                    ),
                    dialog.deadline_ms(),
                )
            }
            None => {
                let journal = if dialog.has_ended() { &no_journal } else { &self.journal };
                (Saved::Resting(header, dialog, journal), dialog.open_until_ms())
            }
        };
        let expires_at_ms = until_ms.max(now_ms).saturating_add(dialog.kept_for_ms());
        // A handler that has no note yet cannot be running anywhere else.
        let (fault, may_run) =
            (self.fault(), is_running && (self.alive_ms.is_some() || self.place.version == 0));
        let saving = self.place.save(&self.call.origin, saved.to_text()?, !dialog.has_ended(), expires_at_ms);
        let saving = patiently(saving, self.hold_ends, giving_up(&self.owner, fault));
        self.owner.alongside(saving, may_run).await?;
        (self.alive_ms, self.has_written) = (alive_ms, true);
        Ok(())
    }

    /// What the call is told if the store fails now.
    fn fault(&self) -> WireError {
        match self.alive_ms {
            Some(_) => STILL_RUNNING,
            None if self.place.version == 0 => STORE_FAULT,
            None => SEND_AGAIN,
        }
    }

    /// Another call has written the note. If that still says that we are running, the other call has taken ours over.
    async fn catch_up(&mut self) -> Result<(), Interrupted> {
        let (origin, fault) = (&self.call.origin, self.fault());
        let (store, expires_at_ms) = (origin.settings.approvals.store(), self.place.expires_at_ms);
        let loading = async {
            loop {
                match self.place.load(origin).await {
                    Err(_) if store.now() < expires_at_ms => sleep(LOOK_EVERY).await,
                    loaded => break loaded.ok().flatten(),
                }
            }
        };
        let loading = patiently(loading, self.hold_ends, giving_up(&self.owner, fault));
        let saved = self.owner.alongside(loading, false).await;
        let (header, running) = match saved {
            Some(Saved::Running(header, running)) if running.runner == self.runner => (header, running),
            // The note has expired under a run that has taken too long.
            None if self.alive_ms.is_some() => return Ok(()),
            _ => return Err(Interrupted::Overtaken),
        };
        self.alive_ms = Some(running.alive_ms);
        self.header = header;
        if let Some((call, reply)) = &mut self.reply {
            self.owner.tell(Event::ReplyLost { call: *call, was_saved: false });
            *reply = Reply::Superseded;
        }
        self.owner.tell(Event::CallSuperseded);
        if running.is_cancelled {
            self.owner.tell(Event::CallCancelled);
        }
        Ok(())
    }
}

/// Fails the calls that the dialog owes a reply. A call that only withdraws the dialog is not among them.
fn giving_up(owner: &Owner, fault: WireError) -> impl FnOnce() + use<> {
    let calls: Vec<_> = owner.calls().cloned().collect();
    move || calls.iter().for_each(|call| call.reply(Some(Err(fault.clone()))))
}

/// Awaits `work` to its end, and calls `give_up` if the call cannot be held for that long.
pub(super) async fn patiently<T>(
    work: impl Future<Output = T>,
    hold_ends: Instant,
    give_up: impl FnOnce(),
) -> T {
    let mut work = pin!(work);
    if let Ok(done) = timeout_at(hold_ends.max(Instant::now() + PATIENCE), &mut work).await {
        return done;
    }
    give_up();
    work.await
}
