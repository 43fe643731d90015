//! What a dialog carries from round to round inside `requestState`.
//!
//! These types, in postcard's encoding, are version 1 of the sealed state. Reordering or changing a
//! field or a variant makes a new version.

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::halt::Halt;
use super::refill::Filled;
use crate::form::Fault;
use crate::staging;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub dialog: [u8; 16],
    /// Claimed before the handler runs.
    pub nonce: [u8; 16],
    pub deadline_ms: u64,
    pub expires_ms: u64,
    /// How many calls the client has made.
    pub round: u32,
    pub entries: Entries,
}

/// The questions under their keys, of which there are too few for a map to pay.
pub(super) type Entries = Vec<(String, Entry)>;

/// One question, under its key.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    /// An answer counts only for the question with this digest.
    pub digest: Digest,
    /// The round that last sent it, or else first met it.
    pub round: u32,
    /// How often the question under this key has been another.
    pub changes: u8,
    pub attempts: u8,
    pub reply: Reply,
    pub filled: Filled,
    pub link: Option<Link>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Reply {
    /// The question has not gone out.
    Unasked,
    /// It went out with this state. Only such a question takes a response.
    Due,
    /// The retry had no response for it.
    Missing,
    /// The client's result, as JSON text. It is read anew in every round.
    Result(String),
}

/// The record behind an approval or a page.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Link {
    pub record: String,
    pub holds_answer: bool,
    /// The handler was waiting on this record when the last round ended.
    pub awaited: bool,
    pub standing: Standing,
}

/// Kept here because the store forgets a record soon after it expires.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Standing {
    Open,
    Redeemed,
    Declined,
    Cancelled,
    Denied,
    Expired,
    TimedOut,
    /// The client never gave a valid result for the link.
    Unanswered,
}

impl State {
    pub(super) fn links(&self) -> impl Iterator<Item = &Link> + Clone {
        self.entries.iter().filter_map(|(_, entry)| entry.link.as_ref())
    }
}

impl Standing {
    /// The refusal that a store's error stands for, unless it is a fault.
    pub(super) fn after(error: &staging::Error) -> Option<Self> {
        match error {
            staging::Error::Denied => Some(Self::Denied),
            staging::Error::Withdrawn => Some(Self::Cancelled),
            staging::Error::Expired | staging::Error::NotFound => Some(Self::Expired),
            _ => None,
        }
    }

    pub(super) fn of(halt: &Halt) -> Option<Self> {
        match halt {
            Halt::Declined => Some(Self::Declined),
            Halt::Cancelled => Some(Self::Cancelled),
            Halt::Denied => Some(Self::Denied),
            Halt::Expired => Some(Self::Expired),
            Halt::TimedOut => Some(Self::TimedOut),
            Halt::Invalid(_) => Some(Self::Unanswered),
            _ => None,
        }
    }

    pub(super) fn halt(self) -> Option<Halt> {
        match self {
            Self::Open | Self::Redeemed => None,
            Self::Declined => Some(Halt::Declined),
            Self::Cancelled => Some(Halt::Cancelled),
            Self::Denied => Some(Halt::Denied),
            Self::Expired => Some(Halt::Expired),
            Self::TimedOut => Some(Halt::TimedOut),
            Self::Unanswered => Some(Halt::Invalid(Fault::Missing.into())),
        }
    }
}

impl Reply {
    pub(super) fn of(result: &serde_json::Value) -> Self {
        serde_json::to_string(result).map_or(Self::Missing, Self::Result)
    }
}
