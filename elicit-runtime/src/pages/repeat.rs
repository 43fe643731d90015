//! Noticing that a request is one that the person has just approved, as when a model has lost a result.

use std::time::Duration;

use super::notice::Notice;
use super::visit::{Visit, long_message};
use crate::approvals::outcome::{ApprovalOutcome, standing};
use crate::digest::{Digest, Hasher};
use crate::staging::{self, Content, millis};

const REMEMBERED_FOR: Duration = Duration::from_hours(1);

/// Some of the latest may have been taken back.
const MOST_REMEMBERED: usize = 4;

impl Visit<'_> {
    /// The message to warn with, if there is cause.
    pub(super) async fn repeat(&self, content: &Content) -> Result<Option<&'static str>, Notice> {
        let mut warning = None;
        for record in self.approved_before(content).await? {
            let standing = standing(self.approvals, &record, &self.principal).await;
            match standing.map_err(Notice::from).and_then(|standing| standing.progress.open()) {
                Err(Notice::Ended(ApprovalOutcome::CarriedOut)) => return Ok(Some("repeat")),
                Err(notice) if notice.is_approved() => warning = Some("repeat-maybe"),
                _ => {}
            }
        }
        Ok(warning)
    }

    /// An approval counts even where there is no room to remember it.
    pub(super) async fn note_approval(&self, content: &Content) {
        let Some(key) = self.request_key(content) else { return };
        let mut records = self.approved_before(content).await.unwrap_or_default();
        records.insert(0, self.record.to_owned());
        records.truncate(MOST_REMEMBERED);
        let expires_at_ms = self.approvals.store().now().saturating_add(millis(REMEMBERED_FOR));
        let _logged = self.approvals.keep_note(key, &self.principal, &records, expires_at_ms).await;
    }

    async fn approved_before(&self, content: &Content) -> Result<Vec<String>, staging::Error> {
        let Some(key) = self.request_key(content) else { return Ok(Vec::new()) };
        let mut records: Vec<String> = self.approvals.read_note(key).await?.unwrap_or_default();
        records.retain(|record| record != self.record);
        Ok(records)
    }

    /// `None` for a confirmation: "Book it?" does not say what.
    fn request_key(&self, content: &Content) -> Option<Digest> {
        let fields = Some(content.fields.as_json())
            .filter(|fields| self.part.is_guarded() || *fields != "{}" && long_message(content).is_none())?;
        let hasher = Hasher::new("elicit request v1").bytes(self.principal.digest().as_bytes());
        Some(hasher.bytes(&content.action).bytes(fields).finish())
    }
}
