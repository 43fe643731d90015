//! The templates, and the headers that every response carries.

use askama::Template;
use axum::response::{Html, IntoResponse, Redirect, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::request::Parts;
use http::{StatusCode, header};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use once_cell::sync::Lazy;
use sha2::{Digest, Sha256};

use super::details::Detail;
use super::form::{FormView, Visitor, place};
use super::notice::Notice;
use super::settings::Site;
use super::text::{Legend, Text};
use crate::language::Words;
use crate::protocol::link::origin;
use crate::staging::RecordId;

pub(super) const STYLE: &str = include_str!("../../templates/style.css");

/// The most characters of a reason for denying.
pub(super) const MAX_REASON: usize = 1000;

/// The last segment of the list's address, which no record's id can be.
pub(super) const LIST: &str = "list";

/// A browser's request for a link: all that any response to it needs.
pub(super) struct Tab<'a> {
    pub site: &'a Site,
    pub record: Option<RecordId>,
    pub visitor: Visitor,
    pub is_list: bool,
    /// `requester` or `approver`, where somebody other than the caller decides.
    pub role: Option<&'static str>,
    /// The call that waited for the request has gone, and no other has come.
    pub is_unattended: bool,
}

pub(super) enum Body<'a> {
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
    Form(FormView<'a>),
}

#[derive(Template)]
#[template(path = "prompt.html")]
pub(super) struct Prompt<'a> {
    pub tab: &'a Tab<'a>,
    pub action: Text,
    /// What was too long to head the page.
    pub message: Option<Text>,
    pub legend: Legend,
    pub token: String,
    pub body: Body<'a>,
}

#[derive(Template)]
#[template(path = "notice.html")]
struct NoticePage<'a> {
    tab: &'a Tab<'a>,
    notice: Notice,
    /// For taking an answer back.
    token: Option<String>,
    /// The person has just tried to decide, after it had been decided.
    late: bool,
}

/// A line in a frame of its own, which can reload itself without disturbing the form around it.
#[derive(Template)]
#[template(path = "expiry.html")]
struct Expiry<'a> {
    tab: &'a Tab<'a>,
    text: String,
    is_open: bool,
}

impl<'a> Tab<'a> {
    pub(super) fn new(site: &'a Site, request: &Parts) -> Self {
        let header =
            |name| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let zone = (site.pages.time_zone)(request).and_then(|name| TimeZone::get(&name).ok());
        let visitor = Visitor {
            words: site.pages.approvals.languages().choose(Some(header(header::ACCEPT_LANGUAGE))).clone(),
            zone: zone.and_then(|zone| zone.iana_name().map(str::to_owned)),
            keypad_has_minus: !header(header::USER_AGENT).contains("iPhone"),
        };
        let last = request.uri.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        Self {
            site,
            record: last.parse().ok(),
            visitor,
            is_list: last == LIST,
            role: None,
            is_unattended: false,
        }
    }

    /// A message, in the variant for the visitor's role if it has one.
    fn say(&self, name: &str) -> String {
        let variant =
            self.role.map(|role| format!("{name}-{role}")).filter(|variant| self.words().has(variant));
        self.words().say(variant.as_deref().unwrap_or(name))
    }

    pub(super) fn words(&self) -> &Words {
        &self.visitor.words
    }

    pub(super) fn site_name(&self) -> &str {
        let host = || self.site.origin.rsplit('/').next().unwrap_or_default();
        self.words().phrase(self.site.pages.name.as_deref().unwrap_or_else(host))
    }

    /// The link, as a reference from one of its own pages. So it holds under any prefix.
    pub(super) fn link(&self) -> &str {
        self.record.as_ref().map_or(if self.is_list { LIST } else { "?" }, RecordId::as_str)
    }

    /// An address of the host's, which is to send the visitor back to the link.
    pub(super) fn by_way_of(&self, address: &str) -> String {
        let (address, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair(&self.site.pages.return_parameter, &format!("{}/{}", self.site.base, self.link()))
            .finish();
        format!("{address}{}{query}{fragment}", if address.contains('?') { '&' } else { '?' })
    }

    fn switch_account(&self) -> String {
        self.by_way_of(self.site.pages.switch_account.as_ref().unwrap_or(&self.site.pages.login))
    }

    pub(super) fn notice(&self, notice: Notice) -> Response {
        self.standing(notice, None, false)
    }

    pub(super) fn standing(&self, notice: Notice, token: Option<String>, late: bool) -> Response {
        let refresh = notice.is_passing().then_some([(header::REFRESH, "2")]);
        (refresh, self.page(notice.status(), &NoticePage { tab: self, notice, token, late })).into_response()
    }

    pub(super) fn expiry(&self, expires_at_ms: Result<u64, Notice>) -> Response {
        let (text, is_open) = match expires_at_ms {
            Ok(expires_at_ms) => (self.time_left(expires_at_ms), true),
            Err(notice) if notice.offers_retry() => (self.words().say(notice.name()), true),
            Err(_) => (self.words().say("no-longer-open"), false),
        };
        let refresh = is_open.then_some([(header::REFRESH, "15")]);
        self.guarded((refresh, html(&Expiry { tab: self, text, is_open })), Framing::ByUs)
    }

    pub(super) fn time_left(&self, expires_at_ms: u64) -> String {
        let words = self.words();
        let minutes =
            (expires_at_ms.saturating_sub(self.site.pages.approvals.store().now()) + 30_000) / 60_000;
        let left = match minutes {
            0 => words.say("expires-soon"),
            1..120 => words.with("expires-minutes", "count", minutes),
            120..2880 => words.with("expires-hours", "count", minutes / 60),
            _ => return words.with("expires-days", "count", minutes / 1440),
        };
        let on_the_clock = self.visitor.zone.as_ref().filter(|_| minutes < 1440).and_then(|zone| {
            let time = Timestamp::from_millisecond(expires_at_ms.try_into().ok()?).ok()?.in_tz(zone).ok()?;
            let time = time.strftime("%H:%M").to_string();
            Some(words.fill("expires-at", [("time", time.into()), ("place", place(zone).into())]))
        });
        [left].into_iter().chain(on_the_clock).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn page(&self, status: StatusCode, template: &impl Template) -> Response {
        self.guarded(html(template).map(|html| (status, html)), Framing::Never)
    }

    pub(super) fn redirect(&self, address: &str) -> Response {
        self.guarded(Redirect::to(address), Framing::Never)
    }

    fn guarded(&self, response: impl IntoResponse, framing: Framing) -> Response {
        static STYLE_HASH: Lazy<String> = Lazy::new(|| STANDARD.encode(Sha256::digest(STYLE)));
        let elsewhere = |address: &Option<String>| address.as_deref().and_then(origin).unwrap_or_default();
        let (styles, logo) = (elsewhere(&self.site.pages.stylesheet), elsewhere(&self.site.pages.logo));
        let (ancestors, frame_options) = match framing {
            Framing::Never => ("'none'", "DENY"),
            Framing::ByUs => ("'self'", "SAMEORIGIN"),
        };
        let policy = format!(
            "default-src 'none'; style-src 'self' 'sha256-{}' {styles}; font-src 'self' {styles}; img-src 'self' data: {logo}; \
             frame-src 'self'; form-action 'self'; frame-ancestors {ancestors}; base-uri 'none'",
            *STYLE_HASH
        );
        let headers = [
            (header::CONTENT_SECURITY_POLICY, &*policy),
            (header::X_FRAME_OPTIONS, frame_options),
            (header::CACHE_CONTROL, "no-store"),
            // Under `no-referrer`, a browser would also hide the origin of our own POST.
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
        ];
        (headers, response).into_response()
    }
}

#[derive(Clone, Copy)]
enum Framing {
    Never,
    ByUs,
}

fn html(template: &impl Template) -> Result<Html<String>, StatusCode> {
    template.render().map(Html).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}
