//! Wakes those who wait for a decision. A store may tell of decisions as they are made. Besides, one poller
//! asks it about all their records at once.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tokio::sync::{Notify, watch};

use super::{lock, shared::Shared, store::Digest};

/// How often the poller looks for decisions that other instances have made.
const TICK: Duration = Duration::from_millis(200);

const LISTEN_AGAIN: Duration = Duration::from_secs(5);

/// How often a waiter checks, without a query, on its deadline and on the poller.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Waiters {
    by_key: Mutex<HashMap<Digest, Watched>>,
    arrived: Notify,
    /// Whether the poller's last query succeeded.
    store_is_up: AtomicBool,
}

#[derive(Default)]
struct Watched {
    signal: watch::Sender<()>,
    waiters: usize,
}

impl Waiters {
    pub(super) fn join(&self, key: Digest) -> Waiter<'_> {
        let mut by_key = lock(&self.by_key);
        let watched = by_key.entry(key).or_default();
        watched.waiters += 1;
        self.arrived.notify_one();
        Waiter { waiters: self, key, signal: watched.signal.subscribe() }
    }

    pub(super) fn wake(&self, key: Digest) {
        if let Some(watched) = lock(&self.by_key).get(&key) {
            watched.signal.send_replace(());
        }
    }

    pub(super) fn store_is_up(&self) -> bool {
        self.store_is_up.load(Ordering::Relaxed)
    }

    pub(super) async fn watch(self: Arc<Self>, shared: Arc<Shared>) {
        tokio::join!(self.listen(&shared), self.poll(&shared));
    }

    async fn listen(&self, shared: &Shared) {
        while let Err(error) = shared.store.listen(&|key| self.wake(key)).await {
            tracing::debug!(
                namespace = shared.namespace,
                error = &error as &dyn std::error::Error,
                "listening failed"
            );
            tokio::time::sleep(LISTEN_AGAIN).await;
        }
    }

    async fn poll(&self, shared: &Shared) {
        loop {
            tokio::time::sleep(TICK).await;
            let keys: Vec<_> = lock(&self.by_key).keys().copied().collect();
            if keys.is_empty() {
                self.arrived.notified().await;
            } else {
                self.wake_settled(shared, &keys).await;
            }
        }
    }

    async fn wake_settled(&self, shared: &Shared, keys: &[Digest]) {
        let reply = shared.store.settled(shared.scope(), keys);
        let result = shared.bounded(reply).await;
        let was_up = self.store_is_up.swap(result.is_ok(), Ordering::Relaxed);
        match result {
            Ok(settled) => settled.into_iter().for_each(|key| self.wake(key)),
            // Once for each outage, not five times a second.
            Err(error) if was_up => {
                let error: &dyn std::error::Error = &error;
                tracing::warn!(namespace = shared.namespace, error, "poll failed");
            }
            Err(_) => {}
        }
    }
}

/// One wait for one record. Dropping it leaves nothing behind.
pub(super) struct Waiter<'a> {
    waiters: &'a Waiters,
    key: Digest,
    signal: watch::Receiver<()>,
}

impl Waiter<'_> {
    /// Sleeps for a moment, or until there is news of the record, and says whether there is.
    pub(super) async fn news(&mut self) -> bool {
        let changed = tokio::time::timeout(PATIENCE, self.signal.changed());
        matches!(changed.await, Ok(Ok(())))
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let mut by_key = lock(&self.waiters.by_key);
        if let Some(watched) = by_key.get_mut(&self.key) {
            watched.waiters -= 1;
            if watched.waiters == 0 {
                by_key.remove(&self.key);
            }
        }
    }
}
