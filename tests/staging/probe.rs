//! A memory store that counts its calls, and fails or hangs on request.

use std::sync::{Arc, Mutex};

use elicit_runtime::staging::{
    Builder, Caller, MemoryStore, Nonce, Staging,
    store::{Change, Digest, Note, Record, Reply, Scope, Store, StoreError},
};

use crate::support::roomy;

#[derive(Clone, Copy, Default)]
pub(crate) enum Health {
    #[default]
    Up,
    Down,
    Hung,
    /// Every call takes 20 ms.
    #[allow(dead_code, reason = "only the tests of dialogs use it")]
    Slow,
    #[allow(dead_code, reason = "only the tests of dialogs use it")]
    CannotWriteNotes,
    /// Every call holds one lock for 20 ms, as a write to SQLite does.
    #[allow(dead_code, reason = "only the tests of dialogs use it")]
    OneAtATime,
}

#[derive(Default)]
pub(crate) struct Probe {
    store: MemoryStore,
    health: Mutex<Health>,
    calls: Mutex<Vec<&'static str>>,
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl Probe {
    pub(crate) fn new() -> Arc<Self> {
        Arc::default()
    }

    /// Settings for an instance whose clock is Tokio's, which a test can pause.
    pub(crate) fn builder(self: &Arc<Self>) -> Builder {
        let start = tokio::time::Instant::now();
        let clock = move || start.elapsed().as_millis().try_into().unwrap();
        Staging::builder(Arc::clone(self)).limits(roomy()).clock(clock)
    }

    pub(crate) fn staging(self: &Arc<Self>) -> Staging {
        self.builder().build().unwrap()
    }

    pub(crate) fn set(&self, health: Health) {
        *self.health.lock().unwrap() = health;
    }

    /// The calls since this was last asked.
    pub(crate) fn take_calls(&self) -> Vec<&'static str> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    fn pass<'a, T>(&self, call: &'static str, reply: impl FnOnce() -> Reply<'a, T>) -> Reply<'a, T>
    where
        T: Send + 'a,
    {
        self.calls.lock().unwrap().push(call);
        match *self.health.lock().unwrap() {
            Health::CannotWriteNotes if call != "write_note" => reply(),
            Health::Up => reply(),
            Health::Down | Health::CannotWriteNotes => Reply::Now(Err(StoreError::fault("the cable is out"))),
            health @ (Health::Slow | Health::OneAtATime) => {
                let turn = if let Health::Slow = health { Arc::default() } else { Arc::clone(&self.turn) };
                let reply = reply();
                Reply::later(async move {
                    let _turn = turn.lock().await;
                    tokio::time::sleep(std::time::Duration::from_millis(20)).await;
                    reply.await
                })
            }
            Health::Hung => Reply::later(std::future::pending()),
        }
    }
}

impl Store for Probe {
    fn id(&self) -> Reply<'_, [u8; 16]> {
        self.pass("id", || self.store.id())
    }

    fn insert<'a>(&'a self, scope: Scope<'a>, key: Digest, record: &'a Record) -> Reply<'a, ()> {
        self.pass("insert", || self.store.insert(scope, key, record))
    }

    fn get<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Record>> {
        self.pass("get", || self.store.get(scope, key))
    }

    fn compare_and_set<'a>(
        &'a self,
        scope: Scope<'a>,
        key: Digest,
        change: &'a Change<'a>,
    ) -> Reply<'a, Option<Record>> {
        self.pass("compare_and_set", || self.store.compare_and_set(scope, key, change))
    }

    fn settled<'a>(&'a self, scope: Scope<'a>, keys: &'a [Digest]) -> Reply<'a, Vec<Digest>> {
        self.pass("settled", || self.store.settled(scope, keys))
    }

    fn claim<'a>(&'a self, scope: Scope<'a>, nonce: Nonce, caller: Caller, until_ms: u64) -> Reply<'a, ()> {
        self.pass("claim", || self.store.claim(scope, nonce, caller, until_ms))
    }

    fn note<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Note>> {
        self.pass("note", || self.store.note(scope, key))
    }

    fn notes<'a>(&'a self, scope: Scope<'a>, topic: Digest) -> Reply<'a, Vec<(Digest, Note)>> {
        self.pass("notes", || self.store.notes(scope, topic))
    }

    fn write_note<'a>(&'a self, scope: Scope<'a>, key: Digest, note: &'a Note) -> Reply<'a, ()> {
        self.pass("write_note", || self.store.write_note(scope, key, note))
    }

    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize> {
        self.pass("sweep", || self.store.sweep(scope, batch))
    }
}
