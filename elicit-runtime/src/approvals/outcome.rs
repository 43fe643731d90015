//! Where a request stands, and what its owner reports for that.

use serde::{Deserialize, Serialize};

pub(crate) use super::history::ApprovalOutcome;
use super::history::{self, History};
use super::shared::{Approvals, own_key};
use super::terms::Person;
use crate::staging::news::{Channel, Presence};
use crate::staging::store::State;
use crate::staging::{Content, Error, Kind, Principal, RecordId};

const HOLDER: &[u8] = b"elicit holder v1";

pub(crate) enum Progress {
    Open(Content),
    /// It has been approved, and no call has come for it yet.
    Waiting,
    /// Its approval has been taken up, and there is no outcome yet.
    Running,
    Ended(ApprovalOutcome),
}

pub(crate) struct Standing {
    pub progress: Progress,
    /// A record of format version 2 may have been swept before its outcome.
    pub action: Option<String>,
    pub series: Option<String>,
    /// The last call that waited for the request has gone, and no other has come.
    pub is_unattended: bool,
    /// Until when it can change. It has ended for good if this is `None`.
    pub changes_until_ms: Option<u64>,
    /// Where a change is announced.
    pub channels: Vec<Channel>,
}

/// An outcome in the history is the truth. Until there is one, the record tells, and then whether its holder lives.
pub(crate) async fn standing(
    approvals: &Approvals,
    record: &str,
    owner: &Principal,
) -> Result<Standing, Error> {
    use ApprovalOutcome::{Denied, Expired, Lost, ServerStopped, TakenBack, Unused};

    // The history is written before the record changes, so it is read after the record.
    let found = match approvals.store().read(RecordId::key_of(record)?).await {
        Err(Error::NotFound) => None,
        found => Some(found?),
    };
    let (history, now_ms) = (History::read(approvals, record).await?, approvals.store().now());
    if found.as_ref().is_some_and(|found| found.principal != *owner.digest())
        || history.as_ref().is_some_and(|history| !history.owner.is(owner))
    {
        return Err(Error::Foreign);
    }
    // Only the host's own page can run the action of a record that the host staged.
    if found.as_ref().is_some_and(|found| found.kind == Kind::Host) {
        return Err(Error::WrongKind);
    }
    let outcome = match &history {
        Some(history) => history.outcome,
        // Format version 2 kept an outcome in a note of its own.
        None => approvals.read_note(own_key("elicit fate v1", record, owner)).await?,
    };
    let action = history.as_ref().map(|it| &it.action).or(found.as_ref().map(|it| &it.action)).cloned();
    let until_ms = found.as_ref().map(|found| found.expires_at_ms);
    let mut progress = match (outcome, found, &history) {
        (Some(outcome), ..) => Progress::Ended(outcome),
        (None, Some(found), _) => match (found.state, found.is_live(now_ms)) {
            (State::Pending, true) => Progress::Open(found.into()),
            (State::Approved, true) => Progress::Waiting,
            (State::Consumed, true) => Progress::Running,
            (State::Pending | State::Approved, false) => Progress::Ended(Expired),
            (State::Consumed, false) => Progress::Ended(Lost),
            (State::Denied, _) => Progress::Ended(Denied),
            // A dialog writes an outcome before it withdraws its request.
            (State::Withdrawn, _) => Progress::Ended(if history.is_some() { TakenBack } else { Unused }),
        },
        (None, None, Some(history)) if history.is_taken_up => Progress::Ended(Lost),
        (None, None, Some(history)) if history.expires_at_ms <= now_ms => Progress::Ended(Expired),
        (None, None, _) => return Err(Error::NotFound),
    };

    let changes_until_ms = until_ms.filter(|_| !matches!(progress, Progress::Ended(_)));
    let mut channels = vec![history::channel(record)];
    if let Some(holder) =
        history.as_ref().and_then(|it| it.holder.as_ref()).filter(|_| changes_until_ms.is_some())
    {
        // A process with other keys is one from before a restart.
        let holder = open_holder(approvals, holder);
        channels.extend(holder);
        let is_present = match holder {
            Some(holder) => approvals.store().is_present(holder).await?,
            None => false,
        };
        if !is_present {
            progress =
                Progress::Ended(if matches!(progress, Progress::Running) { Lost } else { ServerStopped });
        }
    }
    let (series, is_unattended) =
        history.map_or_default(|history| (history.series, history.attention % 2 == 1));
    Ok(Standing { progress, action, series, is_unattended, changes_until_ms, channels })
}

pub(super) fn seal_holder(approvals: &Approvals, holder: Option<&Presence>) -> Option<String> {
    approvals.key_ring().ok()?.seal(HOLDER, &holder?.channel).ok()
}

fn open_holder(approvals: &Approvals, sealed: &str) -> Option<Channel> {
    approvals.key_ring().ok()?.open(HOLDER, sealed).ok()?.try_into().ok()
}

/// Tells the request's page and the lists that it is on to look again.
pub(super) fn announce(approvals: &Approvals, record: &str, owner: &Principal, approvers: &[Person]) {
    let people = approvers.iter().map(Person::principal).chain([owner.clone()]);
    let channels = people.map(|person| history::list_channel(&person)).chain([history::channel(record)]);
    approvals.store().announce(&channels.collect::<Vec<_>>());
}

/// Changes a request's history, and announces that.
pub(super) async fn report(
    approvals: &Approvals,
    (record, owner): (&str, &Principal),
    until_ms: u64,
    change: impl Fn(&mut History),
) -> Result<(), Error> {
    let history = History::update(approvals, (record, owner), until_ms, change).await?;
    announce(approvals, record, owner, &history.approvers);
    Ok(())
}

/// Says whether this process now works on a request that was approved in an earlier call, or has put it away.
#[cfg(feature = "fleet")]
pub(crate) async fn report_holding(
    approvals: &Approvals,
    request: (&str, &Principal),
    (process, is_holding): (&Presence, bool),
    until_ms: u64,
) -> Result<(), Error> {
    let change = |history: &mut History| {
        let is_ours =
            history.holder.as_ref().and_then(|it| open_holder(approvals, it)) == Some(process.channel);
        if is_holding || is_ours {
            history.holder = seal_holder(approvals, is_holding.then_some(process));
        }
    };
    report(approvals, request, until_ms, change).await
}

/// What the owner of a request tells its page. Each update may be made twice. In JSON, this is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PageUpdate {
    /// Nobody waits for the request any more, for this reason.
    Withdraw(ApprovalOutcome),
    /// What was typed into the page has been taken, and can be erased.
    Wipe,
    Report(ApprovalOutcome),
    /// Calls have left the request or come back to it this many times.
    /// Unlike a flag, a count cannot be overwritten by an earlier update that arrives late.
    Attention(u64),
}

impl PageUpdate {
    pub(crate) async fn make(
        self,
        approvals: &Approvals,
        record: &str,
        owner: &Principal,
    ) -> Result<(), Error> {
        let (store, request) = (approvals.store(), (record, owner));
        match self {
            Self::Withdraw(why) => {
                report(approvals, request, store.now(), |history| _ = history.outcome.get_or_insert(why))
                    .await?;
                match store.withdraw(record, owner).await {
                    // It may have been redeemed for a handler that stopped waiting just then.
                    Err(Error::Consumed | Error::Expired) => store.wipe(record, owner).await,
                    withdrawn => withdrawn,
                }
            }
            Self::Wipe => store.wipe(record, owner).await,
            Self::Report(outcome) => {
                report(approvals, request, store.now(), |history| history.outcome = Some(outcome)).await
            }
            Self::Attention(count) => {
                report(approvals, request, store.now(), |history| {
                    history.attention = history.attention.max(count)
                })
                .await
            }
        }
    }
}
