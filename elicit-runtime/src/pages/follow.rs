//! The stream of updates that the script reads. It asks the store only when there is news of its own page.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use http::request::Parts;
use tokio::sync::mpsc::{Sender, channel};
use tokio::time::sleep;

use super::list::{ListPage, Rows};
use super::notice::Notice;
use super::settings::Site;
use super::status::{NoticePage, StillOpen};
use super::view::{DeadEnd, Tab};
use super::visit::Visit;
use crate::staging::news::{Channel, Watcher};

/// The page is sent again this often, for its time left and so that no proxy closes the stream.
const SEND_EVERY: Duration = Duration::from_secs(15);

pub(super) fn stream(site: Arc<Site>, request: Parts) -> Response {
    let (sender, mut updates) = channel(1);
    let watcher = site.pages.approvals.store().watch();
    let mut work =
        Box::pin(async move { Follower { site: &site, watcher, sender }.follow(&request).await }.fuse());
    let events = futures_util::stream::poll_fn(move |context| {
        let _ = work.poll_unpin(context);
        updates
            .poll_recv(context)
            .map(|html| html.map(|html: String| Ok::<_, Infallible>(Event::default().data(html))))
    });
    // Otherwise nginx would hold the updates back.
    ([("x-accel-buffering", "no")], Sse::new(events)).into_response()
}

struct Follower<'a> {
    site: &'a Site,
    watcher: Watcher,
    sender: Sender<String>,
}

impl Follower<'_> {
    async fn follow(mut self, request: &Parts) {
        let tabs = self.site.local_tabs.as_ref();
        let first = Tab::new(self.site, request);
        let _watching = tabs.filter(|_| first.query.is_watching && !first.is_list).map(|tabs| tabs.watch());
        loop {
            // The host is asked anew who is signed in.
            let mut tab = Tab::new(self.site, request);
            let followed = if tab.is_list {
                self.list(&mut tab, request).await
            } else {
                self.request(&mut tab, request).await
            };
            match followed {
                Ok(true) => {}
                // After a fault, the script tries again by itself.
                Ok(false) | Err(Notice::Unavailable) => return,
                Err(notice) => return self.send(DeadEnd::new(&tab, notice).render()).await,
            }
        }
    }

    /// Sends the page until it may have changed. Gives whether the stream goes on.
    async fn request(&mut self, tab: &mut Tab<'_>, request: &Parts) -> Result<bool, Notice> {
        let is_last = self.site.pages.has_shut_down.is_cancelled();
        let visit = Visit::new(tab, request).await?;
        let (status, tab) = (visit.status_to_draw().await?.0, visit.tab);
        let draw = || match status.notice {
            None => StillOpen { tab, status: &status }.render(),
            Some(notice) => NoticePage::new(tab, &status, notice).render(),
        };
        if is_last || status.follow_at.is_none() {
            self.send(draw()).await;
            return Ok(false);
        }
        // A host may also decide through `Staging`, which announces nothing.
        let is_decided = async {
            if status.is_open() {
                drop(visit.approvals.store().wait(visit.record, &visit.principal).await)
            } else {
                pending().await
            }
        };
        tokio::select! {
            biased;
            () = self.send_until_changed(draw, &status.channels, status.changes_until_ms) => {}
            () = is_decided => {}
        }
        Ok(true)
    }

    async fn list(&mut self, tab: &mut Tab<'_>, request: &Parts) -> Result<bool, Notice> {
        let person = tab.identify(request).await?;
        let rows = Rows::read(tab, &person).await?;
        let until_ms = rows.next_expiry_ms(self.site.pages.approvals.store().now());
        self.send_until_changed(|| ListPage { tab, rows: &rows }.render(), &[rows.channel], until_ms).await;
        Ok(!self.site.pages.has_shut_down.is_cancelled())
    }

    async fn send_until_changed(
        &mut self,
        draw: impl Fn() -> askama::Result<String>,
        channels: &[Channel],
        until_ms: Option<u64>,
    ) {
        loop {
            self.send(draw()).await;
            let now_ms = self.site.pages.approvals.store().now();
            let left = until_ms
                .map_or(Duration::MAX, |until_ms| Duration::from_millis(until_ms.saturating_sub(now_ms)));
            tokio::select! {
                () = self.watcher.changed(channels) => return,
                () = self.site.pages.has_shut_down.cancelled() => return,
                () = sleep(left.min(SEND_EVERY)) => if left <= SEND_EVERY { return },
            }
        }
    }

    async fn send(&self, html: askama::Result<String>) {
        if let Ok(html) = html {
            // This fails only once the stream has been dropped, and this work with it.
            _ = self.sender.send(html).await;
        }
    }
}
