//! The dialogs of one staging that this process has in memory: those that go on, and the replies of those that have ended.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crate::dialog::budget::{Budget, BudgetUse};
use crate::dialog::core::{Action, Dialog, Event, Secret};
use crate::dialog::open_call::OpenCall;
use crate::dialog::origin::Origin;
use crate::dialog::output::Served;
use crate::dialog::owner::{Owner, Responses};
use crate::dialog::render::render;
use crate::digest::Digest;
use crate::staging::{Background, Principal, lock};

/// About what a dialog that has ended takes besides its replies.
const OVERHEAD: usize = 1 << 10;

const SWEEP_EVERY: Duration = Duration::from_secs(10);

/// What identical calls have in common: their binding and their server.
type Identity = (Digest, Digest);

#[derive(Default)]
pub(in crate::dialog) struct Registry {
    pub budget: Arc<Mutex<BudgetUse>>,
    dialogs: Mutex<Dialogs>,
    sweeper: Background,
}

#[derive(Default)]
struct Dialogs {
    by_name: HashMap<Secret, Entry>,
    /// The dialog that an identical call takes over.
    shared: HashMap<Identity, Secret>,
    ended: HashMap<Option<Principal>, Ended>,
    ended_bytes: usize,
}

struct Entry {
    identity: Identity,
    place: Place,
}

enum Place {
    /// These calls wait for the dialog's owner, which this wakes.
    Live {
        arrivals: VecDeque<QueuedCall>,
        owner: Option<Waker>,
    },
    Ended {
        dialog: Box<Dialog>,
        language: Option<String>,
        expires_ms: u64,
    },
}

/// One principal's dialogs that have ended, the soonest to expire first, each with its weight.
#[derive(Default)]
struct Ended {
    queue: BTreeMap<(u64, Secret), usize>,
    bytes: usize,
}

pub(super) type QueuedCall = (Arc<OpenCall>, Responses);

pub(super) enum Found {
    Nothing,
    /// The dialog's owner gives the call its reply.
    Sent,
    Ended(Option<Served>),
}

impl Registry {
    pub(in crate::dialog) fn of(origin: &Origin) -> &Arc<Self> {
        origin.settings.approvals.store().companion()
    }

    /// Takes a call to the dialog that its state names, or to that of an identical call.
    pub(super) fn deliver(&self, call: &Arc<OpenCall>, responses: &mut Responses) -> Found {
        if call.state.is_none() && lock(&self.dialogs).shared.is_empty() {
            return Found::Nothing;
        }
        let identity = (call.origin.digests.binding, call.origin.digests.server);
        let mut dialogs = lock(&self.dialogs);
        let shared = || dialogs.shared.get(&identity).filter(|_| call.origin.may_take_over()).copied();
        let Some(name) = call.state.map(|state| state.dialog).or_else(shared) else { return Found::Nothing };
        match dialogs.by_name.get_mut(&name).filter(|entry| entry.identity == identity) {
            None => Found::Nothing,
            Some(Entry { place: Place::Live { arrivals, owner }, .. }) => {
                arrivals.push_back((Arc::clone(call), std::mem::take(responses)));
                owner.take().into_iter().for_each(Waker::wake);
                Found::Sent
            }
            Some(_) => Found::Ended(dialogs.tell_ending(name, call)),
        }
    }
}

impl Dialogs {
    /// Gives a call the reply that a dialog which has ended keeps for it.
    fn tell_ending(&mut self, name: Secret, call: &OpenCall) -> Option<Served> {
        let (principal, now_ms) =
            (call.origin.principal().cloned(), call.origin.settings.approvals.store().now());
        let Some(Entry { identity, place: Place::Ended { mut dialog, language, expires_ms } }) =
            self.remove(&principal, name)
        else {
            return None;
        };
        let was_unheard = dialog.is_shared(u64::MAX);
        if now_ms >= expires_ms {
            return None;
        }
        if call.departure().is_some() {
            self.keep(principal, Entry { identity, place: Place::Ended { dialog, language, expires_ms } });
            return Some(Err(crate::dialog::render::LOST));
        }
        dialog.handle(Event::CallArrived(call.arriving(now_ms), Responses::new()), now_ms);
        let Some(Action::Reply { reply, .. }) = dialog.next_action() else { return None };
        let served = render(reply, &dialog, call, language.as_deref(), &mut None);
        let expires_ms = if was_unheard { now_ms.saturating_add(dialog.kept_for_ms()) } else { expires_ms };
        self.keep(principal, Entry { identity, place: Place::Ended { dialog, language, expires_ms } });
        served
    }

    fn keep(&mut self, principal: Option<Principal>, entry: Entry) {
        let Place::Ended { dialog, expires_ms, .. } = &entry.place else { return };
        let (name, weight, own) =
            (dialog.seed().name, dialog.weight() + OVERHEAD, self.ended.entry(principal).or_default());
        own.queue.insert((*expires_ms, name), weight);
        own.bytes += weight;
        self.ended_bytes += weight;
        self.share(entry.identity, name, dialog.is_shared(u64::MAX));
        self.by_name.insert(name, entry);
    }

    #[expect(clippy::ref_option, reason = "the key of a map")]
    fn remove(&mut self, principal: &Option<Principal>, name: Secret) -> Option<Entry> {
        let entry = self.by_name.remove(&name)?;
        self.share(entry.identity, name, false);
        if let (Place::Ended { expires_ms, .. }, Some(own)) = (&entry.place, self.ended.get_mut(principal)) {
            let weight = own.queue.remove(&(*expires_ms, name)).unwrap_or(0);
            own.bytes -= weight;
            self.ended_bytes -= weight;
        }
        Some(entry)
    }

    /// Has identical calls find this dialog, or no longer. Gives whether they do.
    fn share(&mut self, identity: Identity, name: Secret, is_shared: bool) -> bool {
        if is_shared {
            return *self.shared.entry(identity).or_insert(name) == name;
        }
        if self.shared.get(&identity) == Some(&name) {
            self.shared.remove(&identity);
        }
        false
    }

    /// Forgets a principal's dialogs, the soonest to expire first, while `too_much` holds of theirs and of the bytes of all.
    #[expect(clippy::ref_option, reason = "the key of a map")]
    fn evict(&mut self, principal: &Option<Principal>, too_much: impl Fn(&Ended, usize) -> bool) {
        while let Some(own) = self.ended.get(principal).filter(|own| too_much(own, self.ended_bytes))
            && let Some(&(_, name)) = own.queue.keys().next()
        {
            self.remove(principal, name);
        }
    }

    /// A principal's own replies make room for their new ones. Past the total, so do those of whoever has more than the average.
    #[expect(clippy::ref_option, reason = "the key of a map")]
    fn make_room(&mut self, principal: &Option<Principal>, budget: &Budget) {
        self.evict(principal, |own, _| own.bytes > budget.kept_bytes_per_principal);
        while self.ended_bytes > budget.kept_bytes {
            let average = self.ended_bytes / self.ended.len();
            let has_more = |own: &Ended| own.bytes > 0 && own.bytes >= average;
            let Some((large, _)) = self.ended.iter().find(|(_, own)| has_more(own)) else { break };
            self.evict(&large.clone(), |own, total| total > budget.kept_bytes && has_more(own));
        }
    }
}

async fn sweep(registry: Weak<Registry>, clock: impl Fn() -> u64) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        let Some(registry) = registry.upgrade() else { return };
        let (mut dialogs, now_ms) = (lock(&registry.dialogs), clock());
        for principal in dialogs.ended.keys().cloned().collect::<Vec<_>>() {
            dialogs.evict(&principal, |own, _| {
                own.queue.keys().next().is_some_and(|(expires_ms, _)| *expires_ms <= now_ms)
            });
        }
        dialogs.ended.retain(|_, own| !own.queue.is_empty());
        if dialogs.by_name.is_empty() {
            *dialogs = Dialogs::default();
        }
    }
}

/// A live dialog's place in the registry. If it is dropped, the calls that wait there look for their dialog again.
pub(super) struct Registration {
    registry: Arc<Registry>,
    name: Secret,
    identity: Identity,
    is_shared: bool,
    is_live: bool,
}

impl Registration {
    pub(super) fn new(registry: &Arc<Registry>, owner: &Owner) -> Self {
        let (name, identity) = (
            owner.dialog().seed().name,
            (owner.run.origin().digests.binding, owner.run.origin().digests.server),
        );
        let place = Place::Live { arrivals: VecDeque::new(), owner: None };
        lock(&registry.dialogs).by_name.insert(name, Entry { identity, place });
        Self { registry: Arc::clone(registry), name, identity, is_shared: false, is_live: true }
    }

    /// Has identical calls find the dialog for just as long as it is shared. Gives whether they do.
    pub(super) fn update(&mut self, owner: &Owner) -> bool {
        let is_shared = owner.dialog().is_shared(0);
        if is_shared != self.is_shared {
            self.is_shared = lock(&self.registry.dialogs).share(self.identity, self.name, is_shared);
        }
        self.is_shared
    }

    pub(super) fn poll_arrival(&self, context: &Context<'_>) -> Poll<QueuedCall> {
        let mut dialogs = lock(&self.registry.dialogs);
        let Some(Entry { place: Place::Live { arrivals, owner }, .. }) = dialogs.by_name.get_mut(&self.name)
        else {
            return Poll::Pending;
        };
        let arrival = arrivals.pop_front();
        *owner = arrival.is_none().then(|| context.waker().clone());
        arrival.map_or(Poll::Pending, Poll::Ready)
    }

    /// Keeps the replies of a dialog that has ended, if a later call could come for them.
    pub(super) fn retire(&mut self, owner: Owner) {
        let (run, dialog) = (Arc::clone(&owner.run), Box::new(owner.into_dialog()));
        let (store, principal) = (run.approvals().store(), run.principal().cloned());
        let is_reachable = dialog.is_reachable();
        let (language, expires_ms) = (run.language.clone(), store.now().saturating_add(dialog.kept_for_ms()));
        let entry = Entry { identity: self.identity, place: Place::Ended { dialog, language, expires_ms } };
        self.leave(|dialogs| {
            if is_reachable {
                dialogs.keep(principal.clone(), entry);
                dialogs.make_room(&principal, &run.origin().settings.budget);
            }
        });
        self.registry.sweeper.ensure(|| sweep(Arc::downgrade(&self.registry), store.clock()));
    }

    fn leave(&mut self, then: impl FnOnce(&mut Dialogs)) {
        if std::mem::take(&mut self.is_live) {
            let mut dialogs = lock(&self.registry.dialogs);
            let live = dialogs.remove(&None, self.name);
            then(&mut dialogs);
            drop(dialogs);
            if let Some(Entry { place: Place::Live { arrivals, .. }, .. }) = live {
                for (call, _) in arrivals {
                    call.reply(None);
                }
            }
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.leave(|_| {});
    }
}
