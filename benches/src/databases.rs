//! Empty databases to measure on.

use std::time::Duration;

use elicit_runtime::staging::{Fields, Limits, PostgresStore, Principal, SqliteStore, Staging, Store};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{AssertSqlSafe, PgPool, SqlitePool};
use tempfile::TempDir;

pub const FIELDS: &str = r#"{"amount":120,"currency":"EUR"}"#;

pub fn fields() -> Fields {
    Fields::from_json(FIELDS).unwrap()
}

pub fn principal(number: usize) -> Principal {
    Principal::new("https://issuer.example", "tenant", number.to_string()).unwrap()
}

/// Its limits are all checked, and too high to be met.
pub fn staging(store: impl Store) -> Staging {
    let mut limits = Limits::default();
    (limits.records, limits.pending_per_principal) = (10_000_000, 100_000);
    (limits.bytes_per_principal, limits.note_bytes) = (8 << 30, 8 << 30);
    Staging::builder(store).limits(limits).store_timeout(Duration::from_mins(1)).build().unwrap()
}

pub enum Database {
    Sqlite(SqlitePool, TempDir),
    /// With the name of its own schema.
    Postgres(PgPool, String),
}

/// Evaluates an expression with a database's pool, whichever kind that is.
#[macro_export]
macro_rules! with_pool {
    ($database:expr, |$pool:ident| $body:expr) => {
        match $database {
            $crate::databases::Database::Sqlite($pool, _) => $body,
            $crate::databases::Database::Postgres($pool, _) => $body,
        }
    };
}

impl Database {
    /// SQLite, and PostgreSQL if `DATABASE_URL` is set.
    pub async fn each() -> Vec<Self> {
        let mut all = vec![Self::sqlite(SqlitePoolOptions::new()).await];
        if let Ok(url) = std::env::var("DATABASE_URL") {
            all.push(Self::postgres(&url).await);
        }
        all
    }

    pub async fn sqlite(pool: SqlitePoolOptions) -> Self {
        let directory = TempDir::new().unwrap();
        let options = SqliteConnectOptions::new().filename(directory.path().join("bench.db"));
        let options = options.create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
        Self::Sqlite(pool.connect_with(options).await.unwrap(), directory)
    }

    pub async fn postgres(url: &str) -> Self {
        let schema = format!("elicit_bench_{:x}", random());
        let options = url.parse::<PgConnectOptions>().unwrap().options([("search_path", &schema)]);
        let database =
            Self::Postgres(PgPoolOptions::new().connect_with(options).await.unwrap(), schema.clone());
        database.execute(&format!("CREATE SCHEMA {schema}")).await;
        database
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Sqlite(..) => "sqlite",
            Self::Postgres(..) => "postgres",
        }
    }

    pub async fn staging(&self) -> Staging {
        match self {
            Self::Sqlite(pool, _) => staging(SqliteStore::new(pool.clone()).await.unwrap()),
            Self::Postgres(pool, _) => staging(PostgresStore::new(pool.clone()).await.unwrap()),
        }
    }

    pub async fn execute(&self, sql: &str) {
        with_pool!(self, |pool| sqlx::raw_sql(AssertSqlSafe(sql)).execute(pool).await.map(drop).unwrap());
    }

    pub async fn remove(&self) {
        if let Self::Postgres(_, schema) = self {
            self.execute(&format!("DROP SCHEMA {schema} CASCADE")).await;
        }
    }
}

pub fn random() -> u128 {
    u128::from_be_bytes(elicit_runtime::staging::Nonce::random().unwrap().into())
}
