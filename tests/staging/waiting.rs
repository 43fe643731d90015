//! Waiting for a decision. Tokio's clock is paused here, so the times are exact and cost nothing.

use std::time::Duration;

use elicit_runtime::staging::{DialogId, Error, RecordId, Staging};
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};

use crate::{
    probe::{Health, Probe},
    support::{Clock, Database, approval, owner},
};

const SECOND: Duration = Duration::from_secs(1);

fn waiter(staging: &Staging, id: &RecordId) -> JoinHandle<Result<(), Error>> {
    let (staging, id) = (staging.clone(), id.clone());
    tokio::spawn(async move { staging.wait(id, &owner()).await })
}

#[tokio::test(start_paused = true)]
async fn a_decision_on_the_same_instance_wakes_every_waiter_at_once() {
    let (staging, owner) = (Probe::new().staging(), owner());
    let [approved, denied, withdrawn] =
        [approval(&staging).await, approval(&staging).await, approval(&staging).await];
    let waiters = [&approved, &approved, &denied, &withdrawn].map(|id| waiter(&staging, id));
    sleep(Duration::from_millis(1_050)).await;

    let decided = Instant::now();
    staging.approve(&approved, &owner).await.unwrap();
    staging.deny(&denied, &owner).await.unwrap();
    staging.withdraw(&withdrawn, &owner).await.unwrap();
    let mut results = Vec::new();
    for waiter in waiters {
        results.push(waiter.await.unwrap());
    }
    assert!(matches!(results[..], [Ok(()), Ok(()), Err(Error::Denied), Err(Error::Withdrawn)]));
    assert_eq!(decided.elapsed(), Duration::ZERO);

    let dialog = DialogId::random().unwrap();
    staging.redeem(&approved, &owner, dialog, 0).await.unwrap();
    staging.wait(&approved, &owner).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_thousand_waiters_share_one_query_a_tick_and_hear_of_another_instance_within_one() {
    let probe = Probe::new();
    let (here, there) = (probe.staging(), probe.staging());
    let mut waiters = Vec::new();
    for _ in 0..1_000 {
        let id = approval(&there).await;
        waiters.push((waiter(&here, &id), id));
    }
    sleep(SECOND / 10).await;
    probe.take_calls();
    sleep(SECOND).await;
    assert_eq!(probe.take_calls(), ["settled"; 5]);

    let decided = Instant::now();
    for (_, id) in &waiters {
        there.approve(id, &owner()).await.unwrap();
    }
    for (waiter, _) in waiters {
        waiter.await.unwrap().unwrap();
    }
    assert!(decided.elapsed() <= SECOND / 5);
}

on_stores!(a_decision_on_another_instance_is_noticed: sqlite, postgres);
async fn a_decision_on_another_instance_is_noticed(database: &Database) {
    let (here, there) = (database.staging().await, database.staging().await);
    let id = approval(&here).await;
    let mut waiter = waiter(&here, &id);
    assert!(timeout(SECOND / 4, &mut waiter).await.is_err());
    there.approve(&id, &owner()).await.unwrap();
    timeout(60 * SECOND, waiter).await.unwrap().unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_dropped_wait_is_no_longer_polled_for_and_spares_the_other_waiters() {
    let probe = Probe::new();
    let staging = probe.staging();
    let id = approval(&staging).await;
    let patient = waiter(&staging, &id);
    assert!(timeout(SECOND, staging.wait(&id, &owner())).await.is_err());
    probe.take_calls();
    sleep(SECOND).await;
    assert!(probe.take_calls().contains(&"settled"));

    patient.abort();
    assert!(patient.await.is_err());
    probe.take_calls();
    sleep(10 * SECOND).await;
    assert_eq!(probe.take_calls(), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_wait_ends_as_expired_even_if_the_sweeper_comes_first() {
    for sweep_interval in [Duration::from_millis(1), Duration::MAX] {
        let clock = Clock::default();
        let builder = Probe::new().builder().clock(clock.reader());
        let staging = builder.sweep_interval(sweep_interval).build().unwrap();
        let waiter = waiter(&staging, &approval(&staging).await);
        sleep(SECOND / 10).await;
        clock.advance(staging.ttl());
        assert!(matches!(waiter.await.unwrap(), Err(Error::Expired)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_wait_outlasts_an_outage_without_pressing_on_the_store() {
    for health in [Health::Down, Health::Hung] {
        let probe = Probe::new();
        let (here, there) = (probe.staging(), probe.staging());
        let id = approval(&there).await;
        let early = waiter(&here, &id);
        sleep(SECOND).await;
        probe.set(health);
        let (late, unknown) = (waiter(&here, &id), waiter(&here, &"A".repeat(43).parse().unwrap()));
        sleep(10 * SECOND).await;
        probe.take_calls();
        sleep(20 * SECOND).await;
        assert!(probe.take_calls().iter().all(|call| *call == "settled"));

        probe.set(Health::Up);
        assert!(matches!(unknown.await.unwrap(), Err(Error::NotFound)));
        there.approve(&id, &owner()).await.unwrap();
        early.await.unwrap().unwrap();
        late.await.unwrap().unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_wait_on_a_store_that_stays_down_ends_when_the_record_expires() {
    let probe = Probe::new();
    let staging = probe.builder().ttl(10 * SECOND).build().unwrap();
    let waiter = waiter(&staging, &approval(&staging).await);
    sleep(SECOND).await;
    probe.set(Health::Down);
    assert!(matches!(waiter.await.unwrap(), Err(Error::Unavailable(_))));
    assert!((10_000..=10_500).contains(&staging.now()));
}
