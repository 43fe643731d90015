//! What passes between a dialog and the page of one of its records: an answer, a reason, and how the call ended.
#![cfg_attr(not(feature = "pages"), allow(dead_code, reason = "half of this is the pages' side"))]

use std::time::Duration;

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::digest::{Digest, Hasher};
use super::settings::Dialogs;
use crate::seal;
use crate::staging::{self, Principal, millis};

/// How long a page can tell how its call ended.
const FATE_LASTS: Duration = Duration::from_hours(1);

/// What became of a record that its dialog has redeemed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fate {
    /// The call ended with a result.
    CarriedOut,
    /// The call ended with an error. It may have done what was approved before that.
    Failed,
    /// The handler never acted on it.
    Unused,
}

fn key(purpose: &str, record: &str) -> Digest {
    Hasher::new(purpose).bytes(record).finish()
}

const ANSWER: &str = "elicit page answer v1";
const REASON: &str = "elicit reason v1";
const FATE: &str = "elicit fate v1";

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
    ) -> Result<(), staging::Error> {
        let expires_at_ms = self.store().now().saturating_add(millis(FATE_LASTS));
        self.keep_note(key(FATE, record), principal, &fate, expires_at_ms).await
    }
}
