//! A memory store that is slow, fails before an operation, or loses its reply after one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use elicit_runtime::staging::store::{Change, Digest, Record, Reply, Scope, StoreError};
use elicit_runtime::staging::{Caller, MemoryStore, Nonce, Store};

pub(crate) struct Flaky {
    store: MemoryStore,
    dice: Mutex<fastrand::Rng>,
    /// Without this, every claim succeeds, which is the same as dialogs making none.
    claims_nonces: bool,
    pub healthy: AtomicBool,
}

impl Flaky {
    pub(crate) fn new(dice: fastrand::Rng, claims_nonces: bool) -> Self {
        Self {
            store: MemoryStore::new(),
            dice: Mutex::new(dice),
            claims_nonces,
            healthy: AtomicBool::new(false),
        }
    }

    fn flaky<'a, T: Send + 'a>(
        &'a self,
        operation: impl FnOnce() -> Reply<'a, T> + Send + 'a,
    ) -> Reply<'a, T> {
        let mut dice = self.dice.lock().unwrap().fork();
        let fate = if self.healthy.load(Ordering::SeqCst) { u8::MAX } else { dice.u8(..90) };
        Reply::later(async move {
            let fault = || Err(StoreError::Fault("simulated".into()));
            tokio::time::sleep(Duration::from_millis(dice.u64(..3))).await;
            match fate {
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
        self.flaky(move || self.store.get(scope, key))
    }

    fn compare_and_set<'a>(
        &'a self,
        scope: Scope<'a>,
        key: Digest,
        change: &'a Change<'a>,
    ) -> Reply<'a, Option<Record>> {
        self.flaky(move || self.store.compare_and_set(scope, key, change))
    }

    fn settled<'a>(&'a self, scope: Scope<'a>, keys: &'a [Digest]) -> Reply<'a, Vec<Digest>> {
        self.flaky(move || self.store.settled(scope, keys))
    }

    fn claim<'a>(&'a self, scope: Scope<'a>, nonce: Nonce, caller: Caller, until_ms: u64) -> Reply<'a, ()> {
        self.flaky(move || {
            if self.claims_nonces {
                self.store.claim(scope, nonce, caller, until_ms)
            } else {
                Reply::later(async { Ok(()) })
            }
        })
    }

    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize> {
        self.flaky(move || self.store.sweep(scope, batch))
    }
}
