//! An approval by somebody else.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::terms::{Person, Rider, Terms};
use crate::dialog::ask::Ask;
use crate::dialog::halt::Halt;
use crate::dialog::hook::Hook;
use crate::dialog::settings::Pages;
use crate::staging::Principal;

const LONGEST: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Each has the request on their list.
const MOST_APPROVERS: usize = 100;

/// How long a decision waits for the caller's next call, at least.
pub(crate) const COLLECTED_WITHIN: Duration = Duration::from_secs(24 * 60 * 60);

/// Who may decide a request of [`Ask::approve_by`], and how they hear of it.
#[derive(Clone)]
#[must_use]
pub struct Approvers {
    people: Vec<Principal>,
    pass_on: Arc<Hook<String, ()>>,
    within: Duration,
}

impl Approvers {
    /// Any one of up to 100 `people`, except the caller. `pass_on` is handed the link once, to send to them.
    /// If it fails, panics or takes over 10 seconds, the request is withdrawn.
    pub fn new<F>(
        people: impl IntoIterator<Item = Principal>,
        pass_on: impl Fn(String) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), Halt>> + Send + 'static,
    {
        Self {
            people: people.into_iter().collect(),
            pass_on: Arc::new(move |link| Box::pin(pass_on(link))),
            within: LONGEST,
        }
    }

    /// Sets how long they may take: from a second to a week, which is the default.
    pub fn within(self, within: Duration) -> Self {
        Self { within, ..self }
    }
}

impl Ask {
    /// Like [`approve`](Self::approve), but somebody else decides. The page says who is asking, so the caller's
    /// principal must be [named](Principal::named).
    ///
    /// The call ends at once, and tells the model to call again later. That call gets the outcome.
    ///
    /// ```
    /// # use elicit_runtime::{Ask, Halt, dialog::Approvers, staging::Principal};
    /// # async fn mail_the_managers(link: String) -> Result<(), Halt> { Ok(()) }
    /// # async fn handler(ask: Ask, managers: Vec<Principal>) -> Result<(), Halt> {
    /// let approvers = Approvers::new(managers, mail_the_managers);
    /// let refund = ask.approve_by("refund", "Refund an order", serde_json::json!({ "euros": 900 }), &approvers).await?;
    /// # Ok(()) }
    /// ```
    pub async fn approve_by<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        action: impl AsRef<str>,
        fields: T,
        approvers: &Approvers,
    ) -> Result<T, Halt> {
        let rider = self.referral(approvers)?;
        Ok(self.ask_approval(key, action.as_ref(), fields, Some(rider)).await?.0)
    }

    fn referral(&self, approvers: &Approvers) -> Result<Rider, Halt> {
        let Approvers { people, pass_on, within } = approvers;
        let Some(caller) = self.principal().filter(|caller| caller.name().is_some()) else {
            return Err(Halt::misuse(
                "The page of `approve_by` says who is asking. Use `Dialogs::authenticated`, and name the caller with `Principal::named`",
            ));
        };
        if !matches!(self.run.dialogs.0.pages, Some(Pages::At(_))) {
            return Err(Halt::misuse(
                "`approve_by` needs pages that other people can reach. Mount them, and call `Dialogs::pages_at`",
            ));
        }
        if people.len() > MOST_APPROVERS || !(Duration::from_secs(1)..=LONGEST).contains(within) {
            return Err(Halt::misuse(
                "`Approvers` takes at most 100 people, and a time from a second to a week",
            ));
        }
        let others: Vec<_> = people.iter().filter(|person| *person != caller).map(Person::of).collect();
        if others.is_empty() {
            return Err(
                "This call needs somebody else's approval, and nobody else may give it, so it was stopped."
                    .into(),
            );
        }
        let terms = Terms::Referral { requester: Person::of(caller), approvers: others };
        Ok(Rider { terms, referred: Some((*within, Arc::clone(pass_on))) })
    }
}

impl fmt::Debug for Approvers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Approvers").field("within", &self.within).finish_non_exhaustive()
    }
}
