//! What is done for a new record besides staging it, and what is read besides its decision.

use super::{Delivery, OVER_QUOTA};
use crate::dialog::chores::persist;
use crate::dialog::hook::contained;
use crate::dialog::journal::{Answer, Chore, Link, Stop};
use crate::dialog::run::Run;
use crate::dialog::teams::Rider;
use crate::dialog::teams::deciding::Signed;
use crate::staging::{self, Principal, Staged};

const NOT_PASSED_ON: &str =
    "The server could not pass the request on to those who may approve it, so the call was stopped.";
const UNSIGNED: &str = "The approval did not come from anybody who may give it, so the call was stopped.";

/// Withdraws a record unless it gets as far as the journal.
struct Unclaimed<'a>(&'a Run, Option<String>);

impl Drop for Unclaimed<'_> {
    fn drop(&mut self) {
        if let Some(record) = self.1.take() {
            self.0.state().journal.chores.push(Chore::Withdraw(record));
            self.0.start_chores();
        }
    }
}

impl Delivery<'_> {
    /// Keeps a new record's language and terms, hands its link to the host if it is for others, and lists it.
    pub(super) async fn prepare(
        self,
        (staged, action, owner): (&Staged, &str, &Principal),
        rider: Option<&Rider>,
        give_up: impl FnMut() -> bool,
    ) -> Result<(), Stop> {
        let dialogs = &self.run.dialogs;
        let mut unclaimed = Unclaimed(self.run, Some(staged.id.to_string()));
        let language = self.run.state().journal.language.clone();
        if let Some(language) = language {
            // Without this note, the page follows the browser.
            let _logged = dialogs.keep_language(staged, owner, &language).await;
        }
        if let Some(Rider { terms, referred }) = rider {
            persist(|| dialogs.keep_terms(staged, owner, terms), give_up).await.map_err(
                |error| match error {
                    staging::Error::Quota => Stop::Failed(OVER_QUOTA.to_owned()),
                    _ => Stop::StoreFault,
                },
            )?;
            if let Some((_, pass_on)) = referred {
                let link = dialogs.link_to(&staged.id).unwrap_or_default();
                let passed =
                    contained("passing a link on to its approvers", async { pass_on(link).await }).await;
                passed.ok_or(Stop::Failed(NOT_PASSED_ON.to_owned()))?;
            }
        }
        if cfg!(feature = "pages") {
            dialogs.list(staged, action, owner, rider.map(|rider| &rider.terms)).await;
        }
        unclaimed.1 = None;
        Ok(())
    }
}

impl Run {
    /// Notes who gave a page's answer. A request for others has the answer that one of them has signed, or none.
    pub(in crate::dialog) async fn signed(&self, key: &str, link: &Link, answer: Answer) -> Answer {
        if !link.is_for_others && !self.dialogs.audits() {
            return answer;
        }
        let signed =
            if answer == Answer::Stopped(Stop::Cancelled) { Signed::TakingBack } else { Signed::Decision };
        let deadline_ms = self.state().journal.deadline_ms;
        let signature =
            persist(|| self.dialogs.signature(&link.record, signed), || self.now() >= deadline_ms).await;
        let signature = signature.unwrap_or_default();

        let journal = &mut self.state().journal;
        let of_another =
            signature.as_ref().filter(|it| !self.principal.iter().any(|caller| it.by.is(caller)));
        let answer = match (answer, of_another.map(|signature| &signature.denial)) {
            (Answer::Approved { .. }, None | Some(Some(_))) if link.is_for_others => {
                Answer::Stopped(Stop::Failed(UNSIGNED.to_owned()))
            }
            // The signature outlasts a record that was denied.
            (Answer::Stopped(Stop::Denied | Stop::Expired), Some(Some(reason))) => {
                journal.reason = Some(reason.clone()).filter(|reason| !reason.is_empty());
                Answer::Stopped(Stop::Denied)
            }
            (answer, _) => answer,
        };
        journal.is_refused_by_approver |=
            of_another.is_some() && matches!(answer, Answer::Stopped(Stop::Denied | Stop::Cancelled));
        if let Some(evidence) = journal.evidence(key) {
            evidence.signature = signature;
        }
        answer
    }
}
