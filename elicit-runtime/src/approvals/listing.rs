//! What waits for a person. The ids are sealed, so a dump of the store yields no link.

use std::collections::HashSet;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use super::shared::{Approvals, own_key};
use super::terms::Person;
use crate::digest::{Digest, Hasher};
use crate::staging::{Error, Principal, RecordId};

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

/// Puts a record on the lists of its owner and its approvers. Its link works even where that fails.
pub(super) async fn add(approvals: &Approvals, listed: &Listed, owner: &Principal, approvers: &[Person]) {
    let people = approvers.iter().map(Person::principal).chain([owner.clone()]);
    join_all(people.map(|person| async move {
        let key = own_key("elicit listed v1", &listed.record, &person);
        let note = approvals.new_note(&key, owner, listed, listed.expires_at_ms)?;
        approvals.replace_note(key, Some(topic(&person)), note).await
    }))
    .await;
}

/// The records that are still pending, the soonest to expire first. It takes two calls of the store.
pub(crate) async fn waiting_for(approvals: &Approvals, person: &Principal) -> Result<Vec<Listed>, Error> {
    let listed: Vec<Listed> = approvals.read_notes(topic(person)).await?;
    let keys = listed.iter().map(|listed| RecordId::key_of(&listed.record)).collect::<Result<Vec<_>, _>>()?;
    let settled: HashSet<_> = approvals.store().settled(&keys).await?.into_iter().collect();
    let pending = listed.into_iter().zip(keys).filter(|(_, key)| !settled.contains(key));
    Ok(pending.map(|(listed, _)| listed).collect())
}
