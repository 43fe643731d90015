//! How a staging handle announces news, watches for it, and shows that its instance is running.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::background::{Background, spawn};
use super::news::{Channel, News, Presence, Watcher, news_note, poll, send};
use super::{Error, Staging, random};

/// The clocks of two instances may differ by almost this much.
const NEWS_LASTS: Duration = Duration::from_secs(5);

/// An instance that has given no sign of life for this long has stopped. It gives three in that time.
const PRESENCE_LASTS: Duration = Duration::from_secs(15);

impl Staging {
    #[cfg_attr(not(feature = "pages"), allow(dead_code))]
    pub(crate) fn watch(&self) -> Watcher {
        let News { sender, watcher_arrived, poller, .. } = self.news();
        let watcher = Watcher(sender.subscribe());
        if self.shared().has_other_instances {
            poller.ensure(|| poll(self.shared_handle(), sender.clone(), Arc::clone(watcher_arrived)));
            watcher_arrived.notify_one();
        }
        watcher
    }

    /// Says that these channels have changed. The caller does not wait for other instances to hear of it.
    pub(crate) fn announce(&self, channels: &[Channel]) {
        send(&self.news().sender, channels.iter().copied());
        if self.shared().has_other_instances
            && let Ok(key) = random::<32>()
        {
            let (staging, note) = (self.clone(), news_note(channels, self.now(), NEWS_LASTS));
            spawn(async move { _ = staging.write_note(key.into(), note).await });
        }
    }

    pub(crate) async fn be_present(&self) -> Result<Arc<Presence>, Error> {
        let mut current = self.news().presence.lock().await;
        if let Some(presence) = current.upgrade() {
            return Ok(presence);
        }
        let (channel, heartbeat) = (random().map_err(Error::random)?, Background::default());
        if self.shared().has_other_instances {
            self.give_sign_of_life(channel).await?;
            let staging = self.clone();
            heartbeat.ensure(|| async move {
                loop {
                    sleep(PRESENCE_LASTS / 3).await;
                    let _logged = staging.give_sign_of_life(channel).await;
                }
            });
        }
        let presence = Arc::new(Presence { channel, _heartbeat: heartbeat });
        *current = Arc::downgrade(&presence);
        Ok(presence)
    }

    async fn give_sign_of_life(&self, channel: Channel) -> Result<(), Error> {
        self.replace_note(channel.into(), news_note(&[channel], self.now(), PRESENCE_LASTS)).await
    }

    /// Whether the presence with this channel still lives, here or in another instance.
    pub(crate) async fn is_present(&self, channel: Channel) -> Result<bool, Error> {
        let is_ours = self.news().presence.lock().await.upgrade().is_some_and(|ours| ours.channel == channel);
        Ok(is_ours || self.note(channel.into()).await?.is_some_and(|note| note.is_live(self.now())))
    }
}
