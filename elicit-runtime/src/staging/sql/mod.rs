//! The stores that keep records in a database. They share everything but their schemas and a few
//! phrases of SQL.

mod driver;
mod migrate;
#[cfg(feature = "postgres")]
mod postgres;
mod rows;
#[cfg(feature = "sqlite")]
mod sqlite;
mod statements;

use std::{fmt, time::Duration};

use sqlx::{Database, Pool};
use tokio::{sync::Semaphore, time::Instant};

pub use migrate::OpenError;
#[cfg(feature = "postgres")]
pub use postgres::PostgresStore;
#[cfg(feature = "sqlite")]
pub use sqlite::SqliteStore;

use super::{
    Caller, Nonce,
    store::{Answer, Change, Digest, Note, Record, Reply, Scope, Store, StoreError},
};
use driver::{Dialect, Executed, Param};
use rows::Code;

/// How often a write is tried when it is refused, but the reason is gone by the time it is asked for.
const ATTEMPTS: usize = 3;

/// A store in a SQL database: `SqliteStore` or `PostgresStore`.
pub struct SqlStore<DB: Database> {
    pool: Pool<DB>,
    id: [u8; 16],
    writers: Semaphore,
}

impl<DB: Database> fmt::Debug for SqlStore<DB> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SqlStore").field("database", &DB::NAME).finish_non_exhaustive()
    }
}

impl<DB: Dialect> Store for SqlStore<DB> {
    fn id(&self) -> Reply<'_, [u8; 16]> {
        Reply::Now(Ok(self.id))
    }

    fn insert<'a>(&'a self, scope: Scope<'a>, key: Digest, record: &'a Record) -> Reply<'a, ()> {
        Reply::later(async move {
            let principal = record.principal.to_hex();
            let params = [
                scope.namespace.into(),
                (&key).into(),
                principal.as_str().into(),
                scope.now_ms.into(),
                scope.limits.pending_per_principal.into(),
                scope.limits.records.into(),
                room_for(record.bytes(), scope.limits.bytes),
                room_for(record.weight(), scope.limits.bytes_per_principal),
                record.kind.code().into(),
                record.action.as_bytes().into(),
                record.fields.as_str().into(),
                record.expires_at_ms.into(),
            ];
            Call::new(self, scope)
                .write_or_explain(DB::SQL.insert, &params, DB::SQL.why_not_inserted, 8)
                .await
        })
    }

    fn get<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Record>> {
        Reply::later(async move {
            let params = [scope.namespace.into(), (&key).into()];
            let rows = Call::new(self, scope).run(DB::SQL.get, &params).await?;
            Ok(rows.first().map(rows::record::<DB>).transpose()?)
        })
    }

    fn compare_and_set<'a>(
        &'a self,
        scope: Scope<'a>,
        key: Digest,
        change: &'a Change<'a>,
    ) -> Reply<'a, Option<Record>> {
        Reply::later(async move {
            let principal = change.principal.to_hex();
            let dialog = change.dialog.map(<[u8; 16]>::from);
            let answer = match change.answer {
                Answer::Set(answer) => Some(answer.as_bytes()),
                Answer::Keep | Answer::Erase => None,
            };
            let params = [
                scope.namespace.into(),
                (&key).into(),
                principal.as_str().into(),
                Code::any_of(change.kinds).into(),
                Code::any_of(change.from).into(),
                change.live_at_ms.map_or(Param::Int(None), Param::from),
                Param::Bytes(dialog.as_ref().map(<[u8; 16]>::as_slice)),
                Param::Int(change.to.map(Code::code)),
                change.keep_until_ms.into(),
                i64::from(matches!(change.answer, Answer::Keep)).into(),
                Param::Bytes(answer),
                answer.map_or(Param::Int(None), |answer| room_for(answer.len(), scope.limits.bytes)),
            ];
            let (sql, params) = match (change.answer, change.dialog, change.keep_until_ms) {
                (Answer::Keep, None, 0) => (DB::SQL.set_state, &params[..8]),
                _ => (DB::SQL.set_all, &params[..]),
            };
            if let Some(row) = Call::new(self, scope).write(sql, params).await?.rows.pop() {
                return Ok(Some(rows::record::<DB>(&row)?));
            }
            // If the record is as expected, then it was the answer that did not fit.
            let admitted = |record: Record| change.admits(&record);
            if answer.is_some() && self.get(scope, key).await?.is_some_and(admitted) {
                return Err(StoreError::Full);
            }
            Ok(None)
        })
    }

    fn settled<'a>(&'a self, scope: Scope<'a>, keys: &'a [Digest]) -> Reply<'a, Vec<Digest>> {
        Reply::later(async move {
            let keys: Vec<u8> = keys.iter().flat_map(Digest::as_bytes).copied().collect();
            let params = [scope.namespace.into(), keys[..].into(), scope.now_ms.into()];
            let rows = Call::new(self, scope).run(DB::SQL.settled, &params).await?;
            let key = |row| Ok(rows::array::<DB, 32>(row, 0)?.into());
            rows.iter().map(key).collect()
        })
    }

    fn listen<'a>(&'a self, decided: &'a (dyn Fn(Digest) + Sync)) -> Reply<'a, ()> {
        DB::listen(&self.pool, decided)
    }

    fn claim<'a>(&'a self, scope: Scope<'a>, nonce: Nonce, caller: Caller, until_ms: u64) -> Reply<'a, ()> {
        Reply::later(async move {
            let nonce = <[u8; 16]>::from(nonce);
            let params = [
                scope.namespace.into(),
                nonce[..].into(),
                caller.code().into(),
                scope.limits.nonces_of(caller).into(),
                until_ms.into(),
            ];
            let call = Call::new(self, scope);
            if call.write(DB::SQL.claim, &params).await?.changed_a_row() {
                return Ok(());
            }
            call.explain(DB::SQL.why_not_claimed, &params[..2]).await
        })
    }

    fn note<'a>(&'a self, scope: Scope<'a>, key: Digest) -> Reply<'a, Option<Note>> {
        Reply::later(async move {
            let params = [scope.namespace.into(), (&key).into()];
            let rows = Call::new(self, scope).run(DB::SQL.note, &params).await?;
            Ok(rows.first().map(rows::note::<DB>).transpose()?.map(|(_, note)| note))
        })
    }

    fn notes<'a>(&'a self, scope: Scope<'a>, topic: Digest) -> Reply<'a, Vec<(Digest, Note)>> {
        Reply::later(async move {
            let params = [scope.namespace.into(), (&topic).into(), scope.now_ms.into()];
            let rows = Call::new(self, scope).run(DB::SQL.notes, &params).await?;
            Ok(rows.iter().map(rows::note::<DB>).collect::<Result<_, _>>()?)
        })
    }

    fn write_note<'a>(&'a self, scope: Scope<'a>, key: Digest, note: &'a Note) -> Reply<'a, ()> {
        Reply::later(async move {
            let principal = note.principal.to_hex();
            let params = [
                scope.namespace.into(),
                (&key).into(),
                principal.as_str().into(),
                room_for(note.weight(), scope.limits.bytes_per_principal),
                room_for(note.weight(), scope.limits.note_bytes),
                note.version.into(),
                note.weight().into(),
                note.topic.as_ref().map_or(Param::Bytes(None), Param::from),
                note.body.as_str().into(),
                note.expires_at_ms.into(),
            ];
            let sql = if note.version == 1 { DB::SQL.add_note } else { DB::SQL.replace_note };
            Call::new(self, scope).write_or_explain(sql, &params, DB::SQL.why_not_written, 7).await
        })
    }

    fn sweep<'a>(&'a self, scope: Scope<'a>, batch: usize) -> Reply<'a, usize> {
        Reply::later(async move {
            let params = [scope.namespace.into(), scope.now_ms.into(), batch.into()];
            let call = Call::new(self, scope);
            let _turn = self.writers.acquire().await;
            let mut removed = 0;
            for sql in [DB::SQL.sweep_records, DB::SQL.sweep_nonces, DB::SQL.sweep_notes] {
                removed += call.run(sql, &params).await?.len();
            }
            Ok(removed)
        })
    }
}

/// The most that a budget may already hold if `bytes` more are to fit; negative if they cannot.
fn room_for(bytes: usize, budget: usize) -> Param<'static> {
    budget.checked_sub(bytes).map_or(Param::Int(Some(-1)), Param::from)
}

/// The statements of one call of the store, which share its timeout.
struct Call<'a, DB: Database> {
    store: &'a SqlStore<DB>,
    started: Instant,
    timeout: Duration,
}

impl<'a, DB: Dialect> Call<'a, DB> {
    fn new(store: &'a SqlStore<DB>, scope: Scope<'_>) -> Self {
        Self { store, started: Instant::now(), timeout: scope.timeout }
    }

    fn time_left(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    async fn run(&self, sql: &'static str, params: &[Param<'_>]) -> sqlx::Result<Vec<DB::Row>> {
        Ok(self.run_with(sql, params, |_| None).await?.rows)
    }

    /// Runs a write of at most one row, whose last parameter is its deadline.
    async fn write(&self, sql: &'static str, params: &[Param<'_>]) -> sqlx::Result<Executed<DB>> {
        let _turn = self.store.writers.acquire().await;
        let deadline = |left| Some(DB::deadline(left).into());
        self.run_with(sql, params, deadline).await
    }

    /// Runs a write that should change a row. If it does not, `why` gets the first `why_params` of its parameters.
    async fn write_or_explain(
        &self,
        sql: &'static str,
        params: &[Param<'_>],
        why: &'static str,
        why_params: usize,
    ) -> Result<(), StoreError> {
        for _ in 0..ATTEMPTS {
            if self.write(sql, params).await?.changed_a_row() {
                return Ok(());
            }
            self.explain(why, &params[..why_params]).await?;
        }
        Err(StoreError::Full)
    }

    /// Runs a query that names the reason for which a write did nothing, if one still applies.
    async fn explain(&self, sql: &'static str, params: &[Param<'_>]) -> Result<(), StoreError> {
        let rows = self.run(sql, params).await?;
        if self.time_left().is_zero() {
            return Err(StoreError::fault("the write missed its deadline"));
        }
        match rows.first().map(|row| DB::text(row, 0)).transpose()? {
            Some(reason) if reason == "duplicate" => Err(StoreError::Duplicate),
            Some(reason) if reason == "quota" => Err(StoreError::Quota),
            Some(reason) if reason == "none" => Ok(()),
            _ => Err(StoreError::Full),
        }
    }

    async fn run_with(
        &self,
        sql: &'static str,
        params: &[Param<'_>],
        last: impl Fn(Duration) -> Option<Param<'static>>,
    ) -> sqlx::Result<Executed<DB>> {
        let mut connection = self.store.pool.acquire().await?;
        loop {
            let params = [params, last(self.time_left()).as_slice()].concat();
            match DB::fetch(&mut connection, sql, &params).await {
                Err(error) if driver::lost_a_race::<DB>(&error) && !self.time_left().is_zero() => {
                    tokio::time::sleep(Duration::from_millis(1)).await;
                }
                result => return result,
            }
        }
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Database(error) if error.is_unique_violation() => Self::Duplicate,
            error => Self::fault(error),
        }
    }
}
