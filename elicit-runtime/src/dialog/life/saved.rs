//! A restarted dialog as one note in the store. In JSON, [`Saved`] is a stored format.
//!
//! A handler runs only after its call has replaced the note, version for version, so a dialog cannot fork.
//! And a state is good only while its note exists, so no sweep or step of the clock can make a spent one good again.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Serving;
use super::handle::Secret;
use super::turns::Turns;
use crate::dialog::chores::persist;
use crate::dialog::delivery::{Arrival, OVER_QUOTA};
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::journal::{Journal, Link};
use crate::dialog::settings::Dialogs;
use crate::dialog::teams::COLLECTED_WITHIN;
use crate::protocol::WireError;
use crate::seal;
use crate::staging::store::Note;
use crate::staging::{self, Principal, millis, spawn};

/// How long a write may take once the hold is over.
const PATIENCE: Duration = Duration::from_secs(4);

/// How much longer than its hold a call that has joined keeps others out, should its process die.
const JOIN_MARGIN: Duration = Duration::from_secs(15);

const TOO_LARGE: &str = "The answers and steps of this call are too large together, so it was stopped.";
const FULL: &str = "The server's store is full, so the call was stopped before it asked.";

#[derive(Serialize, Deserialize)]
pub(super) enum Saved {
    /// A handler is running, or was when its process died.
    Running {
        since_ms: u64,
    },
    Resting(Box<Resting>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Resting {
    /// `None` once the dialog has ended.
    pub journal: Option<Journal>,
    pub turns: Turns,
    /// Until then a call has joined, unless it has left before.
    pub joined_until_ms: u64,
}

/// A dialog's place in the store, and the version that this call has seen there.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub key: Digest,
    pub version: u64,
}

pub(super) enum NotSaved {
    /// Another call has written first.
    Conflict,
    /// The note is too large, or the store or the caller's share is full. The text is for the model.
    NoRoom(&'static str),
    /// The write may have happened, or may yet.
    Fault,
}

impl NotSaved {
    /// For a call whose dialog is as it was before.
    pub(super) fn send_again(&self) -> WireError {
        WireError::internal(match self {
            Self::NoRoom(_) => {
                "The server's store has no room for this call just now. Nothing is lost: send the same request again later"
            }
            _ => "The server cannot reach its store. Nothing is lost: send the same request again",
        })
    }
}

impl Serving {
    pub(super) fn place(&self, dialog: &Secret) -> Place {
        Place { key: Hasher::new("elicit dialog v2").bytes(self.binding).bytes(dialog).finish(), version: 0 }
    }

    /// Reads a dialog, and waits an outage out for as long as the call may be held.
    pub(super) async fn load(&self, place: &mut Place) -> Result<Option<Saved>, staging::Error> {
        let key = place.key;
        let note = persist(|| self.dialogs.store().note(key.into()), || self.line.hold_is_over()).await?;
        place.version = note.as_ref().map_or(0, |note| note.version);
        Ok(note.and_then(|note| self.dialogs.open_note(&key, &note)))
    }

    pub(super) async fn save(&self, place: &mut Place, resting: &Resting) -> Result<(), NotSaved> {
        let note = self.resting_note(*place, resting)?;
        self.write(place, note, || None).await
    }

    /// Saves a dialog that has ended. If the write outlasts a call that was cut, `untold` follows it.
    pub(super) async fn save_ending(
        &self,
        place: &mut Place,
        resting: &Resting,
        untold: Option<&Resting>,
    ) -> Result<(), NotSaved> {
        let put_back = || untold.filter(|_| self.line.cancelled.is_cancelled()).cloned();
        self.write(place, self.resting_note(*place, resting)?, put_back).await
    }

    /// Saves a dialog that goes on. If this fails, its call does not get the reply that leads back to it.
    pub(super) async fn save_pause(
        &self,
        place: &mut Place,
        resting: &Resting,
        arrival: Arrival,
    ) -> Result<(), NotSaved> {
        let put_back = || {
            let mut unheard = resting.clone();
            match arrival {
                Arrival::Retry(_) => return None,
                Arrival::Join => unheard.turns.joinable = true,
                Arrival::First => (unheard.journal, unheard.turns.joinable) = (None, false),
            }
            Some(unheard)
        };
        self.write(place, self.resting_note(*place, resting)?, put_back).await?;
        if arrival == Arrival::Join && !resting.turns.joinable {
            self.reopen_if_cut(place, resting).await;
        }
        Ok(())
    }

    /// A call with no state may be cut while its reply is being saved. Then only joining leads back to its dialog.
    pub(super) async fn reopen_if_cut(&self, place: &mut Place, unheard: &Resting) {
        if self.line.cancelled.is_cancelled() {
            let mut reopened = unheard.clone();
            reopened.turns.joinable = true;
            let _logged = self.save(place, &reopened).await;
        }
    }

    /// Takes the dialog for one run. One that could be joined if this call were lost stays in sight meanwhile.
    pub(super) async fn claim(
        &self,
        place: &mut Place,
        resting: &Resting,
        on_a_page: bool,
    ) -> Result<(), NotSaved> {
        let deadline_ms = resting.journal.as_ref().map_or(0, |journal| journal.deadline_ms);
        let note =
            self.note(*place, &Saved::Running { since_ms: self.dialogs.store().now() }, deadline_ms)?;
        let topic = (on_a_page || resting.turns.joinable).then(|| self.binding.into());
        self.write(place, Note { topic, ..note }, || Some(resting.clone())).await
    }

    /// Keeps other calls from joining while this one is held.
    pub(super) async fn reserve(&self, place: &mut Place, resting: &Resting) -> Result<(), NotSaved> {
        let joined_until_ms = self.dialogs.store().now().saturating_add(millis(self.line.hold + JOIN_MARGIN));
        let note = self.resting_note(*place, &Resting { joined_until_ms, ..resting.clone() })?;
        self.write(place, note, || Some(resting.clone())).await
    }

    /// It is `inline` for the same reason as [`restart`](super::restart).
    #[inline]
    fn resting_note(&self, place: Place, resting: &Resting) -> Result<Note, NotSaved> {
        #[derive(Serialize)]
        enum Borrowed<'a> {
            Resting(&'a Resting),
        }
        // A link may be approved at its last second, and then lives for another TTL.
        let ttl = self.dialogs.store().ttl();
        let renewal = |link: &Link| millis(if link.is_for_others { COLLECTED_WITHIN } else { ttl });
        let waits_until_ms = resting.journal.as_ref().and_then(|journal| {
            let ends = journal.unanswered().map(|(_, attempt)| {
                attempt.expires_ms.saturating_add(attempt.link.as_ref().map_or(0, renewal))
            });
            ends.max().map(|end| end.min(journal.deadline_ms))
        });
        let note = self.note(place, &Borrowed::Resting(resting), waits_until_ms.unwrap_or(0))?;
        Ok(Note { topic: resting.turns.joinable.then(|| self.binding.into()), ..note })
    }

    /// The note outlives `until_ms` by the timeout, so that a call that is late can be told so.
    fn note(&self, place: Place, saved: &impl Serialize, until_ms: u64) -> Result<Note, NotSaved> {
        let body = self.dialogs.seal_note(&place.key, saved).map_err(|error| match error {
            seal::Error::TooLarge => NotSaved::NoRoom(TOO_LARGE),
            _ => NotSaved::Fault,
        })?;
        Ok(Note {
            principal: *Principal::or_anonymous(self.principal.as_ref()).digest(),
            topic: None,
            version: place.version + 1,
            body,
            expires_at_ms: until_ms
                .max(self.dialogs.store().now())
                .saturating_add(millis(self.dialogs.0.timeout)),
        })
    }

    /// A write that outlasts the call goes on in the background, and then `put_back` is written after it.
    async fn write(
        &self,
        place: &mut Place,
        note: Note,
        put_back: impl FnOnce() -> Option<Resting>,
    ) -> Result<(), NotSaved> {
        let (dialogs, key, version) = (self.dialogs.clone(), place.key, note.version);
        let mut writing = Box::pin(write_surely(dialogs.clone(), key, note));
        let patience = self.line.hold_ends().max(tokio::time::Instant::now() + PATIENCE);
        let written = tokio::select! {
            biased;
            written = tokio::time::timeout_at(patience, &mut writing) => written,
            never = self.line.keep_alive(|| Some("progress-working")) => match never {},
        };
        match written {
            Ok(Ok(true)) => {
                place.version = version;
                Ok(())
            }
            Ok(Ok(false)) => Err(NotSaved::Conflict),
            Ok(Err(staging::Error::Quota)) => Err(NotSaved::NoRoom(OVER_QUOTA)),
            Ok(Err(staging::Error::Full)) => Err(NotSaved::NoRoom(FULL)),
            Ok(Err(_)) => Err(NotSaved::Fault),
            Err(_) => {
                let undo =
                    put_back().and_then(|resting| self.resting_note(Place { key, version }, &resting).ok());
                spawn(async move {
                    if let (Ok(true), Some(undo)) = (writing.await, undo) {
                        let _logged = write_surely(dialogs, key, undo).await;
                    }
                });
                Err(NotSaved::Fault)
            }
        }
    }
}

/// Writes until it is known whether the note is in the store. A write whose reply was lost has still happened.
async fn write_surely(dialogs: Dialogs, key: Digest, note: Note) -> Result<bool, staging::Error> {
    let (store, mut tries) = (dialogs.store(), 0);
    let has_expired = || !note.is_live(store.now());
    let write = || {
        tries += 1;
        store.write_note(key.into(), note.clone())
    };
    if persist(write, has_expired).await? {
        return Ok(true);
    }
    // No two bodies are alike, since each is sealed with a random nonce.
    Ok(tries > 1
        && persist(|| store.note(key.into()), has_expired).await?.is_some_and(|held| held.body == note.body))
}
