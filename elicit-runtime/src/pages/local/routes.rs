//! What stands in front of the local pages: the tickets, the cookie, and the link that a client may see.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use askama::Template;
use axum::Router;
use axum::extract::{ConnectInfo, Path, Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use futures_util::FutureExt;
use http::request::Parts;
use http::{Method, StatusCode, header};
use subtle::ConstantTimeEq;

use super::launch::launch;
use super::neighbours::is_another_user;
use crate::approvals::outcome::{Progress, progress};
use crate::approvals::{Approvals, PagesAddress};
use crate::pages::Pages;
use crate::pages::settings::Site;
use crate::pages::view::{STYLE, Tab};
use crate::staging::{self, Principal, lock, millis, random};

/// How many tabs one question can have, the first among them.
const MOST_TABS: u8 = 5;

const LOOK_EVERY: Duration = Duration::from_millis(50);

const COOKIE: &str = "elicit";

pub(super) struct Door {
    /// Draws the page that a client's link leads to.
    site: Site,
    address: SocketAddr,
    /// The path of the real pages.
    path: String,
    cookie: String,
    /// By the id of its record, each question that the browser has been started for.
    opened: Mutex<HashMap<String, Opened>>,
}

struct Opened {
    /// The newest ticket, until it is used.
    ticket: Option<String>,
    tabs: u8,
    /// A tab has been let in, and has yet to show how the request ended.
    is_watched: bool,
    forget_at_ms: u64,
}

#[derive(Template)]
#[template(path = "elsewhere.html")]
struct Elsewhere<'a> {
    tab: &'a Tab<'a>,
    can_reopen: bool,
    reopened: bool,
}

fn secret() -> Result<String, staging::Error> {
    random::<32>().map(hex::encode).map_err(staging::Error::random)
}

fn same(one: &str, other: &str) -> bool {
    one.as_bytes().ct_eq(other.as_bytes()).into()
}

impl Door {
    pub(super) fn new(
        approvals: &Approvals,
        name: &str,
        address: SocketAddr,
    ) -> Result<(Arc<Self>, Router), Box<dyn std::error::Error + Send + Sync>> {
        let (origin, path, cookie) =
            (format!("http://{address}"), format!("/{}", secret()?), format!("{COOKIE}={}", secret()?));
        let approvals =
            Approvals { pages: Some(PagesAddress::At(format!("{origin}{path}"))), ..approvals.clone() };
        let pages = |cookie: Option<String>| {
            let identify = move |request: Parts| {
                let sent =
                    request.headers.get_all(header::COOKIE).iter().filter_map(|sent| sent.to_str().ok());
                let is_person = sent
                    .flat_map(|sent| sent.split(';'))
                    .any(|sent| cookie.as_ref().is_some_and(|ours| same(sent.trim(), ours)));
                std::future::ready(is_person.then(Principal::local)).boxed()
            };
            let zone = jiff::tz::TimeZone::system().iana_name().map(str::to_owned);
            Pages::of(approvals.clone(), "/".to_owned(), Box::new(identify))
                .name(name)
                .time_zone(move |_| zone.clone())
        };
        let inside = pages(Some(cookie.clone())).router()?;
        let site = Site { pages: pages(None), base: origin.clone(), origin };
        let door = Arc::new(Self { site, address, path, cookie, opened: Mutex::default() });
        let router = Router::new()
            .route("/open/{ticket}", get(enter).head(elsewhere))
            .nest(&door.path, inside.layer(from_fn_with_state(Arc::clone(&door), note_last_page)))
            .fallback(elsewhere)
            .layer(from_fn_with_state(Arc::clone(&door), check_host))
            .with_state(Arc::clone(&door));
        Ok((door, router))
    }

    pub(super) fn origin(&self) -> &str {
        &self.site.origin
    }

    pub(super) fn private_address(&self) -> Option<&str> {
        self.site.pages.approvals.pages_url()
    }

    pub(super) async fn tabs_told(&self) {
        loop {
            let is_any_watched = lock(&self.opened).values().any(|opened| opened.is_watched);
            // The last pause lets the last page reach its tab.
            tokio::time::sleep(LOOK_EVERY).await;
            if !is_any_watched {
                return;
            }
        }
    }

    pub(super) async fn open_for_the_first_time(&self, record: &str) -> Result<(), String> {
        let store = self.site.pages.approvals.store();
        {
            let (mut opened, now_ms) = (lock(&self.opened), store.now());
            if opened.contains_key(record) {
                return Ok(());
            }
            opened.retain(|_, opened| now_ms < opened.forget_at_ms);
            let forget_at_ms = now_ms.saturating_add(millis(store.ttl()));
            opened
                .insert(record.to_owned(), Opened { ticket: None, tabs: 0, is_watched: false, forget_at_ms });
        }
        self.open(record).await
    }

    /// Starts the browser on a new ticket, unless the question has had all of its tabs.
    async fn open(&self, record: &str) -> Result<(), String> {
        let ticket = secret().map_err(|error| error.to_string())?;
        match lock(&self.opened).get_mut(record).filter(|opened| opened.tabs < MOST_TABS) {
            Some(opened) => (opened.ticket, opened.tabs) = (Some(ticket.clone()), opened.tabs + 1),
            None => return Ok(()),
        }
        launch(format!("{}/open/{ticket}", self.origin())).await
    }

    /// Uses a ticket up, and gives its record.
    fn redeem(&self, ticket: &str) -> Option<String> {
        let (mut opened, now_ms) = (lock(&self.opened), self.site.pages.approvals.store().now());
        opened.iter_mut().filter(|(_, opened)| now_ms < opened.forget_at_ms).find_map(|(record, opened)| {
            opened.ticket.take_if(|held| same(held, ticket))?;
            opened.is_watched = true;
            Some(record.clone())
        })
    }

    async fn can_reopen(&self, record: &str) -> bool {
        let has_tabs_left = lock(&self.opened).get(record).is_some_and(|opened| opened.tabs < MOST_TABS);
        has_tabs_left && self.site.pages.approvals.store().resolve(record, &Principal::local()).await.is_ok()
    }
}

/// A page that has got its own name to lead here, by DNS rebinding, still sends that name.
async fn check_host(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    if request.headers().get(header::HOST).is_some_and(|host| *host == *door.address.to_string()) {
        next.run(request).await
    } else {
        StatusCode::MISDIRECTED_REQUEST.into_response()
    }
}

/// Notes a tab that loads the page of a request which has ended.
async fn note_last_page(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let record = request.uri().path().trim_matches('/').to_owned();
    let is_the_page = request.method() == Method::GET && request.uri().query() != Some("expiry");
    let has_ended = is_the_page
        && progress(&door.site.pages.approvals, &record, &Principal::local()).await.is_ok_and(|progress| {
            !matches!(progress, Progress::Open(_) | Progress::Waiting | Progress::Running)
        });
    let response = next.run(request).await;
    if let Some(opened) = lock(&door.opened).get_mut(&record).filter(|_| has_ended) {
        opened.is_watched = false;
    }
    response
}

async fn enter(
    State(door): State<Arc<Door>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Path(ticket): Path<String>,
    request: Request,
) -> Response {
    let port = door.address.port();
    let is_person = tokio::task::spawn_blocking(move || !is_another_user(peer, port)).await.unwrap_or(false);
    let Some(record) = is_person.then(|| door.redeem(&ticket)).flatten() else {
        return elsewhere(State(door), request).await;
    };
    let cookie = format!("{}; Path={}; HttpOnly; SameSite=Lax", door.cookie, door.path);
    let onward = Tab::new(&door.site, &request.into_parts().0).redirect(&format!("{}/{record}", door.path));
    ([(header::SET_COOKIE, cookie)], onward).into_response()
}

/// Shows nothing of a record and decides nothing. Its button starts the browser again, for a tab that was closed.
async fn elsewhere(State(door): State<Arc<Door>>, request: Request) -> Response {
    let request = request.into_parts().0;
    let tab = Tab::new(&door.site, &request);
    let can_reopen = door.can_reopen(tab.link()).await;
    let is_pressed = can_reopen && request.method == Method::POST && door.site.is_own(&request);
    let reopened = is_pressed && door.open(tab.link()).await.is_ok();
    tab.page(StatusCode::FORBIDDEN, &Elsewhere { tab: &tab, can_reopen, reopened })
}
