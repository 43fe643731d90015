//! The store of a single process.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet},
    fmt,
    sync::Mutex,
};

use super::{
    Caller, Nonce, ids, lock,
    store::{Answer, Change, Digest, Record, Reply, Scope, State, Store, StoreError},
};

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
        self.within(scope, |space| space.records.insert(scope, key, record))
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
        self.within(scope, |space| space.records.change(scope, key, change))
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

    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize> {
        self.within(scope, |space| {
            Ok(space.records.sweep(scope.now_ms, batch) + space.nonces.sweep(scope.now_ms, batch))
        })
    }
}

#[derive(Default)]
struct Namespace {
    records: Records,
    nonces: Nonces,
}

/// Records, with the indexes that spare every operation a scan.
#[derive(Default)]
struct Records {
    by_key: HashMap<Digest, Box<Record>>,
    by_expiry: BTreeSet<(u64, Digest)>,
    /// The principal, expiry and key of each pending record.
    pending: BTreeSet<(Digest, u64, Digest)>,
    bytes: usize,
}

impl Records {
    fn get(&self, key: Digest) -> Option<&Record> {
        self.by_key.get(&key).map(Box::as_ref)
    }

    fn insert(&mut self, scope: Scope<'_>, key: Digest, record: &Record) -> Result<(), StoreError> {
        if self.by_key.contains_key(&key) {
            return Err(StoreError::Duplicate);
        }
        if self.is_at_quota(scope, record.principal) {
            return Err(StoreError::Quota);
        }
        if self.by_key.len() >= scope.limits.records || !self.fits(scope, record.bytes()) {
            return Err(StoreError::Full);
        }
        self.put(key, Box::new(record.clone()));
        Ok(())
    }

    fn is_at_quota(&self, scope: Scope<'_>, principal: Digest) -> bool {
        let quota = scope.limits.pending_per_principal;
        let last = Digest::from([u8::MAX; 32]);
        let live = (principal, scope.now_ms, last)..=(principal, u64::MAX, last);
        self.pending.len() >= quota && self.pending.range(live).count() >= quota
    }

    fn fits(&self, scope: Scope<'_>, bytes: usize) -> bool {
        self.bytes.saturating_add(bytes) <= scope.limits.bytes
    }

    fn change(
        &mut self,
        scope: Scope<'_>,
        key: Digest,
        change: &Change<'_>,
    ) -> Result<Option<Record>, StoreError> {
        if !self.get(key).is_some_and(|record| change.admits(record)) {
            return Ok(None);
        }
        if matches!(change.answer, Answer::Set(answer) if !self.fits(scope, answer.len())) {
            return Err(StoreError::Full);
        }
        Ok(self.take(key).map(|mut record| {
            change.apply(&mut record);
            let changed = Record::clone(&record);
            self.put(key, record);
            changed
        }))
    }

    fn sweep(&mut self, now_ms: u64, batch: usize) -> usize {
        let mut removed = 0;
        while removed < batch
            && let Some(&(expires_at_ms, key)) = self.by_expiry.first()
            && expires_at_ms <= now_ms
        {
            self.take(key);
            removed += 1;
        }
        removed
    }

    fn put(&mut self, key: Digest, record: Box<Record>) {
        self.bytes += record.bytes();
        self.by_expiry.insert((record.expires_at_ms, key));
        if record.state == State::Pending {
            self.pending.insert((record.principal, record.expires_at_ms, key));
        }
        self.by_key.insert(key, record);
    }

    fn take(&mut self, key: Digest) -> Option<Box<Record>> {
        let record = self.by_key.remove(&key)?;
        self.bytes -= record.bytes();
        self.by_expiry.remove(&(record.expires_at_ms, key));
        self.pending.remove(&(record.principal, record.expires_at_ms, key));
        Some(record)
    }
}

#[derive(Default)]
struct Nonces {
    held: HashSet<Nonce>,
    /// One queue for each [`Caller`], the soonest to expire first.
    queues: [BinaryHeap<Reverse<(u64, Nonce)>>; 2],
}

impl Nonces {
    fn claim(&mut self, nonce: Nonce, caller: Caller, until_ms: u64, limit: usize) -> Result<(), StoreError> {
        let queue = &mut self.queues[caller as usize];
        if queue.len() >= limit && !self.held.contains(&nonce) {
            return Err(StoreError::Full);
        }
        if !self.held.insert(nonce) {
            return Err(StoreError::Duplicate);
        }
        queue.push(Reverse((until_ms, nonce)));
        Ok(())
    }

    fn sweep(&mut self, now_ms: u64, batch: usize) -> usize {
        let mut removed = 0;
        for queue in &mut self.queues {
            while removed < batch
                && let Some(&Reverse((until_ms, nonce))) = queue.peek()
                && until_ms <= now_ms
            {
                queue.pop();
                self.held.remove(&nonce);
                removed += 1;
            }
        }
        removed
    }
}
