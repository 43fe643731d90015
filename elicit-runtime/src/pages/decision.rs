//! What a POST does. It ends in a redirect to the link, so that a reload and the Back button repeat nothing.

use std::time::Duration;

use axum::response::Response;
use http::StatusCode;
use serde::{Deserialize, Serialize};

use super::form::{Reading, Submission};
use super::notice::Notice;
use super::view::MAX_REASON;
use super::visit::{Visit, stored_form};
use crate::approvals::deciding::Act;
use crate::approvals::own_key;
use crate::approvals::terms::Terms;
use crate::digest::{Digest, Hasher};
use crate::staging::{self, Content, Kind};

/// A click lingers while its work is under way, up to this many pauses. That spares most people a page that waits.
const PAUSES: u32 = 20;
const PAUSE: Duration = Duration::from_millis(25);

/// The last thing that was posted to a form, which is kept in the store, encrypted.
#[derive(Serialize, Deserialize)]
enum LastPost {
    /// It had a mistake. Its secrets stay here, so that they are neither typed again nor sent back.
    Draft(Submission),
    /// It settled the request. The digest tells a double click from another tab's answer.
    Final(Digest),
}

impl Visit<'_> {
    pub(super) async fn decide(&self, body: &[u8]) -> Result<Response, Notice> {
        let submission = Submission::parse(body);
        let open = match self.open().await {
            Err(notice) if !notice.is_approved() && !notice.is_refused() => return Err(notice),
            open => open.ok(),
        };
        self.tab.check_token(&self.part.person, &submission)?;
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
        Ok(self.back_to_link(counted).await)
    }

    async fn back_to_link(&self, counted: bool) -> Response {
        if !counted {
            return self.tab.redirect(&format!("{}?late", self.record));
        }
        for _ in 0..PAUSES {
            tokio::time::sleep(PAUSE).await;
            if !self.open().await.is_err_and(|notice| notice == Notice::Running) {
                break;
            }
        }
        self.tab.redirect(self.record)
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
        let (form, _) = stored_form(content)?;
        if let Some(draft) = self.draft().await? {
            submission.restore_secrets(form.fields(), &draft);
        }
        if let Ok(answer) = Reading::new(&form, &submission).answer {
            let sent = in_time(self.part.decide(Act::Submit(&answer)).await)?;
            if sent {
                let _logged = self.keep(&LastPost::Final(digest), content).await;
            }
            return Ok(self.back_to_link(sent || self.was_final(digest).await?).await);
        }
        let draft = LastPost::Draft(submission);
        match (self.keep(&draft, content).await, draft) {
            // With no room for a draft, all but the secrets can still come back in the response itself.
            (Err(_), LastPost::Draft(mut submission)) => {
                submission.forget_secrets(form.fields());
                self.form(content, Some(&submission), StatusCode::UNPROCESSABLE_ENTITY)
            }
            _ => Ok(self.tab.redirect(self.record)),
        }
    }

    pub(super) async fn draft(&self) -> Result<Option<Submission>, Notice> {
        let last = self.approvals.read_note(self.last_post_key()).await?;
        Ok(if let Some(LastPost::Draft(submission)) = last { Some(submission) } else { None })
    }

    async fn was_final(&self, digest: Digest) -> Result<bool, Notice> {
        let last = self.approvals.read_note(self.last_post_key()).await?;
        Ok(matches!(last, Some(LastPost::Final(last)) if last == digest))
    }

    async fn keep(&self, post: &LastPost, content: &Content) -> Result<(), staging::Error> {
        self.approvals.keep_note(self.last_post_key(), &self.principal, post, content.expires_at_ms).await
    }

    fn last_post_key(&self) -> Digest {
        own_key("elicit last post v1", self.record, &self.principal)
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
