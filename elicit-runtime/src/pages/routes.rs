//! The router and its handlers. Showing changes nothing; deciding needs the record's principal, our origin and
//! our token.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::get;
use http::header;
use http::request::Parts;

use super::list::List;
use super::notice::Notice;
use super::settings::{Pages, PagesError, Site};
use super::view::Tab;
use super::visit::Visit;

const MAX_BODY_BYTES: usize = 256 << 10;

impl Pages {
    /// The router. Nest it so that the address given to [`Dialogs::pages_at`](crate::Dialogs::pages_at)
    /// leads to it.
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Result<Router<S>, PagesError> {
        let site = Arc::new(self.into_site()?);
        Ok(Router::new()
            .route("/{elicit_record}", get(show).post(decide))
            .route("/{elicit_record}/", get(drop_slash))
            .with_state(site))
    }
}

async fn show(State(site): State<Arc<Site>>, request: Request) -> Response {
    let request = request.into_parts().0;
    let mut tab = Tab::new(&site, &request);
    if tab.is_list {
        return async { List::new(&tab, &request).await?.show().await }
            .await
            .unwrap_or_else(|notice| tab.turn_away(notice));
    }
    let visit = Visit::new(&mut tab, &request).await;
    match (visit, request.uri.query()) {
        (Ok(visit), Some("expiry")) => {
            visit.tab.expiry(visit.open().await.map(|content| content.expires_at_ms))
        }
        (Ok(visit), query) => {
            visit.show(query == Some("late")).await.unwrap_or_else(|notice| visit.tab.notice(notice))
        }
        (Err(notice), Some("expiry")) => tab.expiry(Err(notice)),
        (Err(notice), _) => tab.turn_away(notice),
    }
}

async fn decide(State(site): State<Arc<Site>>, request: Request) -> Response {
    let (request, body) = request.into_parts();
    let mut tab = Tab::new(&site, &request);
    let decided = async {
        if !site.is_own(&request) {
            return Err(Notice::Forged);
        }
        let body = async { axum::body::to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| Notice::TooLarge) };
        if tab.is_list {
            return List::new(&tab, &request).await?.end_allowance(&body.await?).await;
        }
        // A redirect to another site's login would be blocked here, by our own `form-action`.
        let visit = Visit::new(&mut tab, &request).await?;
        visit.decide(&body.await?).await
    };
    decided.await.unwrap_or_else(|notice| tab.notice(notice))
}

async fn drop_slash(State(site): State<Arc<Site>>, request: Request) -> Response {
    let tab = Tab::new(&site, &request.into_parts().0);
    if tab.record.is_some() || tab.is_list {
        tab.redirect(&format!("../{}", tab.link()))
    } else {
        tab.notice(Notice::Unknown)
    }
}

impl Tab<'_> {
    fn turn_away(&self, notice: Notice) -> Response {
        match notice {
            Notice::SignedOut => self.redirect(&self.by_way_of(&self.site.pages.login)),
            notice => self.notice(notice),
        }
    }
}

impl Site {
    pub(super) fn is_own(&self, request: &Parts) -> bool {
        request.headers.get(header::ORIGIN).is_some_and(|origin| *origin == *self.origin)
            && request.headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin")
    }
}
