//! The sweeper, and the life of the background tasks.

use std::{sync::Arc, time::Duration};

use elicit_runtime::staging::{Caller, Error, Nonce, Staging};
use tokio::{
    runtime::{Builder, Runtime},
    time::{sleep, timeout},
};

use crate::{
    probe::{Health, Probe},
    support::{Clock, Database, approval, eventually, host_record, owner},
};

const MINUTE: Duration = Duration::from_mins(1);

#[tokio::test(start_paused = true)]
async fn the_sweeper_survives_faults_and_then_drains_the_backlog_in_one_pass() {
    let probe = Probe::new();
    let staging = probe.staging();
    let mut ids = Vec::new();
    for _ in 0..1_200 {
        ids.push(host_record(&staging).await);
    }
    probe.set(Health::Hung);
    sleep(MINUTE + MINUTE / 2).await;
    probe.set(Health::Down);
    sleep(staging.ttl()).await;
    probe.set(Health::Up);
    refuses!(staging.resolve(&ids[0], &owner()), Error::Expired);

    probe.take_calls();
    sleep(MINUTE).await;
    assert_eq!(probe.take_calls(), ["sweep"; 3]);
    for id in ids {
        refuses!(staging.resolve(id, &owner()), Error::NotFound);
    }
}

on_stores!(sweepers_of_many_instances_remove_only_what_has_expired: sqlite, postgres);
async fn sweepers_of_many_instances_remove_only_what_has_expired(database: &Database) {
    let clock = Clock::default();
    let mut fleet = Vec::new();
    for _ in 0..4 {
        let builder = database.builder().await.clock(clock.reader());
        fleet.push(builder.sweep_interval(Duration::from_millis(20)).build().unwrap());
    }
    for staging in fleet.iter().cycle().take(60) {
        host_record(staging).await;
        let nonce = Nonce::random().unwrap();
        staging.claim_nonce(nonce, Caller::Known, 1).await.unwrap();
    }
    let live = host_record(&fleet[0].with_ttl(60 * MINUTE).unwrap()).await;
    clock.advance(fleet[0].ttl());

    eventually(async || database.count("sum(items) FROM elicit_usage").await == 1).await;
    assert_eq!(database.count("count(*) FROM elicit_records").await, 1);
    assert_eq!(database.count("count(*) FROM elicit_nonces").await, 0);
    let weight = database.count("256 + length(action) + octet_length(fields) FROM elicit_records").await;
    assert_eq!(database.count("count(*) FROM elicit_shares").await, 1, "an empty share leaves no row");
    assert_eq!(database.count("bytes FROM elicit_shares").await, weight);
    fleet[1].consume(live, &owner()).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn background_tasks_stop_with_the_last_clone() {
    let probe = Probe::new();
    let staging = probe.staging();
    let id = approval(&staging).await;
    assert!(timeout(MINUTE / 60, staging.wait(id, &owner())).await.is_err());
    let clone = staging.clone();
    drop(staging);
    probe.take_calls();
    sleep(MINUTE).await;
    assert_eq!(probe.take_calls(), ["sweep"]);

    drop(clone);
    sleep(MINUTE).await;
    assert_eq!(Arc::strong_count(&probe), 1);
}

fn runtime() -> Runtime {
    let mut builder = Builder::new_current_thread();
    builder.enable_time().start_paused(true).build().unwrap()
}

#[test]
fn background_tasks_start_again_on_the_next_runtime() {
    let probe = Probe::new();
    let staging = Staging::new(Arc::clone(&probe));
    for _ in 0..2 {
        probe.take_calls();
        runtime().block_on(async {
            let id = approval(&staging).await;
            assert!(timeout(MINUTE, staging.wait(id, &owner())).await.is_err());
        });
        let calls = probe.take_calls();
        assert!(calls.contains(&"sweep") && calls.contains(&"settled"));
    }
}

#[test]
fn a_waiter_takes_over_the_poller_when_its_runtime_ends() {
    let probe = Probe::new();
    let (here, there) = (Staging::new(Arc::clone(&probe)), Staging::new(probe));
    let (first, second, owner) = (runtime(), runtime(), owner());
    let id = first.block_on(approval(&here));
    first.block_on(async { timeout(MINUTE, here.wait(&id, &owner)).await.unwrap_err() });

    let mut wait = Box::pin(here.wait(&id, &owner));
    second.block_on(async { timeout(MINUTE, &mut wait).await.unwrap_err() });
    drop(first);
    second.block_on(async {
        there.approve(&id, &owner).await.unwrap();
        timeout(MINUTE, wait).await.unwrap().unwrap();
    });
}
