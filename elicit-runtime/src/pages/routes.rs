//! The handlers. Showing changes nothing; deciding needs the record's principal, our origin and our token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;
use http::request::Parts;
use http::{StatusCode, header};

use super::details::details;
use super::form::{FormView, Reading, Submission};
use super::notice::Notice;
use super::settings::Site;
use super::text::{Legend, Text};
use super::view::{Body, Prompt, Tab};
use crate::form::Form;
use crate::staging::{Content, Kind, Principal, RecordId};

const MAX_BODY_BYTES: usize = 256 << 10;

pub(super) async fn show(State(site): State<Arc<Site>>, request: Request) -> Response {
    let request = request.into_parts().0;
    let tab = Tab::new(&site, &request);
    let visit = Visit::new(&tab, &request).await;
    if request.uri.query() == Some("expiry") {
        return tab.expiry(async { Ok(visit?.resolve().await?.expires_at_ms) }.await);
    }
    match async { visit?.show().await }.await {
        Err(Notice::SignedOut) => tab.redirect(&tab.by_way_of(&site.pages.login)),
        shown => shown.unwrap_or_else(|notice| tab.notice(notice)),
    }
}

pub(super) async fn decide(State(site): State<Arc<Site>>, request: Request) -> Response {
    let (request, body) = request.into_parts();
    let tab = Tab::new(&site, &request);
    let decided = async {
        if !site.is_own(&request) {
            return Err(Notice::Forged);
        }
        // A redirect to another site's login would be blocked here, by our own `form-action`.
        let visit = Visit::new(&tab, &request).await?;
        let body = axum::body::to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| Notice::TooLarge)?;
        visit.decide(&Submission::parse(&body)).await
    };
    decided.await.unwrap_or_else(|notice| tab.notice(notice))
}

pub(super) async fn drop_slash(State(site): State<Arc<Site>>, request: Request) -> Response {
    let tab = Tab::new(&site, &request.into_parts().0);
    tab.record
        .as_ref()
        .map_or_else(|| tab.notice(Notice::Unknown), |record| tab.redirect(&format!("../{record}")))
}

impl Site {
    pub(super) fn is_own(&self, request: &Parts) -> bool {
        request.headers.get(header::ORIGIN).is_some_and(|origin| *origin == *self.origin)
            && request.headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin")
    }
}

/// A request for a link, by someone who is signed in.
struct Visit<'a> {
    tab: &'a Tab<'a>,
    record: &'a RecordId,
    principal: Principal,
}

impl<'a> Visit<'a> {
    async fn new(tab: &'a Tab<'a>, request: &Parts) -> Result<Self, Notice> {
        let record = tab.record.as_ref().ok_or(Notice::Unknown)?;
        let principal = (tab.site.pages.identify)(request.clone()).await.ok_or(Notice::SignedOut)?;
        Ok(Self { tab, record, principal })
    }

    async fn resolve(&self) -> Result<Content, Notice> {
        let content = self.tab.site.pages.dialogs.store().resolve(self.record, &self.principal).await?;
        // Only the host's own page can run the action of a record that the host staged.
        if content.kind == Kind::Host { Err(Notice::Unknown) } else { Ok(content) }
    }

    /// The token is the empty text, sealed for this record and this person. So any instance can check it.
    fn token_context(&self) -> Vec<u8> {
        [b"elicit page token v1", self.record.as_str().as_bytes(), self.principal.digest().as_bytes()]
            .concat()
    }

    async fn show(&self) -> Result<Response, Notice> {
        self.prompt(&self.resolve().await?, None)
    }

    fn prompt(&self, content: &Content, last_try: Option<&Submission>) -> Result<Response, Notice> {
        let (tab, words) = (self.tab, &self.tab.visitor.words);
        let token = tab.site.pages.dialogs.key_ring().and_then(|keys| keys.seal(&self.token_context(), b""));
        let token = token.map_err(|_| Notice::Unavailable)?;
        let mut legend = Legend::new();
        let action = Text::new(words.phrase(&content.action), &mut legend);
        let stored;
        let body = if content.kind == Kind::Page {
            stored = form(content)?;
            let reading = last_try.map(|submission| Reading::new(&stored.0, submission));
            Body::Form(FormView::new(stored.0.fields(), reading.as_ref(), stored.1.clone(), &tab.visitor))
        } else {
            Body::Approval(
                details(content.fields.as_json(), words, &mut legend).map_err(|_| Notice::Unavailable)?,
            )
        };
        let status = if last_try.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        Ok(tab.page(status, &Prompt { tab, action, legend, token, body }))
    }

    async fn decide(&self, submission: &Submission) -> Result<Response, Notice> {
        let dialogs = &self.tab.site.pages.dialogs;
        let content = self.resolve().await?;
        let token = submission.only("token").ok_or(Notice::Forged)?;
        dialogs
            .key_ring()
            .and_then(|keys| keys.open(&self.token_context(), token))
            .map_err(|_| Notice::Forged)?;

        let notice = match (submission.only("decision"), content.kind) {
            (Some("deny"), _) => {
                dialogs.store().deny(self.record, &self.principal).await.map(|()| Notice::Denied)
            }
            (Some("approve"), Kind::Page) => {
                let Ok(answer) = Reading::new(&form(&content)?.0, submission).answer else {
                    return self.prompt(&content, Some(submission));
                };
                dialogs
                    .submit(self.record.as_str(), &self.principal, &answer)
                    .await
                    .map(|()| Notice::Approved)
            }
            (Some("approve"), _) => {
                dialogs.store().approve(self.record, &self.principal).await.map(|()| Notice::Approved)
            }
            _ => return Err(Notice::Forged),
        };
        Ok(self.tab.notice(notice?))
    }
}

fn form(content: &Content) -> Result<(Form<()>, Option<String>), Notice> {
    Form::from_text(content.fields.as_json()).ok_or(Notice::Unavailable)
}
