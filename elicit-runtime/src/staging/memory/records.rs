use std::collections::{BTreeSet, HashMap};

use super::shares::Shares;
use crate::staging::store::{Answer, Change, Digest, Record, Scope, State, StoreError};

/// Records, with the indexes that spare every operation a scan.
#[derive(Default)]
pub(super) struct Records {
    by_key: HashMap<Digest, Box<Record>>,
    by_expiry: BTreeSet<(u64, Digest)>,
    /// The principal, expiry and key of each pending record.
    pending: BTreeSet<(Digest, u64, Digest)>,
    bytes: usize,
}

impl Records {
    pub(super) fn get(&self, key: Digest) -> Option<&Record> {
        self.by_key.get(&key).map(Box::as_ref)
    }

    pub(super) fn insert(
        &mut self,
        shares: &mut Shares,
        scope: Scope<'_>,
        key: Digest,
        record: &Record,
    ) -> Result<(), StoreError> {
        if self.by_key.contains_key(&key) {
            return Err(StoreError::Duplicate);
        }
        if self.is_at_quota(scope, record.principal) || !shares.fits(scope, record.principal, record.weight())
        {
            return Err(StoreError::Quota);
        }
        if self.by_key.len() >= scope.limits.records || !self.fits(scope, record.bytes()) {
            return Err(StoreError::Full);
        }
        self.put(shares, key, Box::new(record.clone()));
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

    pub(super) fn change(
        &mut self,
        shares: &mut Shares,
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
        Ok(self.take(shares, key).map(|mut record| {
            change.apply(&mut record);
            let changed = Record::clone(&record);
            self.put(shares, key, record);
            changed
        }))
    }

    pub(super) fn sweep(&mut self, shares: &mut Shares, now_ms: u64, batch: usize) -> usize {
        let mut removed = 0;
        while removed < batch
            && let Some(&(expires_at_ms, key)) = self.by_expiry.first()
            && expires_at_ms <= now_ms
        {
            self.take(shares, key);
            removed += 1;
        }
        removed
    }

    fn put(&mut self, shares: &mut Shares, key: Digest, record: Box<Record>) {
        self.bytes += record.bytes();
        shares.add(record.principal, record.weight());
        self.by_expiry.insert((record.expires_at_ms, key));
        if record.state == State::Pending {
            self.pending.insert((record.principal, record.expires_at_ms, key));
        }
        self.by_key.insert(key, record);
    }

    fn take(&mut self, shares: &mut Shares, key: Digest) -> Option<Box<Record>> {
        let record = self.by_key.remove(&key)?;
        self.bytes -= record.bytes();
        shares.remove(record.principal, record.weight());
        self.by_expiry.remove(&(record.expires_at_ms, key));
        self.pending.remove(&(record.principal, record.expires_at_ms, key));
        Some(record)
    }
}
