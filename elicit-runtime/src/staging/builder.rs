//! Settings, and their defaults.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use super::{Caller, ConfigError, Staging, Store, shared::Shared};

/// The budgets of one namespace. Start from `Limits::default()` and set what you need.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Records in any state, until they expire. 1 million by default.
    pub records: usize,
    /// The actions, fields and answers of all records together. 256 MiB by default.
    pub bytes: usize,
    /// Live pending records of one principal. 100 by default.
    pub pending_per_principal: usize,
    /// One principal's share: the weight of their records, in any state, and of their notes. 32 MiB by default.
    pub bytes_per_principal: usize,
    /// The weight of all notes together. 1 GiB by default.
    pub note_bytes: usize,
    /// The JSON text of one record's fields. 64 KiB by default.
    pub fields_bytes: usize,
    /// One record's answer. 128 KiB by default.
    pub answer_bytes: usize,
    /// Nonces of known callers. 10 million by default.
    pub nonces: usize,
    /// Nonces of anonymous callers. 1 million by default.
    pub anonymous_nonces: usize,
}

impl Limits {
    /// The budget that this caller's nonces count against.
    pub fn nonces_of(&self, caller: Caller) -> usize {
        match caller {
            Caller::Known => self.nonces,
            Caller::Anonymous => self.anonymous_nonces,
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            records: 1_000_000,
            bytes: 256 << 20,
            pending_per_principal: 100,
            bytes_per_principal: 32 << 20,
            note_bytes: 1 << 30,
            fields_bytes: 64 << 10,
            answer_bytes: 128 << 10,
            nonces: 10_000_000,
            anonymous_nonces: 1_000_000,
        }
    }
}

/// Sets up a [`Staging`]. Made by [`Staging::builder`].
#[must_use]
pub struct Builder {
    shared: Shared,
    ttl: Duration,
}

impl Builder {
    pub(super) fn new(store: impl Store) -> Self {
        Self {
            shared: Shared {
                store: Box::new(store),
                namespace: "default".to_owned(),
                limits: Limits::default(),
                clock: Box::new(system_time),
                store_timeout: Duration::from_secs(5),
                sweep_interval: Duration::from_secs(60),
            },
            ttl: Duration::from_secs(10 * 60),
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

    pub(super) fn finish(self) -> Staging {
        Staging::assemble(self.shared, self.ttl)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}

pub(super) fn check_ttl(ttl: Duration) -> Result<Duration, ConfigError> {
    let allowed = Duration::from_secs(1)..=Duration::from_secs(24 * 60 * 60);
    allowed.contains(&ttl).then_some(ttl).ok_or(ConfigError::InvalidTtl)
}

pub(crate) fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

fn system_time() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, millis)
}
