//! The two handlers. Showing changes nothing; deciding needs the record's principal, our origin and our token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;
use http::request::Parts;
use http::{StatusCode, header};

use super::details::details;
use super::inputs::inputs;
use super::notice::Notice;
use super::settings::Site;
use super::submission::Submission;
use super::text::visible;
use super::view::{Body, Prompt};
use crate::form::{Form, Invalid};
use crate::staging::{Content, Kind, Principal, RecordId};

const MAX_BODY_BYTES: usize = 256 << 10;

pub(super) async fn show(State(site): State<Arc<Site>>, request: Request) -> Response {
    let shown = async {
        let (record, principal) = site.visit(&request.into_parts().0).await?;
        let Some(principal) = principal else { return Ok(site.to_login(&record)) };
        let visit = Visit { site: &site, record, principal };
        visit.prompt(&visit.resolve().await?, None)
    };
    shown.await.unwrap_or_else(|notice| site.notice(notice))
}

pub(super) async fn decide(State(site): State<Arc<Site>>, request: Request) -> Response {
    let decided = async {
        let (request, body) = request.into_parts();
        if !site.is_own(&request) {
            return Err(Notice::Forged);
        }
        let (record, principal) = site.visit(&request).await?;
        // A redirect to another site's login would be blocked here, by our own `form-action`.
        let visit = Visit { site: &site, record, principal: principal.ok_or(Notice::SignedOut)? };
        let body = axum::body::to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| Notice::TooLarge)?;
        visit.decide(&Submission::parse(&body)).await
    };
    decided.await.unwrap_or_else(|notice| site.notice(notice))
}

impl Site {
    /// The link's record, and who is signed in.
    async fn visit(&self, request: &Parts) -> Result<(RecordId, Option<Principal>), Notice> {
        let record = request.uri.path().rsplit('/').next().unwrap_or_default().parse()?;
        Ok((record, (self.pages.identify)(request.clone()).await))
    }

    fn is_own(&self, request: &Parts) -> bool {
        request.headers.get(header::ORIGIN).is_some_and(|origin| *origin == *self.origin)
            && request.headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin")
    }

    fn to_login(&self, record: &RecordId) -> Response {
        let (login, fragment) =
            self.pages.login.split_at(self.pages.login.find('#').unwrap_or(self.pages.login.len()));
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair(&self.pages.return_parameter, &format!("{}/{record}", self.base))
            .finish();
        self.redirect(&format!("{login}{}{query}{fragment}", if login.contains('?') { '&' } else { '?' }))
    }
}

struct Visit<'a> {
    site: &'a Site,
    record: RecordId,
    principal: Principal,
}

impl Visit<'_> {
    async fn resolve(&self) -> Result<Content, Notice> {
        let content = self.site.pages.dialogs.store().resolve(&self.record, &self.principal).await?;
        // Only the host's own page can run the action of a record that the host staged.
        if content.kind == Kind::Host { Err(Notice::Unknown) } else { Ok(content) }
    }

    /// The token is the empty text, sealed for this record and this person. So any instance can check it.
    fn token_context(&self) -> Vec<u8> {
        [b"elicit page token v1", self.record.as_str().as_bytes(), self.principal.digest().as_bytes()]
            .concat()
    }

    fn prompt(
        &self,
        content: &Content,
        refused: Option<(&Submission, &Invalid)>,
    ) -> Result<Response, Notice> {
        let dialogs = &self.site.pages.dialogs;
        let token = dialogs
            .key_ring()
            .and_then(|keys| keys.seal(&self.token_context(), b""))
            .map_err(|_| Notice::Unavailable)?;
        let body = if content.kind == Kind::Page {
            let (form, corrections) = form(content)?;
            let problem = match refused.map(|(_, invalid)| invalid.fault()) {
                Some(None) => Some("Nothing was sent yet. Please correct what is marked below.".to_owned()),
                fault => fault
                    .flatten()
                    .map(|fault| fault.to_string())
                    .or(corrections)
                    .map(|text| visible(&format!("Please correct this: {text}."))),
            };
            Body::Form { inputs: inputs(form.fields(), refused), problem }
        } else {
            Body::Approval(details(content.fields.as_json()).map_err(|_| Notice::Unavailable)?)
        };
        let status = if refused.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        Ok(self.site.page(status, &Prompt::new(self.site, content, dialogs.store().now(), token, body)))
    }

    async fn decide(&self, submission: &Submission) -> Result<Response, Notice> {
        let dialogs = &self.site.pages.dialogs;
        let content = self.resolve().await?;
        let token = submission.only("token").ok_or(Notice::Forged)?;
        dialogs
            .key_ring()
            .and_then(|keys| keys.open(&self.token_context(), token))
            .map_err(|_| Notice::Forged)?;

        let notice = match (submission.only("decision"), content.kind) {
            (Some("deny"), _) => {
                dialogs.store().deny(&self.record, &self.principal).await.map(|()| Notice::Denied)
            }
            (Some("approve"), Kind::Page) => {
                let (form, _) = form(&content)?;
                let answer = submission.content(form.fields());
                if let Err(invalid) = form.read_content(&*answer) {
                    return self.prompt(&content, Some((submission, &invalid)));
                }
                dialogs
                    .submit(self.record.as_str(), &self.principal, &answer)
                    .await
                    .map(|()| Notice::Submitted)
            }
            (Some("approve"), _) => {
                dialogs.store().approve(&self.record, &self.principal).await.map(|()| Notice::Approved)
            }
            _ => return Err(Notice::Forged),
        };
        Ok(self.site.notice(notice?))
    }
}

fn form(content: &Content) -> Result<(Form<()>, Option<String>), Notice> {
    Form::from_text(content.fields.as_json()).ok_or(Notice::Unavailable)
}
