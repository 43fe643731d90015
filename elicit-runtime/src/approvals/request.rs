//! Putting a request on a page.

use super::listing::{self, Listed};
use super::shared::{Approvals, own_key};
use super::terms::{Terms, outlasting};
use crate::staging::{Error, Fields, Kind, Principal};

/// A message that cannot head a page stands under this key of its record's fields. The action is then one of the
/// next two, which a page says in its own language.
pub(crate) const MESSAGE: &str = "message";
pub(crate) const GO_AHEAD: &str = "Go ahead?";
pub(crate) const PLEASE_FILL_IN: &str = "Please fill this in";

const LANGUAGE: &str = "elicit language v1";

/// What a page is to show.
pub(crate) struct PageRequest {
    pub kind: Kind,
    pub action: String,
    pub fields: Fields,
    pub terms: Option<Terms>,
}

impl PageRequest {
    /// Stages the request as the record with this id. Gives false if that record was there already.
    ///
    /// The record is written last, so its page never opens without its terms, and a second try does no harm.
    pub(crate) async fn stage(
        &self,
        approvals: &Approvals,
        record: &str,
        owner: &Principal,
        language: Option<&str>,
        expires_at_ms: u64,
    ) -> Result<bool, Error> {
        if let Some(terms) = &self.terms {
            terms.keep(approvals, record, owner, expires_at_ms).await?;
        }
        if let Some(language) = language {
            // Without this note, the page follows the browser.
            let key = own_key(LANGUAGE, record, owner);
            let _logged = approvals.keep_note(key, owner, &language, outlasting(expires_at_ms)).await;
        }
        if cfg!(feature = "pages") {
            let (requester, approvers) = match &self.terms {
                Some(Terms::Referral { requester, approvers }) => (Some(requester.clone()), &approvers[..]),
                _ => (None, &[][..]),
            };
            let listed =
                Listed { record: record.to_owned(), action: self.action.clone(), expires_at_ms, requester };
            listing::add(approvals, &listed, owner, approvers).await;
        }
        let Self { kind, action, fields, .. } = self;
        approvals.store().stage_with_id(record, *kind, owner, action, fields.clone(), expires_at_ms).await
    }
}

/// The language that a request was made in, if the host named one.
pub(crate) async fn language(approvals: &Approvals, record: &str, owner: &Principal) -> Option<String> {
    approvals.read_note(own_key(LANGUAGE, record, owner)).await.ok()?
}
