//! What it takes to write a store. Applications that use a built-in one need nothing from here.

mod error;
mod note;
mod record;
mod reply;

use std::{sync::Arc, time::Duration};

pub use super::{digest::Digest, error::Fault};
pub use error::StoreError;
pub use note::Note;
pub use record::{Answer, Change, Record, State};
pub use reply::Reply;

use super::{Caller, Limits, Nonce};

/// Atomic primitives, on which [`Staging`](super::Staging) builds the lifecycle.
///
/// A write must be durable before its reply says that it happened. Every method but
/// [`id`](Self::id) and [`listen`](Self::listen) sees only the namespace of its [`Scope`].
pub trait Store: Send + Sync + 'static {
    /// A random id that lives exactly as long as the store's data.
    fn id(&self) -> Reply<'_, [u8; 16]>;

    /// Adds a pending record. Refuses, in this order, a key that is taken
    /// ([`StoreError::Duplicate`]), a principal with too many live pending records or no room
    /// in their share ([`StoreError::Quota`]), and a record that does not fit ([`StoreError::Full`]).
    fn insert<'a>(&'a self, scope: Scope<'a>, key: Digest, record: &'a Record) -> Reply<'a, ()>;

    /// Reads a record, even one that has expired.
    fn get<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Record>>;

    /// Applies `change` if it [admits](Change::admits) the record, and gives the record as it is
    /// afterwards. Otherwise gives `None`. Refuses an answer that does not fit
    /// ([`StoreError::Full`]).
    fn compare_and_set<'a>(
        &'a self,
        scope: Scope<'a>,
        key: Digest,
        change: &'a Change<'a>,
    ) -> Reply<'a, Option<Record>>;

    /// Those of `keys` whose records are no longer pending, have expired or are gone, in any order.
    fn settled<'a>(&'a self, scope: Scope<'a>, keys: &'a [Digest]) -> Reply<'a, Vec<Digest>>;

    /// Calls `decided` with the key of each record that another instance takes out of pending, until the
    /// connection fails. This only shortens a wait, since [`settled`](Self::settled) is asked all the same.
    /// A store that cannot tell keeps the default, which ends at once.
    fn listen<'a>(&'a self, decided: &'a (dyn Fn(Digest) + Sync)) -> Reply<'a, ()> {
        let _ = decided;
        Reply::Now(Ok(()))
    }

    /// Holds a nonce until `until_ms`. Refuses one that is held for any caller
    /// ([`StoreError::Duplicate`]), and then one that does not fit ([`StoreError::Full`]).
    fn claim<'a>(&'a self, scope: Scope<'a>, nonce: Nonce, caller: Caller, until_ms: u64) -> Reply<'a, ()>;

    /// Reads a note, even one that has expired.
    fn note<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Note>>;

    /// The notes under `topic` that have yet to expire, with their keys, in any order.
    fn notes<'a>(&'a self, scope: Scope<'a>, topic: Digest) -> Reply<'a, Vec<(Digest, Note)>>;

    /// Adds or replaces a note. Refuses one that does not [follow](Note::follows) what is held
    /// ([`StoreError::Duplicate`]). If it [weighs](Note::weight) more than that, also refuses one that does
    /// not fit its principal's share ([`StoreError::Quota`]), and then the namespace ([`StoreError::Full`]).
    fn write_note<'a>(&'a self, scope: Scope<'a>, key: Digest, note: &'a Note) -> Reply<'a, ()>;

    /// Removes up to `batch` each of the records, nonces and notes that have expired, and counts them.
    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize>;
}

/// A store that several instances of [`Staging`](super::Staging) share.
impl<S: Store + ?Sized> Store for Arc<S> {
    fn id(&self) -> Reply<'_, [u8; 16]> {
        S::id(self)
    }

    fn insert<'a>(&'a self, scope: Scope<'a>, key: Digest, record: &'a Record) -> Reply<'a, ()> {
        S::insert(self, scope, key, record)
    }

    fn get<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Record>> {
        S::get(self, scope, key)
    }

    fn compare_and_set<'a>(
        &'a self,
        scope: Scope<'a>,
        key: Digest,
        change: &'a Change<'a>,
    ) -> Reply<'a, Option<Record>> {
        S::compare_and_set(self, scope, key, change)
    }

    fn settled<'a>(&'a self, scope: Scope<'a>, keys: &'a [Digest]) -> Reply<'a, Vec<Digest>> {
        S::settled(self, scope, keys)
    }

    fn listen<'a>(&'a self, decided: &'a (dyn Fn(Digest) + Sync)) -> Reply<'a, ()> {
        S::listen(self, decided)
    }

    fn claim<'a>(&'a self, scope: Scope<'a>, nonce: Nonce, caller: Caller, until_ms: u64) -> Reply<'a, ()> {
        S::claim(self, scope, nonce, caller, until_ms)
    }

    fn note<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Note>> {
        S::note(self, scope, key)
    }

    fn notes<'a>(&'a self, scope: Scope<'a>, topic: Digest) -> Reply<'a, Vec<(Digest, Note)>> {
        S::notes(self, scope, topic)
    }

    fn write_note<'a>(&'a self, scope: Scope<'a>, key: Digest, note: &'a Note) -> Reply<'a, ()> {
        S::write_note(self, scope, key, note)
    }

    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize> {
        S::sweep(self, scope, batch)
    }
}

/// The application and the moment for which a store is called.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Scope<'a> {
    /// Keeps this application's records, nonces, notes and budgets apart from others'.
    pub namespace: &'a str,
    /// The only clock that a store may use. Whatever expires at or before this time has expired.
    pub now_ms: u64,
    /// The budgets of the namespace.
    pub limits: &'a Limits,
    /// How long the caller waits for the reply. A write that is held up for longer should not be
    /// applied, as far as the store can see to that.
    pub timeout: Duration,
}
