//! What is remembered of a request until a week after its end. It holds no fields and no answers.
//!
//! A history is encrypted with a key that is made from the request's link. So it opens after a restart with other keys,
//! and a dump of the store does not open it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shared::Approvals;
use super::terms::Person;
use crate::digest::{Digest, Hasher};
use crate::seal::Keys;
use crate::staging::news::Channel;
use crate::staging::store::Note;
use crate::staging::{Error, Principal, RecordId, millis};

const KEPT_FOR: Duration = Duration::from_hours(7 * 24);

/// Histories count against this many shares of their own, and so never against that of a person.
const SHARES: u8 = 8;

/// A history is filed under the period in which it expires, so that the oldest can be found.
const PERIOD: Duration = Duration::from_hours(6);

/// The last history to expire is that of a request which approvers have had for a week.
const MOST_PERIODS: u64 = 64;

const FORGOTTEN_AT_ONCE: usize = 16;

/// A new history is padded by this many bytes, so that no later change needs more room.
const ROOM_TO_GROW: usize = 160;

/// In JSON, this is a stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct History {
    pub action: String,
    pub owner: Person,
    /// Who decides, if that is not the owner.
    pub approvers: Vec<Person>,
    /// The language that the request was made in, if the host named one.
    pub language: Option<String>,
    /// Requests that follow each other have the same.
    pub series: Option<String>,
    /// When the request expires if nobody decides.
    pub expires_at_ms: u64,
    /// The channel of the process without which the request cannot go on, encrypted with that process's keys.
    pub holder: Option<String>,
    /// How often a call has left the request or come back to it, so an odd number means that none waits.
    pub attention: u64,
    /// This is set before the approval is used up.
    pub is_taken_up: bool,
    pub outcome: Option<ApprovalOutcome>,
}

/// How a request has ended. In JSON, this is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ApprovalOutcome {
    /// The call ended with a result.
    CarriedOut,
    /// The call ended with an error. It may have done what was approved before that.
    Failed,
    /// The same, after the person had said no to a later question.
    RefusedLater,
    /// The call ended with a question or a task of the tool's own, whose outcome we do not hear of.
    HandedOn,
    /// The approval was taken up, and no outcome was reported.
    Lost,

    // The handler never acted on these.
    Denied,
    TakenBack,
    Expired,
    /// The audit trail did not take the decision.
    Unrecorded,
    ServerStopped,
    /// The call gave the question up for any other reason.
    Unused,
}

fn key(record: &str) -> Digest {
    Hasher::new("elicit history v1").bytes(record).finish()
}

fn cipher(record: &str) -> Keys {
    Keys::new(&Hasher::new("elicit history key v1").bytes(record).finish())
}

fn share(record: &str) -> Digest {
    Hasher::new("elicit history share v1").bytes([key(record)[0] % SHARES]).finish()
}

fn topic(share: Digest, expires_at_ms: u64) -> Digest {
    let period = expires_at_ms / millis(PERIOD);
    Hasher::new("elicit history period v1").bytes(share).bytes(period.to_le_bytes()).finish()
}

/// Where it is announced that a request has changed.
pub(crate) fn channel(record: &str) -> Channel {
    Hasher::new("elicit request news v1").bytes(record).finish()
}

/// Where it is announced that a request on this person's list has changed, or one of their allowances.
pub(crate) fn list_channel(person: &Principal) -> Channel {
    Hasher::new("elicit list news v1").bytes(person.digest().as_bytes()).finish()
}

impl History {
    pub(super) fn new(action: String, owner: &Principal, expires_at_ms: u64) -> Self {
        let (owner, (approvers, language, series, holder, attention, is_taken_up, outcome)) =
            (Person::unnamed(owner), Default::default());
        Self {
            action,
            owner,
            approvers,
            language,
            series,
            expires_at_ms,
            holder,
            attention,
            is_taken_up,
            outcome,
        }
    }

    pub(crate) async fn read(approvals: &Approvals, record: &str) -> Result<Option<Self>, Error> {
        let note = approvals.store().note(key(record).into()).await?;
        Ok(note.and_then(|note| Self::open(approvals, record, &note)).map(|(history, _)| history))
    }

    /// Also gives the size of its text.
    fn open(approvals: &Approvals, record: &str, note: &Note) -> Option<(Self, usize)> {
        let text = cipher(record).open(&key(record), &note.body).ok()?;
        note.is_live(approvals.store().now()).then_some((serde_json::from_slice(&text).ok()?, text.len()))
    }

    /// Writes the history of a new request, unless an earlier try has done so.
    pub(super) async fn begin(&self, approvals: &Approvals, record: &str) -> Result<(), Error> {
        self.write(approvals, record, (1, None), self.expires_at_ms).await.map(drop)
    }

    /// Changes a history, and keeps it until at least a week after `until_ms`. A request that has none gets one from its record.
    pub(super) async fn update(
        approvals: &Approvals,
        (record, owner): (&str, &Principal),
        until_ms: u64,
        change: impl Fn(&mut Self),
    ) -> Result<Self, Error> {
        loop {
            let held = approvals.store().note(key(record).into()).await?;
            let (mut history, size) = match held.as_ref().and_then(|note| Self::open(approvals, record, note))
            {
                Some((history, size)) => (history, Some(size)),
                None => {
                    let found = approvals.store().read(RecordId::key_of(record)?).await?;
                    (Self::new(found.action, owner, found.expires_at_ms), None)
                }
            };
            change(&mut history);
            let kept_until_ms = held.as_ref().map_or(0, |held| held.expires_at_ms);
            let until_ms = until_ms.max(kept_until_ms.saturating_sub(millis(KEPT_FOR)));
            if history
                .write(approvals, record, (held.map_or(1, |held| held.version + 1), size), until_ms)
                .await?
            {
                return Ok(history);
            }
        }
    }

    /// Gives false if another write came first. A request goes on without a history if there is no room for one.
    async fn write(
        &self,
        approvals: &Approvals,
        record: &str,
        (version, size): (u64, Option<usize>),
        until_ms: u64,
    ) -> Result<bool, Error> {
        let mut text = serde_json::to_vec(self).map_err(|error| Error::Unavailable(error.into()))?;
        text.resize(size.unwrap_or(text.len() + ROOM_TO_GROW).max(text.len()), b' ');
        let body =
            cipher(record).seal(&key(record), &text).map_err(|error| Error::Unavailable(error.into()))?;
        let (share, expires_at_ms) = (share(record), until_ms.saturating_add(millis(KEPT_FOR)));
        let topic = Some(topic(share, expires_at_ms).into());
        let note = Note { principal: share.into(), topic, version, body, expires_at_ms };
        loop {
            match approvals.store().write_note(key(record).into(), note.clone()).await {
                Err(Error::Quota | Error::Full) if forget_the_oldest(approvals, share).await? => {}
                Err(Error::Quota | Error::Full) => return Ok(true),
                written => return written,
            }
        }
    }
}

/// Makes room in a share. Gives false if it has nothing left to forget.
async fn forget_the_oldest(approvals: &Approvals, share: Digest) -> Result<bool, Error> {
    let store = approvals.store();
    for period in 0..MOST_PERIODS {
        let mut notes =
            store.notes(topic(share, store.now().saturating_add(period * millis(PERIOD))).into()).await?;
        if notes.is_empty() {
            continue;
        }
        notes.sort_by_key(|(_, note)| note.expires_at_ms);
        for (key, note) in notes.into_iter().take(FORGOTTEN_AT_ONCE) {
            let forgotten = Note { version: note.version + 1, body: String::new(), expires_at_ms: 0, ..note };
            store.write_note(key, forgotten).await?;
        }
        return Ok(true);
    }
    Ok(false)
}
