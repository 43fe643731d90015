//! What the rules know of a call, and of the server's settings.

use super::reply::Secret;
use crate::protocol::{Capabilities, Revision};

/// How often a question is asked before its answer counts as invalid.
pub(crate) const ATTEMPTS: u8 = 3;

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
    pub takes_progress: bool,
    /// Whether a later call could be known to come from the same caller.
    pub knows_caller: bool,
    pub arrived_ms: u64,
    /// How long it may be held open for a page.
    pub hold_ms: u64,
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
    /// The hold of a first call begins with its first page, and that of any other when it arrives.
    pub hold_ends_ms: Option<u64>,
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
}
