//! Starting a handler, and polling it.

use std::any::Any;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio_util::sync::CancellationToken;

use super::ask::Ask;
use super::origin::Origin;
use super::output::Output;
use super::run::Run;
#[cfg(feature = "rmcp")]
use super::run::RunKind;
use crate::protocol::WireError;

/// What a handler is started with.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub struct Offer(pub(crate) Arc<Run>);

impl Offer {
    /// Fails if the caller is unknown, or the state is someone else's. Only a handler that may ask should call this.
    pub fn ask(&self) -> Result<Ask, WireError> {
        self.0.take_ask();
        self.origin()
            .refusal
            .clone()
            .map_or_else(|| Ok(Ask { run: Arc::clone(&self.0), optional: false }), Err)
    }

    /// The token to give the handler in place of its call's own, since a dialog outlives that. It fires when a
    /// cancellation ends the dialog, at the deadline, and when a handler that has asked nothing has ended.
    pub fn cancelled(&self) -> CancellationToken {
        self.0.cancelled.clone()
    }

    pub(crate) fn origin(&self) -> &Origin {
        self.0.origin()
    }
}

/// For the rmcp adapter and its guards.
#[cfg(feature = "rmcp")]
impl Offer {
    /// Like [`ask`](Self::ask), for code that runs ahead of the handler and passes an error on. It ends a trial at once.
    pub(crate) fn ask_ahead(&self) -> Result<Ask, WireError> {
        if self.0.kind == RunKind::Trial {
            self.0.take_key("").ok();
            return Err(WireError::internal("This run of the handler was a trial, and is started anew"));
        }
        self.ask()
    }

    /// Whether the handler is being restarted for a dialog that began in an earlier call.
    pub(crate) fn is_resumed(&self) -> bool {
        self.0.kind == RunKind::Resumed
    }
}

type Started = BoxFuture<'static, Box<dyn Output>>;

/// A handler that has yet to be started, without its type.
pub(super) struct Handler {
    start: Box<dyn FnMut(Offer) -> Option<Started> + Send>,
    pub can_start_twice: bool,
    was_started: bool,
}

impl Handler {
    pub(super) fn once<F: Future<Output: Output> + Send + 'static>(
        start: impl FnOnce(Offer) -> F + Send + 'static,
    ) -> Self {
        let mut start = Some(start);
        Self {
            start: Box::new(move |offer| Some(erased(start.take()?(offer)))),
            can_start_twice: false,
            was_started: false,
        }
    }

    pub(super) fn cloned<F: Future<Output: Output> + Send + 'static>(
        start: impl FnOnce(Offer) -> F + Clone + Send + 'static,
    ) -> Self {
        Self {
            start: Box::new(move |offer| Some(erased(start.clone()(offer)))),
            can_start_twice: true,
            was_started: false,
        }
    }

    #[cfg_attr(not(feature = "fleet"), expect(dead_code))]
    pub(super) fn can_start(&self) -> bool {
        self.can_start_twice || !self.was_started
    }

    /// Gives `None` if the handler can be started only once, and has been.
    pub(super) fn start(&mut self, run: Arc<Run>) -> Option<RunningHandler> {
        self.was_started = true;
        let future = (self.start)(Offer(Arc::clone(&run)))?;
        run.waiters.wake_handler();
        Some(RunningHandler { run, future })
    }
}

fn erased(handler: impl Future<Output: Output> + Send + 'static) -> Started {
    handler.map(|output| Box::new(output) as _).boxed()
}

pub(super) struct RunningHandler {
    pub run: Arc<Run>,
    future: Started,
}

/// What a handler has returned, or the payload of its panic.
pub(super) type Ending = Result<Box<dyn Output>, Box<dyn Any + Send>>;

impl RunningHandler {
    /// If the handler has been woken, polls it until it ends or it is known what it awaits.
    pub(super) fn settle(&mut self) -> Option<Ending> {
        let Self { run, future } = self;
        if !run.waiters.is_woken() {
            return None;
        }
        let waker = Waker::from(Arc::clone(run));
        let poll =
            || match catch_unwind(AssertUnwindSafe(|| future.poll_unpin(&mut Context::from_waker(&waker)))) {
                Ok(polled) => polled.map(Ok),
                Err(panic) => Poll::Ready(Err(panic)),
            };
        run.polling(|| run.waiters.settle(poll))
    }

    /// Polls the handler if it has been woken, and gives whether it was. An ending is kept for the next `settle`.
    #[cfg(feature = "fleet")]
    pub(super) fn run_ahead(&mut self, context: &Context<'_>) -> bool {
        let is_woken = self.run.waiters.poll_woken(context).is_ready();
        if let Some(ending) = self.settle() {
            self.future = Box::pin(async { ending.unwrap_or_else(|panic| resume_unwind(panic)) });
        } else if self.run.waiters.poll_woken(context).is_ready() {
            context.waker().wake_by_ref();
        }
        is_woken
    }

    /// Most calls ask nothing, and get no dialog. This runs the handler as it would run without us, and gives its
    /// output, or `None` as soon as it has asked.
    pub(super) async fn until_it_asks(&mut self) -> Option<Box<dyn Output>> {
        let run = Arc::clone(&self.run);
        let mut cancellation =
            std::pin::pin!(run.first.cancelled.cancelled().map(|()| run.cancelled.cancel()).fuse());
        if run.first.cancelled.is_cancelled() {
            run.cancelled.cancel();
        }
        let mut share = None;
        poll_fn(|context| {
            match self.settle() {
                Some(Ok(output)) => return Poll::Ready(Some(output)),
                Some(Err(panic)) => resume_unwind(panic),
                None if run.has_asked() => return Poll::Ready(None),
                None => _ = share.get_or_insert_with(|| run.origin().settings.activity.begin_plain_call()),
            }
            if cancellation.poll_unpin(context).is_ready() | run.waiters.poll_woken(context).is_ready() {
                context.waker().wake_by_ref();
            }
            Poll::Pending
        })
        .await
    }
}
