//! One run of a handler: what its questions, its driver and the open call share.

mod driver;
mod timer;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Waker;

pub(crate) use driver::{Driver, Ending};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::audit::Origin;
use super::budget::Seat;
use super::delivery::{Line, Prompt, Reach};
use super::journal::{Journal, Stop};
use super::life::Unsought;
use super::settings::Dialogs;
use crate::language::Words;
use crate::staging::{self, Principal, lock, millis};

pub(crate) struct Run {
    pub dialogs: Dialogs,
    /// `None` is an anonymous caller.
    pub principal: Option<Principal>,
    /// The dialog's language.
    pub words: Words,
    /// The handler's own token, which outlives the first call.
    pub cancelled: CancellationToken,
    /// Whether the handler has taken its `Ask`.
    pub taken: AtomicBool,
    /// Wakes whoever waits for a change of the state.
    pub changed: Notify,
    state: Mutex<RunState>,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct RunState {
    pub journal: Journal,
    /// The questions and steps whose futures exist and have not resolved, in the order asked.
    pub waiters: Vec<Waiter>,
    /// The call that is open, if one is.
    pub line: Option<Arc<Line>>,
    /// What the client of the latest call can show.
    pub reach: Reach,
    /// The size of the call's arguments, in bytes.
    pub weight: usize,
    /// The call has responses, but no state to give them a question.
    pub stray_responses: bool,
    pub asked: bool,
    pub unsought: Option<Arc<Unsought>>,
    /// Set if the dialog is guarded or audited.
    pub origin: Option<Arc<Origin>>,
    /// That of the guard's ruling on the call that began this run.
    pub strictness: u8,
    /// A task is telling the host of the journal's decisions.
    pub auditing: bool,
    /// The dialog's place in the budget, from its first question on.
    pub seat: Option<Seat>,
    /// A waiter has come or gone since the driver last looked at them.
    pub stirred: bool,
    /// The handler can go no further without one of the journal's awaited questions.
    pub stalled: bool,
    /// The handler is gone, or is being dropped in order to be restarted.
    pub over: bool,
}

pub(crate) struct Waiter {
    pub key: String,
    pub phase: Phase,
    pub waker: Option<Waker>,
    /// The handler has polled it since the driver last woke it. The loser of a `select!` has not been.
    pub live: bool,
}

pub(crate) enum Phase {
    /// It has an answer to replay, or is a step that has yet to begin.
    Queued,
    Asking(Prompt),
    /// The driver has let it go on.
    Released,
    Stepping,
}

impl Run {
    /// `language` counts only for a new dialog, which has no journal yet.
    pub(crate) fn new(
        dialogs: Dialogs,
        principal: Option<Principal>,
        journal: Option<Journal>,
        language: Option<String>,
    ) -> Arc<Self> {
        let mut journal = journal.unwrap_or_else(|| {
            let store = dialogs.store();
            let life = millis(dialogs.0.deadline.max(store.ttl()));
            Journal { deadline_ms: store.now().saturating_add(life), language, ..Journal::default() }
        });
        journal.is_audited = dialogs.audits();
        Arc::new(Self {
            words: dialogs.languages().choose(journal.language.as_deref()).clone(),
            dialogs,
            principal,
            cancelled: CancellationToken::new(),
            taken: AtomicBool::new(false),
            changed: Notify::new(),
            state: Mutex::new(RunState {
                asked: !journal.entries.is_empty(),
                journal,
                ..RunState::default()
            }),
        })
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, RunState> {
        lock(&self.state)
    }

    /// Changes the journal from outside the handler, and has everybody look at it again.
    pub(crate) fn write<T>(&self, change: impl FnOnce(&mut Journal) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state.journal);
        let mut answered =
            state.waiters.iter().filter(|waiter| waiter.live && state.journal.has_answer(&waiter.key));
        let waker = answered.find_map(|waiter| waiter.waker.clone());
        // Until the handler has read the answer, nobody knows what it waits for.
        state.stalled &= waker.is_none();
        drop(state);
        waker.into_iter().for_each(Waker::wake);
        self.changed.notify_waiters();
        result
    }

    /// Waits until `test` holds.
    pub(crate) async fn until(&self, test: impl Fn(&RunState) -> bool) {
        loop {
            let changed = self.changed.notified();
            if test(&self.state()) {
                return;
            }
            changed.await;
        }
    }

    /// Ends the dialog as the cancellation of any call does. The handler goes on, to clean up.
    pub(crate) fn cancel(&self) {
        self.write(|journal| journal.close(Stop::Cancelled));
        self.cancelled.cancel();
    }

    /// Whether the person has a link of this dialog, or has approved on one.
    pub(crate) fn has_been_on_a_page(&self) -> bool {
        let journal = &self.state().journal;
        !journal.redeemed.is_empty() || journal.unanswered().any(|(_, attempt)| attempt.link.is_some())
    }

    /// The dialog's id as hosts see it.
    pub(crate) fn id(&self) -> Result<String, staging::Error> {
        Ok(hex::encode(<[u8; 16]>::from(self.state().journal.id()?)))
    }

    pub(crate) fn now(&self) -> u64 {
        self.dialogs.store().now()
    }

    /// When a form that is asked now times out.
    pub(crate) fn form_expiry(&self) -> u64 {
        self.now().saturating_add(millis(self.dialogs.0.timeout))
    }
}

impl RunState {
    pub(crate) fn waiter(&mut self, key: &str) -> Option<&mut Waiter> {
        self.waiters.iter_mut().find(|waiter| waiter.key == key)
    }

    pub(crate) fn prompt(&self, key: &str) -> Option<&Prompt> {
        self.waiters.iter().find_map(|waiter| match &waiter.phase {
            Phase::Asking(prompt) if waiter.key == key => Some(prompt),
            _ => None,
        })
    }
}
