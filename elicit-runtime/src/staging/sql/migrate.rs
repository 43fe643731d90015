//! Creates the tables, or brings those that exist to the newest format.

use std::time::Duration;

use sqlx::Pool;
use sqlx::error::DatabaseError;
use tokio::sync::Semaphore;

use super::{
    SqlStore,
    driver::{Dialect, lost_a_race},
    rows,
};
use crate::staging::{ids, store::Fault};

const TIMEOUT: Duration = Duration::from_secs(10);

macro_rules! every_write {
    ($($table:literal),*) => {
        concat!($(
            "UPDATE ", $table, " SET namespace = namespace WHERE FALSE; DELETE FROM ", $table, " WHERE FALSE;
            INSERT INTO ", $table, " SELECT * FROM ", $table, " WHERE FALSE;",
        )*)
    };
}

/// Changes no row, and fails where a real write would for want of a right.
const EVERY_WRITE: &str =
    every_write!("elicit_records", "elicit_nonces", "elicit_notes", "elicit_usage", "elicit_shares");

/// Why a SQL store could not be opened. The database is then as it was before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// A later release of this library has written the tables.
    #[error("the database has format version {found}, but this release reads up to {supported}")]
    NewerFormat {
        /// The version of the database.
        found: usize,
        /// The newest version that this release reads.
        supported: usize,
    },
    /// The pool's settings would let a crash undo a write, so that a record could be used twice.
    #[error("the database is not durable: {remedy}")]
    NotDurable {
        /// What to change.
        remedy: &'static str,
    },
    /// The database is read-only, or the pool's role lacks a right.
    #[error("the store cannot write to the database: {remedy}")]
    NotWritable {
        /// What to change.
        remedy: &'static str,
    },
    /// The database failed, or did not reply within 10 seconds.
    #[error("store unavailable")]
    Unavailable(#[source] Fault),
}

impl From<sqlx::Error> for OpenError {
    fn from(error: sqlx::Error) -> Self {
        Self::Unavailable(error.into())
    }
}

/// Runs the dialect's own `check` of the pool, and then migrates.
pub(super) async fn open<DB: Dialect>(
    pool: &Pool<DB>,
    check: impl Future<Output = Result<(), OpenError>>,
) -> Result<SqlStore<DB>, OpenError> {
    let work = async {
        check.await?;
        loop {
            match migrate(pool).await {
                Err(OpenError::Unavailable(error)) if error.downcast_ref().is_some_and(lost_a_race::<DB>) => {
                }
                Err(OpenError::Unavailable(error)) => {
                    let code = error
                        .downcast_ref()
                        .and_then(sqlx::Error::as_database_error)
                        .and_then(DatabaseError::code);
                    let remedy = code.and_then(|code| DB::remedy(&code));
                    return Err(remedy
                        .map_or(OpenError::Unavailable(error), |remedy| OpenError::NotWritable { remedy }));
                }
                result => return result,
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let id = tokio::time::timeout(TIMEOUT, work).await;
    Ok(SqlStore {
        id: id.map_err(|elapsed| OpenError::Unavailable(elapsed.into()))??,
        pool: pool.clone(),
        writers: Semaphore::new(DB::WRITERS),
    })
}

/// Brings the tables to the newest format in one transaction, and gives the store's id.
async fn migrate<DB: Dialect>(pool: &Pool<DB>) -> Result<[u8; 16], OpenError> {
    let mut transaction = pool.begin_with(DB::BEGIN_MIGRATION).await?;
    let connection = &mut *transaction;
    let supported = DB::MIGRATIONS.len();
    let found = version::<DB>(connection).await?;
    let Some(scripts) = DB::MIGRATIONS.get(found..) else {
        return Err(OpenError::NewerFormat { found, supported });
    };
    for script in scripts {
        DB::run_script(connection, script).await?;
    }
    if found == 0 {
        let id = ids::random::<16>().map_err(|error| OpenError::Unavailable(error.into()))?;
        let sql = "INSERT INTO elicit_meta (version, store_id) VALUES ($1, $2)";
        DB::fetch(connection, sql, &[supported.into(), id[..].into()]).await?;
    } else if found < supported {
        DB::fetch(connection, "UPDATE elicit_meta SET version = $1", &[supported.into()]).await?;
    }
    DB::run_script(connection, EVERY_WRITE).await?;
    let meta = DB::fetch(connection, "SELECT store_id FROM elicit_meta", &[]).await?.rows;
    let id = rows::array::<DB, 16>(rows::intact(meta.first())?, 0)?;
    transaction.commit().await?;
    Ok(id)
}

/// The format version, or 0 before the first migration. Every format keeps this one column.
async fn version<DB: Dialect>(connection: &mut DB::Connection) -> sqlx::Result<usize> {
    if DB::fetch(connection, DB::FIND_META, &[]).await?.rows.is_empty() {
        return Ok(0);
    }
    let meta = DB::fetch(connection, "SELECT version FROM elicit_meta", &[]).await?.rows;
    let version = DB::int(rows::intact(meta.first())?, 0)?;
    rows::intact(usize::try_from(version).ok())
}
