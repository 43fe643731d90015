use std::time::Duration;

use sqlx::postgres::{PgListener, PgPoolOptions};
use sqlx::{PgPool, Postgres};
use tokio::sync::Semaphore;

use super::{
    OpenError, SqlStore,
    driver::Dialect,
    migrate,
    statements::{Statements, statements},
};
use crate::staging::clock::millis;
use crate::staging::store::{Digest, Reply};

/// Keeps records in PostgreSQL, for a fleet.
pub type PostgresStore = SqlStore<Postgres>;

impl PostgresStore {
    /// Opens the store in the pool's database, and creates its tables if they are not there. They go
    /// into the first schema of the `search_path`.
    ///
    /// Its writes are flushed to disk even if the pool has `synchronous_commit` off.
    pub async fn new(pool: PgPool) -> Result<Self, OpenError> {
        migrate::open(&pool, check_durability(&pool)).await
    }
}

/// Only warns: `fsync` is the whole server's setting, and is commonly off in test databases.
async fn check_durability(pool: &PgPool) -> Result<(), OpenError> {
    let sql = "SELECT current_setting('fsync') = 'off'";
    if sqlx::query_scalar(sql).fetch_one(pool).await? {
        tracing::warn!("the server runs with fsync off: a power cut can undo transitions");
    }
    Ok(())
}

/// Listens on a connection of its own, since one from the host's pool would never go back.
async fn listen(pool: &PgPool, decided: &(dyn Fn(Digest) + Sync)) -> sqlx::Result<()> {
    let own = PgPoolOptions::new().max_connections(1).connect_lazy_with((*pool.connect_options()).clone());
    let mut listener = PgListener::connect_with(&own).await?;
    listener.listen("elicit_decided").await?;
    loop {
        Digest::from_hex(listener.recv().await?.payload()).into_iter().for_each(decided);
    }
}

/// Also bounds the write's waits for locks, and makes its commit durable. Both settings last only
/// for the write's own transaction.
macro_rules! in_time {
    ($left_ms:literal) => {
        concat!(
            "date_part('epoch', clock_timestamp() - now()) * 1000 < ",
            $left_ms,
            " AND set_config('lock_timeout', ",
            $left_ms,
            "::text, true) IS NOT NULL
            AND (current_setting('synchronous_commit') <> 'off'
                OR set_config('synchronous_commit', 'on', true) IS NOT NULL)"
        )
    };
}

/// Adds to the totals itself, which costs less than a trigger. A taken key is an error, which undoes
/// that, and spares every other insert the speculation of `ON CONFLICT`.
macro_rules! one_row {
    ($into:literal, $values:literal, $last:literal, $budget:literal, $bytes:literal, $condition:expr) => {
        concat!(
            "WITH counted AS (
                INSERT INTO elicit_usage AS usage SELECT $1, ",
            $budget,
            ", pg_backend_pid() % 64, 1, ",
            $bytes,
            " WHERE ",
            $condition,
            " ON CONFLICT (namespace, budget, shard)
                DO UPDATE SET items = usage.items + 1, bytes = usage.bytes + excluded.bytes RETURNING 1
            ) INSERT INTO ",
            $into,
            " SELECT ",
            $values,
            ", ",
            $last,
            " FROM counted"
        )
    };
}

macro_rules! among {
    ($clauses:expr) => {
        concat!("ctid = ANY (ARRAY(SELECT ctid ", $clauses, " FOR UPDATE SKIP LOCKED))")
    };
}

impl Dialect for Postgres {
    const SQL: Statements = statements!();
    /// The lock's number spells "elicit" in ASCII.
    const BEGIN_MIGRATION: &'static str =
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(x'656c69636974'::bigint)";
    const FIND_META: &'static str = "SELECT 1 FROM pg_catalog.pg_tables
        WHERE tablename = 'elicit_meta' AND schemaname = ANY (current_schemas(false))";
    const MIGRATIONS: &'static [&'static str] =
        &[include_str!("schema/postgres-1.sql"), include_str!("schema/postgres-2.sql")];
    const WRITERS: usize = Semaphore::MAX_PERMITS;

    fn rows_changed(result: &Self::QueryResult) -> u64 {
        result.rows_affected()
    }

    /// Relative, since the server has a clock of its own, and within the range of `lock_timeout`.
    fn deadline(left: Duration) -> u64 {
        millis(left).clamp(1, i32::MAX.unsigned_abs().into())
    }

    /// A serialization failure or a deadlock. A pool with strict isolation meets the first.
    fn is_contention(code: &str) -> bool {
        matches!(code, "40001" | "40P01")
    }

    fn remedy(code: &str) -> Option<&'static str> {
        match code {
            "25006" => Some("it is read-only; connect to the primary"),
            "42501" | "3F000" => Some(
                "open the store once as a role that may create tables in the schema, and grant this one USAGE on the schema and SELECT, INSERT, UPDATE and DELETE on the `elicit_` tables",
            ),
            _ => None,
        }
    }

    fn listen<'a>(pool: &'a PgPool, decided: &'a (dyn Fn(Digest) + Sync)) -> Reply<'a, ()> {
        Reply::later(async move {
            Ok(pool.close_event().do_until(listen(pool, decided)).await.unwrap_or(Ok(()))?)
        })
    }
}
