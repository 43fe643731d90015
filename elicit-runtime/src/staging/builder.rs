//! How a [`Staging`] is made: its settings, and their defaults.

use std::{any::TypeId, fmt, time::Duration};

use super::{
    ConfigError, Limits, MemoryStore, Staging, Store, clock::system_time, handle::check_ttl, shared::Shared,
};

impl Staging {
    /// Staging in a new [`MemoryStore`], with the default settings.
    pub fn memory() -> Self {
        Self::new(MemoryStore::new())
    }

    /// Staging in `store`, with the default settings.
    pub fn new(store: impl Store) -> Self {
        Self::builder(store).finish()
    }

    /// Staging in `store`, with settings of your own.
    pub fn builder(store: impl Store) -> Builder {
        Builder::new(store)
    }
}

/// Sets up a [`Staging`]. Made by [`Staging::builder`].
#[must_use]
pub struct Builder {
    shared: Shared,
    ttl: Duration,
}

impl Builder {
    fn new<S: Store>(store: S) -> Self {
        Self {
            shared: Shared {
                store: Box::new(store),
                has_other_instances: TypeId::of::<S>() != TypeId::of::<MemoryStore>(),
                namespace: "default".to_owned(),
                limits: Limits::default(),
                clock: Box::new(system_time),
                store_timeout: Duration::from_secs(5),
                sweep_interval: Duration::from_secs(60),
            },
            ttl: Duration::from_mins(10),
        }
    }

    /// Keeps this application apart from others in the same store. `"default"` by default.
    pub fn namespace(mut self, namespace: impl Into<String>) -> Self {
        self.shared.namespace = namespace.into();
        self
    }

    /// How long a record waits for a decision: from 1 second to 24 hours, 10 minutes by default.
    pub fn ttl(mut self, ttl: Duration) -> Self {
        self.ttl = ttl;
        self
    }

    /// How much the namespace may hold.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.shared.limits = limits;
        self
    }

    /// Replaces the system's clock with one that gives milliseconds since the Unix epoch.
    pub fn clock(mut self, clock: impl Fn() -> u64 + Send + Sync + 'static) -> Self {
        self.shared.clock = Box::new(clock);
        self
    }

    /// How long one call of the store may take. 5 seconds by default.
    pub fn store_timeout(mut self, timeout: Duration) -> Self {
        self.shared.store_timeout = timeout;
        self
    }

    /// How long the sweeper rests between passes. 1 minute by default.
    pub fn sweep_interval(mut self, interval: Duration) -> Self {
        self.shared.sweep_interval = interval;
        self
    }

    /// Checks the settings. It needs no async runtime and does not call the store.
    pub fn build(self) -> Result<Staging, ConfigError> {
        let namespace = &self.shared.namespace;
        if !(1..=64).contains(&namespace.len()) || namespace.contains(char::is_control) {
            return Err(ConfigError::InvalidNamespace);
        }
        if self.shared.store_timeout.is_zero() {
            return Err(ConfigError::InvalidStoreTimeout);
        }
        if self.shared.sweep_interval.is_zero() {
            return Err(ConfigError::InvalidSweepInterval);
        }
        check_ttl(self.ttl)?;
        Ok(self.finish())
    }

    fn finish(self) -> Staging {
        Staging::assemble(self.shared, self.ttl)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}
