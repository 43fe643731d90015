//! What a record's page has to know besides its fields. In JSON, these types are stored formats.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::COLLECTED_WITHIN;
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::hook::Hook;
use crate::dialog::settings::Dialogs;
use crate::staging::{self, Principal, Staged, millis};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Terms {
    /// A guard asks, so the fields are a tool's arguments, whose keys the model chose.
    Guard,
    /// The same, and the person may also allow the tool for this long.
    Allowance { lasts_ms: u64 },
    /// Only one of the approvers can decide.
    Referral { requester: Person, approvers: Vec<Person> },
    /// The page leads on to a third party, which comes back with the state.
    Visit { address: String, state: String },
}

/// What a question adds to its record.
#[derive(Clone)]
pub(crate) struct Rider {
    pub terms: Terms,
    /// For a referral: how long its record waits, and who is handed its link.
    pub referred: Option<(Duration, Arc<Hook<String, ()>>)>,
}

/// A principal as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Person {
    #[serde(with = "hex")]
    digest: Digest,
    pub name: Option<String>,
}

/// Who decided on a page, and when.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Signature {
    pub by: Person,
    pub at_ms: u64,
    /// `None` is a yes, and a no has its reason, which may be empty.
    pub denial: Option<String>,
    pub allows_until_ms: Option<u64>,
}

impl Person {
    pub(super) fn of(principal: &Principal) -> Self {
        Self { digest: *principal.digest().as_bytes(), name: principal.name().map(str::to_owned) }
    }

    pub(crate) fn is(&self, principal: &Principal) -> bool {
        *principal.digest() == self.digest.into()
    }

    pub(crate) fn principal(&self) -> Principal {
        Principal::stored(self.digest.into(), self.name.as_deref())
    }
}

impl From<Terms> for Rider {
    fn from(terms: Terms) -> Self {
        Self { terms, referred: None }
    }
}

fn key(record: &str) -> Digest {
    Hasher::new("elicit terms v1").bytes(record).finish()
}

/// The notes of a record outlast it, since a late call or a late visitor is still told how it ended.
pub(super) fn outlasting(expires_at_ms: u64) -> u64 {
    expires_at_ms.saturating_add(2 * millis(COLLECTED_WITHIN))
}

impl Dialogs {
    pub(in crate::dialog) async fn keep_terms(
        &self,
        staged: &Staged,
        owner: &Principal,
        terms: &Terms,
    ) -> Result<(), staging::Error> {
        if let Terms::Visit { state, .. } = terms {
            self.expect_back(state, staged, owner).await?;
        }
        self.keep_note(key(staged.id.as_str()), owner, terms, outlasting(staged.expires_at_ms)).await
    }

    pub(super) async fn terms(&self, record: &str) -> Result<Option<Terms>, staging::Error> {
        self.read_note(key(record)).await
    }
}
