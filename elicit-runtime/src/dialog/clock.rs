//! A dialog's time, and its one timer.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{Instant, Sleep, sleep_until};

use crate::staging::{Staging, millis};

/// The store's time, in milliseconds since the Unix epoch. It keeps running and never goes back, whatever the
/// store's clock does, so that a hold always ends.
pub(super) struct Clock {
    set_to_ms: u64,
    set_at: Instant,
    timer: Option<Pin<Box<Sleep>>>,
}

impl Clock {
    pub(super) fn new(store: &Staging) -> Self {
        Self { set_to_ms: store.now(), set_at: Instant::now(), timer: None }
    }

    pub(super) fn now_ms(&self) -> u64 {
        self.set_to_ms.saturating_add(millis(self.set_at.elapsed()))
    }

    /// Follows the store's clock if that has jumped ahead, as when the machine has slept.
    pub(super) fn catch_up(&mut self, store: &Staging) -> u64 {
        let (ours_ms, theirs_ms) = (self.now_ms(), store.now());
        self.set_to_ms += theirs_ms.saturating_sub(ours_ms);
        ours_ms.max(theirs_ms)
    }

    /// Resolves at this time, or at an earlier one that it was polled for before. So the timer is seldom moved.
    pub(super) fn poll_until(&mut self, time_ms: u64, context: &mut Context<'_>) -> Poll<()> {
        let Some(due) =
            self.set_at.checked_add(Duration::from_millis(time_ms.saturating_sub(self.set_to_ms)))
        else {
            return Poll::Pending;
        };
        let timer = self.timer.get_or_insert_with(|| Box::pin(sleep_until(due)));
        if due < timer.deadline() {
            timer.as_mut().reset(due);
        }
        timer.poll_unpin(context).map(|()| self.timer = None)
    }
}
