//! A request for a link by someone who is signed in.

use http::request::Parts;
use serde_json::Value;

use super::notice::Notice;
use super::view::Tab;
use crate::approvals::Approvals;
use crate::approvals::deciding::Part;
use crate::approvals::outcome::standing;
use crate::approvals::request::{GO_AHEAD, MESSAGE, PLEASE_FILL_IN};
use crate::approvals::stored_form::StagedForm;
use crate::staging::{Content, Kind, Principal};

pub(super) struct Visit<'a> {
    pub tab: &'a Tab<'a>,
    pub approvals: &'a Approvals,
    pub record: &'a str,
    /// Whose record it has to be: the visitor's, unless they are one of its approvers.
    pub principal: Principal,
    pub part: Part<'a>,
}

impl<'a> Visit<'a> {
    /// Finds out who is at the tab, and has it speak the language of their dialog if that has one.
    pub(super) async fn new(tab: &'a mut Tab<'_>, request: &Parts) -> Result<Self, Notice> {
        tab.record.as_ref().ok_or(Notice::Unknown)?;
        let person = tab.identify(request).await?;
        let (approvals, record) =
            (&tab.site.pages.approvals, tab.record.as_ref().map_or("", |record| record.as_str()));
        let part = Part::new(approvals, record, person).await?;
        if let Some(words) = part.language.as_ref().and_then(|language| approvals.languages().find(language))
        {
            tab.visitor.words = words.clone();
        }
        tab.role = part.is_approver().then_some("approver").or(part.is_requester().then_some("requester"));
        Ok(Self { tab, approvals, record, principal: part.owner.clone(), part })
    }

    /// What there is to decide, or else where the request stands.
    pub(super) async fn open(&self) -> Result<Content, Notice> {
        standing(self.approvals, self.record, &self.principal).await?.progress.open()
    }

    pub(super) fn token(&self) -> Result<String, Notice> {
        self.tab.token(&self.part.person)
    }
}

pub(super) fn stored_form(content: &Content) -> Result<StagedForm, Notice> {
    StagedForm::from_text(content.fields.as_json()).ok_or(Notice::Unavailable)
}

/// A question's message that was too long to head its page, after the name of the heading that stands in.
pub(super) fn long_message(content: &Content) -> Option<(&'static str, String)> {
    let heading = match (content.kind, &*content.action) {
        (Kind::Approval, GO_AHEAD) => "go-ahead",
        (Kind::Page, PLEASE_FILL_IN) => "please-fill-in",
        _ => return None,
    };
    let fields: serde_json::Map<String, Value> = content.fields.parse().ok()?;
    // An approval with anything else in it must show all of that.
    let message = fields.get(MESSAGE).filter(|_| content.kind == Kind::Page || fields.len() == 1)?;
    Some((heading, message.as_str()?.to_owned()))
}
