//! The one owner of a dialog. It tells the core what has happened, carries out what the core wants, and keeps its timer.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::activity::{Share, Stats};
use super::budget::BudgetPermit;
use super::clock::Clock;
use super::core::{Action, Answer, Dialog, Event, Stop};
use super::halt::{Halt, STORE_FAULT};
use super::handler::{Ending, RunningHandler};
use super::open_call::OpenCall;
use super::output::Output;
use super::run::{Change, Run};
use super::{jobs, origin, render, trace};
use crate::approvals::outcome::ApprovalOutcome;
use crate::protocol::WireError;
use crate::staging::millis;

const PANICKED: WireError = WireError::internal(
    "The handler panicked. It may have done part of its work: check before calling again",
);
const OVERRAN: &str = "The call ran past its deadline, so it was stopped. It may have done part of its work: check before calling again.";

pub(super) type Responses = BTreeMap<String, Value>;

pub(super) struct Owner {
    dialog: Dialog,
    pub run: Arc<Run>,
    /// This is `None` once the handler has ended, and before a restarted one has been started.
    pub handler: Option<RunningHandler>,
    /// The calls that are owed a reply, by their ids. All but the open one are about to get it.
    calls: Vec<(u64, Arc<OpenCall>)>,
    /// What is under way. A job with the key of a question ends with that question.
    jobs: Vec<(Option<String>, BoxFuture<'static, Event>)>,
    clock: Clock,
    /// The handler's output, until a call has it. It may be too large to keep.
    output: Option<Box<dyn Output>>,
    /// The dialog's room in the budget, and how many bytes it holds by now.
    permit: Option<(BudgetPermit, usize)>,
    share: Share,
    /// This resolves when the server shuts down, and is then taken.
    shutdown: Option<BoxFuture<'static, ()>>,
}

impl Owner {
    /// Begins the dialog of a handler that has just asked, in its first call.
    pub(super) fn begin(handler: RunningHandler, permit: BudgetPermit) -> Result<Self, WireError> {
        let run = Arc::clone(&handler.run);
        let (origin, store) = (run.origin(), run.approvals().store());
        if origin.has_stray_responses {
            tracing::warn!(
                "the client sent `inputResponses` without the `requestState`, so they count for nothing and the question is asked anew"
            );
        }
        let (clock, seed) = (Clock::new(store), *run.seed().map_err(|_| STORE_FAULT)?);
        let call = run.first.arriving(clock.now_ms().saturating_sub(millis(run.first.arrived.elapsed())));
        let deadline_ms = clock.now_ms().saturating_add(millis(origin.settings.deadline()));
        let dialog = Dialog::new(seed, origin.settings.rules(), deadline_ms, call);
        let (calls, permit) = (vec![(call.id, Arc::clone(&run.first))], Some((permit, origin.weight)));
        let mut owner = Self { handler: Some(handler), calls, permit, ..Self::new(dialog, run, clock) };
        if owner.run.origin().settings.activity.shutting_down.is_cancelled() {
            owner.shut_down();
        }
        Ok(owner)
    }

    fn new(dialog: Dialog, run: Arc<Run>, clock: Clock) -> Self {
        let activity = &run.origin().settings.activity;
        let (share, shutdown) =
            (activity.begin_work(), Some(activity.shutting_down.clone().cancelled_owned().boxed()));
        let (handler, calls, jobs, output, permit) = Default::default();
        Self { dialog, run, handler, calls, jobs, clock, output, permit, share, shutdown }
    }

    /// Owns a dialog that has come from the store. It has no call and no handler yet.
    #[cfg(feature = "fleet")]
    pub(super) fn resume(dialog: Dialog, run: Run) -> Self {
        let (dialog, clock) =
            (dialog.resume(run.origin().settings.rules()), Clock::new(run.approvals().store()));
        Self::new(dialog, Arc::new(run), clock)
    }

    pub(super) fn dialog(&self) -> &Dialog {
        &self.dialog
    }

    pub(super) fn into_dialog(self) -> Dialog {
        self.dialog
    }

    #[cfg(feature = "fleet")]
    pub(super) fn now_ms(&self) -> u64 {
        self.clock.now_ms()
    }

    pub(super) fn tell(&mut self, event: Event) {
        trace::event(&self.run, &self.dialog, &event);
        self.dialog.handle(event, self.clock.now_ms());
    }

    pub(super) fn open_call(&self) -> Option<&Arc<OpenCall>> {
        let open = self.dialog.open_call()?;
        self.calls.iter().find_map(|(id, call)| (*id == open).then_some(call))
    }

    /// The calls that are owed a reply.
    #[cfg(feature = "fleet")]
    pub(super) fn calls(&self) -> impl Iterator<Item = &Arc<OpenCall>> {
        self.calls.iter().map(|(_, call)| call)
    }

    /// Whether nothing is under way that has to be finished before the owner is dropped.
    pub(super) fn is_idle(&self) -> bool {
        self.calls.is_empty() && self.jobs.iter().all(|(key, _)| key.is_some())
    }

    /// Lets in a later call, which has been waiting for so long already.
    pub(super) fn admit(&mut self, call: Arc<OpenCall>, responses: Responses, waited: Duration) {
        self.notice_departure();
        let now_ms = self.clock.catch_up(self.run.approvals().store());
        let arriving = call.arriving(now_ms.saturating_sub(millis(waited)));
        self.tell(Event::CallArrived(arriving, responses));
        if self.dialog.open_call() == Some(arriving.id) && !Arc::ptr_eq(&call, &self.run.first) {
            self.run.set_latest_call(Arc::clone(&call));
        }
        self.calls.push((arriving.id, call));
    }

    /// Gives whether the open call has gone.
    pub(super) fn notice_departure(&mut self) -> bool {
        let departure = self.open_call().and_then(|call| call.departure());
        departure.map(|event| self.tell(event)).is_some()
    }

    pub(super) fn next_action(&mut self) -> Option<Action> {
        self.dialog.next_action()
    }

    /// Carries out all but `PollHandler` and `Claim`, which depend on how the dialog is kept.
    pub(super) fn carry_out(&mut self, action: Action) {
        let run = &self.run;
        trace::action(run, &self.dialog, &action);
        match action {
            Action::PollHandler | Action::Claim => {}
            Action::Reply { call, reply } => {
                let Some(at) = self.calls.iter().position(|(owed, _)| *owed == call.id) else { return };
                let (_, call) = self.calls.remove(at);
                call.reply(render::render(
                    reply,
                    &self.dialog,
                    &call,
                    run.language.as_deref(),
                    &mut self.output,
                ));
            }
            Action::Release { key, answer } => {
                if let (Some((_, bytes)), Answer::Content(content)) = (&mut self.permit, &answer) {
                    *bytes += origin::weight(content);
                }
                run.waiters.release(&key, Ok(answer));
                // The handler may block its thread from here on.
                self.count(false);
            }
            Action::CancelHandler => run.cancelled.cancel(),
            Action::DropHandler => self.halt(OVERRAN.into()),
            Action::Stage { request, referral, record, expires_ms, patience_ms } => {
                let (run, patience) = (Arc::clone(run), Duration::from_millis(patience_ms));
                let staged = async move {
                    let result =
                        jobs::stage(&run, (&request, referral.as_ref()), &record, expires_ms, patience).await;
                    Event::Staged { record, result }
                };
                self.jobs.push((None, staged.boxed()));
            }
            Action::Job { key, job } => {
                self.jobs.retain(|(own, _)| own.as_ref() != Some(&key));
                let deadline_ms = self.dialog.deadline_ms();
                self.jobs.extend(
                    job.map(|job| (Some(key.clone()), jobs::start(Arc::clone(run), key, job, deadline_ms))),
                );
            }
            Action::Complete(link) => jobs::complete(run, link),
            Action::UpdatePage { record, update } => {
                let deadline_ms = self.dialog.deadline_ms();
                self.jobs.push((None, jobs::update_page(Arc::clone(run), record, update, deadline_ms)));
            }
            Action::Audit(decided) => {
                let run = Arc::clone(run);
                self.jobs.push((None, async move { Event::Audited(run.audit(*decided).await) }.boxed()));
            }
        }
    }

    /// A restarted dialog goes on in another process. A suspended one ends with this one.
    fn shut_down(&mut self) {
        let restarts = self.run.origin().settings.restarts;
        self.tell(if restarts { Event::HandOver } else { Event::Stop(Stop::ShuttingDown) });
    }

    fn count(&mut self, is_waiting: bool) {
        let is_open = !self.dialog.has_ended();
        self.share.set(Stats {
            open_dialogs: is_open.into(),
            running_handlers: (is_open && !is_waiting).into(),
            held_calls: (is_waiting && self.dialog.open_call().is_some()).into(),
            other_work: (!is_open).into(),
            plain_calls: 0,
        });
    }

    /// Waits until something has happened, and tells the core of it. Gives whether the handler has been woken.
    pub(super) fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<bool> {
        if let Some(call) = self.open_call() {
            call.watch(context.waker());
            // On a first call, and behind a guard, the handler may report progress that ours must not undercut.
            let is_quiet = call.origin.supervision.is_some() || self.dialog.is_in_its_first_call();
            let working = (!is_quiet).then_some("progress-working");
            call.set_activity(if self.dialog.is_waiting() { Some("progress-waiting") } else { working });
        }
        if self.notice_departure() {
            return Poll::Ready(false);
        }
        if self.shutdown.take_if(|shutdown| shutdown.poll_unpin(context).is_ready()).is_some() {
            self.shut_down();
            return Poll::Ready(false);
        }
        self.count(self.dialog.is_waiting());
        let ended =
            self.jobs.iter_mut().enumerate().find_map(|(at, (_, job))| match job.poll_unpin(context) {
                Poll::Ready(event) => Some((at, event)),
                Poll::Pending => None,
            });
        if let Some((at, event)) = ended {
            drop(self.jobs.remove(at));
            self.tell(event);
            return Poll::Ready(false);
        }
        if self.dialog.wake_at_ms().is_some_and(|time_ms| self.clock.poll_until(time_ms, context).is_ready())
        {
            let now_ms = self.clock.catch_up(self.run.approvals().store());
            self.dialog.handle(Event::TimePassed, now_ms);
            return Poll::Ready(false);
        }
        if self.handler.is_some() {
            self.run.waiters.poll_woken(context).map(|()| true)
        } else {
            Poll::Pending
        }
    }
}

/// While the owner itself waits for the store.
#[cfg(feature = "fleet")]
impl Owner {
    /// Awaits `work`, and keeps the jobs going, since one of them may hold a lock or a connection that `work` needs.
    /// So may the handler, which is polled too if it `may_run`. The core hears of what they have done afterwards.
    pub(super) async fn alongside<T>(&mut self, work: impl Future<Output = T>, may_run: bool) -> T {
        let (mut work, mut has_run) = (std::pin::pin!(work), false);
        let done = std::future::poll_fn(|context| {
            if let Poll::Ready(done) = work.poll_unpin(context) {
                return Poll::Ready(done);
            }
            for (_, job) in &mut self.jobs {
                if let Poll::Ready(event) = job.poll_unpin(context) {
                    *job = std::future::ready(event).boxed();
                }
            }
            if let Some(handler) = self.handler.as_mut().filter(|_| may_run) {
                has_run |= handler.run_ahead(context);
            }
            Poll::Pending
        })
        .await;
        if has_run {
            self.run.waiters.wake_handler();
        }
        done
    }
}

/// The handler.
impl Owner {
    /// Polls the handler if it has been woken, and gives its ending if it has one.
    pub(super) fn settle(&mut self) -> Option<Ending> {
        let ending = self.handler.as_mut()?.settle();
        // A handler that blocks its thread may have outlasted its call.
        self.notice_departure();
        ending
    }

    /// Tells the core of a question that has been asked or dropped. Gives false if the handler has to be polled again.
    pub(super) fn pass_on(&mut self, change: Change) -> bool {
        match change {
            Change::Asked { key, prompt: Err(halt), .. } => {
                self.run.waiters.release(&key, Err(halt));
                self.tell(Event::Dropped(key));
                return false;
            }
            Change::Asked { key, subject, prompt: Ok(prompt) } => {
                let budget = &self.run.origin().settings.budget;
                if let Some(Err(why)) =
                    self.permit.as_mut().map(|(permit, bytes)| permit.grow_to(*bytes, budget))
                {
                    self.tell(Event::Stop(Stop::failed(why)));
                }
                self.tell(Event::Asked { key, kind: subject.kind, prompt });
            }
            Change::Dropped { key, unread } => {
                self.tell(Event::Dropped(key));
                if let Some(Answer::Approved { record, .. }) = unread {
                    self.tell(Event::Unused(record));
                }
            }
            Change::StepWanted(_) | Change::StepEnded(..) => {}
        }
        true
    }

    /// Ends the dialog with a halt, and drops a handler that has not ended.
    pub(super) fn halt(&mut self, halt: Halt) {
        self.end(Ok((self.run.first.output.halted)(halt)));
    }

    pub(super) fn end(&mut self, ending: Ending) {
        (self.handler, self.permit) = (None, None);
        let mut output = ending.unwrap_or_else(|_| (self.run.first.output.halted)(PANICKED.into()));
        let outcome = match (output.is_unfinished(), output.is_error()) {
            (true, _) => ApprovalOutcome::HandedOn,
            (false, true) => ApprovalOutcome::Failed,
            (false, false) => ApprovalOutcome::CarriedOut,
        };
        if outcome == ApprovalOutcome::Failed {
            self.dialog.refusals().iter().for_each(|refusal| output.remark(render::remark(refusal)));
        }
        let text = self.dialog.is_reachable().then(|| output.write()).flatten();
        self.output = Some(output);
        self.tell(Event::HandlerEnded { output: text, outcome });
    }
}
