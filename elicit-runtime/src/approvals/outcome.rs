//! Where a request stands, as its page tells it, and what its owner reports for that.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shared::{Approvals, own_key};
use crate::staging::store::{Note, State};
use crate::staging::{Content, Error, Kind, Principal, RecordId, millis};

/// How long a page can tell what became of its approval.
const KEPT_FOR: Duration = Duration::from_hours(24);

const OUTCOME: &str = "elicit fate v1";
const ATTENTION: &str = "elicit attention v1";

pub(crate) enum Progress {
    Open(Content),
    /// It has been approved, and no call has come for it yet.
    Waiting,
    /// Its approval has been taken up, and there is no outcome yet.
    Running,
    Ended(ApprovalOutcome),
    /// Its approval was taken up, and no outcome was reported in time. The process may have died.
    Lost,
    Denied,
    Withdrawn,
    Expired,
}

/// What became of an approval that was taken up. In JSON, this is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ApprovalOutcome {
    /// The call ended with a result.
    CarriedOut,
    /// The call ended with an error. It may have done what was approved before that.
    Failed,
    /// The call ended with a question or a task of the tool's own, whose outcome we do not hear of.
    HandedOn,
    /// The handler never acted on it.
    Unused,
}

pub(crate) async fn progress(
    approvals: &Approvals,
    record: &str,
    owner: &Principal,
) -> Result<Progress, Error> {
    let outcome = async || approvals.read_note(own_key(OUTCOME, record, owner)).await;
    let found = match approvals.store().read(RecordId::key_of(record)?).await {
        Err(Error::NotFound) => return outcome().await?.map(Progress::Ended).ok_or(Error::NotFound),
        found => found?,
    };
    if found.principal != *owner.digest() {
        return Err(Error::Foreign);
    }
    // Only the host's own page can run the action of a record that the host staged.
    if found.kind == Kind::Host {
        return Err(Error::WrongKind);
    }
    Ok(match (found.state, found.is_live(approvals.store().now())) {
        (State::Pending, true) => Progress::Open(found.into()),
        (State::Approved, true) => Progress::Waiting,
        (State::Pending | State::Approved, false) => Progress::Expired,
        (State::Consumed, true) => outcome().await?.map_or(Progress::Running, Progress::Ended),
        (State::Consumed, false) => outcome().await?.map_or(Progress::Lost, Progress::Ended),
        (State::Denied, _) => Progress::Denied,
        (State::Withdrawn, _) => Progress::Withdrawn,
    })
}

/// Whether the last call that waited for this request has gone, and no other has come.
pub(crate) async fn is_unattended(approvals: &Approvals, record: &str, owner: &Principal) -> bool {
    let note = approvals.store().note(own_key(ATTENTION, record, owner).into()).await;
    note.is_ok_and(|note| note.is_some_and(|note| note.version % 2 == 1))
}

/// What the owner of a request tells its page. Each update may be made twice. In JSON, this is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PageUpdate {
    /// Nobody waits for the request any more.
    Withdraw,
    /// What was typed into the page has been taken, and can be erased.
    Wipe,
    Report(ApprovalOutcome),
    /// Calls have left the request or come back to it this many times, so an odd number means that none waits.
    /// Unlike a flag, a count cannot be overwritten by an earlier update that arrives late.
    Attention(u64),
}

impl PageUpdate {
    /// A record that was redeemed lasts until `redeemed_until_ms`, and its outcome has to last as long.
    pub(crate) async fn make(
        self,
        approvals: &Approvals,
        record: &str,
        owner: &Principal,
        redeemed_until_ms: u64,
    ) -> Result<(), Error> {
        let store = approvals.store();
        let expires_at_ms = store.now().saturating_add(millis(KEPT_FOR)).max(redeemed_until_ms);
        let report = async |outcome: ApprovalOutcome| {
            approvals.keep_note(own_key(OUTCOME, record, owner), owner, &outcome, expires_at_ms).await
        };
        match self {
            Self::Withdraw => match store.withdraw(record, owner).await {
                // It was redeemed for a handler that stopped waiting just then.
                Err(Error::Consumed) => {
                    store.wipe(record, owner).await.and(report(ApprovalOutcome::Unused).await)
                }
                Err(Error::Expired) => store.wipe(record, owner).await,
                withdrawn => withdrawn,
            },
            Self::Wipe => store.wipe(record, owner).await,
            Self::Report(outcome) => report(outcome).await,
            // The note's version is the count.
            Self::Attention(count) => loop {
                let key = own_key(ATTENTION, record, owner);
                let version = store.note(key.into()).await?.map_or(1, |held| held.version + 1);
                if version > count {
                    return Ok(());
                }
                let note = approvals.new_note(&key, owner, &(), expires_at_ms)?;
                store.write_note(key.into(), Note { version, ..note }).await?;
            },
        }
    }
}
