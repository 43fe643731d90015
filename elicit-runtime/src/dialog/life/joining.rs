//! How a call with no state finds its restarted dialog in the store.

use std::sync::Arc;

use tokio::sync::OnceCell;

use super::Serving;
use super::restarted::{Entered, LOOK_EVERY};
use super::saved::{NotSaved, Place, Resting, Saved};
use crate::dialog::chores::persist;
use crate::dialog::digest::Digest;
use crate::dialog::halt::Halt;
use crate::dialog::run::Run;
use crate::protocol::WireError;
use crate::staging::millis;

const TWIN_IS_RUNNING: WireError = WireError::internal(
    "An identical call has not finished, or its server has stopped. It may have run: check its outcome, or call again later",
);
const NOT_JOINED: &str = "This call is not finished: it may go on with an earlier one, which the server has yet to look up. Call the tool again now with exactly the same arguments.";

impl Serving {
    /// Whether this call could join, but its tool has never been seen to ask.
    pub(super) fn is_spared_the_store(&self) -> bool {
        self.may_join() && self.asks() == Some(false)
    }

    fn asks(&self) -> Option<bool> {
        if self.will_ask { Some(true) } else { self.dialogs.registry().asks(self.tool) }
    }

    /// Takes a dialog that this call may go on with, if there is one.
    pub(super) async fn join(&self) -> Result<Option<Entered>, WireError> {
        if !self.may_join() || self.is_spared_the_store() {
            return Ok(None);
        }
        for (mut place, mut resting) in self.meanwhile(self.joinable()).await?? {
            let arrival = resting.turns.join();
            resting.joined_until_ms = 0;
            match self.reserve(&mut place, &resting).await {
                Ok(()) => return Ok(Some(Entered { place, resting, arrival })),
                Err(NotSaved::Conflict) => {}
                Err(why) => return Err(why.send_again()),
            }
        }
        Ok(None)
    }

    /// Oldest first. With none, this waits for those whose handlers are running, since their calls may be lost.
    async fn joinable(&self) -> Result<Vec<(Place, Box<Resting>)>, WireError> {
        let store = self.dialogs.store();
        let give_up = || self.asks().is_none() || self.line.hold_is_over();
        loop {
            let notes = persist(|| store.notes(self.binding.into()), give_up).await;
            let mut notes = notes.map_err(|_| NotSaved::Fault.send_again())?;
            notes.sort_by_key(|(_, note)| note.expires_at_ms);
            let (mut free, mut is_running) = (Vec::new(), false);
            for (key, note) in notes {
                let place = Place { key: *key.as_bytes(), version: note.version };
                match self.dialogs.open_note(&place.key, &note) {
                    Some(Saved::Resting(resting)) if resting.joined_until_ms <= store.now() => {
                        free.push((place, resting))
                    }
                    // After the timeout, its process counts as dead.
                    Some(Saved::Running { since_ms }) => {
                        is_running |= store.now().saturating_sub(since_ms) < millis(self.dialogs.0.timeout);
                    }
                    _ => {}
                }
            }
            if !free.is_empty() || !is_running {
                return Ok(free);
            }
            if self.line.hold_is_over() {
                return Err(TWIN_IS_RUNNING);
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

/// The search that a call was spared. A tool that asks only now and then makes up for it before it does.
pub(crate) struct Unsought {
    binding: Digest,
    found_nothing: OnceCell<bool>,
}

impl Unsought {
    pub(super) fn under(binding: Digest) -> Arc<Self> {
        Arc::new(Self { binding, found_nothing: OnceCell::new() })
    }
}

impl Run {
    /// Halts unless this dialog is known to be no double of one that waits in the store.
    pub(crate) async fn make_sure_it_is_new(&self) -> Result<(), Halt> {
        let Some(unsought) = self.state().unsought.clone() else { return Ok(()) };
        let search = async || {
            self.dialogs.store().notes(unsought.binding.into()).await.is_ok_and(|notes| notes.is_empty())
        };
        if *Box::pin(unsought.found_nothing.get_or_init(search)).await {
            Ok(())
        } else {
            Err(NOT_JOINED.into())
        }
    }
}
