//! A call that has yet to get its reply, as its dialog's owner sees it.
//!
//! The owner may be in another task. An SDK routes a request by the task that sends it, so whatever goes to the
//! client is handed to the call's own task as an errand.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Poll, Waker};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::client::Client;
use super::core::{Call, Event, USUAL_PATIENCE_MS};
use super::origin::Origin;
use super::output::{OutputType, Served};
use super::state::State;
use crate::staging::{lock, millis, spawn};

/// A request that gets no progress ends before the 20 seconds of the official Java client, and the 30 of common proxies.
const SILENT_HOLD: Duration = Duration::from_secs(15);

/// Every call gets to look at the store.
const LEAST_HOLD: Duration = Duration::from_millis(250);

/// A reply that comes this soon needs no sign of life before it.
const FIRST_SIGN: Duration = Duration::from_millis(100);

/// Some clients give up after 5 silent seconds.
const SIGN_EVERY: Duration = Duration::from_secs(3);

/// Progress must rise, and by this little it stays below whatever the handler reports next.
const LEAST_PROGRESS: f64 = 1e-6;

/// A supervised tool reports its progress past us, and may start at 0. So ours starts below that.
const BELOW_ZERO: f64 = -0.01;

pub(crate) struct OpenCall {
    pub origin: Origin,
    pub client: Box<dyn Client>,
    pub(super) state: Option<State>,
    pub(super) cancelled: CancellationToken,
    pub(super) output: OutputType,
    pub(super) arrived: Instant,
    exchange: Mutex<Exchange>,
}

/// What the call's task and the owner tell each other.
#[derive(Default)]
struct Exchange {
    errands: Vec<BoxFuture<'static, ()>>,
    /// A call that is over with no reply has come to the wrong dialog.
    reply: Option<Served>,
    /// The call has its reply, or can no longer take one.
    is_over: bool,
    /// The client has said that it is gone.
    has_left: bool,
    /// The message of the next sign of life, or `None` to stay silent.
    activity: Option<&'static str>,
    /// The last progress that was reported, and its total.
    progress: (f64, Option<f64>),
    task: Option<Waker>,
    owner: Option<Waker>,
}

impl OpenCall {
    pub(super) fn new(
        origin: Origin,
        state: Option<State>,
        client: Box<dyn Client>,
        cancelled: CancellationToken,
        output: OutputType,
    ) -> Self {
        let progress = (if origin.supervision.is_some() { BELOW_ZERO } else { 0.0 }, None);
        let activity = state.and(Some("progress-working"));
        let exchange = Mutex::new(Exchange { activity, progress, ..Exchange::default() });
        Self { origin, client, state, cancelled, output, arrived: Instant::now(), exchange }
    }

    /// How long this request may wait for a page or for the store.
    pub(super) fn hold(&self) -> Duration {
        let usual = if self.client.takes_progress() { self.patience() } else { SILENT_HOLD };
        self.origin.settings.hold.unwrap_or(usual).max(LEAST_HOLD)
    }

    fn patience(&self) -> Duration {
        self.client.patience().unwrap_or(Duration::from_millis(USUAL_PATIENCE_MS))
    }

    /// The call as the core knows it.
    pub(super) fn arriving(&self, now_ms: u64) -> Call {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        Call {
            id: CALLS.fetch_add(1, Ordering::Relaxed),
            turn: self.state.map(|state| state.turn),
            support: self.origin.support,
            knows_caller: self.origin.knows_caller,
            arrived_ms: now_ms,
            hold_ms: millis(self.hold()),
            patience_ms: millis(self.patience().max(self.hold())),
        }
    }

    /// The event that says how the call has gone, if it has.
    pub(super) fn departure(&self) -> Option<Event> {
        if self.cancelled.is_cancelled() {
            return Some(Event::CallCancelled);
        }
        let exchange = lock(&self.exchange);
        (exchange.is_over || exchange.has_left || self.client.is_gone()).then_some(Event::CallLost)
    }

    /// Has the owner woken when the call goes.
    pub(super) fn watch(&self, owner: &Waker) {
        lock(&self.exchange).owner = Some(owner.clone());
    }

    pub(super) fn set_activity(&self, message: Option<&'static str>) {
        lock(&self.exchange).activity = message;
    }

    /// Has the call's own task do this before it gives its reply.
    pub(super) fn send_errand(&self, errand: impl Future<Output = ()> + Send + 'static) {
        self.tell_task(|exchange| exchange.errands.push(Box::pin(errand)));
    }

    /// Only the first reply counts. With `None`, the call is to look for another dialog.
    pub(super) fn reply(&self, reply: Option<Served>) {
        self.tell_task(|exchange| (exchange.reply, exchange.is_over) = (reply, true));
    }

    fn tell_task(&self, change: impl FnOnce(&mut Exchange)) {
        let mut exchange = lock(&self.exchange);
        if !exchange.is_over {
            change(&mut exchange);
            exchange.task.take().into_iter().for_each(Waker::wake);
        }
    }

    /// Makes the call ready for another dialog, after one has turned it away.
    pub(super) fn reopen(&self) {
        lock(&self.exchange).is_over = false;
    }

    /// Waits for the reply. If the owner's `work` is given, it is done in this task until then, and afterwards in its own.
    pub(super) async fn attend(&self, mut work: Option<BoxFuture<'static, ()>>) -> Option<Served> {
        let _leaving = Leaving(self);
        let (mut errands, mut watching) = (Vec::new(), pin!(self.watch_client().fuse()));
        let reply = poll_fn(|context| {
            lock(&self.exchange).task = None;
            work.take_if(|work| work.poll_unpin(context).is_ready());
            let has_reply = {
                let mut exchange = lock(&self.exchange);
                errands.append(&mut exchange.errands);
                exchange.task = (!exchange.is_over).then(|| context.waker().clone());
                exchange.is_over
            };
            errands.retain_mut(|errand| errand.poll_unpin(context).is_pending());
            if has_reply && errands.is_empty() {
                return Poll::Ready(lock(&self.exchange).reply.take());
            }
            let _ = watching.poll_unpin(context);
            Poll::Pending
        })
        .await;
        work.map(|work| spawn(work.in_current_span()));
        reply
    }

    /// Keeps the client and the proxies from giving up, and tells the owner when the client has gone.
    async fn watch_client(&self) {
        tokio::select! {
            biased;
            () = self.cancelled.cancelled() => {}
            () = self.client.gone() => {}
            () = async { Box::pin(self.keep_alive()).await }, if self.client.takes_progress() => {}
        }
        let mut exchange = lock(&self.exchange);
        exchange.has_left = true;
        exchange.owner.take().into_iter().for_each(Waker::wake);
    }

    async fn keep_alive(&self) {
        sleep(FIRST_SIGN).await;
        let words = self.origin.settings.approvals.languages().choose(self.origin.language.as_deref());
        loop {
            let activity = lock(&self.exchange).activity;
            if let Some(message) = activity {
                self.progress(f64::MIN, None, words.say(message)).await;
            }
            sleep(SIGN_EVERY).await;
        }
    }

    pub(super) async fn progress(&self, done: f64, total: Option<f64>, message: String) {
        let (done, total) = {
            let Exchange { progress: last, is_over: false, .. } = &mut *lock(&self.exchange) else { return };
            *last = (done.max((last.0 + LEAST_PROGRESS).max(last.0.next_up())), total.or(last.1));
            *last
        };
        if self.client.takes_progress() && done.is_finite() {
            self.client.progress(done, total, message).await;
        }
    }
}

/// Tells the owner of a call whose task has ended, also if that was dropped.
struct Leaving<'a>(&'a OpenCall);

impl Drop for Leaving<'_> {
    fn drop(&mut self) {
        let mut exchange = lock(&self.0.exchange);
        let owner = exchange.owner.take().filter(|_| !exchange.is_over);
        exchange.is_over = true;
        // An errand holds its call.
        let errands = std::mem::take(&mut exchange.errands);
        drop((exchange, errands));
        owner.into_iter().for_each(Waker::wake);
    }
}
