//! Does in the store what the journal wants done. A chore outlasts an outage, and holds no reply up for long.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use super::journal::Chore;
use super::records::Fate;
use super::run::Run;
use super::settings::Dialogs;
use crate::staging::{self, Principal, millis, spawn};

/// How long a reply waits for its chores.
const PATIENCE: Duration = Duration::from_secs(1);

const RETRY_AFTER: Duration = Duration::from_millis(250);

/// Tries until the store gives any reply but a fault, or `give_up` holds.
pub(super) async fn persist<T, F>(
    mut attempt: impl FnMut() -> F,
    mut give_up: impl FnMut() -> bool,
) -> Result<T, staging::Error>
where
    F: Future<Output = Result<T, staging::Error>>,
{
    loop {
        match attempt().await {
            Err(staging::Error::Unavailable(_)) if !give_up() => tokio::time::sleep(RETRY_AFTER).await,
            result => return result,
        }
    }
}

impl Run {
    /// Tells the last decisions, and does the journal's chores. What takes long goes on in the background.
    pub(super) async fn do_chores(self: &Arc<Self>) {
        // Those of a dialog that goes on are told by its next run.
        if self.state().journal.closed.is_some() {
            self.audit().await;
        }
        let Some(chores) = self.take_chores() else { return };
        let mut chores = Box::pin(chores);
        if tokio::time::timeout(PATIENCE, &mut chores).await.is_err() {
            spawn(chores);
        }
    }

    pub(super) fn start_chores(&self) {
        if let Some(chores) = self.take_chores() {
            spawn(chores);
        }
    }

    fn take_chores(&self) -> Option<impl Future<Output = ()> + use<>> {
        let chores = std::mem::take(&mut self.state().journal.chores);
        let principal = self.principal.clone().filter(|_| !chores.is_empty())?;
        let (dialogs, deadline_ms) = (self.dialogs.clone(), self.state().journal.deadline_ms);
        // By then the records have expired, which does the same.
        let until_ms = self.now().saturating_add(millis(dialogs.0.deadline.max(dialogs.store().ttl())));
        Some(async move {
            let (dialogs, principal) = (&dialogs, &principal);
            let each = |chore| {
                persist(
                    move || dialogs.do_chore(chore, principal, deadline_ms),
                    move || dialogs.store().now() >= until_ms,
                )
            };
            join_all(chores.iter().map(each)).await;
        })
    }
}

impl Dialogs {
    async fn do_chore(
        &self,
        chore: &Chore,
        principal: &Principal,
        deadline_ms: u64,
    ) -> Result<(), staging::Error> {
        match chore {
            Chore::Withdraw(record) => match self.store().withdraw(record, principal).await {
                // It was redeemed for a handler that stopped waiting just then.
                Err(staging::Error::Consumed) => {
                    self.store().wipe(record, principal).await?;
                    self.report(record, principal, Fate::Unused, deadline_ms).await
                }
                Err(staging::Error::Expired) => self.store().wipe(record, principal).await,
                withdrawn => withdrawn,
            },
            Chore::Wipe(record) => self.store().wipe(record, principal).await,
            Chore::Report(record, fate) => self.report(record, principal, *fate, deadline_ms).await,
        }
    }
}
