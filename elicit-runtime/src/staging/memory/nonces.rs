use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::staging::store::StoreError;
use crate::staging::{Caller, Nonce};

#[derive(Default)]
pub(super) struct Nonces {
    held: HashSet<Nonce>,
    /// One queue for each [`Caller`], the soonest to expire first.
    queues: [BinaryHeap<Reverse<(u64, Nonce)>>; 2],
}

impl Nonces {
    pub(super) fn claim(
        &mut self,
        nonce: Nonce,
        caller: Caller,
        until_ms: u64,
        limit: usize,
    ) -> Result<(), StoreError> {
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

    pub(super) fn sweep(&mut self, now_ms: u64, batch: usize) -> usize {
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
