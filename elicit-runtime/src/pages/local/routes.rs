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
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::launch::launch;
use super::neighbours::is_another_user;
use crate::approvals::listing::LIST;
use crate::approvals::{Approvals, PagesAddress};
use crate::pages::Pages;
use crate::pages::local_tabs::LocalTabs;
use crate::pages::routes::router;
use crate::pages::settings::Site;
use crate::pages::view::Tab;
use crate::staging::{self, Principal, lock, millis, random};

/// How many tabs the client's link can open for one question, the first among them.
const MOST_TABS: u8 = 5;

/// A browser that has been started gets this long to load its page, which has every request that has come meanwhile.
const STARTS_WITHIN: Duration = Duration::from_secs(10);

const COOKIE: &str = "elicit";

pub(super) struct Door {
    /// Draws the page that a client's link leads to.
    site: Site,
    address: SocketAddr,
    /// The path of the real pages.
    path: String,
    cookie: String,
    pub tabs: Arc<LocalTabs>,
    /// Each request that has been put before the person, by the id of its record. The list is among them.
    opened: Mutex<HashMap<String, Opened>>,
    /// One browser is started at a time.
    launching: tokio::sync::Mutex<()>,
    /// When the last browser was started, until it has used its ticket.
    awaited_since: Mutex<Option<Instant>>,
}

struct Opened {
    /// The newest ticket, until it is used.
    ticket: Option<String>,
    tabs: u8,
    is_announced: bool,
    forget_at_ms: u64,
}

#[derive(Template)]
#[template(path = "elsewhere.html")]
struct Elsewhere<'a> {
    tab: &'a Tab<'a>,
    /// The link's request, or else the list.
    target: &'a str,
    is_open: bool,
    can_reopen: bool,
    is_reopened: bool,
}

impl Elsewhere<'_> {
    fn heading(&self) -> &'static str {
        if self.is_open { "elsewhere" } else { "list" }
    }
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
        stopped: &CancellationToken,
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
            Pages::of(approvals.clone(), stopped.clone(), "/".to_owned(), Box::new(identify))
                .name(name)
                .time_zone(move |_| zone.clone())
        };
        let (tabs, opened, launching, awaited_since) = Default::default();
        let inside =
            router(Site { local_tabs: Some(Arc::clone(&tabs)), ..pages(Some(cookie.clone())).into_site()? });
        let site = Site { pages: pages(None), base: origin.clone(), origin, local_tabs: None };
        let door = Arc::new(Self { site, address, path, cookie, tabs, opened, launching, awaited_since });
        let router = Router::new()
            .route("/open/{ticket}", get(enter).head(elsewhere))
            .nest(&door.path, inside)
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

    /// Starts the browser, unless the person has been shown the request before or is about to be.
    pub(super) async fn announce(&self, record: &str) -> Result<(), String> {
        if self.with_opened(record, |opened| opened.is_announced) {
            return Ok(());
        }
        if !self.tabs.will_show(record).await {
            let _one_at_a_time = self.launching.lock().await;
            let is_starting = lock(&self.awaited_since).is_some_and(|since| since.elapsed() < STARTS_WITHIN);
            if !is_starting && !self.tabs.will_show(record).await {
                self.open(record).await?;
            }
        }
        self.with_opened(record, |opened| opened.is_announced = true);
        Ok(())
    }

    fn with_opened<T>(&self, target: &str, work: impl FnOnce(&mut Opened) -> T) -> T {
        let (mut opened, store) = (lock(&self.opened), self.site.pages.approvals.store());
        let now_ms = store.now();
        opened.retain(|_, opened| now_ms < opened.forget_at_ms);
        let forget_at_ms = now_ms.saturating_add(millis(store.ttl()));
        work(opened.entry(target.to_owned()).or_insert(Opened {
            ticket: None,
            tabs: 0,
            is_announced: false,
            forget_at_ms,
        }))
    }

    /// Starts the browser on a new ticket, unless the target has had all of its tabs.
    async fn open(&self, target: &str) -> Result<(), String> {
        let ticket = secret().map_err(|error| error.to_string())?;
        let may_open = self.with_opened(target, |opened| {
            (opened.tabs < MOST_TABS)
                .then(|| (opened.ticket, opened.tabs) = (Some(ticket.clone()), opened.tabs + 1))
        });
        if may_open.is_none() {
            return Ok(());
        }
        *lock(&self.awaited_since) = (target != LIST).then(Instant::now);
        launch(format!("{}/open/{ticket}", self.origin()))
            .await
            .inspect_err(|_| *lock(&self.awaited_since) = None)
    }

    /// Uses a ticket up, and gives its record.
    fn redeem(&self, ticket: &str) -> Option<String> {
        let (mut opened, now_ms) = (lock(&self.opened), self.site.pages.approvals.store().now());
        opened.iter_mut().filter(|(_, opened)| now_ms < opened.forget_at_ms).find_map(|(record, opened)| {
            opened.ticket.take_if(|held| same(held, ticket))?;
            *lock(&self.awaited_since) = None;
            Some(record.clone())
        })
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
    let _watching = door.tabs.watch();
    let cookie = format!("{}; Path={}; HttpOnly; SameSite=Lax", door.cookie, door.path);
    let onward = Tab::new(&door.site, &request.into_parts().0).redirect(&format!("{}/{record}", door.path));
    ([(header::SET_COOKIE, cookie)], onward).into_response()
}

/// Shows nothing of a record and decides nothing. Its button starts the browser again, for a tab that was closed or
/// for the list.
async fn elsewhere(State(door): State<Arc<Door>>, request: Request) -> Response {
    let request = request.into_parts().0;
    let tab = Tab::new(&door.site, &request);
    let is_open = door.site.pages.approvals.store().resolve(tab.link(), &Principal::local()).await.is_ok();
    let target = if is_open { tab.link() } else { LIST };
    let can_reopen = door.with_opened(target, |opened| opened.tabs < MOST_TABS);
    let is_post = request.method == Method::POST;
    let is_reopened = can_reopen && is_post && door.site.is_own(&request) && door.open(target).await.is_ok();
    let status = if is_post && !is_reopened { StatusCode::FORBIDDEN } else { StatusCode::OK };
    tab.page(status, &Elsewhere { tab: &tab, target, is_open, can_reopen, is_reopened })
}
