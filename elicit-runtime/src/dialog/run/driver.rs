//! Polls a handler, lets its questions go on one at a time, and finds out what it really waits on.
//!
//! A question's future can exist without being awaited, as the pinned loser of a `select!` does. So whenever the
//! handler is pending, the driver wakes all questions and polls it again. Those that are polled then are live.

use std::any::Any;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};

use futures_util::future::BoxFuture;
use futures_util::task::AtomicWaker;

use super::{Phase, Run, RunState};
use crate::dialog::adapter::Output;
use crate::dialog::journal::Stop;
use crate::dialog::records::Fate;

/// How often the handler is polled before its task gives way to others.
const POLLS: usize = 64;

/// How often a handler that wakes itself is polled before its questions count as settled all the same.
const SELF_WAKES: usize = 8;

const TURNED_BACK: &str = "The handler was restarted and came back to a question that it had given up on, so the call was stopped. Its steps so far stay done. This is the server's fault.";

tokio::task_local! {
    /// The address of the run whose handler is being polled.
    static DRIVEN: usize;
}

impl Run {
    /// False in a task that the handler has spawned, where no driver would see a question.
    pub(crate) fn is_being_driven(&self) -> bool {
        DRIVEN.try_with(|driven| *driven == std::ptr::from_ref(self).addr()).unwrap_or(false)
    }
}

pub(crate) enum Ending {
    Returned(Box<dyn Output>),
    /// The handler was not run to its end, because of this refusal.
    Refused(Stop),
    Panicked(Box<dyn Any + Send>),
}

pub(crate) struct Driver {
    pub run: Arc<Run>,
    handler: BoxFuture<'static, Box<dyn Output>>,
    signal: Arc<Signal>,
}

/// The handler's waker. It tells the driver's own wakes from those that need the task to be polled.
struct Signal {
    task: AtomicWaker,
    woken: AtomicBool,
    polling: AtomicBool,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.woken.store(true, SeqCst);
        if !self.polling.load(SeqCst) {
            self.task.wake();
        }
    }
}

impl Driver {
    pub(crate) fn new(run: Arc<Run>, handler: BoxFuture<'static, Box<dyn Output>>) -> Self {
        let signal = Signal { task: AtomicWaker::new(), woken: true.into(), polling: false.into() };
        Self { run, handler, signal: Arc::new(signal) }
    }

    /// Drives the handler to its end, and stops its questions when their time is over. It may be dropped and called anew.
    pub(crate) async fn finish(&mut self) -> Ending {
        let run = Arc::clone(&self.run);
        tokio::select! {
            biased;
            ending = poll_fn(|context| self.poll(context)) => ending,
            never = run.keep_time() => match never {},
            never = run.keep_auditing() => match never {},
        }
    }

    /// Drops the handler, and leaves the journal as it is for the next run.
    pub(crate) fn park(self) {
        self.run.state().over = true;
    }

    pub(crate) fn poll(&mut self, context: &mut Context<'_>) -> Poll<Ending> {
        self.signal.task.register(context.waker());
        if !self.signal.woken.load(SeqCst) {
            return Poll::Pending;
        }
        self.signal.polling.store(true, SeqCst);
        let polled = self.poll_until_settled();
        self.signal.polling.store(false, SeqCst);
        if polled.is_pending() && self.signal.woken.load(SeqCst) {
            context.waker().wake_by_ref();
        }
        polled
    }

    fn poll_until_settled(&mut self) -> Poll<Ending> {
        let waker = Waker::from(Arc::clone(&self.signal));
        // How often the handler has been polled since its questions were last woken.
        let mut probes = None;
        self.run.state().stalled = false;
        for _ in 0..POLLS {
            self.signal.woken.store(false, SeqCst);
            let poll = AssertUnwindSafe(|| self.handler.as_mut().poll(&mut Context::from_waker(&waker)));
            match DRIVEN.sync_scope(Arc::as_ptr(&self.run).addr(), || catch_unwind(poll)) {
                Ok(Poll::Ready(output)) => return Poll::Ready(Ending::Returned(output)),
                Ok(Poll::Pending) => {}
                Err(panic) => return Poll::Ready(Ending::Panicked(panic)),
            }

            let mut state = self.run.state();
            let stirred = std::mem::take(&mut state.stirred);
            let to_wake = match probes {
                _ if state.waiters.is_empty() => Vec::new(),
                Some(done) if !stirred && done < SELF_WAKES && self.signal.woken.load(SeqCst) => {
                    probes = Some(done + 1);
                    continue;
                }
                Some(_) if !stirred => {
                    probes = None;
                    state.release_next().into_iter().collect()
                }
                _ => {
                    probes = Some(0);
                    state.begin_probe()
                }
            };
            if to_wake.is_empty() && (probes.is_none() || state.waiters.is_empty()) {
                let busy = self.is_busy(&state, &waker);
                let refusal = state.settle(self.run.dialogs.restarts(), busy);
                drop(state);
                self.run.changed.notify_waiters();
                return refusal.map_or(Poll::Pending, |stop| Poll::Ready(Ending::Refused(stop)));
            }
            drop(state);
            to_wake.into_iter().for_each(Waker::wake);
        }
        self.signal.woken.store(true, SeqCst);
        Poll::Pending
    }

    /// Whether anything but a question could wake the handler, such as a timer or a socket.
    fn is_busy(&self, state: &RunState, waker: &Waker) -> bool {
        let held = state.waiters.iter().flat_map(|waiter| &waiter.waker).filter(|held| held.will_wake(waker));
        Arc::strong_count(&self.signal) > held.count() + 2
    }
}

/// A handler that is dropped before its end, as with its runtime, leaves no link or secret behind.
impl Drop for Driver {
    fn drop(&mut self) {
        self.run.cancelled.cancel();
        let mut state = self.run.state();
        if !state.over {
            state.end(Fate::Failed);
            drop(state);
            self.run.start_chores();
        }
    }
}

impl RunState {
    fn begin_probe(&mut self) -> Vec<Waker> {
        let wakers = self.waiters.iter_mut().filter_map(|waiter| {
            waiter.live = false;
            waiter.waker.take()
        });
        wakers.collect()
    }

    /// Lets the first in rank go on, and gives its waker. None goes on before the host has heard every decision.
    fn release_next(&mut self) -> Option<Waker> {
        if !self.journal.unaudited.is_empty() {
            return None;
        }
        let waiting = self
            .waiters
            .iter_mut()
            .filter(|waiter| waiter.live && matches!(waiter.phase, Phase::Queued | Phase::Asking(_)));
        let rank = self.journal.ranks();
        let (_, next) =
            waiting.filter_map(|waiter| Some((rank(&waiter.key)?, waiter))).min_by_key(|(rank, _)| *rank)?;
        next.phase = Phase::Released;
        next.waker.take()
    }

    /// Notes what the handler waits on. Gives why a restarted one must not go on, if it must not.
    fn settle(&mut self, restarts: bool, busy: bool) -> Option<Stop> {
        let live = || self.waiters.iter().filter(|waiter| waiter.live);
        let asking = live().filter(|waiter| matches!(waiter.phase, Phase::Asking(_)));
        self.journal.awaited = asking.map(|waiter| waiter.key.clone()).collect();
        if !self.journal.unaudited.is_empty() {
            self.stalled = false;
            return None;
        }
        // A run is never dropped halfway through a step.
        self.stalled =
            !self.journal.awaited.is_empty() && !live().any(|waiter| matches!(waiter.phase, Phase::Stepping));

        if restarts && self.stalled && self.journal.has_turned_back() {
            return Some(Stop::Failed(TURNED_BACK.to_owned()));
        }

        let step_is_barred = live().any(|waiter| matches!(waiter.phase, Phase::Queued));
        let reaches_no_more = restarts && self.stalled && !busy;
        if reaches_no_more {
            self.journal.forget_unreached();
        }
        let is_stepping = live().any(|waiter| matches!(waiter.phase, Phase::Stepping));
        (reaches_no_more || step_is_barred && !is_stepping)
            .then(|| self.journal.skipped_refusal().cloned())
            .flatten()
    }

    pub(crate) fn end(&mut self, fate: Fate) {
        self.journal.end(fate);
        (self.over, self.stalled, self.seat, self.line) = (true, false, None, None);
    }
}
