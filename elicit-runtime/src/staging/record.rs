//! What callers see of a record.

use std::fmt;

use super::{Fields, Kind, RecordId, store::Record};

/// A record that has just been staged.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Staged {
    /// The id to put in the link. The store cannot give it again.
    pub id: RecordId,
    /// When the record expires, in milliseconds since the Unix epoch.
    pub expires_at_ms: u64,
}

/// What was staged.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Content {
    /// How the record can be used.
    pub kind: Kind,
    /// What the person is asked to allow.
    pub action: String,
    /// What the action runs with. For a page, the description of its form.
    pub fields: Fields,
    /// When the record expires, in milliseconds since the Unix epoch.
    pub expires_at_ms: u64,
}

impl From<Record> for Content {
    fn from(record: Record) -> Self {
        Self {
            kind: record.kind,
            action: record.action,
            fields: Fields::stored(record.fields),
            expires_at_ms: record.expires_at_ms,
        }
    }
}

/// What a dialog gets for an approved record.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Redeemed {
    /// What was staged.
    pub content: Content,
    /// What was submitted on a page, unless it has been wiped.
    pub answer: Option<String>,
}

impl fmt::Debug for Redeemed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Redeemed").field("content", &self.content).finish_non_exhaustive()
    }
}

/// Where a record stands that can still lead to its action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Nobody has decided yet.
    Pending,
    /// It has been approved, and perhaps redeemed since.
    Approved,
}
