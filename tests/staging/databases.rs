//! Opening a database, and what it then holds.

use std::sync::{Arc, Mutex};

use elicit_runtime::staging::store::Digest;
use elicit_runtime::staging::{OpenError, Principal, SqliteStore, subject_hash};
use sqlx::{SqlitePool, sqlite::SqliteConnectOptions};
use tokio::task::JoinSet;

use crate::support::{Database, approval, eventually, fields, host_record, owner, with_setting};

/// Every row of every table as text, with binary columns in hex.
async fn dump(database: &Database) -> String {
    let mut rows = Vec::new();
    for table in tables(database).await {
        let row = if database.is_sqlite() {
            let columns = format!("SELECT 'quote(' || name || ')' FROM pragma_table_info('{table}')");
            database.texts(&columns).await.join(" || ',' || ")
        } else {
            format!("{table}::text")
        };
        rows.extend(database.texts(&format!("SELECT {row} FROM {table}")).await);
    }
    rows.join("\n").to_lowercase()
}

async fn tables(database: &Database) -> Vec<String> {
    let sql = if database.is_sqlite() {
        "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1"
    } else {
        "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1"
    };
    database.texts(sql).await
}

on_stores!(a_dump_holds_no_raw_id_and_no_raw_principal: sqlite, postgres);
async fn a_dump_holds_no_raw_id_and_no_raw_principal(database: &Database) {
    let parts = ["the-issuer", "the-tenant", "the-subject"];
    let principal = Principal::new(parts[0], parts[1], parts[2]).unwrap();
    let staging = database.staging().await;
    let id = staging.stage(&principal, "pay", fields()).await.unwrap().id;
    staging.consume(&id, &principal).await.unwrap();

    let dump = dump(database).await;
    assert!(dump.contains(&subject_hash(&principal)) && dump.contains(&hex(b"pay")));
    assert!(!dump.contains(&hex(&first_bytes(id.as_str()))));
    for secret in parts.into_iter().chain([id.as_str()]) {
        assert!(!dump.contains(&secret.to_lowercase()) && !dump.contains(&hex(secret.as_bytes())));
    }
}

fn hex(bytes: &[u8]) -> String {
    let pairs: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    pairs.concat()
}

/// The first 12 of the random bytes that an id spells in base64url.
fn first_bytes(id: &str) -> Vec<u8> {
    let alphabet = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['-', '_']);
    let value = |digit| alphabet.clone().position(|c| c == digit).unwrap() as u128;
    let bits = id[..16].chars().fold(0, |bits, digit| bits << 6 | value(digit));
    bits.to_be_bytes()[4..].to_vec()
}

on_stores!(instances_that_start_at_once_agree_on_one_store: sqlite, postgres);
async fn instances_that_start_at_once_agree_on_one_store(database: &Database) {
    let mut instances = JoinSet::new();
    for _ in 0..8 {
        let own_pool = Arc::new(Database::at(&database.url).await);
        instances.spawn(async move { own_pool.staging().await.store_id().await.unwrap() });
    }
    let id = database.staging().await.store_id().await.unwrap();
    assert_eq!(instances.join_all().await, [id; 8]);
    let expected =
        ["elicit_meta", "elicit_nonces", "elicit_notes", "elicit_records", "elicit_shares", "elicit_usage"];
    assert_eq!(tables(database).await, expected);
}

#[tokio::test]
async fn separate_stores_have_separate_ids() {
    let mut ids = std::collections::HashSet::new();
    for _ in 0..2 {
        for database in [Database::memory().await, Database::sqlite().await] {
            assert!(ids.insert(database.staging().await.store_id().await.unwrap()));
        }
    }
}

on_stores!(a_newer_format_is_refused_and_left_untouched: sqlite, postgres);
async fn a_newer_format_is_refused_and_left_untouched(database: &Database) {
    let staging = database.staging().await;
    staging.resolve(host_record(&staging).await, &owner()).await.unwrap();
    drop(staging);
    database.execute("UPDATE elicit_meta SET version = 3").await;
    database.execute("DROP TABLE elicit_nonces").await;
    let before = (tables(database).await, dump(database).await);

    let refusal = database.open().await.err();
    assert!(matches!(refusal, Some(OpenError::NewerFormat { found: 3, supported: 2 })));
    assert_eq!((tables(database).await, dump(database).await), before);
}

on_stores!(a_migration_that_fails_leaves_nothing_behind: sqlite, postgres);
async fn a_migration_that_fails_leaves_nothing_behind(database: &Database) {
    database.execute("CREATE TABLE elicit_usage (theirs TEXT)").await;
    assert!(matches!(database.open().await.err(), Some(OpenError::Unavailable(_))));
    assert_eq!(tables(database).await, ["elicit_usage"]);
}

#[tokio::test]
async fn a_sqlite_pool_that_could_lose_a_write_is_refused() {
    let cases = [
        ("synchronous", "OFF", false),
        ("synchronous", "NORMAL", false),
        ("synchronous", "EXTRA", true),
        ("journal_mode", "OFF", false),
        ("journal_mode", "MEMORY", false),
        ("journal_mode", "DELETE", true),
    ];
    for (pragma, value, durable) in cases {
        let directory = tempfile::tempdir().unwrap();
        let options = SqliteConnectOptions::new().filename(directory.path().join("test.db"));
        let options = options.create_if_missing(true).pragma(pragma, value);
        match SqliteStore::new(SqlitePool::connect_with(options).await.unwrap()).await {
            Ok(_) if durable => {}
            Err(OpenError::NotDurable { .. }) if !durable => {}
            other => panic!("{pragma} = {value}: {other:?}"),
        }
    }
}

on_stores!(a_read_only_database_is_refused_at_the_start: sqlite, postgres);
async fn a_read_only_database_is_refused_at_the_start(database: &Database) {
    database.open().await.unwrap();
    let url = if database.is_sqlite() {
        format!("{}?mode=ro", database.url)
    } else {
        with_setting(&database.url, "default_transaction_read_only", "on")
    };
    let refusal = Database::at(&url).await.open().await.err().unwrap();
    assert!(
        matches!(refusal, OpenError::NotWritable { .. }) && refusal.to_string().contains("read-only"),
        "{refusal:?}"
    );
}

on_stores!(a_role_that_cannot_create_tables_is_told_what_to_do_and_works_once_that_is_done: postgres);
async fn a_role_that_cannot_create_tables_is_told_what_to_do_and_works_once_that_is_done(
    database: &Database,
) {
    let name = &database.texts("SELECT current_schema()::text").await[0];
    database.execute(&format!("CREATE ROLE {name}")).await;
    let limited = Database::at(&with_setting(&database.url, "role", name)).await;
    let is_told = async || {
        limited.open().await.err().is_some_and(|refusal| refusal.to_string().contains("grant this one"))
    };
    assert!(is_told().await);
    database.execute(&format!("GRANT USAGE ON SCHEMA {name} TO {name}")).await;
    assert!(is_told().await);
    database.open().await.unwrap();
    for right in ["SELECT", "INSERT", "UPDATE", "DELETE"] {
        assert!(is_told().await, "before {right}");
        database.execute(&format!("GRANT {right} ON ALL TABLES IN SCHEMA {name} TO {name}")).await;
    }
    let staging = limited.staging().await;
    staging.consume(host_record(&staging).await, &owner()).await.unwrap();
    database.execute(&format!("DROP OWNED BY {name}")).await;
    database.execute(&format!("DROP ROLE {name}")).await;
}

on_stores!(one_principals_writes_do_not_all_lock_one_row: postgres);
async fn one_principals_writes_do_not_all_lock_one_row(database: &Database) {
    let staging = database.staging().await;
    for _ in 0..64 {
        host_record(&staging).await;
    }
    assert!((4..=16).contains(&database.count("count(*) FROM elicit_shares").await));
}

on_stores!(another_instance_hears_of_a_decision_with_no_poll: postgres);
async fn another_instance_hears_of_a_decision_with_no_poll(database: &Database) {
    let (store, staging) = (database.open().await.unwrap(), database.staging().await);
    let heard = Mutex::new(Vec::new());
    let decided = |key| heard.lock().unwrap().push(key);
    // Tests in other schemas of this database are heard too.
    let own_is_heard = eventually(async || {
        staging.approve(approval(&staging).await, &owner()).await.unwrap();
        let own = database.texts("SELECT encode(id_digest, 'hex') FROM elicit_records").await;
        heard.lock().unwrap().iter().any(|key: &Digest| own.contains(&key.to_hex()))
    });
    tokio::select! {
        ended = store.listen(&decided).into_future() => panic!("{ended:?}"),
        () = own_is_heard => {}
    }
}
