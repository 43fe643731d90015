//! A tool that a person has allowed for a while. In JSON, [`Allowance`] is a stored format.

use serde::{Deserialize, Serialize};

use super::history::list_channel;
use super::shared::Approvals;
use super::terms::outlasting;
use crate::digest::{Digest, Hasher};
use crate::staging::{Error, Principal};

#[derive(Serialize, Deserialize)]
pub(crate) struct Allowance {
    /// Stands for the server, the tool and the OAuth client together.
    pub scope: String,
    pub tool: String,
    pub oauth_client: Option<String>,
    pub until_ms: u64,
}

fn key(person: &Principal, scope: &str) -> Digest {
    Hasher::new("elicit allowance v1").bytes(person.digest().as_bytes()).bytes(scope).finish()
}

/// When the person last ended the allowance. A click from before then, whose call comes late, does not bring it back.
fn key_of_end(person: &Principal, scope: &str) -> Digest {
    Hasher::new("elicit allowance end v1").bytes(key(person, scope)).finish()
}

fn topic(person: &Principal) -> Digest {
    Hasher::new("elicit allowances v1").bytes(person.digest().as_bytes()).finish()
}

impl Allowance {
    pub(crate) async fn grant(
        &self,
        approvals: &Approvals,
        person: &Principal,
        clicked_ms: u64,
    ) -> Result<(), Error> {
        let ended_ms = approvals.read_note::<u64>(key_of_end(person, &self.scope)).await?;
        if ended_ms.is_some_and(|ended_ms| ended_ms >= clicked_ms) {
            return Ok(());
        }
        let key = key(person, &self.scope);
        let note = approvals.new_note(&key, person, self, self.until_ms)?;
        approvals.replace_note(key, Some(topic(person)), note).await?;
        approvals.store().announce(&[list_channel(person)]);
        Ok(())
    }

    pub(crate) async fn exists(
        approvals: &Approvals,
        person: &Principal,
        scope: &str,
    ) -> Result<bool, Error> {
        Ok(approvals.read_note::<Self>(key(person, scope)).await?.is_some())
    }

    /// The soonest to end comes first.
    pub(crate) async fn all(approvals: &Approvals, person: &Principal) -> Result<Vec<Self>, Error> {
        approvals.read_notes(topic(person)).await
    }

    pub(crate) async fn end(approvals: &Approvals, person: &Principal, scope: &str) -> Result<(), Error> {
        if Self::exists(approvals, person, scope).await? {
            approvals.keep_note(key(person, scope), person, &(), 0).await?;
            let now_ms = approvals.store().now();
            approvals.keep_note(key_of_end(person, scope), person, &now_ms, outlasting(now_ms)).await?;
            approvals.store().announce(&[list_channel(person)]);
        }
        Ok(())
    }
}
