//! A browser's request for a page, and the headers that every response carries.

use askama::Template;
use axum::response::{Html, IntoResponse, Redirect, Response};
use http::request::Parts;
use http::{StatusCode, header};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::assets::{SCRIPT_HASH, STYLE_HASH};
use super::form::{Visitor, place};
use super::notice::Notice;
use super::query::{self, Query};
use super::settings::Site;
use super::text::Text;
use crate::approvals::listing::LIST;
use crate::digest::Hasher;
use crate::language::Words;
use crate::protocol::link::origin;
use crate::staging::{Principal, RecordId};

/// A browser's request for a link: all that any response to it needs.
pub(super) struct Tab<'a> {
    pub site: &'a Site,
    pub record: Option<RecordId>,
    pub query: Query,
    pub visitor: Visitor,
    pub is_list: bool,
    /// Who is signed in, once that is known.
    pub person: Option<Principal>,
    /// `requester` or `approver`, where somebody other than the caller decides.
    pub role: Option<&'static str>,
}

#[derive(Template)]
#[template(path = "dead_end.html")]
pub(super) struct DeadEnd<'a> {
    tab: &'a Tab<'a>,
    notice: Notice,
    signed_in_as: Option<Text>,
}

impl<'a> DeadEnd<'a> {
    pub(super) fn new(tab: &'a Tab<'a>, notice: Notice) -> Self {
        let name = tab.person.as_ref().and_then(Principal::name);
        Self { tab, notice, signed_in_as: name.map(Text::without_legend) }
    }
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
            query: Query::of(request),
            person: None,
            role: None,
        }
    }

    /// Has the host say who is signed in.
    pub(super) async fn identify(&mut self, request: &Parts) -> Result<Principal, Notice> {
        self.person = (self.site.pages.identify)(request.clone()).await;
        self.person.clone().ok_or(Notice::SignedOut)
    }

    /// Whether the response is an update of a page that is open, which has its stylesheet and its script already.
    pub(super) fn is_following(&self) -> bool {
        self.query.follows
    }

    /// A message, in the variant for the visitor's role if it has one.
    pub(super) fn say(&self, name: &str) -> String {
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

    /// The link, with the tab's place in its queue.
    pub(super) fn address(&self) -> String {
        match &self.query.previous {
            Some(previous) => query::after(self.link(), previous.as_str(), self.query.done),
            None => self.link().to_owned(),
        }
    }

    /// A few characters that tell a request from others with the same action. They do not lead to its link.
    pub(super) fn reference(&self, record: &str) -> String {
        let code = hex::encode_upper(&Hasher::new("elicit reference v1").bytes(record).finish()[..3]);
        self.words().with("reference", "code", code)
    }

    /// An address of the host's, which is to send the visitor back to the link.
    pub(super) fn by_way_of(&self, address: &str) -> String {
        let (address, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair(&self.site.pages.return_parameter, &format!("{}/{}", self.site.base, self.link()))
            .finish();
        query::with_flag(address, &query) + fragment
    }

    fn switch_account(&self) -> String {
        self.by_way_of(self.site.pages.switch_account.as_ref().unwrap_or(&self.site.pages.login))
    }

    pub(super) fn dead_end(&self, notice: Notice) -> Response {
        self.page(notice.status(), &DeadEnd::new(self, notice))
    }

    /// A time in the one unit that reads best, rounded up.
    pub(super) fn span(&self, ms: u64) -> String {
        let minutes = ms.div_ceil(60_000);
        match minutes {
            0..120 => self.words().with("span-minutes", "count", minutes),
            120..2880 => self.words().with("span-hours", "count", minutes.div_ceil(60)),
            _ => self.words().with("span-days", "count", minutes.div_ceil(1440)),
        }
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
        let html = template.render().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
        self.guarded(html.map(|html| (status, Html(html))))
    }

    pub(super) fn redirect(&self, address: &str) -> Response {
        self.guarded(Redirect::to(address))
    }

    pub(super) fn guarded(&self, response: impl IntoResponse) -> Response {
        let elsewhere = |address: &Option<String>| address.as_deref().and_then(origin).unwrap_or_default();
        let (styles, logo) = (elsewhere(&self.site.pages.stylesheet), elsewhere(&self.site.pages.logo));
        let policy = format!(
            "default-src 'none'; script-src 'sha256-{}'; connect-src 'self'; style-src 'self' 'sha256-{}' {styles}; \
             font-src 'self' {styles}; img-src 'self' data: {logo}; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
            *SCRIPT_HASH, *STYLE_HASH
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
