//! What waits for a person. The ids are sealed, so a dump of the store yields no link.

use std::collections::HashSet;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use super::terms::{Person, Terms};
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::records::own_key;
use crate::dialog::settings::Dialogs;
use crate::staging::{Error, Principal, RecordId, Staged};

/// A record on one person's list. In JSON, this is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listed {
    pub record: String,
    pub action: String,
    pub expires_at_ms: u64,
    /// Who is asking, if the request is for approvers.
    pub requester: Option<Person>,
}

fn topic(person: &Principal) -> Digest {
    Hasher::new("elicit list v1").bytes(person.digest().as_bytes()).finish()
}

impl Dialogs {
    /// Puts a record on the lists of its owner and its approvers. Its link works even where that fails.
    pub(in crate::dialog) async fn list(
        &self,
        staged: &Staged,
        action: &str,
        owner: &Principal,
        terms: Option<&Terms>,
    ) {
        let (requester, approvers) = match terms {
            Some(Terms::Referral { requester, approvers }) => (Some(requester.clone()), &approvers[..]),
            _ => (None, &[][..]),
        };
        let expires_at_ms = staged.expires_at_ms;
        let listed =
            &Listed { record: staged.id.to_string(), action: action.to_owned(), expires_at_ms, requester };
        let people = approvers.iter().map(Person::principal).chain([owner.clone()]);
        join_all(people.map(|person| {
            let key = own_key("elicit listed v1", &listed.record, &person);
            self.file_note(key, Some(topic(&person)), owner, listed, expires_at_ms)
        }))
        .await;
    }

    /// The records that are still pending, the soonest to expire first. It takes two calls of the store.
    pub(crate) async fn waiting_for(&self, person: &Principal) -> Result<Vec<Listed>, Error> {
        let listed: Vec<Listed> = self.read_notes(topic(person)).await?;
        let keys =
            listed.iter().map(|listed| RecordId::key_of(&listed.record)).collect::<Result<Vec<_>, _>>()?;
        let settled: HashSet<_> = self.store().settled(&keys).await?.into_iter().collect();
        Ok(listed
            .into_iter()
            .zip(keys)
            .filter(|(_, key)| !settled.contains(key))
            .map(|(listed, _)| listed)
            .collect())
    }
}
