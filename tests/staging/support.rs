//! Databases, a clock and shorthands that the tests share.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use elicit_runtime::staging::{
    Builder, Fields, Limits, MemoryStore, Nonce, OpenError, PostgresStore, Principal, RecordId, SqliteStore,
    Staging, Store,
};
use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::{Config, TestRng, TestRunner},
};
use sqlx::{
    AssertSqlSafe, PgPool, SqlitePool,
    postgres::PgPoolOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode},
};
use tempfile::TempDir;

/// Makes one test for each named store out of an `async fn(Database)`.
macro_rules! on_stores {
    ($test:ident: $($store:ident),+) => {
        mod $test {
            $(on_stores!(@$store $test);)+
        }
    };
    (@postgres $test:ident) => {
        on_stores!(@test $test postgres #[ignore = "needs PostgreSQL: run scripts/test-postgres"]);
    };
    (@$store:ident $test:ident) => {
        on_stores!(@test $test $store);
    };
    (@test $test:ident $store:ident $(#[$attribute:meta])?) => {
        #[tokio::test(flavor = "multi_thread")]
        $(#[$attribute])?
        async fn $store() {
            let database = crate::support::Database::$store().await;
            super::$test(&database).await;
            database.remove().await;
        }
    };
}

/// Asserts that an operation is refused with this error.
macro_rules! refuses {
    ($operation:expr, $error:pat) => {
        match $operation.await {
            Err($error) => {}
            other => panic!("expected {}, got {other:?}", stringify!($error)),
        }
    };
}

/// An empty database of one test's own.
pub(crate) struct Database {
    /// What another process needs to [`Database::at`] it.
    pub url: String,
    pub backend: Backend,
    directory: Option<TempDir>,
}

pub(crate) enum Backend {
    Memory(Arc<MemoryStore>),
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Database {
    pub(crate) async fn memory() -> Self {
        Self::at("memory").await
    }

    pub(crate) async fn sqlite() -> Self {
        let directory = TempDir::new().unwrap();
        let url = format!("sqlite://{}", directory.path().join("test.db").display());
        Self { directory: Some(directory), ..Self::at(&url).await }
    }

    /// A new schema in the database that `DATABASE_URL` names.
    pub(crate) async fn postgres() -> Self {
        let url = std::env::var("DATABASE_URL").expect("DATABASE_URL is set");
        let name = u128::from_be_bytes(Nonce::random().unwrap().into());
        let schema = format!("elicit_test_{name:x}");
        let database = Self::at(&with_setting(&url, "search_path", &schema)).await;
        database.execute(&format!("CREATE SCHEMA {schema}")).await;
        database
    }

    pub(crate) async fn at(url: &str) -> Self {
        let backend = if url == "memory" {
            Backend::Memory(Arc::default())
        } else if url.starts_with("sqlite:") {
            let options: SqliteConnectOptions = url.parse().unwrap();
            let options = options.create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
            Backend::Sqlite(SqlitePool::connect_with(options).await.unwrap())
        } else {
            let options = PgPoolOptions::new().max_connections(8);
            Backend::Postgres(options.connect(url).await.unwrap())
        };
        Self { url: url.to_owned(), backend, directory: None }
    }

    pub(crate) async fn open(&self) -> Result<Arc<dyn Store>, OpenError> {
        Ok(match &self.backend {
            Backend::Memory(store) => store.clone(),
            Backend::Sqlite(pool) => Arc::new(SqliteStore::new(pool.clone()).await?),
            Backend::Postgres(pool) => Arc::new(PostgresStore::new(pool.clone()).await?),
        })
    }

    /// Settings for a new instance, with limits and a timeout that no test meets by accident.
    pub(crate) async fn builder(&self) -> Builder {
        let builder = Staging::builder(self.open().await.unwrap());
        builder.limits(roomy()).store_timeout(Duration::from_mins(1))
    }

    pub(crate) async fn staging(&self) -> Staging {
        self.builder().await.build().unwrap()
    }

    pub(crate) async fn execute(&self, sql: &str) {
        self.texts(sql).await;
    }

    /// Runs one statement, and gives the text in the first column of its rows.
    pub(crate) async fn texts(&self, sql: &str) -> Vec<String> {
        let sql = AssertSqlSafe(sql);
        match &self.backend {
            Backend::Memory(_) => panic!("the memory store has no SQL"),
            Backend::Sqlite(pool) => sqlx::query_scalar(sql).fetch_all(pool).await.unwrap(),
            Backend::Postgres(pool) => sqlx::query_scalar(sql).fetch_all(pool).await.unwrap(),
        }
    }

    pub(crate) async fn count(&self, expression_and_from: &str) -> u64 {
        let sql = format!("SELECT CAST((SELECT {expression_and_from}) AS TEXT)");
        self.texts(&sql).await[0].parse().unwrap()
    }

    pub(crate) fn is_sqlite(&self) -> bool {
        matches!(self.backend, Backend::Sqlite(_))
    }

    pub(crate) async fn remove(self) {
        if let Backend::Postgres(_) = self.backend {
            let schema = &self.texts("SELECT current_schema()::text").await[0];
            self.execute(&format!("DROP SCHEMA {schema} CASCADE")).await;
        }
        drop(self.directory);
    }
}

/// A PostgreSQL URL whose connections start with this setting.
pub(crate) fn with_setting(url: &str, name: &str, value: &str) -> String {
    let separator = if url.contains('?') { '&' } else { '?' };
    format!("{url}{separator}options[{name}]={value}")
}

pub(crate) fn roomy() -> Limits {
    let mut limits = Limits::default();
    limits.records = usize::MAX;
    limits.pending_per_principal = usize::MAX;
    limits.bytes_per_principal = usize::MAX;
    limits
}

/// A clock that moves only when it is told to.
#[derive(Clone, Default)]
pub(crate) struct Clock(Arc<AtomicU64>);

impl Clock {
    pub(crate) fn advance(&self, by: Duration) {
        let ms = by.as_millis().try_into().unwrap();
        self.0.fetch_add(ms, Ordering::SeqCst);
    }

    pub(crate) fn reader(&self) -> impl Fn() -> u64 + use<> {
        let time = Arc::clone(&self.0);
        move || time.load(Ordering::SeqCst)
    }
}

pub(crate) fn person(subject: &str) -> Principal {
    Principal::new("https://issuer.example", "tenant", subject).unwrap()
}

pub(crate) fn owner() -> Principal {
    person("owner")
}

pub(crate) fn fields() -> Fields {
    Fields::from_json(r#"{"amount":120,"currency":"EUR"}"#).unwrap()
}

pub(crate) async fn host_record(staging: &Staging) -> RecordId {
    staging.stage(&owner(), "pay", fields()).await.unwrap().id
}

pub(crate) async fn approval(staging: &Staging) -> RecordId {
    let staged = staging.stage_approval(&owner(), "pay", fields()).await;
    staged.unwrap().id
}

/// A runner that draws the same cases every time.
pub(crate) fn seeded(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let rng = TestRng::deterministic_rng(config.rng_algorithm);
    TestRunner::new_with_rng(config, rng)
}

pub(crate) fn samples<S: Strategy>(strategy: &S, count: u32) -> Vec<S::Value> {
    let mut runner = seeded(count);
    let mut draw = || strategy.new_tree(&mut runner).unwrap().current();
    (0..count).map(|_| draw()).collect()
}

/// Waits for something that a background task or another process will bring about.
pub(crate) async fn eventually(mut condition: impl AsyncFnMut() -> bool) {
    let check = async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let patience = Duration::from_mins(1);
    tokio::time::timeout(patience, check).await.expect("it never happened");
}
