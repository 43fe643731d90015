//! One open call, as the way to its client.

use std::convert::Infallible;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::dialog::adapter::Client;
use crate::language::Words;
use crate::protocol::{Capabilities, Revision};
use crate::staging::lock;

/// A reply that comes this soon needs no sign of life before it.
const FIRST_SIGN: Duration = Duration::from_millis(100);

/// Some clients give up after 5 silent seconds.
const SIGN_EVERY: Duration = Duration::from_secs(3);

/// Progress must rise, and by this little it stays below whatever the handler reports next.
const LEAST_PROGRESS: f64 = 1e-6;

/// What a client can show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    /// `None` is older than elicitation. What such a client declares counts all the same.
    pub revision: Option<Revision>,
    pub capabilities: Capabilities,
}

impl Reach {
    pub(crate) fn is_oldest(self) -> bool {
        self.revision < Some(Revision::V2025_11_25)
    }

    /// Whether questions travel in results, and not in requests.
    pub(crate) fn has_rounds(self) -> bool {
        self.revision >= Some(Revision::V2026_07_28)
    }
}

pub(crate) struct Line {
    pub client: Box<dyn Client>,
    pub reach: Reach,
    pub words: Words,
    pub cancelled: CancellationToken,
    /// Whether a later call could be known to come from the same caller.
    pub knows_caller: bool,
    pub opened: Instant,
    /// How long the call may wait for a page or for the store.
    pub hold: Duration,
    pub hold_ends: OnceLock<Instant>,
    /// The last that was reported, and its total.
    pub progress: Mutex<(f64, Option<f64>)>,
}

impl Line {
    /// When the hold is over. It begins when this is first asked.
    pub(crate) fn hold_ends(&self) -> Instant {
        *self.hold_ends.get_or_init(|| Instant::now() + self.hold)
    }

    pub(crate) fn hold_is_over(&self) -> bool {
        Instant::now() >= self.hold_ends()
    }

    pub(crate) async fn progress(&self, done: f64, total: Option<f64>, message: String) {
        let report = {
            let mut last = lock(&self.progress);
            *last = (done.max((last.0 + LEAST_PROGRESS).max(last.0.next_up())), total.or(last.1));
            *last
        };
        if self.client.takes_progress() && report.0.is_finite() {
            self.client.progress(report.0, report.1, message).await;
        }
    }

    /// Keeps the client and the proxies from giving up. `doing` says what the call waits for, or `None` to stay silent.
    pub(crate) async fn keep_alive(&self, doing: impl Fn() -> Option<&'static str>) -> Infallible {
        if !self.client.takes_progress() {
            return std::future::pending().await;
        }
        sleep(FIRST_SIGN).await;
        loop {
            if let Some(message) = doing() {
                Box::pin(self.progress(0.0, None, self.words.say(message))).await;
            }
            sleep(SIGN_EVERY).await;
        }
    }
}
