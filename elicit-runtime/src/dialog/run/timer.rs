//! Stops questions whose time is over, whether or not a call is open, so that their handler can clean up.

use std::convert::Infallible;
use std::time::Duration;

use super::Run;
use crate::dialog::journal::{Answer, Stop};
use crate::staging::store::State;
use crate::staging::{self, RecordId};

/// How soon a store that has failed is asked again.
const ASK_AGAIN_MS: u64 = 1000;

const UNHEARD: &str =
    "The person approved, but no call came back in time to act on that, so the call was stopped.";

impl Run {
    pub(super) async fn keep_time(&self) -> Infallible {
        loop {
            let changed = self.changed.notified();
            self.start_chores();
            let next = self
                .state()
                .journal
                .unanswered()
                .min_by_key(|(_, attempt)| attempt.expires_ms)
                .map(|(key, attempt)| (key.to_owned(), attempt.expires_ms));
            let Some((key, expires_ms)) = next else {
                changed.await;
                continue;
            };
            match expires_ms.saturating_sub(self.now()) {
                0 => Box::pin(self.expire(&key)).await,
                left => drop(tokio::time::timeout(Duration::from_millis(left), changed).await),
            }
        }
    }

    /// A link lasts as long as its record, which an approval at the last second extends.
    async fn expire(&self, key: &str) {
        let store = self.dialogs.store();
        let link = self.state().journal.link(key).cloned();
        let Some((record, link)) = link.and_then(|link| Some((RecordId::key_of(&link.record).ok()?, link)))
        else {
            return self.write(|journal| journal.expire(store.now()));
        };
        let (record, now_ms) = (store.read(record).await, store.now());
        let lasts_until_ms = match record.map(|record| (record.state, record.expires_at_ms)) {
            Ok((State::Denied, _)) => Err(Stop::Denied),
            Ok((State::Withdrawn, _)) => Err(Stop::Cancelled),
            Ok((_, expires_ms)) if now_ms < expires_ms => Ok(expires_ms),
            Ok((State::Approved | State::Consumed, _)) => Err(Stop::Failed(UNHEARD.to_owned())),
            Err(staging::Error::Unavailable(_)) => Ok(now_ms + ASK_AGAIN_MS),
            _ => Err(Stop::Expired),
        };
        let lasts_until_ms = match lasts_until_ms {
            Ok(until_ms) => Ok(until_ms),
            Err(stop) => Err(self.signed(key, &link, Answer::Stopped(stop)).await),
        };
        self.write(|journal| match lasts_until_ms {
            Ok(_) if now_ms >= journal.deadline_ms => journal.close(Stop::TimedOut),
            Ok(expires_ms) => {
                let expires_ms = expires_ms.min(journal.deadline_ms);
                journal.attempt(key).into_iter().for_each(|attempt| attempt.expires_ms = expires_ms);
            }
            Err(answer) => journal.record(key, answer),
        });
    }
}
