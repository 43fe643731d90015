//! The store and its settings, as operations and background tasks share them.

use std::time::Duration;

use super::{
    Limits,
    store::{Reply, Scope, Store, StoreError},
};

pub(super) struct Shared {
    pub store: Box<dyn Store>,
    /// Another instance may use the same store.
    #[cfg_attr(not(feature = "dialog"), expect(dead_code))]
    pub has_other_instances: bool,
    pub namespace: String,
    pub limits: Limits,
    pub clock: Box<dyn Fn() -> u64 + Send + Sync>,
    pub store_timeout: Duration,
    pub sweep_interval: Duration,
}

/// Caps a time at what every store can hold.
pub(super) fn storable(time_ms: u64) -> u64 {
    time_ms.min(i64::MAX.unsigned_abs())
}

impl Shared {
    pub(super) fn now(&self) -> u64 {
        storable((self.clock)())
    }

    pub(super) fn scope(&self) -> Scope<'_> {
        Scope {
            namespace: &self.namespace,
            now_ms: self.now(),
            limits: &self.limits,
            timeout: self.store_timeout,
        }
    }

    /// Awaits a store's reply, for no longer than the store timeout.
    pub(super) async fn bounded<T>(&self, reply: Reply<'_, T>) -> Result<T, StoreError> {
        match reply {
            Reply::Now(result) => result,
            Reply::Later(work) => {
                tokio::time::timeout(self.store_timeout, work).await.map_err(StoreError::fault)?
            }
        }
    }
}
