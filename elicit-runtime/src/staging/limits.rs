//! How much a namespace may hold.

/// What a record or a note weighs besides its text, so that a budget of bytes also limits their number.
/// The SQL schemas count with the same figure.
pub(super) const OVERHEAD: usize = 256;

/// Whose budget a nonce counts against, so that strangers cannot use up the room of known callers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caller {
    /// A caller with a principal.
    Known,
    /// A caller without one.
    Anonymous,
}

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
    /// The JSON text of one record's fields. 4 MiB by default.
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
            fields_bytes: 4 << 20,
            answer_bytes: 128 << 10,
            nonces: 10_000_000,
            anonymous_nonces: 1_000_000,
        }
    }
}
