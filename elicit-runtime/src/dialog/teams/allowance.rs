//! A tool that a person has allowed for a while. In JSON, [`Allowance`] is a stored format.

use serde::{Deserialize, Serialize};

use super::terms::outlasting;
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::settings::Dialogs;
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

impl Dialogs {
    pub(in crate::dialog) async fn allow(
        &self,
        person: &Principal,
        allowance: &Allowance,
        clicked_ms: u64,
    ) -> Result<(), Error> {
        let ended_ms = self.read_note::<u64>(key_of_end(person, &allowance.scope)).await?;
        if ended_ms.is_some_and(|ended_ms| ended_ms >= clicked_ms) {
            return Ok(());
        }
        self.file_note(
            key(person, &allowance.scope),
            Some(topic(person)),
            person,
            allowance,
            allowance.until_ms,
        )
        .await
    }

    pub(in crate::dialog) async fn is_allowed(&self, person: &Principal, scope: &str) -> Result<bool, Error> {
        Ok(self.read_note::<Allowance>(key(person, scope)).await?.is_some())
    }

    /// The soonest to end comes first.
    pub(crate) async fn allowances(&self, person: &Principal) -> Result<Vec<Allowance>, Error> {
        self.read_notes(topic(person)).await
    }

    pub(crate) async fn end_allowance(&self, person: &Principal, scope: &str) -> Result<(), Error> {
        if self.is_allowed(person, scope).await? {
            self.keep_note(key(person, scope), person, &(), 0).await?;
            let now_ms = self.store().now();
            self.keep_note(key_of_end(person, scope), person, &now_ms, outlasting(now_ms)).await?;
        }
        Ok(())
    }
}
