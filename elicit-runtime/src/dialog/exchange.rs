//! One run of a handler, and the two ways in which its questions reach the client: sent and awaited, or parked.

use std::convert::Infallible;
use std::future::poll_fn;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt;
use once_cell::sync::OnceCell;
use tokio::task;

use super::adapter::{Client, NoResult};
use super::digest::Digest;
use super::halt::{Halt, Unsupported};
use super::ledger::Ledger;
use super::settings::{Dialogs, millis};
use super::state::{Entry, Reply, Standing, State};
use crate::protocol::{Capabilities, Mode, Request, Revision};
use crate::staging::{self, DialogId, Nonce, Principal};

pub(super) const ATTEMPTS: u8 = 3;

/// Well within the 60 seconds after which clients give up on a silent call.
const PROGRESS_EVERY: Duration = Duration::from_secs(15);

pub(super) struct Run {
    pub dialogs: Dialogs,
    /// `None` is an anonymous caller.
    pub principal: Option<Principal>,
    pub revision: Option<Revision>,
    pub client: Box<dyn Client>,
    pub deadline_ms: u64,
    pub round: u32,
    capabilities: Capabilities,
    dialog: OnceCell<DialogId>,
    /// The task that polls the handler. A question parked in any other would wait for ever.
    task: Option<task::Id>,
    ledger: Mutex<Ledger>,
}

impl Run {
    pub(super) fn new(
        dialogs: Dialogs,
        principal: Option<Principal>,
        revision: Option<Revision>,
        capabilities: Capabilities,
        client: Box<dyn Client>,
        state: Option<State>,
    ) -> Self {
        let mut ledger = Ledger::default();
        let (dialog, deadline_ms, round) = match state {
            Some(state) => {
                ledger.entries = state.entries;
                (OnceCell::with_value(state.dialog.into()), state.deadline_ms, state.round)
            }
            None => {
                let store = dialogs.store();
                (OnceCell::new(), store.now().saturating_add(millis(dialogs.0.deadline.max(store.ttl()))), 1)
            }
        };
        Self {
            dialogs,
            principal,
            revision,
            client,
            deadline_ms,
            round,
            capabilities,
            dialog,
            task: task::try_id(),
            ledger: Mutex::new(ledger),
        }
    }

    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn dialog(&self) -> Result<DialogId, staging::Error> {
        self.dialog.get_or_try_init(DialogId::random).copied()
    }

    pub(super) fn parks(&self) -> bool {
        self.revision >= Some(Revision::V2026_07_28)
    }

    pub(super) fn time_left(&self) -> Duration {
        Duration::from_millis(self.deadline_ms.saturating_sub(self.dialogs.store().now()))
    }

    /// The client's revision, if it can be asked in this mode.
    pub(super) fn supports(&self, mode: Mode) -> Result<Revision, Halt> {
        let revision =
            self.revision.filter(|&revision| mode == Mode::Form || revision > Revision::V2025_06_18);
        revision
            .filter(|_| self.capabilities.has(mode))
            .ok_or(Halt::Unsupported(Unsupported { mode, undeclared_on: revision }))
    }

    fn at_home(&self) -> Result<(), Halt> {
        if task::try_id() == self.task && !self.ledger().ended {
            return Ok(());
        }
        Err(Halt::misuse(
            "A question was asked outside its handler's task. Await it in the handler, and use `try_join!` for several",
        ))
    }

    /// Starts a question. The round stays open until the guard is dropped or the question is parked.
    pub(super) fn begin<'a>(&'a self, key: &'a str, digest: Digest) -> Result<Question<'a>, Halt> {
        self.at_home()?;
        if self.client.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        let mut ledger = self.ledger();
        let entry = ledger.recall(key, digest, self.round)?;
        ledger.in_flight += 1;
        Ok(Question { run: self, key, entry, parked: false })
    }

    /// Awaits something slow, and keeps the client from giving up meanwhile.
    pub(super) async fn wait<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, Halt>>,
    ) -> Result<T, Halt> {
        let progress = async {
            loop {
                tokio::time::sleep(PROGRESS_EVERY).await;
                self.client.progress().await;
            }
        };
        tokio::select! {
            biased;
            () = self.client.cancelled() => Err(Halt::Cancelled),
            done = work => done,
            () = tokio::time::sleep(limit.min(self.time_left())) => Err(Halt::TimedOut),
            never = progress => never,
        }
    }

    pub(super) fn next_state(&self) -> Result<State, staging::Error> {
        let (dialog, nonce) = (self.dialog()?.into(), Nonce::random()?.into());
        let entries = self.ledger().entries.clone();
        Ok(State { dialog, nonce, deadline_ms: self.deadline_ms, expires_ms: 0, round: self.round, entries })
    }

    /// Withdraws the links that nobody waits for any more, and erases what was typed into their pages.
    /// Where the store fails, expiry does the same a little later.
    pub(super) async fn tidy(&self, dialog_ended: bool) {
        let links = {
            let mut ledger = self.ledger();
            let mut links = std::mem::take(&mut ledger.discarded);
            if dialog_ended {
                links.extend(ledger.entries.iter_mut().filter_map(|(_, entry)| entry.link.take()));
            }
            links
        };
        let (store, Some(principal)) = (self.dialogs.store(), &self.principal) else { return };
        for link in links {
            let _logged = match link.standing {
                Standing::Open => Box::pin(store.withdraw(&link.record, principal)).await,
                Standing::Redeemed if link.holds_answer => {
                    Box::pin(store.wipe(&link.record, principal)).await
                }
                _ => Ok(()),
            };
        }
    }
}

/// A question that the handler is awaiting.
pub(super) struct Question<'a> {
    pub run: &'a Run,
    pub key: &'a str,
    pub entry: Entry,
    parked: bool,
}

impl Question<'_> {
    pub(super) fn record(&self) {
        self.run.ledger().record(self.key, &self.entry);
    }

    /// Fails if the client would never come back with an answer.
    pub(super) fn in_time(&self) -> Result<(), Halt> {
        let last_round = self.run.parks() && self.run.round >= self.run.dialogs.0.rounds;
        if last_round || self.run.time_left().is_zero() { Err(Halt::TimedOut) } else { Ok(()) }
    }

    /// Puts the request to the client, and sets the entry's reply. From 2026-07-28 this never returns `Ok`.
    pub(super) async fn send(&mut self, request: Request<()>, limit: Duration) -> Result<(), Halt> {
        let (run, mode) = (self.run, request.mode());
        let revision = run.supports(mode)?;
        self.in_time()?;
        if run.parks() {
            run.ledger().discard_after(self.key, run.round);
            self.entry.round = run.round;
            match self.park(Some(request)).await? {}
        }
        self.entry.attempts += 1;
        let result = run.client.request(self.key, &request, revision).map(|result| match result {
            Ok(result) => Ok(result),
            Err(NoResult::Failed) => {
                Err("The client failed to put the question to the person, so the call was stopped.".into())
            }
            Err(NoResult::Refused) => Err(Halt::Unsupported(Unsupported { mode, undeclared_on: None })),
            Err(NoResult::Closed) => Err(Halt::Cancelled),
        });
        self.entry.reply = Reply::Result(Box::pin(run.wait(limit, result)).await?);
        Ok(())
    }

    /// Never resolves, so that no handler can run on past an unanswered question. The round drops it.
    pub(super) async fn park(&mut self, request: Option<Request<()>>) -> Result<Infallible, Halt> {
        self.record();
        {
            let mut ledger = self.run.ledger();
            ledger.parked.push((self.key.to_owned(), request));
            ledger.in_flight -= 1;
        }
        self.parked = true;
        poll_fn(|_| self.run.at_home().err().map_or(Poll::Pending, |halt| Poll::Ready(Err(halt)))).await
    }
}

impl Drop for Question<'_> {
    fn drop(&mut self) {
        let mut ledger = self.run.ledger();
        if self.parked {
            ledger.parked.retain(|(key, _)| key != self.key);
        } else {
            ledger.in_flight -= 1;
        }
        // The handler has stopped waiting for a link, as under a timeout, so nobody should approve it now.
        if let Some(link) = self.entry.link.take_if(|link| link.standing == Standing::Open && !ledger.ended) {
            ledger.entries.retain(|(key, _)| key != self.key);
            ledger.discarded.push(link.clone());
            if let (Ok(runtime), Some(principal)) =
                (tokio::runtime::Handle::try_current(), self.run.principal.clone())
            {
                let store = self.run.dialogs.store().clone();
                runtime.spawn(async move { store.withdraw(link.record, &principal).await });
            }
        }
    }
}
