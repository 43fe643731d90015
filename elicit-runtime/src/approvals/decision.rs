//! Reading what was decided on a page, and taking an approval up.

use super::deciding::{Signature, Signed};
use super::history::History;
use super::outcome::{announce, seal_holder};
use super::shared::Approvals;
use crate::digest::Hasher;
use crate::staging::news::Presence;
use crate::staging::store::State;
use crate::staging::{DialogId, Error, Principal, RecordId};

/// What the owner of a request finds.
#[derive(Clone, Debug)]
pub(crate) enum Finding {
    /// The request is pending, or is approved and has yet to be taken up.
    Open {
        is_approved: bool,
        until_ms: u64,
    },
    /// Its approval is now taken up. `sealed` is what was typed into the page.
    Redeemed {
        sealed: Option<String>,
        signature: Option<Signature>,
    },
    Closed(Box<Closure>),
}

/// How a request has ended with nothing to act on.
#[derive(Clone, Debug)]
pub(crate) struct Closure {
    pub cause: Cause,
    /// A host's own page signs nothing, so the time of its denial is not known.
    pub at_ms: Option<u64>,
    pub reason: Option<String>,
    pub signature: Option<Signature>,
    /// It was somebody other than the owner who refused.
    pub is_by_approver: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Denied,
    TakenBack,
    Expired,
    /// It was approved, and nobody took that up in time.
    Uncollected,
    /// It was for approvers, and its approval is not signed by one of them.
    Unsigned,
}

/// Reads where a request stands, and changes nothing.
pub(crate) async fn look(approvals: &Approvals, record: &str, owner: &Principal) -> Result<Finding, Error> {
    let store = approvals.store();
    let (cause, at_ms) = match store.read(RecordId::key_of(record)?).await {
        Err(Error::NotFound) => (Cause::Expired, None),
        Err(error) => return Err(error),
        Ok(found) => match (found.state, found.is_live(store.now())) {
            (State::Denied, _) => (Cause::Denied, None),
            (State::Withdrawn, _) => (Cause::TakenBack, None),
            (state, true) => {
                return Ok(Finding::Open {
                    is_approved: state != State::Pending,
                    until_ms: found.expires_at_ms,
                });
            }
            (State::Pending, false) => (Cause::Expired, Some(found.expires_at_ms)),
            (State::Approved | State::Consumed, false) => (Cause::Uncollected, Some(found.expires_at_ms)),
        },
    };

    // A signature outlasts its record, so it also tells of a refusal whose record has been swept.
    let taken_back = Signed::TakingBack.signature(approvals, record).await?;
    let denial = Signed::Decision.signature(approvals, record).await?.filter(|it| it.denial.is_some());
    let (cause, signature) = match (cause, taken_back, denial) {
        (Cause::TakenBack, signature, _) | (Cause::Expired, signature @ Some(_), _) => {
            (Cause::TakenBack, signature)
        }
        (Cause::Denied, _, signature) | (Cause::Expired, _, signature @ Some(_)) => {
            (Cause::Denied, signature)
        }
        _ => (cause, None),
    };
    let reason = match &signature {
        Some(signature) => signature.denial.clone().filter(|reason| !reason.is_empty()),
        // Format version 2 kept a reason in a note of its own.
        None if cause == Cause::Denied => {
            approvals.read_note(Hasher::new("elicit reason v1").bytes(record).finish()).await?
        }
        None => None,
    };
    let is_by_approver = signature.as_ref().is_some_and(|signature| !signature.by.is(owner));
    let at_ms = signature.as_ref().map(|signature| signature.at_ms).or(at_ms);
    Ok(Finding::Closed(Box::new(Closure { cause, at_ms, reason, signature, is_by_approver })))
}

/// Uses an approval up for one `redeemer`, who may do so again until `until_ms`.
pub(crate) async fn redeem(
    approvals: &Approvals,
    (record, owner): (&str, &Principal),
    is_for_others: bool,
    (redeemer, until_ms): (DialogId, u64),
    process: Option<&Presence>,
) -> Result<Finding, Error> {
    let is_signed = is_for_others || approvals.is_audited;
    let signature = if is_signed { Signed::Decision.signature(approvals, record).await? } else { None };
    if is_for_others && !signature.as_ref().is_some_and(|it| it.denial.is_none() && !it.by.is(owner)) {
        let unsigned = Closure {
            cause: Cause::Unsigned,
            at_ms: None,
            reason: None,
            signature: None,
            is_by_approver: false,
        };
        return Ok(Finding::Closed(Box::new(unsigned)));
    }
    let taken_up = async {
        let holder = seal_holder(approvals, process);
        let take_up = |history: &mut History| (history.is_taken_up, history.holder) = (true, holder.clone());
        let history = History::update(approvals, (record, owner), until_ms, take_up).await?;
        let content = approvals.store().redeem(record, owner, redeemer, until_ms).await?;
        announce(approvals, record, owner, &history.approvers);
        Ok(content)
    };
    match taken_up.await {
        Ok(content) => Ok(Finding::Redeemed { sealed: content.answer, signature }),
        Err(Error::Withdrawn | Error::Expired | Error::NotFound) => look(approvals, record, owner).await,
        Err(error) => Err(error),
    }
}
