//! What the rules know of a call, and of the server's settings.

use super::reply::Secret;
use crate::protocol::{Capabilities, Revision};

/// How often a question is asked before its answer counts as invalid.
pub(crate) const ATTEMPTS: u8 = 3;

/// Most clients that we do not know give up after 60 seconds.
pub(crate) const USUAL_PATIENCE_MS: u64 = 45_000;

const LEAST_HOLD_MS: u64 = 2000;

/// What a client can show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClientSupport {
    /// `None` is older than elicitation. What such a client declares counts all the same.
    pub revision: Option<Revision>,
    pub capabilities: Capabilities,
}

impl ClientSupport {
    pub(crate) fn is_oldest(self) -> bool {
        self.revision < Some(Revision::V2025_11_25)
    }

    /// Whether questions travel in replies, and not in requests of the server's.
    pub(crate) fn has_rounds(self) -> bool {
        self.revision >= Some(Revision::V2026_07_28)
    }
}

/// A call as it arrives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// Tells it from the other calls of its dialog.
    pub id: u64,
    /// The secret in its `requestState`, if it has one.
    pub turn: Option<Secret>,
    pub support: ClientSupport,
    /// Whether a later call could be known to come from the same caller.
    pub knows_caller: bool,
    pub arrived_ms: u64,
    /// How long it may be held open for a page.
    pub hold_ms: u64,
    /// How long its client waits in all, from the last call that had no state.
    pub patience_ms: u64,
}

/// How a call came to its dialog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ArrivedAs {
    First,
    /// It has a state, and is the call with this number since the last that had none.
    Retry(u32),
    /// It has no state, and is identical to the first.
    Identical,
}

/// The call that is open.
#[derive(Clone, Copy)]
pub(super) struct Attending {
    pub call: Call,
    pub arrived_as: ArrivedAs,
    /// This is set when a later call arrives, and when a first call comes to its first page.
    pub hold_ends_ms: Option<u64>,
    /// By then the model has to hear something, since its client may give up.
    pub patience_ends_ms: u64,
}

impl Attending {
    /// `began_ms` is when the last call with no state arrived.
    pub(super) fn new(call: Call, arrived_as: ArrivedAs, began_ms: u64) -> Self {
        Self {
            call,
            arrived_as,
            hold_ends_ms: None,
            patience_ends_ms: began_ms.saturating_add(call.patience_ms),
        }
    }

    /// However late a call is, it gets a moment to put a page before the person, or to take an approval up.
    pub(super) fn begin_hold(&mut self, now_ms: u64) {
        let Call { arrived_ms, hold_ms, .. } = self.call;
        let usual_ms = arrived_ms.saturating_add(hold_ms).min(self.patience_ends_ms);
        self.hold_ends_ms.get_or_insert(usual_ms.max(now_ms + hold_ms.min(LEAST_HOLD_MS)));
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    /// A person's time for a form, and how long replies are kept.
    pub timeout_ms: u64,
    pub link_life_ms: u64,
    /// How many calls a client makes by itself.
    pub rounds: u32,
    pub reply_bytes: usize,
    /// The server opens the person's browser itself.
    pub has_browser: bool,
    pub is_audited: bool,
    /// This process is about to exit, so no call is held.
    pub is_shutting_down: bool,
}
