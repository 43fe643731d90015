//! The conditions and effects of compare-and-set, as the lifecycle relies on them.

use std::sync::Arc;

use super::rig::{Rig, START_MS, TTL_MS, TestResult};
use crate::staging::{Caller, DialogId, Error, Fields, Kind, Nonce, Status};

pub(super) async fn content_comes_back_exactly(rig: Rig) -> TestResult {
    let Rig { staging, owner, .. } = &rig;
    let awkward = "nul \0, ' \\ $1 %, \u{202e}, e\u{301}, \u{10ffff}, 🦀";
    let text = " {\"z\": [0.10, -0.0, 1E+2, 5e-324, 340282366920938463463374607431768211455],\n\
        \"a\": \"\\u0000 \\u00e9 e\u{301} \u{ffff} 🦀\"} ";
    let fields = Fields::from_json(text)?;
    let id = staging.stage_page(owner, awkward, fields).await?.id;

    let shown = staging.resolve(&id, owner).await?;
    assert_eq!((shown.kind, shown.expires_at_ms), (Kind::Page, START_MS + TTL_MS));
    assert_eq!((&*shown.action, shown.fields.as_json()), (awkward, text));
    staging.submit(&id, owner, awkward.to_owned()).await?;
    let redeemed = staging.redeem(&id, owner, DialogId::random()?, 0).await?;
    assert_eq!(redeemed.content, shown);
    assert_eq!(redeemed.answer.as_deref(), Some(awkward));

    let blank = rig.stage(Kind::Page).await?;
    staging.submit(&blank, owner, String::new()).await?;
    assert_eq!(rig.stored_answer(&blank).await?.as_deref(), Some(""));
    Ok(())
}

pub(super) async fn a_stranger_learns_nothing_and_changes_nothing(rig: Rig) -> TestResult {
    let (staging, stranger) = (&rig.staging, &rig.stranger);
    for kind in [Kind::Host, Kind::Approval, Kind::Page] {
        let id = rig.stage(kind).await?;
        refuses!(staging.resolve(&id, stranger), Error::Foreign);
        refuses!(staging.wait(&id, stranger), Error::Foreign);
        refuses!(staging.consume(&id, stranger), Error::Foreign);
        refuses!(staging.approve(&id, stranger), Error::Foreign);
        refuses!(staging.submit(&id, stranger, "x".into()), Error::Foreign);
        refuses!(staging.deny(&id, stranger), Error::Foreign);
        refuses!(staging.withdraw(&id, stranger), Error::Foreign);
        assert_eq!(staging.status(&id, &rig.owner).await?, Status::Pending);
    }
    let id = rig.stage(Kind::Page).await?;
    staging.submit(&id, &rig.owner, "x".into()).await?;
    refuses!(staging.redeem(&id, stranger, DialogId::random()?, 0), Error::Foreign);
    refuses!(staging.wipe(&id, stranger), Error::Foreign);
    assert!(rig.stored_answer(&id).await?.is_some());
    Ok(())
}

pub(super) async fn kinds_cannot_be_mixed(rig: Rig) -> TestResult {
    let Rig { staging, owner, .. } = &rig;
    let host = rig.stage(Kind::Host).await?;
    let approval = rig.stage(Kind::Approval).await?;
    let page = rig.stage(Kind::Page).await?;
    for id in [&approval, &page] {
        refuses!(staging.consume(id, owner), Error::WrongKind);
    }
    for id in [&host, &page] {
        refuses!(staging.approve(id, owner), Error::WrongKind);
    }
    for id in [&host, &approval] {
        refuses!(staging.submit(id, owner, "x".into()), Error::WrongKind);
    }
    staging.consume(&host, owner).await?;
    refuses!(staging.redeem(&host, owner, DialogId::random()?, 0), Error::WrongKind);
    Ok(())
}

pub(super) async fn a_decision_is_final_and_is_named_before_expiry(rig: Rig) -> TestResult {
    let Rig { staging, owner, .. } = &rig;
    let consumed = rig.stage(Kind::Host).await?;
    let approved = rig.stage(Kind::Approval).await?;
    let denied = rig.stage(Kind::Approval).await?;
    let withdrawn = rig.stage(Kind::Approval).await?;
    staging.consume(&consumed, owner).await?;
    staging.approve(&approved, owner).await?;
    staging.deny(&denied, owner).await?;
    staging.withdraw(&withdrawn, owner).await?;
    for elapsed in [0, TTL_MS] {
        rig.advance(elapsed);
        refuses!(staging.consume(&consumed, owner), Error::Consumed);
        refuses!(staging.withdraw(&consumed, owner), Error::Consumed);
        refuses!(staging.deny(&approved, owner), Error::Approved);
        refuses!(staging.approve(&denied, owner), Error::Denied);
        refuses!(staging.approve(&withdrawn, owner), Error::Withdrawn);
    }
    Ok(())
}

pub(super) async fn a_record_expires_at_its_time_without_a_sweep(rig: Rig) -> TestResult {
    let Rig { staging, owner, .. } = &rig;
    let (early, late) = (rig.stage(Kind::Host).await?, rig.stage(Kind::Host).await?);
    rig.advance(TTL_MS - 1);
    staging.consume(&early, owner).await?;
    rig.advance(1);
    refuses!(staging.resolve(&late, owner), Error::Expired);
    refuses!(staging.consume(&late, owner), Error::Expired);
    refuses!(staging.deny(&late, owner), Error::Expired);
    Ok(())
}

pub(super) async fn only_one_dialog_redeems_and_it_may_do_so_again(rig: Rig) -> TestResult {
    let Rig { staging, owner, .. } = &rig;
    let id = rig.stage(Kind::Approval).await?;
    let (ours, theirs) = (DialogId::random()?, DialogId::random()?);
    refuses!(staging.redeem(&id, owner, ours, 0), Error::Pending);
    staging.approve(&id, owner).await?;
    let first = staging.redeem(&id, owner, ours, 0).await?;
    staging.wipe(&id, owner).await?;
    refuses!(staging.redeem(&id, owner, theirs, 0), Error::Consumed);
    assert_eq!(staging.redeem(&id, owner, ours, 0).await?, first);
    Ok(())
}

pub(super) async fn approving_and_redeeming_move_the_expiry_out_but_never_back(rig: Rig) -> TestResult {
    let Rig { staging, owner, .. } = &rig;
    let (id, dialog) = (rig.stage(Kind::Approval).await?, DialogId::random()?);
    rig.advance(TTL_MS - 1);
    staging.approve(&id, owner).await?;
    let renewed = staging.now() + TTL_MS;
    rig.advance(TTL_MS - 1);
    let far = renewed + 10 * TTL_MS;
    for (keep_until_ms, expected) in [(0, renewed), (far, far), (renewed, far)] {
        let redeemed = staging.redeem(&id, owner, dialog, keep_until_ms).await?;
        assert_eq!(redeemed.content.expires_at_ms, expected);
    }
    rig.advance(1);
    assert_eq!(rig.store.sweep(staging.scope(), 10).await?, 0);
    rig.advance(10 * TTL_MS);
    refuses!(staging.redeem(&id, owner, dialog, u64::MAX), Error::Expired);
    Ok(())
}

pub(super) async fn wiping_and_withdrawing_erase_the_answer(rig: Rig) -> TestResult {
    let Rig { staging, owner, .. } = &rig;
    let (withdrawn, wiped) = (rig.stage(Kind::Page).await?, rig.stage(Kind::Page).await?);
    for id in [&withdrawn, &wiped] {
        staging.submit(id, owner, "sealed".into()).await?;
    }
    staging.withdraw(&withdrawn, owner).await?;
    assert_eq!(rig.stored_answer(&withdrawn).await?, None);

    staging.redeem(&wiped, owner, DialogId::random()?, 0).await?;
    rig.advance(TTL_MS);
    assert!(rig.stored_answer(&wiped).await?.is_some());
    staging.wipe(&wiped, owner).await?;
    assert_eq!(rig.stored_answer(&wiped).await?, None);
    Ok(())
}

pub(super) async fn namespaces_share_nothing(rig: Rig) -> TestResult {
    let other = Rig::new(Arc::clone(&rig.store))?;
    let (id, nonce) = (rig.stage(Kind::Host).await?, Nonce::random()?);
    refuses!(other.staging.consume(&id, &rig.owner), Error::NotFound);
    for staging in [&rig.staging, &other.staging] {
        staging.claim_nonce(nonce, Caller::Known, START_MS + 1).await?;
    }
    assert_ne!(rig.staging.store_id().await?, other.staging.store_id().await?);

    other.advance(TTL_MS);
    assert_eq!(rig.store.sweep(other.staging.scope(), 10).await?, 1);
    rig.staging.consume(&id, &rig.owner).await?;
    Ok(())
}
