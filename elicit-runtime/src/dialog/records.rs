//! What passes between a dialog and the page of one of its records: a language, an answer, a reason, and how the call ended.
#![cfg_attr(not(feature = "pages"), allow(dead_code, reason = "half of this is the pages' side"))]

use std::time::Duration;

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::digest::{Digest, Hasher};
use super::settings::Dialogs;
use crate::seal;
use crate::staging::store::State;
use crate::staging::{self, Content, Kind, Principal, RecordId, Staged, millis};

/// How long a page can tell how its call ended.
const FATE_LASTS: Duration = Duration::from_secs(24 * 60 * 60);

/// A message that cannot head a page stands under this key of its record's fields. The action is then one of the
/// next two, which a page says in its own language.
pub(crate) const MESSAGE: &str = "message";
pub(crate) const GO_AHEAD: &str = "Go ahead?";
pub(crate) const PLEASE_FILL_IN: &str = "Please fill this in";

/// Where the request of a record stands.
pub(crate) enum Progress {
    Open(Content),
    /// It has been approved, and no call has come for it yet.
    Waiting,
    /// Its dialog has taken it, and has not ended.
    Running,
    Ended(Fate),
    /// Its dialog took it, and has run out of time with no word. Its process may have died.
    Lost,
    Denied,
    Withdrawn,
    Expired,
}

/// What became of a record that its dialog has redeemed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fate {
    /// The call ended with a result.
    CarriedOut,
    /// The call ended with an error. It may have done what was approved before that.
    Failed,
    /// The call ended with a question or a task of the tool's own, whose outcome we do not hear of.
    HandedOn,
    /// The handler never acted on it.
    Unused,
}

fn key(purpose: &str, record: &str) -> Digest {
    Hasher::new(purpose).bytes(record).finish()
}

/// A key that nobody else's visit to the record's page leads to.
pub(crate) fn own_key(purpose: &str, record: &str, principal: &Principal) -> Digest {
    Hasher::new(purpose).bytes(record).bytes(principal.digest().as_bytes()).finish()
}

const ANSWER: &str = "elicit page answer v1";
const REASON: &str = "elicit reason v1";
const FATE: &str = "elicit fate v1";
const LANGUAGE: &str = "elicit language v1";

impl Dialogs {
    /// Stores what was typed into a page, encrypted so that it opens for this record alone.
    pub(crate) async fn submit(
        &self,
        record: &str,
        principal: &Principal,
        content: &str,
    ) -> Result<(), staging::Error> {
        let sealed = self.key_ring().and_then(|keys| keys.seal(&key(ANSWER, record), content.as_bytes()));
        let sealed = sealed.map_err(|error| staging::Error::Unavailable(error.into()))?;
        self.store().submit(record, principal, sealed).await
    }

    pub(super) fn open_answer(&self, record: &str, sealed: &str) -> Result<Zeroizing<Vec<u8>>, seal::Error> {
        self.key_ring()?.open(&key(ANSWER, record), sealed).map(Zeroizing::new)
    }

    /// Denies a record. The model gets the reason, unless it is empty.
    pub(crate) async fn deny(
        &self,
        record: &str,
        principal: &Principal,
        reason: &str,
    ) -> Result<(), staging::Error> {
        if !reason.is_empty() {
            let expires_at_ms = self.store().resolve(record, principal).await?.expires_at_ms;
            // A "no" counts even where there is no room for its reason.
            let _logged = self.keep_note(key(REASON, record), principal, &reason, expires_at_ms).await;
        }
        self.store().deny(record, principal).await
    }

    pub(super) async fn reason(&self, record: &str) -> Result<Option<String>, staging::Error> {
        self.read_note(key(REASON, record)).await
    }

    pub(super) async fn report(
        &self,
        record: &str,
        principal: &Principal,
        fate: Fate,
        deadline_ms: u64,
    ) -> Result<(), staging::Error> {
        // A record that was redeemed lasts until its dialog's deadline, and with no fate it reads as in progress.
        let expires_at_ms = self.store().now().saturating_add(millis(FATE_LASTS)).max(deadline_ms);
        self.keep_note(own_key(FATE, record, principal), principal, &fate, expires_at_ms).await
    }

    pub(crate) async fn progress(
        &self,
        record: &str,
        principal: &Principal,
    ) -> Result<Progress, staging::Error> {
        let fate = async || self.read_note(own_key(FATE, record, principal)).await;
        let found = match self.store().read(RecordId::key_of(record)?).await {
            Err(staging::Error::NotFound) => {
                return fate().await?.map(Progress::Ended).ok_or(staging::Error::NotFound);
            }
            found => found?,
        };
        if found.principal != *principal.digest() {
            return Err(staging::Error::Foreign);
        }
        // Only the host's own page can run the action of a record that the host staged.
        if found.kind == Kind::Host {
            return Err(staging::Error::WrongKind);
        }
        Ok(match (found.state, found.is_live(self.store().now())) {
            (State::Pending, true) => Progress::Open(found.into()),
            (State::Approved, true) => Progress::Waiting,
            (State::Pending | State::Approved, false) => Progress::Expired,
            (State::Consumed, true) => fate().await?.map_or(Progress::Running, Progress::Ended),
            (State::Consumed, false) => fate().await?.map_or(Progress::Lost, Progress::Ended),
            (State::Denied, _) => Progress::Denied,
            (State::Withdrawn, _) => Progress::Withdrawn,
        })
    }

    pub(super) async fn keep_language(
        &self,
        staged: &Staged,
        principal: &Principal,
        language: &str,
    ) -> Result<(), staging::Error> {
        let expires_at_ms = staged.expires_at_ms.saturating_add(millis(FATE_LASTS));
        self.keep_note(own_key(LANGUAGE, staged.id.as_str(), principal), principal, &language, expires_at_ms)
            .await
    }

    /// The language of a record's dialog, if the host named one.
    pub(crate) async fn language_for(&self, record: &str, principal: &Principal) -> Option<String> {
        self.read_note(own_key(LANGUAGE, record, principal)).await.ok()?
    }
}
