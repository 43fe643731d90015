//! Limits, and the return of room.

use std::sync::Arc;

use super::rig::{ACTION, FIELDS, Rig, TTL_MS, TestResult};
use crate::staging::{Caller, Error, Fields, Kind, Limits, Nonce, Status};

pub(super) async fn a_full_store_evicts_nothing_and_recovers_when_records_expire(rig: Rig) -> TestResult {
    let limits = Limits { records: 2, ..Limits::default() };
    let neighbour = Rig::new(Arc::clone(&rig.store))?.limited(limits.clone())?;
    let rig = rig.limited(limits)?;
    for _ in 0..2 {
        let ids = [rig.stage(Kind::Host).await?, rig.stage(Kind::Host).await?];
        refuses!(rig.stage(Kind::Host), Error::Full);
        neighbour.stage(Kind::Host).await?;
        for id in &ids {
            rig.staging.consume(id, &rig.owner).await?;
        }
        refuses!(rig.stage(Kind::Host), Error::Full);
        rig.advance(TTL_MS);
    }
    Ok(())
}

pub(super) async fn fields_and_answers_count_against_the_bytes(rig: Rig) -> TestResult {
    let record = ACTION.len() + FIELDS.len();
    let rig = rig.limited(Limits { bytes: 2 * record, ..Limits::default() })?;
    let Rig { staging, owner, .. } = &rig;
    let answer = "é".repeat(record / 2);

    // The second round has room only if the sweep gave back the answer's bytes too.
    for _ in 0..2 {
        let id = rig.stage(Kind::Page).await?;
        refuses!(staging.submit(&id, owner, format!("{answer}!")), Error::Full);
        assert_eq!(staging.status(&id, owner).await?, Status::Pending);
        staging.submit(&id, owner, answer.clone()).await?;
        refuses!(rig.stage(Kind::Page), Error::Full);
        rig.advance(TTL_MS);
    }

    let id = rig.stage(Kind::Page).await?;
    staging.submit(&id, owner, answer).await?;
    staging.wipe(&id, owner).await?;
    let one_byte_more = Fields::from_json(FIELDS.replacen('e', "é", 1))?;
    refuses!(staging.stage(owner, ACTION, one_byte_more), Error::Full);
    rig.stage(Kind::Page).await?;
    Ok(())
}

pub(super) async fn the_quota_counts_only_live_pending_records_of_one_principal(rig: Rig) -> TestResult {
    let rig = rig.limited(Limits { pending_per_principal: 2, ..Limits::default() })?;
    let first = rig.stage(Kind::Host).await?;
    rig.stage(Kind::Approval).await?;
    refuses!(rig.stage(Kind::Page), Error::Quota);
    rig.staging.stage(&rig.stranger, ACTION, Fields::from_json(FIELDS)?).await?;

    rig.staging.deny(&first, &rig.owner).await?;
    rig.stage(Kind::Page).await?;
    rig.advance(TTL_MS - 1);
    refuses!(rig.stage(Kind::Page), Error::Quota);
    rig.advance(1);
    rig.stage(Kind::Page).await?;
    Ok(())
}

pub(super) async fn nonces_have_budgets_of_their_own(rig: Rig) -> TestResult {
    let rig = rig.limited(Limits { records: 1, nonces: 2, anonymous_nonces: 1, ..Limits::default() })?;
    let claim = |name, caller| {
        let until_ms = rig.staging.now() + TTL_MS;
        rig.staging.claim_nonce(Nonce::from([name; 16]), caller, until_ms)
    };
    for first in [0, 10] {
        claim(first, Caller::Anonymous).await?;
        refuses!(claim(first + 1, Caller::Anonymous), Error::Full);
        refuses!(claim(first, Caller::Anonymous), Error::AlreadyClaimed);
        refuses!(claim(first, Caller::Known), Error::AlreadyClaimed);
        claim(first + 1, Caller::Known).await?;
        rig.stage(Kind::Host).await?;
        claim(first + 2, Caller::Known).await?;
        refuses!(claim(first + 3, Caller::Known), Error::Full);
        rig.advance(TTL_MS);
    }
    Ok(())
}
