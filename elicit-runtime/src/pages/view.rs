//! The templates, and the headers that every response carries.

use askama::Template;
use axum::response::{Html, IntoResponse, Redirect, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{StatusCode, header};
use once_cell::sync::Lazy;
use sha2::{Digest, Sha256};

use super::details::Row;
use super::inputs::{Control, Input};
use super::notice::Notice;
use super::settings::Site;
use super::text::visible;
use crate::protocol::link::origin;
use crate::staging::Content;

const STYLE: &str = include_str!("../../templates/style.css");

pub(super) enum Body {
    Approval(Vec<Row>),
    Form { inputs: Vec<Input>, problem: Option<String> },
}

#[derive(Template)]
#[template(path = "prompt.html")]
pub(super) struct Prompt<'a> {
    site: &'a Site,
    action: String,
    expires_in: String,
    expires_at: String,
    token: String,
    body: Body,
}

impl<'a> Prompt<'a> {
    pub(super) fn new(site: &'a Site, content: &Content, now_ms: u64, token: String, body: Body) -> Self {
        let expires_in = match content.expires_at_ms.saturating_sub(now_ms) / 1000 {
            ..60 => "less than a minute".to_owned(),
            60..90 => "1 minute".to_owned(),
            seconds @ ..7200 => format!("{} minutes", (seconds + 30) / 60),
            seconds => format!("{} hours", (seconds + 1800) / 3600),
        };
        let moment = i64::try_from(content.expires_at_ms)
            .ok()
            .and_then(|ms| jiff::Timestamp::from_millisecond(ms).ok());
        let expires_at = moment.unwrap_or(jiff::Timestamp::MAX).strftime("%H:%M UTC").to_string();
        Self { site, action: visible(&content.action), expires_in, expires_at, token, body }
    }
}

#[derive(Template)]
#[template(path = "notice.html")]
struct NoticePage<'a> {
    site: &'a Site,
    notice: Notice,
}

impl Site {
    fn name(&self) -> &str {
        self.pages.name.as_deref().unwrap_or_else(|| self.origin.rsplit('/').next().unwrap_or_default())
    }

    pub(super) fn notice(&self, notice: Notice) -> Response {
        self.page(notice.status(), &NoticePage { site: self, notice })
    }

    pub(super) fn page(&self, status: StatusCode, template: &impl Template) -> Response {
        self.guarded(
            template.render().map(|html| (status, Html(html))).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR),
        )
    }

    pub(super) fn redirect(&self, address: &str) -> Response {
        self.guarded(Redirect::to(address))
    }

    fn guarded(&self, response: impl IntoResponse) -> Response {
        static STYLE_HASH: Lazy<String> = Lazy::new(|| STANDARD.encode(Sha256::digest(STYLE)));
        let elsewhere = |address: &Option<String>| address.as_deref().and_then(origin).unwrap_or_default();
        let (styles, logo) = (elsewhere(&self.pages.stylesheet), elsewhere(&self.pages.logo));
        let policy = format!(
            "default-src 'none'; style-src 'self' 'sha256-{}' {styles}; font-src 'self' {styles}; img-src 'self' data: {logo}; \
             form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
            *STYLE_HASH
        );
        let headers = [
            (header::CONTENT_SECURITY_POLICY, &*policy),
            (header::X_FRAME_OPTIONS, "DENY"),
            (header::CACHE_CONTROL, "no-store"),
            // Under `no-referrer`, a browser would also hide the origin of our own POST.
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
        ];
        (headers, response).into_response()
    }
}
