//! The room that suspended dialogs may take in this process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::halt::Halt;
use crate::staging::{Principal, lock};

/// A dialog counts once more for each time that its arguments have this many bytes.
const BYTES_PER_SEAT: usize = 64 << 10;

/// What dialogs may keep. Start from `Budget::default()` and set what you need.
///
/// Restarted dialogs are in the store, so of this only `reply_bytes` applies to them, and [`Limits`] do otherwise.
///
/// [`Limits`]: crate::staging::Limits
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Open dialogs in all. One counts once more for every 64 KiB of its arguments. 50,000 by default.
    pub open: usize,
    /// Open dialogs of one signed-in principal. 500 by default.
    pub open_per_principal: usize,
    /// The kept replies of all dialogs that have ended. 256 MiB by default.
    pub kept_bytes: usize,
    /// Those of one principal, whose oldest make room for new ones. 16 MiB by default.
    pub kept_bytes_per_principal: usize,
    /// The kept replies of one dialog, its result among them. 1 MiB by default.
    pub reply_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            open: 50_000,
            open_per_principal: 500,
            kept_bytes: 256 << 20,
            kept_bytes_per_principal: 16 << 20,
            reply_bytes: 1 << 20,
        }
    }
}

/// Counts the open dialogs.
#[derive(Default)]
pub(super) struct Seats(Mutex<Taken>);

#[derive(Default)]
struct Taken {
    total: usize,
    by_principal: HashMap<Principal, usize>,
}

/// One dialog's room, which dropping gives back.
pub(crate) struct Seat {
    seats: Arc<Seats>,
    principal: Option<Principal>,
    count: usize,
}

impl Seats {
    /// `principal` is `None` where the server cannot tell its callers apart, or has only one.
    pub(super) fn take(
        self: &Arc<Self>,
        budget: &Budget,
        principal: Option<&Principal>,
        bytes: usize,
    ) -> Result<Seat, Halt> {
        let (count, mut taken) = (1 + bytes / BYTES_PER_SEAT, lock(&self.0));
        let own = principal.map(|principal| taken.by_principal.get(principal).unwrap_or(&0) + count);
        if own.is_some_and(|own| own > budget.open_per_principal) {
            return Err("This caller has too many calls that wait for an answer, so this one was stopped before it asked. There is room again once some of those have ended.".into());
        }
        if taken.total + count > budget.open {
            tracing::warn!("the budget of open dialogs is used up");
            return Err("The server has too many calls that wait for an answer, so this one was stopped before it asked.".into());
        }
        taken.total += count;
        taken.by_principal.extend(principal.cloned().zip(own));
        Ok(Seat { seats: Arc::clone(self), principal: principal.cloned(), count })
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut taken = lock(&self.seats.0);
        taken.total -= self.count;
        if let Some(principal) = self.principal.take() {
            let left = taken.by_principal.remove(&principal).unwrap_or(0).saturating_sub(self.count);
            taken.by_principal.extend((left > 0).then_some((principal, left)));
        }
    }
}
