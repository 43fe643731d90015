//! What only a direct call of the store can show.

use super::rig::{Rig, START_MS, TTL_MS, TestResult};
use crate::staging::{
    Caller, Error, Kind, Nonce, RecordId,
    store::{Digest, StoreError},
};

pub(super) async fn the_id_is_random_and_stays_the_same(rig: Rig) -> TestResult {
    let id = rig.store.id().await?;
    assert_eq!(id, rig.store.id().await?);
    // The constants that people write. A random id is like one of them once in ten million times.
    let distinct = id.iter().collect::<std::collections::HashSet<_>>().len();
    let is_text = id.iter().all(|byte| byte.is_ascii_graphic() || b" \0".contains(byte));
    assert!(distinct > 6 && !is_text && !id.is_sorted(), "the id {id:?} is not random");
    Ok(())
}

pub(super) async fn an_insert_never_overwrites(rig: Rig) -> TestResult {
    let key = RecordId::key_of(rig.stage(Kind::Host).await?.as_str())?;
    let scope = rig.staging.scope();
    let first = rig.store.get(scope, key).await?.ok_or("not stored")?;
    let mut second = first.clone();
    second.action.push('!');
    refuses!(rig.store.insert(scope, key, &second), StoreError::Duplicate);
    assert_eq!(rig.store.get(scope, key).await?, Some(first));
    Ok(())
}

pub(super) async fn settled_names_every_key_that_is_not_pending_and_live(rig: Rig) -> TestResult {
    let expired = rig.stage(Kind::Approval).await?;
    rig.advance(TTL_MS);
    let pending = rig.stage(Kind::Approval).await?;
    let approved = rig.stage(Kind::Approval).await?;
    rig.staging.approve(&approved, &rig.owner).await?;

    let key = |id: &RecordId| RecordId::key_of(id.as_str());
    let mut expected = vec![key(&expired)?, key(&approved)?, Digest::from([0; 32])];
    let asked = [&expected[..1], &[key(&pending)?], &expected[1..]].concat();
    let mut settled = rig.store.settled(rig.staging.scope(), &asked).await?;
    expected.sort();
    settled.sort();
    assert_eq!(settled, expected);
    assert_eq!(rig.store.settled(rig.staging.scope(), &[]).await?, []);
    Ok(())
}

pub(super) async fn a_sweep_takes_a_batch_of_only_what_has_expired(rig: Rig) -> TestResult {
    let staging = &rig.staging;
    let (old_nonce, live_nonce) = (Nonce::random()?, Nonce::random()?);
    let old = rig.stage(Kind::Host).await?;
    staging.consume(&old, &rig.owner).await?;
    for _ in 0..2 {
        rig.stage(Kind::Host).await?;
    }
    let claim = |nonce, ms| staging.claim_nonce(nonce, Caller::Known, START_MS + ms);
    claim(old_nonce, TTL_MS).await?;
    claim(live_nonce, TTL_MS + 1).await?;
    rig.advance(1);
    let live = rig.stage(Kind::Host).await?;
    rig.advance(TTL_MS - 1);

    for removed in [2 + 1, 1, 0] {
        assert_eq!(rig.store.sweep(staging.scope(), 2).await?, removed);
    }
    refuses!(staging.resolve(&old, &rig.owner), Error::NotFound);
    staging.resolve(&live, &rig.owner).await?;
    refuses!(claim(live_nonce, 2 * TTL_MS), Error::AlreadyClaimed);
    Ok(claim(old_nonce, 2 * TTL_MS).await?)
}
