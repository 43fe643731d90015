use std::fmt;

use crate::staging::{DialogId, Kind, digest::Digest, limits::OVERHEAD};

/// Where a record is in its lifecycle. Expiry is not a state: it is read off the clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Nobody has decided yet.
    Pending,
    /// The person said yes, and the dialog has not redeemed it yet.
    Approved,
    /// The person said no.
    Denied,
    /// Whoever staged it took it back.
    Withdrawn,
    /// It was consumed or redeemed.
    Consumed,
}

/// A record as a store holds it.
#[derive(Clone, PartialEq, Eq)]
pub struct Record {
    /// Who it is for.
    pub principal: Digest,
    /// How it can be used.
    pub kind: Kind,
    /// Where it is in its lifecycle.
    pub state: State,
    /// What the person is asked to allow. It may hold any character, NUL included.
    pub action: String,
    /// JSON text, to be kept byte for byte.
    pub fields: String,
    /// What was submitted on a page. It may hold any character.
    pub answer: Option<String>,
    /// The dialog that redeemed it.
    pub dialog: Option<DialogId>,
    /// When it expires. Like every time that a store is given, this fits an `i64`.
    pub expires_at_ms: u64,
}

impl Record {
    /// What the record counts against [`Limits::bytes`](crate::staging::Limits::bytes).
    pub fn bytes(&self) -> usize {
        self.action.len() + self.fields.len() + self.answer.as_ref().map_or(0, String::len)
    }

    /// What the record counts against its principal's share.
    pub fn weight(&self) -> usize {
        self.bytes() + OVERHEAD
    }

    /// Whether the record has yet to expire.
    pub fn is_live(&self, now_ms: u64) -> bool {
        now_ms < self.expires_at_ms
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record")
            .field("kind", &self.kind)
            .field("state", &self.state)
            .field("expires_at_ms", &self.expires_at_ms)
            .finish_non_exhaustive()
    }
}

/// What a [`Change`] does to a record's answer.
#[derive(Clone, Copy)]
pub enum Answer<'a> {
    /// Leaves it.
    Keep,
    /// Stores this one, in a record that has none.
    Set(&'a str),
    /// Removes it.
    Erase,
}

impl fmt::Debug for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Keep => "Keep",
            Self::Set(_) => "Set(..)",
            Self::Erase => "Erase",
        })
    }
}

/// One compare-and-set: what a record must be, and what it then becomes.
///
/// [`admits`](Self::admits) and [`apply`](Self::apply) are the definition. A store that can lock a
/// record calls them; one that has a query language says the same in that language.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Change<'a> {
    /// The record must be this principal's.
    pub principal: Digest,
    /// It must be of one of these kinds.
    pub kinds: &'a [Kind],
    /// It must be in one of these states.
    pub from: &'a [State],
    /// If set, it must expire after this time.
    pub live_at_ms: Option<u64>,
    /// If set, it must be marked with this dialog or with none, and is then marked with it.
    pub dialog: Option<DialogId>,
    /// If set, its new state.
    pub to: Option<State>,
    /// Its expiry moves out to this time, and never back.
    pub keep_until_ms: u64,
    /// What becomes of its answer.
    pub answer: Answer<'a>,
}

impl Change<'_> {
    /// Whether the record is as this change expects.
    pub fn admits(&self, record: &Record) -> bool {
        self.principal == record.principal
            && self.kinds.contains(&record.kind)
            && self.admits_state(record)
            && self.live_at_ms.is_none_or(|now| record.is_live(now))
    }

    pub(in crate::staging) fn admits_state(&self, record: &Record) -> bool {
        let marks = self.dialog.zip(record.dialog);
        self.from.contains(&record.state) && marks.is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Changes a record that was admitted.
    pub fn apply(&self, record: &mut Record) {
        record.state = self.to.unwrap_or(record.state);
        record.dialog = self.dialog.or(record.dialog);
        record.expires_at_ms = self.keep_until_ms.max(record.expires_at_ms);
        match self.answer {
            Answer::Keep => {}
            Answer::Set(answer) => record.answer = Some(answer.to_owned()),
            Answer::Erase => record.answer = None,
        }
    }
}
