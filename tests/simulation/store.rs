//! A memory store that is slow, goes out, fails before an operation, or loses its reply after one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::staging::store::{Change, Digest, Note, Record, Reply, Scope, State, StoreError};
use elicit_runtime::staging::{Caller, MemoryStore, Nonce, Store};
use tokio::time::Instant;

use crate::fleet::Sabotage;

pub(crate) struct Flaky {
    store: Arc<MemoryStore>,
    dice: Mutex<fastrand::Rng>,
    sabotage: Sabotage,
    healthy: AtomicBool,
    is_cut: AtomicBool,
    out_until: Mutex<Instant>,
}

impl Flaky {
    pub(crate) fn new(dice: fastrand::Rng, sabotage: Sabotage) -> Self {
        Self::connect(Arc::default(), dice, sabotage)
    }

    /// One process's connection to a store that others use too.
    pub(crate) fn connect(store: Arc<MemoryStore>, dice: fastrand::Rng, sabotage: Sabotage) -> Self {
        Self {
            store,
            is_cut: false.into(),
            dice: Mutex::new(dice),
            sabotage,
            healthy: false.into(),
            out_until: Mutex::new(Instant::now()),
        }
    }

    pub(crate) fn set_healthy(&self, healthy: bool) {
        self.healthy.store(healthy, Ordering::SeqCst);
    }

    pub(crate) fn go_out_for(&self, time: Duration) {
        *self.out_until.lock().unwrap() = Instant::now() + time;
    }

    /// Nothing reaches the store from now on, as when the process has died.
    pub(crate) fn cut(&self) {
        self.is_cut.store(true, Ordering::SeqCst);
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.is_cut.load(Ordering::SeqCst)
    }

    fn is_out(&self) -> bool {
        Instant::now() < *self.out_until.lock().unwrap()
    }

    fn flaky<'a, T: Send + 'a>(
        &'a self,
        operation: impl FnOnce() -> Reply<'a, T> + Send + 'a,
    ) -> Reply<'a, T> {
        let mut dice = self.dice.lock().unwrap().fork();
        let fate = if self.is_out() {
            dice.u8(..2)
        } else if self.healthy.load(Ordering::SeqCst) {
            u8::MAX
        } else {
            dice.u8(..90)
        };
        Reply::later(async move {
            let fault = || Err(StoreError::Fault("simulated".into()));
            tokio::time::sleep(Duration::from_millis(dice.u64(..3))).await;
            match fate {
                _ if self.is_cut() => std::future::pending().await,
                0 => fault(),
                1 => std::future::pending().await,
                2 => operation().await.and(fault()),
                _ => operation().await,
            }
        })
    }
}

impl Store for Flaky {
    fn id(&self) -> Reply<'_, [u8; 16]> {
        self.flaky(|| self.store.id())
    }

    fn insert<'a>(&'a self, scope: Scope<'a>, key: Digest, record: &'a Record) -> Reply<'a, ()> {
        self.flaky(move || self.store.insert(scope, key, record))
    }

    fn get<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Record>> {
        if self.sabotage == Sabotage::OutagesAreFinal && self.is_out() {
            return Reply::Now(Ok(None));
        }
        self.flaky(move || {
            Reply::later(async move {
                let mut record = self.store.get(scope, key).await?;
                let pending = record.as_mut().filter(|record| record.state == State::Pending);
                if let Some(record) = pending.filter(|_| self.sabotage == Sabotage::PendingRecordsRedeem) {
                    record.state = State::Approved;
                }
                Ok(record)
            })
        })
    }

    fn compare_and_set<'a>(
        &'a self,
        scope: Scope<'a>,
        key: Digest,
        change: &'a Change<'a>,
    ) -> Reply<'a, Option<Record>> {
        if self.sabotage == Sabotage::OutagesAreFinal && self.is_out() {
            return Reply::Now(Ok(None));
        }
        let mut change = *change;
        if self.sabotage == Sabotage::PendingRecordsRedeem && change.dialog.is_some() {
            change.from = &[State::Pending, State::Approved, State::Consumed];
        }
        if self.sabotage == Sabotage::WithdrawalsAreLost && change.to == Some(State::Withdrawn) {
            change.from = &[];
        }
        self.flaky(move || Reply::later(async move { self.store.compare_and_set(scope, key, &change).await }))
    }

    fn settled<'a>(&'a self, scope: Scope<'a>, keys: &'a [Digest]) -> Reply<'a, Vec<Digest>> {
        self.flaky(move || self.store.settled(scope, keys))
    }

    fn claim<'a>(&'a self, scope: Scope<'a>, nonce: Nonce, caller: Caller, until_ms: u64) -> Reply<'a, ()> {
        self.flaky(move || self.store.claim(scope, nonce, caller, until_ms))
    }

    fn note<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Note>> {
        if self.sabotage == Sabotage::OutagesAreFinal && self.is_out() {
            return Reply::Now(Ok(None));
        }
        self.flaky(move || self.store.note(scope, key))
    }

    fn notes<'a>(&'a self, scope: Scope<'a>, topic: Digest) -> Reply<'a, Vec<(Digest, Note)>> {
        self.flaky(move || self.store.notes(scope, topic))
    }

    fn write_note<'a>(&'a self, scope: Scope<'a>, key: Digest, note: &'a Note) -> Reply<'a, ()> {
        self.flaky(move || {
            Reply::later(async move {
                let mut note = note.clone();
                if self.sabotage == Sabotage::NotesHaveNoVersions {
                    note.version = self.store.note(scope, key).await?.map_or(1, |held| held.version + 1);
                }
                self.store.write_note(scope, key, &note).await
            })
        })
    }

    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize> {
        self.flaky(move || self.store.sweep(scope, batch))
    }
}
