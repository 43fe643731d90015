//! Frees the room of what has expired. No rule depends on it: every read checks expiry itself.

use std::sync::Arc;

use super::{
    shared::Shared,
    store::{Reply, Scope, StoreError},
};

/// Small enough that one batch never holds the store's locks for long.
const BATCH: usize = 500;

/// Sweeps what had expired at `started_ms`, and then again after every interval.
pub(super) async fn run(shared: Arc<Shared>, started_ms: u64) {
    let mut scope = shared.scope();
    scope.now_ms = started_ms;
    loop {
        if let Err(error) = drain(&shared, scope).await {
            let error: &dyn std::error::Error = &error;
            tracing::warn!(namespace = scope.namespace, error, "sweep failed");
        }
        tokio::time::sleep(shared.sweep_interval).await;
        scope = shared.scope();
    }
}

async fn drain(shared: &Shared, scope: Scope<'_>) -> Result<(), StoreError> {
    while sweep(shared, scope).await? >= BATCH {
        tokio::task::yield_now().await;
    }
    Ok(())
}

async fn sweep(shared: &Shared, scope: Scope<'_>) -> Result<usize, StoreError> {
    let removed = shared.bounded(shared.store.sweep(scope, BATCH)).await?;
    if removed > 0 {
        tracing::debug!(namespace = scope.namespace, removed, "swept");
    }
    Ok(removed)
}

/// Makes a write that needs room. If the store is full of things that have expired, it does not
/// wait for the sweeper's next pass, but sweeps a batch and tries once more.
pub(super) async fn with_room<'a, T>(
    shared: &Shared,
    scope: Scope<'_>,
    write: impl Fn() -> Reply<'a, T>,
) -> Result<T, StoreError> {
    match shared.bounded(write()).await {
        Err(StoreError::Full | StoreError::Quota) => {}
        result => return result,
    }
    sweep(shared, scope).await?;
    shared.bounded(write()).await
}
