//! The last thing that was posted to a form, which is kept in the store, encrypted.

use serde::{Deserialize, Serialize};

use super::form::Submission;
use super::notice::Notice;
use super::visit::Visit;
use crate::approvals::own_key;
use crate::digest::Digest;
use crate::staging::{self, Content};

/// In JSON, this is a stored format.
#[derive(Serialize, Deserialize)]
pub(super) enum LastPost {
    /// It had a mistake. Its secrets stay here, so that they are neither typed again nor sent back.
    Draft(Submission),
    /// It settled the request. The digest tells a double click from another tab's answer.
    Final(Digest),
}

impl Visit<'_> {
    pub(super) async fn draft(&self) -> Result<Option<Submission>, Notice> {
        let last = self.approvals.read_note(self.last_post_key()).await?;
        Ok(if let Some(LastPost::Draft(submission)) = last { Some(submission) } else { None })
    }

    pub(super) async fn was_final(&self, digest: Digest) -> Result<bool, Notice> {
        let last = self.approvals.read_note(self.last_post_key()).await?;
        Ok(matches!(last, Some(LastPost::Final(last)) if last == digest))
    }

    pub(super) async fn keep(&self, post: &LastPost, content: &Content) -> Result<(), staging::Error> {
        self.approvals.keep_note(self.last_post_key(), &self.principal, post, content.expires_at_ms).await
    }

    fn last_post_key(&self) -> Digest {
        own_key("elicit last post v1", self.record, &self.principal)
    }
}
