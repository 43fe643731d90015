//! What a server's dialogs are doing in this process, and whether it is shutting down.

use std::pin::pin;
use std::sync::{Arc, Mutex};

use serde::Serialize;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::staging::lock;

/// What is open in this process, as [`Dialogs::stats`](super::Dialogs::stats) gives it.
///
/// A restarted dialog is in the store between its calls, and counts only during one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Dialogs whose handler has asked a question, and has not ended.
    pub open_dialogs: usize,
    /// Those of them whose handler is at work, and does not wait for the person.
    pub running_handlers: usize,
    /// Calls that are held open while their dialog waits for the person.
    pub held_calls: usize,
    /// The writes to the store and the replies that a shutdown also waits for.
    #[serde(skip)]
    pub(crate) other_work: usize,
    /// Handlers that are at work and have asked nothing, so they have no dialog.
    #[serde(skip)]
    pub(crate) plain_calls: usize,
}

/// The clones of one `Dialogs` share this.
#[derive(Default)]
pub(crate) struct Activity {
    pub shutting_down: CancellationToken,
    /// Open pages follow their requests until this fires.
    pub has_shut_down: CancellationToken,
    stats: Mutex<Stats>,
    changed: Notify,
}

impl Activity {
    pub(crate) fn stats(&self) -> Stats {
        *lock(&self.stats)
    }

    /// Resolves when the counts are as `is_done` wants them.
    pub(crate) async fn until(&self, is_done: impl Fn(Stats) -> bool) {
        loop {
            let changed = pin!(self.changed.notified());
            if is_done(self.stats()) {
                return;
            }
            changed.await;
        }
    }

    /// Has a shutdown wait until the share is dropped.
    pub(crate) fn begin_work(self: &Arc<Self>) -> Share {
        self.share(Stats { other_work: 1, ..Stats::default() })
    }

    /// A call that begins during a shutdown is not waited for, or a busy server would never stop.
    pub(super) fn begin_plain_call(self: &Arc<Self>) -> Share {
        self.share(Stats { plain_calls: (!self.shutting_down.is_cancelled()).into(), ..Stats::default() })
    }

    fn share(self: &Arc<Self>, own: Stats) -> Share {
        let mut share = Share { activity: Arc::clone(self), own: Stats::default() };
        share.set(own);
        share
    }
}

/// What one piece of work adds to the counts, for as long as it lives.
pub(crate) struct Share {
    activity: Arc<Activity>,
    own: Stats,
}

impl Share {
    pub(super) fn set(&mut self, new: Stats) {
        let old = std::mem::replace(&mut self.own, new);
        if old != new {
            let mut all = lock(&self.activity.stats);
            *all = Stats {
                open_dialogs: all.open_dialogs + new.open_dialogs - old.open_dialogs,
                running_handlers: all.running_handlers + new.running_handlers - old.running_handlers,
                held_calls: all.held_calls + new.held_calls - old.held_calls,
                other_work: all.other_work + new.other_work - old.other_work,
                plain_calls: all.plain_calls + new.plain_calls - old.plain_calls,
            };
            self.activity.changed.notify_waiters();
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.set(Stats::default());
    }
}
