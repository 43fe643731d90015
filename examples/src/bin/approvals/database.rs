//! One database holds Elicit's tables and our audit table.

use elicit_runtime::Halt;
use elicit_runtime::dialog::Decision;
use elicit_runtime::staging::{Builder, Fields, PostgresStore, Principal, SqliteStore, Staging};
use sqlx::{PgPool, SqlitePool};

const CREATE: &str = "CREATE TABLE IF NOT EXISTS audit (
    id TEXT PRIMARY KEY, at_ms BIGINT NOT NULL, tool TEXT NOT NULL, asked_by TEXT, decided_by TEXT,
    message TEXT NOT NULL, fields TEXT, verdict TEXT NOT NULL, reason TEXT)";

/// The id makes a decision that comes twice one row.
const INSERT: &str =
    "INSERT INTO audit VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id) DO NOTHING";

#[derive(Clone)]
pub(crate) enum Database {
    Postgres(PgPool),
    Sqlite(SqlitePool),
}

macro_rules! execute {
    ($database:expr, $query:expr) => {
        match $database {
            Database::Postgres(pool) => $query.execute(pool).await.map(drop),
            Database::Sqlite(pool) => $query.execute(pool).await.map(drop),
        }
    };
}

impl Database {
    pub(crate) async fn open(url: &str) -> anyhow::Result<(Self, Builder)> {
        let (database, staging) = if url.starts_with("postgres") {
            let pool = PgPool::connect(url).await?;
            // Instances that start together take turns, since PostgreSQL's `IF NOT EXISTS` does not wait for another.
            let mut transaction = pool.begin().await?;
            sqlx::query("SELECT pg_advisory_xact_lock(hashtext('audit'))").execute(&mut *transaction).await?;
            sqlx::query(CREATE).execute(&mut *transaction).await?;
            transaction.commit().await?;
            (Self::Postgres(pool.clone()), Staging::builder(PostgresStore::new(pool).await?))
        } else {
            let pool = SqlitePool::connect(url).await?;
            sqlx::query(CREATE).execute(&pool).await?;
            (Self::Sqlite(pool.clone()), Staging::builder(SqliteStore::new(pool).await?))
        };
        Ok((database, staging))
    }

    pub(crate) async fn audit(self, decision: Decision) -> Result<(), Halt> {
        let inserted = execute!(
            &self,
            sqlx::query(INSERT)
                .bind(&decision.id)
                .bind(decision.at_ms.cast_signed())
                .bind(&decision.target)
                .bind(decision.asked_by.as_ref().and_then(Principal::name))
                .bind(decision.decided_by.as_ref().and_then(Principal::name))
                .bind(&decision.message)
                .bind(decision.fields.as_ref().map(Fields::as_json))
                .bind(format!("{:?}", decision.verdict))
                .bind(decision.reason.as_ref().map(|reason| reason.replace('\0', "")))
        );
        inserted.map_err(Halt::failed)
    }
}
