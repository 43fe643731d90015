//! A store that is down, hung or full gives an error in bounded time, and approves nothing.

use std::{error::Error as _, time::Duration};

use elicit_runtime::staging::{Caller, DialogId, Error, Fields, Nonce, Status};
use sqlx::sqlite::SqliteConnectOptions;
use tokio::time::Instant;

use crate::{
    probe::{Health, Probe},
    support::{Backend, Database, approval, fields, host_record, owner},
};

#[tokio::test(start_paused = true)]
async fn every_operation_on_a_broken_store_fails_with_a_source_within_the_timeout() {
    for (health, seconds) in [(Health::Down, 0), (Health::Hung, 5)] {
        let (probe, owner) = (Probe::new(), owner());
        let staging = probe.staging();
        let (id, started) = (approval(&staging).await, Instant::now());
        probe.set(health);
        let errors = tokio::join!(
            async { staging.stage(&owner, "pay", fields()).await.err() },
            async { staging.resolve(&id, &owner).await.err() },
            async { staging.status(&id, &owner).await.err() },
            async { staging.approve(&id, &owner).await.err() },
            async { staging.redeem(&id, &owner, DialogId::from([0; 16]), 0).await.err() },
            async { staging.claim_nonce(Nonce::from([0; 16]), Caller::Known, u64::MAX).await.err() },
            async { staging.store_id().await.err() },
        );
        assert_eq!(started.elapsed(), Duration::from_secs(seconds));
        for error in <[_; 7]>::from(errors).map(Option::unwrap) {
            assert!(matches!(error, Error::Unavailable(_)) && error.source().is_some());
        }
        probe.set(Health::Up);
        assert_eq!(staging.status(&id, &owner).await.unwrap(), Status::Pending);
    }
}

#[tokio::test]
async fn staging_and_consuming_call_the_store_once_each_and_its_id_is_asked_for_once() {
    let probe = Probe::new();
    let staging = probe.staging();
    staging.consume(host_record(&staging).await, &owner()).await.unwrap();
    assert_eq!(staging.store_id().await.unwrap(), staging.store_id().await.unwrap());
    assert_eq!(probe.take_calls(), ["insert", "compare_and_set", "id"]);
}

on_stores!(a_write_that_timed_out_behind_a_lock_is_not_applied_later: sqlite, postgres);
async fn a_write_that_timed_out_behind_a_lock_is_not_applied_later(database: &Database) {
    let patient = database.staging().await;
    let hasty = database.builder().await.store_timeout(Duration::from_millis(100));
    let (hasty, id) = (hasty.build().unwrap(), approval(&patient).await);
    let refused = async {
        refuses!(hasty.approve(&id, &owner()), Error::Unavailable(_));
        tokio::time::sleep(Duration::from_millis(100)).await;
    };
    match &Database::at(&database.url).await.backend {
        Backend::Sqlite(pool) => {
            let lock = pool.begin_with("BEGIN IMMEDIATE").await.unwrap();
            refused.await;
            lock.rollback().await.unwrap();
        }
        Backend::Postgres(pool) => {
            let begin = "BEGIN; SELECT 1 FROM elicit_records FOR UPDATE";
            let lock = pool.begin_with(begin).await.unwrap();
            refused.await;
            lock.rollback().await.unwrap();
        }
        Backend::Memory(_) => unreachable!(),
    }
    // Long enough for the abandoned statement to get the lock.
    tokio::time::sleep(Duration::from_millis(300)).await;
    assert_eq!(patient.status(&id, &owner()).await.unwrap(), Status::Pending);
}

#[tokio::test]
async fn a_sqlite_file_that_cannot_grow_refuses_an_answer_and_leaves_the_page_pending() {
    let mut database = Database::sqlite().await;
    database.open().await.unwrap();
    let options: SqliteConnectOptions = database.url.parse().unwrap();
    let pool = sqlx::SqlitePool::connect_with(options.pragma("max_page_count", "1"));
    database.backend = Backend::Sqlite(pool.await.unwrap());

    let (staging, owner) = (database.staging().await, owner());
    let form = Fields::from_json("{}").unwrap();
    let id = staging.stage_page(&owner, "log in", form).await.unwrap().id;
    refuses!(staging.submit(&id, &owner, "x".repeat(100_000)), Error::Unavailable(_));
    assert_eq!(staging.status(&id, &owner).await.unwrap(), Status::Pending);
}

on_stores!(a_damaged_row_is_a_store_fault: sqlite, postgres);
async fn a_damaged_row_is_a_store_fault(database: &Database) {
    let staging = database.staging().await;
    for damage in ["state = 99", "kind = 0", "subject_hash = 'x'", "expires_at_ms = -1"] {
        let id = host_record(&staging).await;
        database.execute(&format!("UPDATE elicit_records SET {damage}")).await;
        refuses!(staging.consume(&id, &owner()), Error::Unavailable(_));
    }
}
