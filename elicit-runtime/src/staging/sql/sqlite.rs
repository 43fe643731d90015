use std::time::{Duration, SystemTime};

use sqlx::{Sqlite, SqlitePool};

use super::{
    OpenError, SqlStore,
    driver::Dialect,
    migrate,
    statements::{Statements, statements},
};
use crate::staging::clock::millis;

/// Keeps records in a SQLite file, which several processes on one machine may share.
pub type SqliteStore = SqlStore<Sqlite>;

impl SqliteStore {
    /// Opens the store in the pool's database, and creates its tables if they are not there.
    ///
    /// The pool must keep sqlx's default of `synchronous = FULL`, and a journal on disk.
    pub async fn new(pool: SqlitePool) -> Result<Self, OpenError> {
        migrate::open(&pool, check_durability(&pool)).await
    }
}

/// SQLite cannot raise these settings for one statement, and the connections are not ours to change.
async fn check_durability(pool: &SqlitePool) -> Result<(), OpenError> {
    const FULL: i64 = 2;
    let sql = "SELECT synchronous, journal_mode FROM pragma_synchronous, pragma_journal_mode";
    let (synchronous, journal): (i64, String) = sqlx::query_as(sql).fetch_one(pool).await?;
    let remedy = match journal.as_str() {
        "off" | "memory" => "use a database file with its journal on disk, such as WAL",
        _ if synchronous < FULL => "set `synchronous` to FULL for this pool",
        _ => return Ok(()),
    };
    Err(OpenError::NotDurable { remedy })
}

/// SQLite reads the time only once it holds the write lock.
macro_rules! in_time {
    ($deadline:literal) => {
        concat!("unixepoch('subsec') * 1000 <= ", $deadline)
    };
}

/// An `INSERT .. SELECT` would go through a temporary table. Here a null drops the row instead.
/// Triggers count it.
macro_rules! one_row {
    ($into:literal, $values:literal, $last:literal, $_budget:literal, $_bytes:literal, $condition:expr) => {
        concat!(
            "INSERT OR IGNORE INTO ",
            $into,
            " VALUES (",
            $values,
            ", iif(",
            $condition,
            ", ",
            $last,
            ", NULL))"
        )
    };
}

macro_rules! among {
    ($clauses:expr) => {
        concat!("rowid IN (SELECT rowid ", $clauses, ")")
    };
}

impl Dialect for Sqlite {
    const SQL: Statements = statements!();
    const BEGIN_MIGRATION: &'static str = "BEGIN IMMEDIATE";
    const FIND_META: &'static str = "SELECT 1 FROM sqlite_schema WHERE name = 'elicit_meta'";
    const MIGRATIONS: &'static [&'static str] =
        &[include_str!("schema/sqlite-1.sql"), include_str!("schema/sqlite-2.sql")];
    /// SQLite has one writer. A queue here is fair and holds no connection; its busy handler sleeps.
    const WRITERS: usize = 1;

    fn rows_changed(result: &Self::QueryResult) -> u64 {
        result.rows_affected()
    }

    fn deadline(left: Duration) -> u64 {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        millis(now.saturating_add(left))
    }

    fn is_contention(code: &str) -> bool {
        const BUSY: u32 = 5;
        code.parse().is_ok_and(|code: u32| code & 0xff == BUSY)
    }

    fn remedy(code: &str) -> Option<&'static str> {
        const READ_ONLY: u32 = 8;
        let is_read_only = code.parse().is_ok_and(|code: u32| code & 0xff == READ_ONLY);
        is_read_only.then_some("it is read-only; open it for writing, in a folder that may be written too")
    }
}
