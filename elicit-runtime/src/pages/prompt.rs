//! The whole page of a request.

use askama::Template;
use axum::response::Response;
use http::StatusCode;

use super::details::{Detail, details};
use super::form::{FormView, Reading, Submission};
use super::notice::Notice;
use super::status::{NoticePage, Status};
use super::text::{Legend, Text};
use super::view::Tab;
use super::visit::{Visit, long_message, stored_form};
use crate::approvals::stored_form::StagedForm;
use crate::approvals::terms::Terms;
use crate::protocol::link::origin;
use crate::staging::{Content, Kind};

/// The most characters of a reason for denying.
pub(super) const MAX_REASON: usize = 1000;

/// Fields of more bytes than this take so long to lay out that other tasks should not wait for it.
const QUICK_BYTES: usize = 32 << 10;

enum Body<'a> {
    Approval {
        details: Option<Detail>,
        /// The message that warns of a repeat.
        repeat: Option<&'static str>,
        /// Who is asking, for an approver.
        requester: Option<Text>,
        /// For how long the tool can be allowed.
        allowance: Option<String>,
    },
    /// The visitor's own request, which somebody else decides.
    Referred(Option<Detail>),
    ThirdParty {
        address: &'a str,
        host: &'a str,
    },
    Form {
        form: FormView<'a>,
        details: Option<Detail>,
    },
}

#[derive(Template)]
#[template(path = "prompt.html")]
struct Prompt<'a> {
    tab: &'a Tab<'a>,
    status: &'a Status,
    action: Text,
    /// What was too long to head the page.
    message: Option<Text>,
    legend: Legend,
    token: String,
    /// When the request took the place of another in its tab.
    appeared_ms: Option<u64>,
    body: Body<'a>,
}

impl Visit<'_> {
    /// `unsaved` is what was posted to a form just now, if it could not be kept as a draft.
    pub(super) async fn show(&self, unsaved: Option<Submission>) -> Result<Response, Notice> {
        let (status, content) = self.status_to_draw().await?;
        let Some(content) = content else {
            let notice = status.notice.ok_or(Notice::Unavailable)?;
            return Ok(self.tab.page(notice.status(), &NoticePage::new(self.tab, &status, notice)));
        };
        match (content.kind, &self.part.terms) {
            (Kind::Page, Some(Terms::Visit { address, .. })) => {
                let origin = origin(address).ok_or(Notice::Unavailable)?;
                let body = Body::ThirdParty { address, host: origin.rsplit('/').next().unwrap_or_default() };
                self.prompt(&status, &content, body, Legend::default())
            }
            (Kind::Page, _) => self.form(&status, &content, unsaved).await,
            _ => self.approval(&status, &content).await,
        }
    }

    async fn approval(&self, status: &Status, content: &Content) -> Result<Response, Notice> {
        let (details, mut legend) =
            self.details(long_message(content).is_none().then(|| content.fields.as_json())).await?;
        let (requester, allowance) = match &self.part.terms {
            _ if self.part.is_requester() => {
                return self.prompt(status, content, Body::Referred(details), legend);
            }
            Some(Terms::Referral { requester, .. }) => {
                (requester.name.as_ref().map(|name| Text::new(name, &mut legend)), None)
            }
            Some(Terms::Allowance { lasts_ms, .. }) => (None, Some(self.tab.span(*lasts_ms))),
            _ => (None, None),
        };
        let repeat = self.repeat(content).await?;
        self.prompt(status, content, Body::Approval { details, repeat, requester, allowance }, legend)
    }

    async fn form(
        &self,
        status: &Status,
        content: &Content,
        unsaved: Option<Submission>,
    ) -> Result<Response, Notice> {
        let is_unsaved = unsaved.is_some();
        let last_try = if is_unsaved { unsaved } else { self.draft().await? };
        let StagedForm { form, corrections, details } = stored_form(content)?;
        let (details, legend) = self.details(details.as_ref().map(|details| details.get())).await?;
        let reading = last_try.as_ref().map(|submission| Reading::new(&form, submission));
        let form = FormView::new(form.fields(), reading.as_ref(), corrections, &self.tab.visitor);
        let mut response = self.prompt(status, content, Body::Form { form, details }, legend)?;
        if is_unsaved {
            *response.status_mut() = StatusCode::UNPROCESSABLE_ENTITY;
        }
        Ok(response)
    }

    async fn details(&self, fields: Option<&str>) -> Result<(Option<Detail>, Legend), Notice> {
        let fields = fields.unwrap_or("{}").to_owned();
        let (is_quick, are_arguments, words) =
            (fields.len() <= QUICK_BYTES, self.part.is_guarded(), self.tab.words().clone());
        let lay_out = move || {
            let mut legend = Legend::default();
            Some((details(&fields, are_arguments, &words, &mut legend).ok()?, legend))
        };
        let laid_out =
            if is_quick { lay_out() } else { tokio::task::spawn_blocking(lay_out).await.ok().flatten() };
        laid_out.ok_or(Notice::Unavailable)
    }

    fn prompt(
        &self,
        status: &Status,
        content: &Content,
        body: Body<'_>,
        mut legend: Legend,
    ) -> Result<Response, Notice> {
        let (tab, words) = (self.tab, self.tab.words());
        let (action, message) = match long_message(content) {
            Some((heading, message)) => {
                (words.say(heading), Some(Text::new(words.phrase(&message), &mut legend)))
            }
            None => (words.phrase(&content.action).to_owned(), None),
        };
        let action = Text::new(&action, &mut legend);
        let is_a_correction = matches!(&body, Body::Form { form, .. } if form.has_errors());
        let appeared_ms =
            (tab.query.previous.is_some() && !is_a_correction).then(|| self.approvals.store().now());
        Ok(tab.page(
            StatusCode::OK,
            &Prompt { tab, status, action, message, legend, token: self.token()?, appeared_ms, body },
        ))
    }
}
