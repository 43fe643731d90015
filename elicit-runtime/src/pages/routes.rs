//! The router and its handlers. Showing changes nothing; deciding needs the record's principal, our origin and
//! our token.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::get;
use http::header;
use http::request::Parts;

use super::notice::Notice;
use super::settings::{Pages, PagesError, Site};
use super::view::Tab;
use super::visit::Visit;
use super::{follow, list};

const MAX_BODY_BYTES: usize = 256 << 10;

impl Pages {
    /// The router. Nest it so that the address given to [`Dialogs::pages_at`](crate::Dialogs::pages_at)
    /// leads to it.
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Result<Router<S>, PagesError> {
        Ok(router(self.into_site()?))
    }
}

pub(super) fn router<S: Clone + Send + Sync + 'static>(site: Site) -> Router<S> {
    Router::new()
        .route("/{elicit_record}", get(show).post(decide))
        .route("/{elicit_record}/", get(drop_slash))
        .with_state(Arc::new(site))
}

async fn show(State(site): State<Arc<Site>>, request: Request) -> Response {
    let request = request.into_parts().0;
    let mut tab = Tab::new(&site, &request);
    if tab.query.follows {
        return tab.guarded(follow::stream(Arc::clone(&site), request));
    }
    let _watching = site.local_tabs.as_ref().map(|tabs| tabs.watch());
    let shown = async {
        if tab.is_list {
            let person = tab.identify(&request).await?;
            return list::show(&tab, &person).await;
        }
        Visit::new(&mut tab, &request).await?.show(None).await
    };
    match shown.await {
        Ok(response) => response,
        Err(Notice::SignedOut) => tab.redirect(&tab.by_way_of(&site.pages.login)),
        Err(notice) => tab.dead_end(notice),
    }
}

async fn decide(State(site): State<Arc<Site>>, request: Request) -> Response {
    let (request, body) = request.into_parts();
    let mut tab = Tab::new(&site, &request);
    let _watching = site.local_tabs.as_ref().map(|tabs| tabs.watch());
    let decided = async {
        if !site.is_own(&request) {
            return Err(Notice::Forged);
        }
        let body = async { axum::body::to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| Notice::TooLarge) };
        if tab.is_list {
            let person = tab.identify(&request).await?;
            return list::end_allowance(&tab, &person, &body.await?).await;
        }
        // A redirect to another site's login would be blocked here, by our own `form-action`.
        let visit = Visit::new(&mut tab, &request).await?;
        visit.decide(&body.await?).await
    };
    decided.await.unwrap_or_else(|notice| tab.dead_end(notice))
}

async fn drop_slash(State(site): State<Arc<Site>>, request: Request) -> Response {
    let tab = Tab::new(&site, &request.into_parts().0);
    if tab.record.is_some() || tab.is_list {
        tab.redirect(&format!("../{}", tab.link()))
    } else {
        tab.dead_end(Notice::Unknown)
    }
}

impl Site {
    pub(super) fn is_own(&self, request: &Parts) -> bool {
        request.headers.get(header::ORIGIN).is_some_and(|origin| *origin == *self.origin)
            && request.headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin")
    }
}
