#![doc = include_str!("../../docs/staging.md")]

#[cfg(feature = "dialog")]
mod announcing;
mod background;
mod builder;
mod clock;
mod digest;
mod error;
mod fields;
mod handle;
mod ids;
mod kind;
mod lifecycle;
mod limits;
pub(crate) mod lossless;
mod memory;
#[cfg(feature = "dialog")]
pub(crate) mod news;
#[cfg(feature = "dialog")]
mod notes;
mod principal;
mod record;
mod rules;
mod shared;
#[cfg(any(feature = "sqlite", feature = "postgres"))]
mod sql;
pub mod store;
mod sweeper;
mod waiting;

#[cfg(feature = "dialog")]
pub(crate) use {
    background::{Background, spawn},
    clock::millis,
    fields::members,
    ids::random,
    lifecycle::MAX_ACTION_BYTES,
};

#[cfg(feature = "pages")]
pub(crate) use fields::Members;

pub use builder::Builder;
pub use error::{ConfigError, Error, FieldsError};
pub use fields::Fields;
pub use handle::Staging;
pub use ids::{DialogId, Nonce, RecordId};
pub use kind::Kind;
pub use limits::{Caller, Limits};
pub use memory::MemoryStore;
pub use principal::{Principal, subject_hash};
pub use record::{Content, Redeemed, Staged, Status};
#[cfg(feature = "postgres")]
pub use sql::PostgresStore;
#[cfg(feature = "sqlite")]
pub use sql::SqliteStore;
#[cfg(any(feature = "sqlite", feature = "postgres"))]
pub use sql::{OpenError, SqlStore};
pub use store::Store;

/// Locks a mutex whose critical sections cannot panic halfway, so poison means nothing.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
