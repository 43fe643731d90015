//! Atomicity: of many who try at once, exactly one succeeds.

use std::sync::Arc;

use tokio::{sync::Barrier, task::JoinSet};

use super::rig::{Rig, START_MS, TTL_MS, TestResult};
use crate::staging::{Caller, DialogId, Error, Kind, Nonce, Status};

const RACERS: usize = 100;
const ROUNDS: usize = 5;

/// Starts all racers together, and gives the number of the only winner and the others' errors.
pub(super) async fn race<T, E, F>(racer: impl Fn(usize) -> F) -> TestResult<(usize, Vec<E>)>
where
    E: std::fmt::Debug + Send + 'static,
    F: Future<Output = Result<T, E>> + Send + 'static,
{
    let start = Arc::new(Barrier::new(RACERS));
    let mut tasks = JoinSet::new();
    for number in 0..RACERS {
        let (start, attempt) = (Arc::clone(&start), racer(number));
        tasks.spawn(async move {
            start.wait().await;
            attempt.await.map(|_| number)
        });
    }
    let (mut winners, mut errors) = (Vec::new(), Vec::new());
    for result in tasks.join_all().await {
        match result {
            Ok(number) => winners.push(number),
            Err(error) => errors.push(error),
        }
    }
    match winners[..] {
        [winner] => Ok((winner, errors)),
        _ => Err(format!("{} winners; errors: {errors:?}", winners.len()).into()),
    }
}

macro_rules! assert_all {
    ($errors:expr, $error:pat) => {
        assert!($errors.iter().all(|error| matches!(error, $error)), "{:?}", $errors)
    };
}

pub(super) async fn one_of_a_hundred_consumers_wins(rig: Rig) -> TestResult {
    let rig = Arc::new(rig);
    for _ in 0..ROUNDS {
        let id = rig.stage(Kind::Host).await?;
        let (_, errors) = race(|_| {
            let (rig, id) = (Arc::clone(&rig), id.clone());
            async move { rig.staging.consume(id, &rig.owner).await }
        })
        .await?;
        assert_all!(errors, Error::Consumed);
    }
    Ok(())
}

pub(super) async fn approval_and_denial_never_both_win(rig: Rig) -> TestResult {
    let rig = Arc::new(rig);
    for round in 0..ROUNDS {
        let id = rig.stage(Kind::Approval).await?;
        let approves = move |number: usize| (number + round).is_multiple_of(2);
        let (winner, mut errors) = race(|number| {
            let (rig, id) = (Arc::clone(&rig), id.clone());
            async move {
                if approves(number) {
                    rig.staging.approve(id, &rig.owner).await
                } else {
                    rig.staging.deny(id, &rig.owner).await
                }
            }
        })
        .await?;
        let status = rig.staging.status(&id, &rig.owner).await;
        if approves(winner) {
            assert_eq!(status?, Status::Approved);
            assert_all!(errors, Error::Approved);
        } else {
            errors.push(status.err().ok_or("the denial was lost")?);
            assert_all!(errors, Error::Denied);
        }
    }
    Ok(())
}

pub(super) async fn one_of_a_hundred_dialogs_redeems(rig: Rig) -> TestResult {
    let rig = Arc::new(rig);
    for _ in 0..ROUNDS {
        let id = rig.stage(Kind::Approval).await?;
        rig.staging.approve(&id, &rig.owner).await?;
        let (_, errors) = race(|_| {
            let (rig, id) = (Arc::clone(&rig), id.clone());
            async move { rig.staging.redeem(id, &rig.owner, DialogId::random()?, 0).await }
        })
        .await?;
        assert_all!(errors, Error::Consumed);
    }
    Ok(())
}

pub(super) async fn one_of_a_hundred_claims_of_a_nonce_wins(rig: Rig) -> TestResult {
    for _ in 0..ROUNDS {
        let nonce = Nonce::random()?;
        let (_, errors) = race(|number| {
            let staging = rig.staging.clone();
            let caller = [Caller::Known, Caller::Anonymous][number % 2];
            async move { staging.claim_nonce(nonce, caller, START_MS + TTL_MS).await }
        })
        .await?;
        assert_all!(errors, Error::AlreadyClaimed);
    }
    Ok(())
}
