//! The dialogs of one staging that this process has in memory: suspended ones, and the replies of those that have ended.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use tokio::sync::oneshot;

use super::handle::Secret;
use super::turns::Turns;
use crate::dialog::adapter::Output;
use crate::dialog::budget::Seats;
use crate::dialog::digest::Digest;
use crate::dialog::run::Run;
use crate::dialog::settings::Dialogs;
use crate::staging::{Background, Principal, lock, millis};

/// About what a dialog that has ended takes besides its replies.
const OVERHEAD: usize = 1 << 10;

const SWEEP_EVERY: Duration = Duration::from_secs(10);

/// The most tools and resources of which it is remembered whether they ask.
const MOST_TOOLS: usize = 10_000;

#[derive(Default)]
pub(crate) struct Registry {
    pub(in crate::dialog) seats: Arc<Seats>,
    dialogs: Mutex<Held>,
    sweeper: Background,
    /// Whether each tool has ever taken an `Ask`, for those that have been called.
    asks: Mutex<HashMap<u64, bool>>,
}

#[derive(Default)]
struct Held {
    by_secret: HashMap<Secret, Arc<Suspended>>,
    /// Under each binding, the dialogs that have been joinable since a call last looked.
    by_binding: HashMap<Digest, Vec<Secret>>,
    ended: HashMap<Option<Principal>, Ended>,
    ended_bytes: usize,
}

/// One principal's dialogs that have ended, oldest first, each with its expiry and its weight.
#[derive(Default)]
struct Ended {
    queue: VecDeque<(Secret, u64, usize)>,
    bytes: usize,
}

pub(super) struct Suspended {
    pub binding: Digest,
    /// The handler's own task keeps this alive.
    pub run: Weak<Run>,
    /// Held by the one call that is open.
    pub attendance: Arc<tokio::sync::Mutex<()>>,
    pub turns: Mutex<Turns>,
    /// Takes the handler's output to that call, which gets it even if it is too large to keep.
    pub listener: Mutex<Option<oneshot::Sender<Box<dyn Output>>>>,
}

impl Suspended {
    pub(super) fn turns(&self) -> MutexGuard<'_, Turns> {
        lock(&self.turns)
    }
}

impl Registry {
    pub(super) fn insert(&self, secret: Secret, dialog: Arc<Suspended>) {
        lock(&self.dialogs).by_secret.insert(secret, dialog);
    }

    pub(super) fn get(&self, secret: &Secret, binding: &Digest) -> Option<Arc<Suspended>> {
        lock(&self.dialogs).by_secret.get(secret).filter(|dialog| dialog.binding == *binding).cloned()
    }

    pub(super) fn list_as_joinable(&self, secret: Secret, binding: Digest) {
        let mut held = lock(&self.dialogs);
        if held.by_secret.contains_key(&secret)
            && !held.by_binding.get(&binding).is_some_and(|listed| listed.contains(&secret))
        {
            held.by_binding.entry(binding).or_default().push(secret);
        }
    }

    /// The oldest dialog of this binding that may be joined and has no open call, which this one then is.
    pub(super) fn join(
        &self,
        binding: &Digest,
    ) -> Option<(Arc<Suspended>, tokio::sync::OwnedMutexGuard<()>)> {
        let Held { by_secret, by_binding, .. } = &mut *lock(&self.dialogs);
        let listed = by_binding.get_mut(binding)?;
        listed.retain(|secret| by_secret.get(secret).is_some_and(|dialog| dialog.turns().joinable));
        listed.iter().filter_map(|secret| by_secret.get(secret)).find_map(|dialog| {
            let attendance = Arc::clone(&dialog.attendance).try_lock_owned().ok()?;
            dialog.turns().joinable.then(|| (Arc::clone(dialog), attendance))
        })
    }

    pub(super) fn remove(&self, secret: &Secret) {
        lock(&self.dialogs).remove(secret);
    }

    /// Keeps the replies of a dialog that has ended, for a while. Its principal's own make room for them, and
    /// past the total those of whoever has more than the average.
    pub(super) fn retire(self: &Arc<Self>, secret: Secret, weight: usize, run: &Run) {
        let (settings, weight) = (&run.dialogs.0, weight + OVERHEAD);
        let mut held = lock(&self.dialogs);
        let own = held.ended.entry(run.principal.clone()).or_default();
        own.queue.push_back((secret, run.now().saturating_add(millis(settings.timeout)), weight));
        own.bytes += weight;
        held.ended_bytes += weight;
        let budget = &settings.budget;
        held.evict(&run.principal, |own, _| own.bytes > budget.kept_bytes_per_principal);
        while held.ended_bytes > budget.kept_bytes {
            let average = held.ended_bytes / held.ended.len();
            let has_more = |own: &Ended| own.bytes > 0 && own.bytes >= average;
            let Some((large, _)) = held.ended.iter().find(|(_, own)| has_more(own)) else { break };
            let large = large.clone();
            held.evict(&large, |own, total| total > budget.kept_bytes && has_more(own));
        }
        drop(held);
        self.sweeper.ensure(|| sweep(Arc::downgrade(self), run.dialogs.store().clock()));
    }

    /// Whether a tool has ever taken an `Ask`, or `None` before it has done its work once.
    pub(super) fn asks(&self, tool: u64) -> Option<bool> {
        lock(&self.asks).get(&tool).copied()
    }

    pub(super) fn note_whether_it_asks(&self, tool: u64, asks: bool) {
        let mut known = lock(&self.asks);
        if known.len() < MOST_TOOLS || known.contains_key(&tool) {
            *known.entry(tool).or_default() |= asks;
        }
    }
}

impl Held {
    fn remove(&mut self, secret: &Secret) {
        let Some(dialog) = self.by_secret.remove(secret) else { return };
        if let Some(mut listed) = self.by_binding.remove(&dialog.binding) {
            listed.retain(|other| other != secret);
            self.by_binding.extend((!listed.is_empty()).then_some((dialog.binding, listed)));
        }
    }

    /// Forgets a principal's oldest dialogs while `too_much` holds of theirs and of the bytes of all.
    #[expect(clippy::ref_option, reason = "the key of a map")]
    fn evict(&mut self, principal: &Option<Principal>, too_much: impl Fn(&Ended, usize) -> bool) {
        while let Some(own) = self.ended.get_mut(principal).filter(|own| too_much(own, self.ended_bytes))
            && let Some((secret, _, weight)) = own.queue.pop_front()
        {
            own.bytes -= weight;
            self.ended_bytes -= weight;
            self.remove(&secret);
        }
    }
}

async fn sweep(registry: Weak<Registry>, clock: impl Fn() -> u64) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        let Some(registry) = registry.upgrade() else { return };
        let (mut held, now_ms) = (lock(&registry.dialogs), clock());
        let has_expired =
            |own: &Ended| own.queue.front().is_some_and(|(_, expires_ms, _)| *expires_ms <= now_ms);
        let due: Vec<_> = held
            .ended
            .iter()
            .filter(|(_, own)| has_expired(own))
            .map(|(principal, _)| principal.clone())
            .collect();
        for principal in due {
            held.evict(&principal, |own, _| has_expired(own));
        }
        held.ended.retain(|_, own| !own.queue.is_empty());
        if held.by_secret.is_empty() {
            *held = Held::default();
        }
    }
}

impl Dialogs {
    pub(in crate::dialog) fn registry(&self) -> Arc<Registry> {
        self.store().companion()
    }
}
