//! Every way in which staging refuses. No refusal holds an id, a principal or a field's value.

/// The cause of a store's failure.
pub type Fault = Box<dyn std::error::Error + Send + Sync>;

/// Why an operation on a record or a nonce was refused.
///
/// When several reasons apply to a record, the first in this list is given.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The id is malformed or unknown, or its record has been swept.
    #[error("record not found")]
    NotFound,
    /// The record was staged for another principal.
    #[error("the record belongs to another principal")]
    Foreign,
    /// The operation does not apply to this [`Kind`](super::Kind) of record.
    #[error("the record is of the wrong kind for this operation")]
    WrongKind,
    /// The record has been approved.
    #[error("the record was already approved")]
    Approved,
    /// The record has been denied.
    #[error("the record was denied")]
    Denied,
    /// The record has been withdrawn.
    #[error("the record was withdrawn")]
    Withdrawn,
    /// The record has been consumed, or redeemed by another dialog.
    #[error("the record was already consumed")]
    Consumed,
    /// The time of the record or nonce has run out.
    #[error("expired")]
    Expired,
    /// The record cannot be redeemed, because nobody has decided yet.
    #[error("the record is still pending")]
    Pending,
    /// The nonce has been claimed before.
    #[error("the nonce was already claimed")]
    AlreadyClaimed,
    /// The issuer or the subject of a principal is empty.
    #[error("a principal needs an issuer and a subject")]
    EmptyPrincipal,
    /// The action is empty or longer than 256 bytes.
    #[error("the action must be 1 to 256 bytes long")]
    InvalidAction,
    /// The fields cannot be staged, or cannot be read as the type asked for.
    #[error("invalid fields")]
    InvalidFields(#[from] FieldsError),
    /// The answer is over [`Limits::answer_bytes`](super::Limits::answer_bytes).
    #[error("the answer is larger than {limit} bytes")]
    AnswerTooLarge {
        /// The budget, in bytes.
        limit: usize,
    },
    /// The principal has as many pending records as one may have, or has used up their share of the store.
    #[error("the principal has too many pending records, or too much in the store")]
    Quota,
    /// The store has no room left in the budget that this operation draws on.
    #[error("the store is full")]
    Full,
    /// The store failed, or did not reply in time. A write may or may not have taken effect.
    #[error("store unavailable")]
    Unavailable(#[source] Fault),
    /// The operating system gave no random bytes.
    #[error("no source of randomness")]
    Random(#[source] Fault),
}

/// What is wrong with a record's fields.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldsError {
    /// The value is not a JSON object.
    #[error("the fields must be a JSON object")]
    NotAnObject,
    /// The text is not JSON, is nested too deeply, or has a number that is out of range.
    #[error("the fields are not readable JSON")]
    Malformed,
    /// An object has one key twice, so that two readers could disagree on its value.
    #[error("the fields repeat a key")]
    RepeatedKey,
    /// JSON would turn a value into `null`: NaN, an infinity, or a `Some` that holds a null.
    #[error("a field would not come back as it was staged")]
    Lossy,
    /// The value's `Serialize` failed, or a map has keys that JSON cannot hold.
    #[error("the fields cannot be written as JSON")]
    Unserializable,
    /// The text is over [`Limits::fields_bytes`](super::Limits::fields_bytes).
    #[error("the fields are larger than {limit} bytes")]
    TooLarge {
        /// The budget, in bytes.
        limit: usize,
    },
    /// The fields do not fit the type that they were read as.
    #[error("the fields do not fit the requested type")]
    WrongType,
}

/// A setting that is out of range.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The time to live is out of range.
    #[error("the TTL must be from 1 second to 24 hours")]
    InvalidTtl,
    /// The namespace is empty, too long or holds a control character.
    #[error("the namespace must be 1 to 64 bytes long, without control characters")]
    InvalidNamespace,
    /// The store timeout is zero.
    #[error("the store timeout must not be zero")]
    InvalidStoreTimeout,
    /// The sweep interval is zero.
    #[error("the sweep interval must not be zero")]
    InvalidSweepInterval,
}
