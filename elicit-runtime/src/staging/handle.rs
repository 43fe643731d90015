//! [`Staging`] itself, and what it owns.

use std::{
    fmt,
    sync::{Arc, OnceLock},
    time::Duration,
};

use super::{
    ConfigError, Error,
    background::Background,
    clock::millis,
    shared::{Shared, storable},
    store::Digest,
    sweeper,
    waiting::Waiters,
};

/// Stages records in a [`Store`](super::Store) and takes them through their lifecycle.
///
/// Clones are cheap and share everything. The sweeper starts with the first operation, on that
/// operation's Tokio runtime, which needs its timers enabled. It starts again if that runtime ends,
/// and stops when the last clone is dropped.
#[derive(Clone)]
pub struct Staging {
    owner: Arc<Owner>,
    ttl: Duration,
}

/// The background tasks hold only the inner `Arc`s, so that this is dropped with the last clone.
struct Owner {
    shared: Arc<Shared>,
    waiters: Arc<Waiters>,
    sweeper: Background,
    poller: Background,
    store_id: OnceLock<Digest>,
    #[cfg(feature = "dialog")]
    companion: OnceLock<Box<dyn std::any::Any + Send + Sync>>,
    #[cfg(feature = "dialog")]
    news: OnceLock<super::news::News>,
}

impl Staging {
    pub(super) fn assemble(shared: Shared, ttl: Duration) -> Self {
        let owner = Arc::new(Owner {
            shared: Arc::new(shared),
            waiters: Arc::default(),
            sweeper: Background::default(),
            poller: Background::default(),
            store_id: OnceLock::new(),
            #[cfg(feature = "dialog")]
            companion: OnceLock::new(),
            #[cfg(feature = "dialog")]
            news: OnceLock::new(),
        });
        Self { owner, ttl }
    }

    /// A clone that stages with another TTL, from 1 second to 24 hours.
    pub fn with_ttl(&self, ttl: Duration) -> Result<Self, ConfigError> {
        Ok(Self { owner: Arc::clone(&self.owner), ttl: check_ttl(ttl)? })
    }

    /// Like [`with_ttl`](Self::with_ttl), for a time that a layer above has checked.
    #[cfg(feature = "dialog")]
    pub(crate) fn lasting(&self, ttl: Duration) -> Self {
        Self { owner: Arc::clone(&self.owner), ttl }
    }

    /// How long a record waits for a decision, and an approval to be redeemed.
    pub fn ttl(&self) -> Duration {
        self.ttl
    }

    /// The clock's time, in milliseconds since the Unix epoch.
    pub fn now(&self) -> u64 {
        self.owner.shared.now()
    }

    /// Names the store's data and the namespace together. Instances that see each other's records
    /// and nonces have the same id, and no others do.
    pub async fn store_id(&self) -> Result<[u8; 32], Error> {
        if let Some(id) = self.owner.store_id.get() {
            return Ok(*id.as_bytes());
        }
        let shared = self.shared();
        let id = shared.bounded(shared.store.id()).await?;
        let mixed = Digest::of_parts("elicit store v1", &[&id, shared.namespace.as_bytes()]);
        Ok(*self.owner.store_id.get_or_init(|| mixed).as_bytes())
    }

    /// The one value that a layer above keeps for this staging and all of its clones.
    #[cfg(feature = "dialog")]
    pub(crate) fn companion<T: Default + Send + Sync + 'static>(&self) -> &T {
        let kept = self.owner.companion.get_or_init(|| Box::new(T::default()));
        kept.downcast_ref().expect("only one layer keeps a value here")
    }

    /// The clock alone, which does not keep this staging alive.
    #[cfg(feature = "dialog")]
    pub(crate) fn clock(&self) -> impl Fn() -> u64 + use<> {
        let shared = Arc::clone(&self.owner.shared);
        move || shared.now()
    }

    #[cfg(feature = "dialog")]
    pub(crate) fn limits(&self) -> &super::Limits {
        &self.owner.shared.limits
    }

    #[cfg(feature = "dialog")]
    pub(super) fn news(&self) -> &super::news::News {
        self.owner.news.get_or_init(Default::default)
    }

    /// The way to the store, for a task that must not keep this staging alive.
    #[cfg(feature = "dialog")]
    pub(super) fn shared_handle(&self) -> Arc<Shared> {
        Arc::clone(&self.owner.shared)
    }

    pub(super) fn one_ttl_after(&self, now_ms: u64) -> u64 {
        storable(now_ms.saturating_add(millis(self.ttl)))
    }

    /// The way to the store. Whoever takes it keeps the sweeper running.
    pub(super) fn shared(&self) -> &Shared {
        let Owner { shared, sweeper, .. } = &*self.owner;
        sweeper.ensure(|| sweeper::run(Arc::clone(shared), shared.now()));
        shared
    }

    #[cfg(feature = "testing")]
    pub(crate) fn scope(&self) -> super::store::Scope<'_> {
        self.owner.shared.scope()
    }

    pub(super) fn waiters(&self) -> &Waiters {
        &self.owner.waiters
    }

    pub(super) fn ensure_poller(&self) {
        let owner = &*self.owner;
        let start = || Arc::clone(&owner.waiters).watch(Arc::clone(&owner.shared));
        owner.poller.ensure(start);
    }
}

impl fmt::Debug for Staging {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Staging")
            .field("namespace", &self.owner.shared.namespace)
            .field("ttl", &self.ttl)
            .finish_non_exhaustive()
    }
}

pub(super) fn check_ttl(ttl: Duration) -> Result<Duration, ConfigError> {
    let allowed = Duration::from_secs(1)..=Duration::from_hours(24);
    allowed.contains(&ttl).then_some(ttl).ok_or(ConfigError::InvalidTtl)
}
