use std::collections::{HashMap, hash_map::Entry};

use crate::staging::store::{Digest, Scope};

/// What each principal's records and notes weigh together.
#[derive(Default)]
pub(super) struct Shares(HashMap<Digest, usize>);

impl Shares {
    pub(super) fn fits(&self, scope: Scope<'_>, principal: Digest, more: usize) -> bool {
        self.0.get(&principal).unwrap_or(&0).saturating_add(more) <= scope.limits.bytes_per_principal
    }

    pub(super) fn add(&mut self, principal: Digest, weight: usize) {
        *self.0.entry(principal).or_default() += weight;
    }

    pub(super) fn remove(&mut self, principal: Digest, weight: usize) {
        if let Entry::Occupied(mut share) = self.0.entry(principal) {
            *share.get_mut() -= weight;
            if *share.get() == 0 {
                share.remove();
            }
        }
    }
}
