//! A person's requests that have not ended. The ids are sealed, so a dump of the store yields no link.

use std::collections::HashSet;

use futures_util::future::{join_all, try_join_all};
use serde::{Deserialize, Serialize};

use super::outcome::{ApprovalOutcome, Progress, Standing, standing};
use super::shared::{Approvals, own_key};
use super::terms::Person;
use crate::digest::{Digest, Hasher};
use crate::staging::{Error, Principal, RecordId};

/// The last segment of the list's address, which no record's id can be.
pub(crate) const LIST: &str = "list";

const LISTED: &str = "elicit listed v1";

/// A record on one person's list. In JSON, this is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listed {
    pub record: String,
    pub action: String,
    pub expires_at_ms: u64,
    /// Who is asking, if the request is for approvers.
    pub requester: Option<Person>,
    /// The start of its fields, which tells it from other requests with the same action.
    pub preview: Option<String>,
    /// Requests that follow each other have the same.
    pub series: Option<String>,
    /// What an allowance has to cover to answer it.
    pub scope: Option<String>,
}

fn topic(person: &Principal) -> Digest {
    Hasher::new("elicit list v1").bytes(person.digest().as_bytes()).finish()
}

/// Puts a record on the lists of its owner and its approvers. Its link works even where that fails.
pub(super) async fn add(
    approvals: &Approvals,
    listed: &Listed,
    owner: &Principal,
    approvers: &[Person],
    until_ms: u64,
) {
    let people = approvers.iter().map(Person::principal).chain([owner.clone()]);
    join_all(people.map(|person| async move {
        let key = own_key(LISTED, &listed.record, &person);
        let note = approvals.new_note(&key, owner, listed, until_ms)?;
        approvals.replace_note(key, Some(topic(&person)), note).await
    }))
    .await;
}

/// The pending records and then the others, each the soonest to expire first. It takes two calls of the store.
async fn read(approvals: &Approvals, person: &Principal) -> Result<(Vec<Listed>, Vec<Listed>), Error> {
    let listed: Vec<Listed> = approvals.read_notes(topic(person)).await?;
    let keys = listed.iter().map(|listed| RecordId::key_of(&listed.record)).collect::<Result<Vec<_>, _>>()?;
    let settled: HashSet<_> = approvals.store().settled(&keys).await?.into_iter().collect();
    let mut keys = keys.iter();
    Ok(listed.into_iter().partition(|_| keys.next().is_some_and(|key| !settled.contains(key))))
}

/// The records that are still pending, the soonest to expire first.
pub(crate) async fn waiting_for(approvals: &Approvals, person: &Principal) -> Result<Vec<Listed>, Error> {
    Ok(read(approvals, person).await?.0)
}

/// The pending records, and the answered ones that have not ended or may have run in part. Any other is taken off the list.
pub(crate) async fn outstanding(
    approvals: &Approvals,
    person: &Principal,
) -> Result<(Vec<Listed>, Vec<(Listed, Progress)>), Error> {
    let (pending, settled) = read(approvals, person).await?;
    let look = async |listed: Listed| {
        let owner = listed.requester.as_ref().map_or_else(|| person.clone(), Person::principal);
        match standing(approvals, &listed.record, &owner).await {
            Ok(Standing { progress: Progress::Ended(outcome), .. })
                if !matches!(outcome, ApprovalOutcome::Failed | ApprovalOutcome::Lost) =>
            {
                let _logged =
                    approvals.keep_note(own_key(LISTED, &listed.record, person), &owner, &(), 0).await;
                Ok(None)
            }
            Ok(standing) => Ok(Some((listed, standing.progress))),
            // It is being staged just now.
            Err(Error::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    };
    Ok((pending, try_join_all(settled.into_iter().map(look)).await?.into_iter().flatten().collect()))
}
