//! The store of a single process.

mod nonces;
mod notes;
mod records;
mod shares;

use std::{collections::BTreeMap, fmt, sync::Mutex};

use super::{
    Caller, Nonce, ids, lock,
    store::{Change, Digest, Note, Record, Reply, Scope, State, Store, StoreError},
};
use nonces::Nonces;
use notes::Notes;
use records::Records;
use shares::Shares;

/// Keeps records in this process, and forgets them when it ends.
pub struct MemoryStore {
    id: Result<[u8; 16], getrandom::Error>,
    namespaces: Mutex<BTreeMap<String, Namespace>>,
}

impl MemoryStore {
    /// An empty store with a new id.
    pub fn new() -> Self {
        Self { id: ids::random(), namespaces: Mutex::default() }
    }

    fn within<'a, T>(
        &self,
        scope: Scope<'_>,
        work: impl FnOnce(&mut Namespace) -> Result<T, StoreError>,
    ) -> Reply<'a, T> {
        let mut namespaces = lock(&self.namespaces);
        Reply::Now(match namespaces.get_mut(scope.namespace) {
            Some(namespace) => work(namespace),
            None => work(namespaces.entry(scope.namespace.to_owned()).or_default()),
        })
    }
}

impl Default for MemoryStore {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryStore").finish_non_exhaustive()
    }
}

impl Store for MemoryStore {
    fn id(&self) -> Reply<'_, [u8; 16]> {
        Reply::Now(self.id.map_err(StoreError::fault))
    }

    fn insert<'a>(&'a self, scope: Scope<'a>, key: Digest, record: &'a Record) -> Reply<'a, ()> {
        self.within(scope, |space| space.records.insert(&mut space.shares, scope, key, record))
    }

    fn get<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Record>> {
        self.within(scope, |space| Ok(space.records.get(key).cloned()))
    }

    fn compare_and_set<'a>(
        &'a self,
        scope: Scope<'a>,
        key: Digest,
        change: &'a Change<'a>,
    ) -> Reply<'a, Option<Record>> {
        self.within(scope, |space| space.records.change(&mut space.shares, scope, key, change))
    }

    fn settled<'a>(&'a self, scope: Scope<'a>, keys: &'a [Digest]) -> Reply<'a, Vec<Digest>> {
        let waits = |record: &Record| record.state == State::Pending && record.is_live(scope.now_ms);
        self.within(scope, |space| {
            let settled = |key: &Digest| !space.records.get(*key).is_some_and(waits);
            Ok(keys.iter().copied().filter(settled).collect())
        })
    }

    fn claim<'a>(&'a self, scope: Scope<'a>, nonce: Nonce, caller: Caller, until_ms: u64) -> Reply<'a, ()> {
        let limit = scope.limits.nonces_of(caller);
        self.within(scope, |space| space.nonces.claim(nonce, caller, until_ms, limit))
    }

    fn note<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Note>> {
        self.within(scope, |space| Ok(space.notes.get(key).cloned()))
    }

    fn notes<'a>(&'a self, scope: Scope<'a>, topic: Digest) -> Reply<'a, Vec<(Digest, Note)>> {
        self.within(scope, |space| Ok(space.notes.under(topic, scope.now_ms)))
    }

    fn write_note<'a>(&'a self, scope: Scope<'a>, key: Digest, note: &'a Note) -> Reply<'a, ()> {
        self.within(scope, |space| space.notes.write(&mut space.shares, scope, key, note))
    }

    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize> {
        self.within(scope, |Namespace { records, nonces, notes, shares }| {
            let now_ms = scope.now_ms;
            Ok(records.sweep(shares, now_ms, batch)
                + nonces.sweep(now_ms, batch)
                + notes.sweep(shares, now_ms, batch))
        })
    }
}

#[derive(Default)]
struct Namespace {
    records: Records,
    nonces: Nonces,
    notes: Notes,
    shares: Shares,
}
