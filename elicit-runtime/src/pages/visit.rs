//! A request for a link by someone who is signed in, and what they are shown.

use axum::response::Response;
use http::StatusCode;
use http::request::Parts;
use serde_json::Value;

use super::details::details;
use super::form::{FormView, Reading, Submission};
use super::notice::Notice;
use super::text::{Legend, Text};
use super::view::{Body, Prompt, Tab};
use crate::approvals::Approvals;
use crate::approvals::deciding::Part;
use crate::approvals::outcome::{is_unattended, progress};
use crate::approvals::request::{self, GO_AHEAD, MESSAGE, PLEASE_FILL_IN};
use crate::approvals::terms::Terms;
use crate::form::Form;
use crate::protocol::link::origin;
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
        let (pages, record) = (&tab.site.pages, tab.record.as_ref().ok_or(Notice::Unknown)?.as_str());
        let principal = (pages.identify)(request.clone()).await.ok_or(Notice::SignedOut)?;
        let language = request::language(&pages.approvals, record, &principal).await;
        if let Some(words) = language.and_then(|language| pages.approvals.languages().find(&language)) {
            tab.visitor.words = words.clone();
        }
        let part = Part::new(&pages.approvals, record, principal).await?;
        tab.is_unattended = !part.is_approver() && is_unattended(&pages.approvals, record, &part.owner).await;
        tab.role = part.is_approver().then_some("approver").or(part.is_requester().then_some("requester"));
        Ok(Self { tab, approvals: &pages.approvals, record, principal: part.owner.clone(), part })
    }

    /// What there is to decide, or else where the request stands.
    pub(super) async fn open(&self) -> Result<Content, Notice> {
        progress(self.approvals, self.record, &self.principal).await?.open()
    }

    pub(super) async fn show(&self, late: bool) -> Result<Response, Notice> {
        match self.open().await {
            Ok(content) if content.kind == Kind::Page => match &self.part.terms {
                Some(Terms::Visit { address, .. }) => self.third_party(&content, address),
                _ => self.form(&content, self.draft().await?.as_ref(), StatusCode::OK),
            },
            Ok(content) => self.approval(&content).await,
            Err(notice) => {
                let may_take_back = notice == Notice::Waiting && self.part.may_take_back().await?;
                let token = may_take_back.then(|| self.token()).transpose()?;
                Ok(self.tab.standing(notice, token, late && (notice.is_approved() || notice.is_refused())))
            }
        }
    }

    fn third_party(&self, content: &Content, address: &str) -> Result<Response, Notice> {
        let origin = origin(address).ok_or(Notice::Unavailable)?;
        let body = Body::ThirdParty { address, host: origin.rsplit('/').next().unwrap_or_default() };
        self.prompt(content, body, Legend::new(), StatusCode::OK)
    }

    async fn approval(&self, content: &Content) -> Result<Response, Notice> {
        let mut legend = Legend::new();
        let details = if long_message(content).is_some() {
            None
        } else {
            details(content.fields.as_json(), self.part.is_guarded(), &self.tab.visitor.words, &mut legend)
                .map_err(|_| Notice::Unavailable)?
        };
        let (requester, allowance) = match &self.part.terms {
            _ if self.part.is_requester() => {
                return self.prompt(content, Body::Referred(details), legend, StatusCode::OK);
            }
            Some(Terms::Referral { requester, .. }) => {
                (requester.name.as_ref().map(|name| Text::new(name, &mut legend)), None)
            }
            Some(Terms::Allowance { lasts_ms }) => (None, Some(self.tab.span(*lasts_ms))),
            _ => (None, None),
        };
        let repeat = self.repeat(content).await?;
        self.prompt(content, Body::Approval { details, repeat, requester, allowance }, legend, StatusCode::OK)
    }

    pub(super) fn form(
        &self,
        content: &Content,
        last_try: Option<&Submission>,
        status: StatusCode,
    ) -> Result<Response, Notice> {
        let (form, corrections) = stored_form(content)?;
        let reading = last_try.map(|submission| Reading::new(&form, submission));
        let view = FormView::new(form.fields(), reading.as_ref(), corrections, &self.tab.visitor);
        self.prompt(content, Body::Form(view), Legend::new(), status)
    }

    fn prompt(
        &self,
        content: &Content,
        body: Body<'_>,
        mut legend: Legend,
        status: StatusCode,
    ) -> Result<Response, Notice> {
        let words = &self.tab.visitor.words;
        let (action, message) = match long_message(content) {
            Some((heading, message)) => {
                (words.say(heading), Some(Text::new(words.phrase(&message), &mut legend)))
            }
            None => (words.phrase(&content.action).to_owned(), None),
        };
        let action = Text::new(&action, &mut legend);
        Ok(self
            .tab
            .page(status, &Prompt { tab: self.tab, action, message, legend, token: self.token()?, body }))
    }

    fn token(&self) -> Result<String, Notice> {
        self.tab.token(&self.part.person)
    }
}

pub(super) fn stored_form(content: &Content) -> Result<(Form<()>, Option<String>), Notice> {
    Form::from_text(content.fields.as_json()).ok_or(Notice::Unavailable)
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
