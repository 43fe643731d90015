//! A restarted dialog as one note in the store, and the claim by which identical calls find it.
//!
//! Every write replaces the version that its writer has seen, so a dialog cannot fork. In JSON, [`Saved`] is a stored format.

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::journal::Journal;
use super::version_2;
use crate::approvals::retry_while_unavailable;
use crate::dialog::budget::CALLER_HAS_TOO_MANY;
use crate::dialog::core::{Dialog, Secret};
use crate::dialog::jobs::OVER_QUOTA;
use crate::dialog::origin::Origin;
use crate::digest::{Digest, Hasher};
use crate::seal;
use crate::staging::store::Note;
use crate::staging::{Error, Principal};

const TOO_LARGE: &str = "The answers and steps of this call are too large together, so it was stopped.";
const FULL: &str = "The server's store is full, so the call was stopped before it asked.";

/// It is written with references, and read with its own types.
#[derive(Serialize, Deserialize)]
pub(super) enum Saved<D = Box<Dialog>, J = Journal> {
    #[serde(rename = "Running3")]
    Running(Header, Running),
    #[serde(rename = "Resting3")]
    Resting(Header, D, J),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Header {
    /// A dialog of format version 2 belongs to any server.
    pub server: Option<String>,
    pub language: Option<String>,
    /// The version of the note at which the newest identical call took over.
    pub newest_call: u64,
}

/// A handler is being polled, or was when its process died.
#[derive(Serialize, Deserialize)]
pub(super) struct Running {
    /// A random name for the call that runs it.
    pub runner: u64,
    /// When the runner last said that it is alive.
    pub alive_ms: u64,
    pub is_shared: bool,
    /// The newest call has been cancelled.
    pub is_cancelled: bool,
    /// The pages that were open when the run began.
    pub records: Vec<String>,
}

impl<D, J> Saved<D, J> {
    pub(super) fn header(&self) -> &Header {
        let (Self::Running(header, _) | Self::Resting(header, ..)) = self;
        header
    }
}

impl<D: Serialize, J: Serialize> Saved<D, J> {
    pub(super) fn to_text(&self) -> Result<Zeroizing<Vec<u8>>, NotSaved> {
        serde_json::to_vec(self).map(Zeroizing::new).map_err(|_| NotSaved::Fault)
    }
}

impl Saved {
    fn is_shared(&self, now_ms: u64) -> bool {
        match self {
            Self::Running(_, running) => running.is_shared,
            Self::Resting(_, dialog, _) => dialog.is_shared(now_ms),
        }
    }
}

pub(super) enum NotSaved {
    /// Another call has written first.
    Conflict,
    /// The note is too large, or the store or the caller's share is full. The text is for the model.
    NoRoom(&'static str),
    Fault,
}

impl From<Error> for NotSaved {
    fn from(error: Error) -> Self {
        match error {
            Error::Quota => Self::NoRoom(OVER_QUOTA),
            Error::Full => Self::NoRoom(FULL),
            _ => Self::Fault,
        }
    }
}

/// A dialog's place in the store, and what this call has last seen there.
pub(super) struct Place {
    key: Digest,
    /// This is 0 while there is no note.
    pub version: u64,
    pub expires_at_ms: u64,
    /// A dialog of format version 2 has no claim, and is filed under its binding instead.
    is_under_binding: bool,
    text: Zeroizing<Vec<u8>>,
}

/// The key of the note that names the shared dialog of identical calls. It is filed under their binding.
fn claim_key(origin: &Origin) -> Digest {
    Hasher::new("elicit claim v1").bytes(origin.digests.binding).bytes(origin.digests.server).finish()
}

/// What the open dialogs of a principal are filed under, so that they can be counted.
fn open_topic(principal: &Principal) -> Digest {
    Hasher::new("elicit open dialogs v1").bytes(principal.digest().as_bytes()).finish()
}

impl Place {
    pub(super) fn of(origin: &Origin, name: &Secret) -> Self {
        Self::at(Hasher::new("elicit dialog v2").bytes(origin.digests.binding).bytes(name).finish())
    }

    fn at(key: Digest) -> Self {
        Self { key, version: 0, expires_at_ms: 0, is_under_binding: false, text: Zeroizing::default() }
    }

    /// Gives `None` unless the store has a live dialog of this server here.
    pub(super) async fn load(&mut self, origin: &Origin) -> Result<Option<Saved>, Error> {
        let note = origin.settings.approvals.store().note(self.key.into()).await?;
        self.version = 0;
        let saved = note.and_then(|note| self.open(origin, &note));
        Ok(saved.filter(|saved| {
            saved.header().server.as_ref().is_none_or(|it| *it == hex::encode(origin.digests.server))
        }))
    }

    pub(super) async fn is_outdated(&self, origin: &Origin) -> Result<bool, Error> {
        let note = origin.settings.approvals.store().note(self.key.into()).await?;
        Ok(note.is_some_and(|note| note.version != self.version))
    }

    fn open(&mut self, origin: &Origin, note: &Note) -> Option<Saved> {
        let approvals = &origin.settings.approvals;
        (self.version, self.expires_at_ms) = (note.version, note.expires_at_ms);
        self.is_under_binding = note.topic == Some(origin.digests.binding.into());
        self.text = approvals.unseal_note(&self.key, note)?;
        serde_json::from_slice(&self.text).ok().or_else(|| version_2::read(&self.text, self.is_under_binding))
    }

    /// Finds the dialog that a call with no state takes over.
    pub(super) async fn find_shared(origin: &Origin) -> Result<Option<(Self, Saved)>, Error> {
        let (approvals, claim_key) = (&origin.settings.approvals, claim_key(origin));
        let mut notes = approvals.store().notes(origin.digests.binding.into()).await?;
        notes.sort_by_key(|(_, note)| note.expires_at_ms);
        for (key, note) in notes {
            let mut place = Self::at(*key.as_bytes());
            let saved = if place.key == claim_key {
                let Some(name) = approvals.open_note(&claim_key, &note) else { continue };
                place = Self::of(origin, &name);
                place.load(origin).await?
            } else {
                place.open(origin, &note)
            };
            if let Some(saved) = saved.filter(|saved| saved.is_shared(approvals.store().now())) {
                return Ok(Some((place, saved)));
            }
        }
        Ok(None)
    }

    /// Writes the next version, unless nothing has changed. It goes on through an outage, until the note would have expired.
    pub(super) async fn save(
        &mut self,
        origin: &Origin,
        text: Zeroizing<Vec<u8>>,
        is_open: bool,
        expires_at_ms: u64,
    ) -> Result<(), NotSaved> {
        let approvals = &origin.settings.approvals;
        if text == self.text {
            return Ok(());
        }
        let body =
            approvals.key_ring().and_then(|keys| keys.seal(&self.key, &text)).map_err(
                |error| match error {
                    seal::Error::TooLarge => NotSaved::NoRoom(TOO_LARGE),
                    _ => NotSaved::Fault,
                },
            )?;
        let open_topic = origin.budget_holder().filter(|_| is_open).map(open_topic);
        let topic = self.is_under_binding.then_some(origin.digests.binding).or(open_topic).map(Into::into);
        let principal = *Principal::or_anonymous(origin.principal()).digest();
        let note = Note { principal, topic, version: self.version + 1, body, expires_at_ms };
        if !write_surely(origin, self.key, &note).await? {
            return Err(NotSaved::Conflict);
        }
        (self.version, self.expires_at_ms, self.text) = (note.version, expires_at_ms, text);
        Ok(())
    }
}

/// Writes until it is known whether the note is in the store. A write whose reply was lost has still happened.
async fn write_surely(origin: &Origin, key: Digest, note: &Note) -> Result<bool, Error> {
    let (store, mut tries) = (origin.settings.approvals.store(), 0);
    let has_expired = || !note.is_live(store.now());
    let write = || {
        tries += 1;
        store.write_note(key.into(), note.clone())
    };
    if retry_while_unavailable(write, has_expired).await? {
        return Ok(true);
    }
    // No two bodies are alike, since each is sealed with a random nonce.
    let held = async || retry_while_unavailable(|| store.note(key.into()), has_expired).await;
    Ok(tries > 1 && held().await?.is_some_and(|held| held.body == note.body))
}

/// Has identical calls find the dialog of this name, unless they find another that is still shared.
///
/// The dialog has been saved as shared before. So of two that try at once, the second to write sees the first.
pub(super) async fn claim(origin: &Origin, name: &Secret, expires_at_ms: u64) -> Result<bool, Error> {
    let (approvals, key) = (&origin.settings.approvals, claim_key(origin));
    loop {
        let held = approvals.store().note(key.into()).await?;
        let holder = held.as_ref().and_then(|held| approvals.open_note::<Secret>(&key, held));
        if let Some(other) = holder.filter(|holder| holder != name)
            && let Some(saved) = Place::of(origin, &other).load(origin).await?
            && saved.is_shared(approvals.store().now())
        {
            return Ok(false);
        }
        let note =
            approvals.new_note(&key, &Principal::or_anonymous(origin.principal()), name, expires_at_ms)?;
        let (topic, version) = (Some(origin.digests.binding.into()), held.map_or(1, |held| held.version + 1));
        if approvals.store().write_note(key.into(), Note { topic, version, ..note }).await? {
            return Ok(true);
        }
    }
}

/// The error is for the model. A note outlasts its dialog's questions, so near the limit each has to be read.
pub(super) async fn check_room(origin: &Origin) -> Result<Result<(), &'static str>, Error> {
    let (store, most) = (origin.settings.approvals.store(), origin.settings.budget.open_per_principal);
    let Some(principal) = origin.budget_holder() else { return Ok(Ok(())) };
    let notes = store.notes(open_topic(principal).into()).await?;
    let is_open = |(key, note): &&(crate::staging::store::Digest, Note)| match Place::at(*key.as_bytes())
        .open(origin, note)
    {
        Some(Saved::Resting(_, dialog, _)) => {
            dialog.resume(origin.settings.rules()).open_until_ms() > store.now()
        }
        saved => saved.is_some(),
    };
    Ok(if notes.len() < most || notes.iter().filter(is_open).count() < most {
        Ok(())
    } else {
        Err(CALLER_HAS_TOO_MANY)
    })
}
