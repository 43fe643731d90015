//! How a record is spelled in a row. The codes are part of the stored format.

use super::driver::Driver;
use crate::staging::{
    Caller, Kind,
    store::{Digest, Note, Record, State},
};

/// A value that is stored as one bit, so that a set of them is one parameter.
pub(super) trait Code: Copy + PartialEq + 'static {
    /// The values of bit 0, bit 1 and so on.
    const BITS: &'static [Self];

    fn code(self) -> i64 {
        Self::any_of(&[self])
    }

    fn any_of(values: &[Self]) -> i64 {
        let bits = Self::BITS.iter().zip(0..);
        bits.map(|(value, bit)| i64::from(values.contains(value)) << bit).sum()
    }

    fn from_code(code: i64) -> Option<Self> {
        let mut values = Self::BITS.iter().copied();
        values.find(|value| value.code() == code)
    }
}

impl Code for Kind {
    const BITS: &'static [Self] = &[Self::Host, Self::Approval, Self::Page];
}

impl Code for State {
    const BITS: &'static [Self] =
        &[Self::Pending, Self::Approved, Self::Denied, Self::Withdrawn, Self::Consumed];
}

/// The budget of a nonce. Budget 0 is that of records, and budget 4 that of notes.
impl Code for Caller {
    const BITS: &'static [Self] = &[Self::Known, Self::Anonymous];
}

/// Reads the `record_columns` of a statement.
pub(super) fn record<DB: Driver>(row: &DB::Row) -> sqlx::Result<Record> {
    let utf8 = |bytes| intact(String::from_utf8(bytes).ok());
    let dialog = |bytes| intact(<[u8; 16]>::try_from(bytes).ok()).map(Into::into);
    Ok(Record {
        principal: intact(Digest::from_hex(&DB::text(row, 0)?))?,
        kind: intact(Kind::from_code(DB::int(row, 1)?))?,
        state: intact(State::from_code(DB::int(row, 2)?))?,
        action: utf8(intact(DB::bytes(row, 3)?)?)?,
        fields: DB::text(row, 4)?,
        answer: DB::bytes(row, 5)?.map(utf8).transpose()?,
        dialog: DB::bytes(row, 6)?.map(dialog).transpose()?,
        expires_at_ms: intact(DB::int(row, 7)?.try_into().ok())?,
    })
}

/// Reads the `note_columns` of a statement: a note, and its key.
pub(super) fn note<DB: Driver>(row: &DB::Row) -> sqlx::Result<(Digest, Note)> {
    let topic = |bytes| intact(<[u8; 32]>::try_from(bytes).ok()).map(Into::into);
    let note = Note {
        principal: intact(Digest::from_hex(&DB::text(row, 0)?))?,
        topic: DB::bytes(row, 1)?.map(topic).transpose()?,
        version: intact(DB::int(row, 2)?.try_into().ok())?,
        body: DB::text(row, 3)?,
        expires_at_ms: intact(DB::int(row, 4)?.try_into().ok())?,
    };
    Ok((array::<DB, 32>(row, 5)?.into(), note))
}

pub(super) fn array<DB: Driver, const N: usize>(row: &DB::Row, column: usize) -> sqlx::Result<[u8; N]> {
    intact(DB::bytes(row, column)?.and_then(|bytes| bytes.try_into().ok()))
}

pub(super) fn intact<T>(value: Option<T>) -> sqlx::Result<T> {
    value.ok_or_else(|| sqlx::Error::Decode("a stored row is damaged".into()))
}
