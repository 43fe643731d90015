use std::collections::{BTreeSet, HashMap};

use super::shares::Shares;
use crate::staging::store::{Digest, Note, Scope, StoreError};

#[derive(Default)]
pub(super) struct Notes {
    by_key: HashMap<Digest, Note>,
    by_expiry: BTreeSet<(u64, Digest)>,
    by_topic: BTreeSet<(Digest, Digest)>,
    weight: usize,
}

impl Notes {
    pub(super) fn get(&self, key: Digest) -> Option<&Note> {
        self.by_key.get(&key)
    }

    pub(super) fn under(&self, topic: Digest, now_ms: u64) -> Vec<(Digest, Note)> {
        let keys = self.by_topic.range((topic, Digest::from([0; 32]))..=(topic, Digest::from([u8::MAX; 32])));
        let live =
            |&(_, key)| self.get(key).filter(|note| note.is_live(now_ms)).map(|note| (key, note.clone()));
        keys.filter_map(live).collect()
    }

    pub(super) fn write(
        &mut self,
        shares: &mut Shares,
        scope: Scope<'_>,
        key: Digest,
        note: &Note,
    ) -> Result<(), StoreError> {
        let held = self.get(key);
        if !note.follows(held) {
            return Err(StoreError::Duplicate);
        }
        let growth = note.weight().saturating_sub(held.map_or(0, Note::weight));
        if growth > 0 && !shares.fits(scope, note.principal, growth) {
            return Err(StoreError::Quota);
        }
        if growth > 0 && self.weight.saturating_add(growth) > scope.limits.note_bytes {
            return Err(StoreError::Full);
        }
        self.remove(shares, key);
        self.weight += note.weight();
        shares.add(note.principal, note.weight());
        self.by_expiry.insert((note.expires_at_ms, key));
        self.by_topic.extend(note.topic.map(|topic| (topic, key)));
        self.by_key.insert(key, note.clone());
        Ok(())
    }

    pub(super) fn sweep(&mut self, shares: &mut Shares, now_ms: u64, batch: usize) -> usize {
        let expired = self.by_expiry.iter().take_while(|(expires_at_ms, _)| *expires_at_ms <= now_ms);
        let keys: Vec<_> = expired.take(batch).map(|&(_, key)| key).collect();
        for &key in &keys {
            self.remove(shares, key);
        }
        keys.len()
    }

    fn remove(&mut self, shares: &mut Shares, key: Digest) {
        let Some(note) = self.by_key.remove(&key) else { return };
        self.weight -= note.weight();
        shares.remove(note.principal, note.weight());
        self.by_expiry.remove(&(note.expires_at_ms, key));
        if let Some(topic) = note.topic {
            self.by_topic.remove(&(topic, key));
        }
    }
}
