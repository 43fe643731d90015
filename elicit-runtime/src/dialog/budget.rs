//! The room that dialogs may take in this process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::staging::{Principal, lock};

/// A dialog counts once more against its principal for each time that it holds this many bytes.
const BYTES_PER_DIALOG: usize = 64 << 10;

pub(super) const CALLER_HAS_TOO_MANY: &str = "This caller has too many calls that wait for an answer, so this one was stopped before it asked. There is room again once some of those have ended.";
const SERVER_HAS_TOO_MANY: &str =
    "The server has too many calls that wait for an answer, so this one was stopped before it asked.";

/// What dialogs may keep. Start from `Budget::default()` and set what you need.
///
/// Restarted dialogs are in the store between their calls. There `open_per_principal` and `reply_bytes` apply to
/// them, and otherwise [`Limits`](crate::staging::Limits) do.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Open dialogs in all. 50,000 by default.
    pub open: usize,
    /// The memory of the arguments and answers of all open dialogs. 256 MiB by default.
    pub open_bytes: usize,
    /// Open dialogs of one signed-in principal. One counts once more for every 64 KiB of its arguments and answers.
    /// 500 by default.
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
            open_bytes: 256 << 20,
            open_per_principal: 500,
            kept_bytes: 256 << 20,
            kept_bytes_per_principal: 16 << 20,
            reply_bytes: 1 << 20,
        }
    }
}

/// What the open dialogs have taken.
#[derive(Default)]
pub(super) struct BudgetUse {
    dialogs: usize,
    bytes: usize,
    by_principal: HashMap<Principal, usize>,
}

/// One dialog's room, which dropping gives back.
pub(super) struct BudgetPermit {
    used: Arc<Mutex<BudgetUse>>,
    principal: Option<Principal>,
    /// This is `None` until the dialog has been given room.
    bytes: Option<usize>,
}

impl BudgetPermit {
    pub(super) fn new(used: &Arc<Mutex<BudgetUse>>, principal: Option<&Principal>) -> Self {
        Self { used: Arc::clone(used), principal: principal.cloned(), bytes: None }
    }

    /// Makes room for a dialog that holds this many bytes by now. The error is for the model.
    pub(super) fn grow_to(&mut self, bytes: usize, budget: &Budget) -> Result<(), &'static str> {
        let mut used = lock(&self.used);
        let own = self.principal.as_ref().map(|principal| {
            used.by_principal.get(principal).unwrap_or(&0) + count(Some(bytes)) - count(self.bytes)
        });
        if own.is_some_and(|own| own > budget.open_per_principal) {
            return Err(CALLER_HAS_TOO_MANY);
        }
        let total =
            (used.dialogs + usize::from(self.bytes.is_none()), used.bytes + bytes - self.bytes.unwrap_or(0));
        if total.0 > budget.open || total.1 > budget.open_bytes {
            tracing::warn!("the budget of open dialogs is used up");
            return Err(SERVER_HAS_TOO_MANY);
        }
        ((used.dialogs, used.bytes), self.bytes) = (total, Some(bytes));
        used.by_principal.extend(self.principal.clone().zip(own));
        Ok(())
    }
}

fn count(bytes: Option<usize>) -> usize {
    bytes.map_or(0, |bytes| 1 + bytes / BYTES_PER_DIALOG)
}

impl Drop for BudgetPermit {
    fn drop(&mut self) {
        let Some(bytes) = self.bytes else { return };
        let mut used = lock(&self.used);
        (used.dialogs, used.bytes) = (used.dialogs - 1, used.bytes - bytes);
        if let Some(principal) = self.principal.take() {
            let left = used.by_principal.remove(&principal).unwrap_or(0) - count(self.bytes);
            used.by_principal.extend((left > 0).then_some((principal, left)));
        }
    }
}
