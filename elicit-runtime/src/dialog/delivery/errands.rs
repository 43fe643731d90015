//! What a call does for a question while it is open: stage a record, send a request, and follow a link.

use std::time::Duration;

use futures_util::future::BoxFuture;

use super::{Arrival, Delivery, Errand, Prompt};
use crate::dialog::adapter::NoResult;
use crate::dialog::chores::persist;
use crate::dialog::digest::Hasher;
use crate::dialog::journal::{self, Answer, Link, Standing, Stop};
use crate::dialog::question::message::visible;
use crate::dialog::settings::Pages;
use crate::dialog::teams::COLLECTED_WITHIN;
use crate::protocol::{Request, Revision};
use crate::staging::{self, Kind, Principal, millis};

/// No record can live for less.
const LEAST_LIFE: Duration = Duration::from_secs(1);

const CLIENT_FAILED: &str = "The client failed to put the question to the person, so the call was stopped.";
const CONNECTION_LOST: &str = "The connection to the client was lost, so the call was stopped.";
pub(in crate::dialog) const OVER_QUOTA: &str = "This caller has used up their room on the server, so the call was stopped before it asked. There is room again once their earlier requests have expired.";

impl<'a> Delivery<'a> {
    pub(super) fn errand(self, key: String, errand: Errand) -> BoxFuture<'a, ()> {
        let link = self.run.state().journal.link(&key).cloned();
        if link.is_some() || errand == Errand::Stage {
            self.line.hold_ends();
        }
        match (errand, link.zip(self.run.principal.as_ref())) {
            (Errand::Stage, _) => Box::pin(async move { self.stage(&key).await }),
            (Errand::Check, Some((link, principal))) => {
                Box::pin(async move { self.check(&key, link, principal).await })
            }
            (Errand::Follow, Some((link, principal))) => {
                Box::pin(async move { self.follow(&key, &link, principal).await })
            }
            (_, link) => Box::pin(async move { self.request(&key, link.map(|(link, _)| link)).await }),
        }
    }

    pub(super) fn link_request(self, link: &Link) -> Option<Request<()>> {
        // The id of the request must not give the record's away to a log.
        let id = hex::encode(&Hasher::new("elicit request id v1").bytes(&link.record).finish()[..16]);
        let message = visible(self.run.words.phrase(&link.action));
        Some(Request::url(message, self.run.dialogs.link_to(&link.record)?).ok()?.with_id(id).erased())
    }

    async fn stage(self, key: &str) {
        let (prompt, is_a_form, deadline_ms) = {
            let mut state = self.run.state();
            let prompt = state.prompt(key).cloned();
            let is_a_form = state
                .journal
                .entries
                .get(key)
                .is_some_and(|entry| entry.subject.kind != journal::EntryKind::Link);
            // The time that others take is not the dialog's.
            if let Some(within) = prompt.as_ref().and_then(Prompt::for_others) {
                state.journal.deadline_ms =
                    state.journal.deadline_ms.saturating_add(millis(within + COLLECTED_WITHIN));
            }
            (prompt, is_a_form, state.journal.deadline_ms)
        };
        let referred = prompt.as_ref().and_then(Prompt::for_others);
        let (Some(Prompt::Page { kind, action, fields, rider }), Some(principal)) =
            (prompt, &self.run.principal)
        else {
            return self.stop(key, Stop::Cancelled);
        };
        // A link must not outlive its dialog.
        let store = self.run.dialogs.store();
        let left = Duration::from_millis(deadline_ms.saturating_sub(store.now()));
        let life =
            if is_a_form { self.run.dialogs.0.timeout.clamp(LEAST_LIFE, store.ttl()) } else { store.ttl() };
        let Ok(store) = store.with_ttl(life.min(left)) else { return self.stop(key, Stop::TimedOut) };
        let store = referred.map_or_else(|| store.clone(), |within| store.lasting(within));
        // A dialog with answers to lose waits an outage out. Any other fails while its caller still listens.
        let has_answers = self.arrival != Arrival::First || self.run.state().journal.reads > 0;
        let give_up = || {
            !has_answers && self.line.opened.elapsed() >= Duration::from_secs(1)
                || referred.is_some() && self.line.hold_is_over()
        };
        let staged = persist(|| store.stage_as(kind, principal, &action, fields.clone()), give_up).await;
        if let Ok(staged) = &staged
            && let Err(stop) = self.prepare((staged, &action, principal), rider.as_deref(), give_up).await
        {
            return self.stop(key, stop);
        }
        match staged {
            Ok(staged) => self.run.write(|journal| {
                let link = Link {
                    record: staged.id.to_string(),
                    action,
                    holds_answer: kind == Kind::Page,
                    is_for_others: referred.is_some(),
                    standing: Standing::Unsent,
                    requests: 0,
                    checked: true,
                };
                if let Some(attempt) = journal.attempt(key) {
                    (attempt.link, attempt.expires_ms) = (Some(link), staged.expires_at_ms);
                }
            }),
            Err(staging::Error::Quota) => self.stop(key, Stop::Failed(OVER_QUOTA.to_owned())),
            Err(staging::Error::InvalidFields(why)) => self.stop(key, Stop::Failed(why.to_string())),
            Err(_) => self.stop(key, Stop::StoreFault),
        }
    }

    /// Sends a question and awaits its result, before 2026-07-28.
    async fn request(self, key: &str, link: Option<Link>) {
        let request = match (&link, self.run.state().prompt(key)) {
            (Some(link), _) => self.link_request(link),
            (None, Some(Prompt::Form(request))) if self.line.reach.capabilities.form => Some(request.clone()),
            (None, _) => None,
        };
        self.run.state().journal.link(key).into_iter().for_each(|link| link.requests += 1);
        let result = match &request {
            Some(request) => self.line.client.request(key, request).await,
            None => Err(NoResult::Refused),
        };
        let answer = match result {
            Ok(result) => Answer::of(result),
            Err(NoResult::Refused) => Answer::Unshown,
            // The person may have the link all the same, and can be given it again in the result.
            Err(_) if link.is_some() => Answer::Unshown,
            Err(NoResult::Failed) => Answer::Stopped(Stop::Failed(CLIENT_FAILED.to_owned())),
            Err(NoResult::Closed) => Answer::Stopped(Stop::Failed(CONNECTION_LOST.to_owned())),
        };
        self.run.write(|journal| journal.hear(key, answer));
    }

    async fn check(self, key: &str, link: Link, principal: &Principal) {
        if self.take_decision(key, &link, principal).await {
            return;
        }
        let standing = match link.standing {
            Standing::Doubted(Some(stop)) => return self.stop(key, stop),
            Standing::Doubted(None) => Standing::Unsent,
            standing => standing,
        };
        self.run.write(|journal| {
            journal
                .link(key)
                .into_iter()
                .for_each(|link| (link.standing, link.checked) = (standing.clone(), true))
        });
    }

    async fn follow(self, key: &str, link: &Link, principal: &Principal) {
        let dialogs = &self.run.dialogs;
        if let Some(Pages::Local(browser)) = &dialogs.0.pages
            && let Err(why) = browser.open(dialogs, &link.record).await
        {
            return self.stop(key, Stop::Failed(why));
        }
        loop {
            let _read_again = dialogs.store().wait(&link.record, principal).await;
            if self.take_decision(key, link, principal).await {
                return;
            }
        }
    }

    /// Records the page's decision, or gives false while there is none. Only the record says what the person did.
    async fn take_decision(self, key: &str, link: &Link, principal: &Principal) -> bool {
        let (dialogs, record) = (&self.run.dialogs, &link.record);
        let (dialog, deadline_ms) = {
            let mut state = self.run.state();
            (state.journal.id(), state.journal.deadline_ms)
        };
        let redeemed = match dialog {
            Ok(dialog) => {
                persist(|| dialogs.store().redeem(record, principal, dialog, deadline_ms), || false).await
            }
            Err(error) => Err(error),
        };
        let answer = match redeemed {
            Ok(redeemed) => Answer::Approved { record: record.clone(), sealed: redeemed.answer },
            Err(staging::Error::Pending) => return false,
            Err(staging::Error::Denied) => {
                let reason = dialogs.reason(record).await.unwrap_or_default();
                self.run.state().journal.reason = reason;
                Answer::Stopped(Stop::Denied)
            }
            Err(staging::Error::Withdrawn) => Answer::Stopped(Stop::Cancelled),
            Err(staging::Error::Expired | staging::Error::NotFound) => Answer::Stopped(Stop::Expired),
            Err(_) => Answer::Stopped(Stop::StoreFault),
        };
        let answer = self.run.signed(key, link, answer).await;
        self.complete(key, link).await;
        self.run.write(|journal| journal.record(key, answer));
        true
    }

    /// Tells a client that got the link in a request of this call that the person is done with it.
    async fn complete(self, key: &str, link: &Link) {
        let is_requested = |link: &mut Link| link.requests > 0 && link.standing != Standing::Shown;
        if !self.line.reach.has_rounds()
            && self.run.state().journal.link(key).is_some_and(is_requested)
            && let Some(Ok(notification)) =
                self.link_request(link).map(|request| request.completion(Revision::V2025_11_25))
        {
            self.line.client.notify(notification.to_value()).await;
        }
    }
}
