//! An approval by somebody else.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};

use crate::approvals::PagesAddress;
use crate::approvals::terms::{Person, Terms};
use crate::dialog::core::Referral;
use crate::dialog::halt::Halt;
use crate::dialog::run::Run;
use crate::staging::{Principal, millis};

const LONGEST: Duration = Duration::from_hours(7 * 24);

/// Each has the request on their list.
const MOST_APPROVERS: usize = 100;

/// Who may decide a request of [`Ask::approve_by`](crate::Ask::approve_by), and how they hear of it.
#[derive(Clone)]
#[must_use]
pub struct Approvers {
    people: Vec<Principal>,
    referral: Referral,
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
        let pass_on = Arc::new(move |link| pass_on(link).map_err(Into::into).boxed());
        Self {
            people: people.into_iter().collect(),
            referral: Referral { within_ms: millis(LONGEST), pass_on },
        }
    }

    /// Sets how long they may take: from a second to a week, which is the default.
    pub fn within(mut self, within: Duration) -> Self {
        self.referral.within_ms = millis(within);
        self
    }

    /// What a request of this run's caller needs, to be put to these people.
    pub(in crate::dialog) fn refer(&self, run: &Run) -> Result<(Terms, Referral), Halt> {
        let Self { people, referral } = self;
        let Some(caller) = run.principal().filter(|caller| caller.name().is_some()) else {
            return Err(Halt::misuse(
                "The page of `approve_by` says who is asking. Use `Dialogs::authenticated`, and name the caller with `Principal::named`",
            ));
        };
        if !matches!(run.approvals().pages, Some(PagesAddress::At(_))) {
            return Err(Halt::misuse(
                "`approve_by` needs pages that other people can reach. Mount them, and call `Dialogs::pages_at`",
            ));
        }
        if people.len() > MOST_APPROVERS || !(1000..=millis(LONGEST)).contains(&referral.within_ms) {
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
        Ok((Terms::Referral { requester: Person::of(caller), approvers: others }, referral.clone()))
    }
}

impl fmt::Debug for Approvers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Approvers")
            .field("within", &Duration::from_millis(self.referral.within_ms))
            .finish_non_exhaustive()
    }
}
