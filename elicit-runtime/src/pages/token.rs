//! The token in each of our forms: the empty text, sealed for one page and one person. So any instance can check it.

use super::form::Submission;
use super::notice::Notice;
use super::view::Tab;
use crate::staging::Principal;

impl Tab<'_> {
    pub(super) fn token(&self, person: &Principal) -> Result<String, Notice> {
        let sealed =
            self.site.pages.approvals.key_ring().and_then(|keys| keys.seal(&self.token_context(person), b""));
        sealed.map_err(|_| Notice::Unavailable)
    }

    pub(super) fn check_token(&self, person: &Principal, submission: &Submission) -> Result<(), Notice> {
        let token = submission.only("token").ok_or(Notice::Forged)?;
        let opened = self
            .site
            .pages
            .approvals
            .key_ring()
            .and_then(|keys| keys.open(&self.token_context(person), token));
        opened.map(drop).map_err(|_| Notice::Forged)
    }

    fn token_context(&self, person: &Principal) -> Vec<u8> {
        [b"elicit page token v1", self.link().as_bytes(), person.digest().as_bytes()].concat()
    }
}
