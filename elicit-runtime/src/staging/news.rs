//! Tells those who watch a request that it has changed, in this instance and in others.
//!
//! News is a short-lived note that names some channels, and says nothing else. One poller reads all such notes, so the
//! store is asked as often for a thousand watchers as for one. An instance's sign of life is such a note too.

use std::collections::HashSet;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::{Mutex, Notify, broadcast};
use tokio::time::sleep;

use super::background::Background;
use super::millis;
use super::shared::Shared;
use super::store::{Digest, Note};

/// How often the poller looks for the news of other instances, while anybody watches.
const POLL_EVERY: Duration = Duration::from_millis(60);

/// Names something that can change.
pub(crate) type Channel = [u8; 32];

pub(super) struct News {
    /// `None` stands for every channel.
    pub(super) sender: broadcast::Sender<Option<Channel>>,
    pub(super) watcher_arrived: Arc<Notify>,
    pub(super) poller: Background,
    pub(super) presence: Mutex<Weak<Presence>>,
}

impl Default for News {
    fn default() -> Self {
        let (watcher_arrived, poller, presence) = Default::default();
        Self { sender: broadcast::Sender::new(1024), watcher_arrived, poller, presence }
    }
}

/// Hears all the news from the moment that it was made.
pub(crate) struct Watcher(pub(super) broadcast::Receiver<Option<Channel>>);

impl Watcher {
    /// Resolves when one of these channels may have changed.
    #[cfg_attr(not(feature = "pages"), allow(dead_code))]
    pub(crate) async fn changed(&mut self, channels: &[Channel]) {
        while matches!(self.0.recv().await, Ok(Some(other)) if !channels.contains(&other)) {}
        // Whoever reads the store now also sees the changes that are queued behind this one.
        self.0 = self.0.resubscribe();
    }
}

/// While this lives, every instance can tell that this one is running.
pub(crate) struct Presence {
    pub channel: Channel,
    pub(super) _heartbeat: Background,
}

/// The topic of all news, and the principal whose share it counts against.
fn bulletin() -> Digest {
    Digest::of_parts("elicit news v1", &[])
}

pub(super) fn news_note(channels: &[Channel], now_ms: u64, lasts: Duration) -> Note {
    let (body, expires_at_ms) = (hex::encode(channels.as_flattened()), now_ms.saturating_add(millis(lasts)));
    Note { principal: bulletin(), topic: Some(bulletin()), version: 1, body, expires_at_ms }
}

pub(super) fn send(sender: &broadcast::Sender<Option<Channel>>, channels: impl Iterator<Item = Channel>) {
    for channel in channels {
        // This fails if nobody watches.
        _ = sender.send(Some(channel));
    }
}

pub(super) async fn poll(
    shared: Arc<Shared>,
    sender: broadcast::Sender<Option<Channel>>,
    watcher_arrived: Arc<Notify>,
) {
    let (mut known, mut has_failed) = (HashSet::new(), false);
    loop {
        while sender.receiver_count() == 0 {
            watcher_arrived.notified().await;
        }
        match shared.bounded(shared.store.notes(shared.scope(), bulletin())).await {
            Err(_) => has_failed = true,
            Ok(notes) => {
                // What was announced during an outage may have expired unheard.
                if std::mem::take(&mut has_failed) {
                    _ = sender.send(None);
                }
                for (_, note) in notes.iter().filter(|(key, _)| !known.remove(key)) {
                    let channels = hex::decode(&note.body).unwrap_or_default();
                    send(&sender, channels.as_chunks().0.iter().copied());
                }
                // These have expired. If one was a sign of life, its key is its channel.
                send(&sender, known.iter().map(|key: &Digest| *key.as_bytes()));
                known = notes.into_iter().map(|(key, _)| key).collect();
            }
        }
        sleep(POLL_EVERY).await;
    }
}
