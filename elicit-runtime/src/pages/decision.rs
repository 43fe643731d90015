//! What a POST does. It ends in a redirect to the link, so that a reload and the Back button repeat nothing.

use std::time::Duration;

use axum::response::Response;
use tokio::time::{Instant, timeout_at};

use super::draft::LastPost;
use super::form::{Reading, Submission};
use super::notice::Notice;
use super::prompt::MAX_REASON;
use super::query::with_flag;
use super::visit::{Visit, stored_form};
use crate::approvals::deciding::Act;
use crate::approvals::terms::Terms;
use crate::digest::{Digest, Hasher};
use crate::staging::{self, Content, Kind};

/// A click lingers for this long while its work is under way. That spares most people a page that waits.
const LINGER: Duration = Duration::from_millis(500);

/// A click this soon after a request has taken the place of another was meant for that other.
const TOO_EARLY_MS: u64 = 1000;

impl Visit<'_> {
    pub(super) async fn decide(&self, body: &[u8]) -> Result<Response, Notice> {
        let submission = Submission::parse(body);
        let open = match self.open().await {
            Err(notice) if !notice.is_approved() && !notice.is_refused() => return Err(notice),
            open => open.ok(),
        };
        self.tab.check_token(&self.part.person, &submission)?;
        let appeared_ms = submission.only("appeared").and_then(|ms| ms.parse::<u64>().ok());
        if appeared_ms.is_some_and(|ms| self.approvals.store().now() < ms.saturating_add(TOO_EARLY_MS)) {
            return Ok(self.tab.redirect(&with_flag(&self.tab.address(), "early")));
        }
        // The token in it is random, so this gives no secret away.
        let digest = Hasher::new("elicit post v1").bytes(body).finish();
        let counted = match (submission.only("decision"), open) {
            (Some("deny"), open) => {
                self.deny(open.as_ref(), submission.only("reason").unwrap_or_default(), digest).await?
            }
            // Their pages have no other button.
            _ if self.part.is_requester() || matches!(self.part.terms, Some(Terms::Visit { .. })) => {
                return Err(Notice::Forged);
            }
            (Some("approve"), Some(content)) if content.kind == Kind::Page => {
                return self.send(&content, submission, digest).await;
            }
            (Some("approve"), None) if submission.is_from_a_form() => self.was_final(digest).await?,
            // An identical request was approved after this page had been drawn. The person has to see that first.
            (Some("approve" | "allow"), Some(content))
                if submission.only("repeat").is_none() && self.repeat(&content).await?.is_some() =>
            {
                true
            }
            (Some("approve"), open) => self.approve(open.as_ref(), Act::Approve).await?,
            (Some("allow"), open) if matches!(self.part.terms, Some(Terms::Allowance { .. })) => {
                self.approve(open.as_ref(), Act::Allow).await?
            }
            _ => return Err(Notice::Forged),
        };
        Ok(self.move_on(counted).await)
    }

    /// Leads to the next request of the tab if there is one, and otherwise to where this one stands.
    async fn move_on(&self, counted: bool) -> Response {
        if !counted {
            return self.tab.redirect(&with_flag(&self.tab.address(), "late"));
        }
        let (mut watcher, linger_ends) = (self.approvals.store().watch(), Instant::now() + LINGER);
        while let Ok((status, _)) = self.status().await {
            if let Some(next) = status.next.filter(|_| status.notice.is_some()) {
                return self.tab.redirect(&next);
            }
            let is_passing = status.notice.is_some_and(Notice::is_passing);
            if !is_passing || timeout_at(linger_ends, watcher.changed(&status.channels)).await.is_err() {
                break;
            }
        }
        self.tab.redirect(&self.tab.address())
    }

    /// Gives whether the request now stands approved.
    async fn approve(&self, open: Option<&Content>, act: Act<'_>) -> Result<bool, Notice> {
        if let Some(content) = open {
            self.note_approval(content).await;
            in_time(self.part.decide(act).await)?;
        }
        Ok(self.open().await.is_err_and(Notice::is_approved))
    }

    /// Denies the request, or takes back an answer that has not been used. Gives whether nothing will run.
    async fn deny(&self, open: Option<&Content>, reason: &str, digest: Digest) -> Result<bool, Notice> {
        if reason.chars().count() > MAX_REASON {
            return Err(Notice::TooLarge);
        }
        if let Some(content) = open
            && in_time(self.part.decide(Act::Deny(reason.trim())).await)?
            && content.kind == Kind::Page
        {
            let _logged = self.keep(&LastPost::Final(digest), content).await;
        }
        if self.open().await.is_err_and(|notice| notice == Notice::Waiting) {
            in_time(self.part.take_back().await)?;
        }
        Ok(self.open().await.is_err_and(Notice::is_refused))
    }

    async fn send(
        &self,
        content: &Content,
        mut submission: Submission,
        digest: Digest,
    ) -> Result<Response, Notice> {
        let form = stored_form(content)?.form;
        if let Some(draft) = self.draft().await? {
            submission.restore_secrets(form.fields(), &draft);
        }
        if let Ok(answer) = Reading::new(&form, &submission).answer {
            let sent = in_time(self.part.decide(Act::Submit(&answer)).await)?;
            if sent {
                let _logged = self.keep(&LastPost::Final(digest), content).await;
            }
            return Ok(self.move_on(sent || self.was_final(digest).await?).await);
        }
        let draft = LastPost::Draft(submission);
        match (self.keep(&draft, content).await, draft) {
            // With no room for a draft, all but the secrets can still come back in the response itself.
            (Err(_), LastPost::Draft(mut submission)) => {
                submission.forget_secrets(form.fields());
                self.show(Some(submission)).await
            }
            _ => Ok(self.tab.redirect(&self.tab.address())),
        }
    }
}

/// False if another decision, or the clock, came first.
fn in_time(changed: Result<(), staging::Error>) -> Result<bool, Notice> {
    use staging::Error::{Approved, Consumed, Denied, Expired, Withdrawn};
    match changed {
        Ok(()) => Ok(true),
        Err(Approved | Consumed | Denied | Expired | Withdrawn) => Ok(false),
        Err(error) => Err(error.into()),
    }
}
