//! What a request's page has to know besides its fields. In JSON, these types are stored formats.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shared::Approvals;
use crate::digest::{Digest, Hasher};
use crate::staging::{Error, Principal, millis};

/// How long a decision waits for the caller's next call, at least.
pub(crate) const COLLECTED_WITHIN: Duration = Duration::from_hours(24);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Terms {
    /// A guard asks, so the fields are a tool's arguments, whose keys the model chose.
    Guard,
    /// The same, and the person may also allow the tool for this long. Format version 2 has no scope.
    Allowance { lasts_ms: u64, scope: Option<String> },
    /// Only one of the approvers can decide.
    Referral { requester: Person, approvers: Vec<Person> },
    /// The page leads on to a third party, which comes back with the state.
    Visit { address: String, state: String },
}

/// A principal as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Person {
    #[serde(with = "hex")]
    digest: Digest,
    pub name: Option<String>,
}

impl Person {
    pub(crate) fn of(principal: &Principal) -> Self {
        Self { digest: *principal.digest().as_bytes(), name: principal.name().map(str::to_owned) }
    }

    pub(super) fn unnamed(principal: &Principal) -> Self {
        Self { name: None, ..Self::of(principal) }
    }

    pub(crate) fn is(&self, principal: &Principal) -> bool {
        *principal.digest() == self.digest.into()
    }

    pub(crate) fn principal(&self) -> Principal {
        Principal::stored(self.digest.into(), self.name.as_deref())
    }
}

fn key(record: &str) -> Digest {
    Hasher::new("elicit terms v1").bytes(record).finish()
}

/// A visit's state leads to its record only for the person whom it was made for.
fn key_of_visit(state: &str, person: &Principal) -> Digest {
    Hasher::new("elicit visit v1").bytes(state).bytes(person.digest().as_bytes()).finish()
}

/// The notes of a record outlast it, since a late call or a late visitor is still told how it ended.
pub(super) fn outlasting(expires_at_ms: u64) -> u64 {
    expires_at_ms.saturating_add(2 * millis(COLLECTED_WITHIN))
}

impl Terms {
    pub(crate) fn scope(&self) -> Option<&str> {
        if let Self::Allowance { scope, .. } = self { scope.as_deref() } else { None }
    }

    pub(super) async fn keep(
        &self,
        approvals: &Approvals,
        record: &str,
        owner: &Principal,
        expires_at_ms: u64,
    ) -> Result<(), Error> {
        if let Self::Visit { state, .. } = self {
            approvals.keep_note(key_of_visit(state, owner), owner, &record, expires_at_ms).await?;
        }
        approvals.keep_note(key(record), owner, self, outlasting(expires_at_ms)).await
    }

    pub(super) async fn of(approvals: &Approvals, record: &str) -> Result<Option<Self>, Error> {
        approvals.read_note(key(record)).await
    }
}

/// The record of the visit that a third party has come back from with this state.
pub(super) async fn visited(approvals: &Approvals, state: &str, person: &Principal) -> Result<String, Error> {
    approvals.read_note(key_of_visit(state, person)).await?.ok_or(Error::NotFound)
}
