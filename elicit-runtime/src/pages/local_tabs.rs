//! What a server with local pages knows of the person's tabs, so that it opens one only if they would miss a request.
#![cfg_attr(not(feature = "local-pages"), allow(dead_code))]

use std::collections::HashSet;
use std::time::Duration;

use tokio::sync::watch::Sender;
use tokio::time::{Instant, timeout_at};

/// A tab whose page has been sent, or whose click has been answered, is back within this time if it is alive.
const BACK_WITHIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct LocalTabs(Sender<State>);

#[derive(Default)]
struct State {
    /// The requests that the last page showed or counted in its queue.
    seen: HashSet<String>,
    /// How many tabs are in front of the person, and are loading a page or following one.
    watching: usize,
    last_left: Option<Instant>,
    /// The last page showed a request that had not ended.
    is_untold: bool,
}

/// Counts a tab as watching, for as long as this lives.
pub(super) struct Watching<'a>(&'a LocalTabs);

impl LocalTabs {
    pub(super) fn watch(&self) -> Watching<'_> {
        self.0.send_modify(|state| state.watching += 1);
        Watching(self)
    }

    pub(super) fn note_seen<'a>(&self, seen: impl Iterator<Item = &'a str>) {
        let seen: HashSet<_> = seen.map(str::to_owned).collect();
        if !seen.is_empty() {
            self.0.send_modify(|state| state.seen = seen);
        }
    }

    pub(super) fn note_drawn(&self, has_ended: bool) {
        self.0.send_modify(|state| state.is_untold = !has_ended);
    }

    /// Waits until a tab has the request in its queue, or until no tab is left that could get it. Gives which it was.
    pub(super) async fn will_show(&self, record: &str) -> bool {
        let mut changes = self.0.subscribe();
        loop {
            let back_by = match &*changes.borrow_and_update() {
                state if state.seen.contains(record) => return true,
                State { watching: 0, last_left: None, .. } => return false,
                State { watching: 0, last_left: Some(left), .. } => Some(*left + BACK_WITHIN),
                _ => None,
            };
            match back_by {
                Some(back_by) if timeout_at(back_by, changes.changed()).await.is_err() => return false,
                Some(_) => {}
                None => _ = changes.changed().await,
            }
        }
    }

    /// Resolves when the last page that was drawn shows how its request ended.
    pub(super) async fn told(&self) {
        _ = self.0.subscribe().wait_for(|state| !state.is_untold).await;
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        self.0.0.send_modify(|state| {
            (state.watching, state.last_left) = (state.watching - 1, Some(Instant::now()))
        });
    }
}
