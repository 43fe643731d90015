//! Values that are kept in the store, as JSON that is encrypted and opens only under its own key.

use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use super::digest::Digest;
use super::settings::Dialogs;
use crate::seal;
use crate::staging::store::Note;
use crate::staging::{self, Principal};

impl Dialogs {
    pub(super) fn seal_note(&self, key: &Digest, value: &impl Serialize) -> Result<String, seal::Error> {
        let text = Zeroizing::new(serde_json::to_vec(value).map_err(|_| seal::Error::Malformed)?);
        self.key_ring()?.seal(key, &text)
    }

    /// `None` if the note has expired, or was sealed with a key that this instance lacks.
    pub(super) fn open_note<T: DeserializeOwned>(&self, key: &Digest, note: &Note) -> Option<T> {
        let opened = self.key_ring().and_then(|keys| keys.open(key, &note.body));
        let text = Zeroizing::new(
            opened.inspect_err(|reason| tracing::warn!(%reason, "a note does not open")).ok()?,
        );
        serde_json::from_slice(&text).ok().filter(|_| note.is_live(self.store().now()))
    }

    pub(crate) async fn read_note<T: DeserializeOwned>(
        &self,
        key: Digest,
    ) -> Result<Option<T>, staging::Error> {
        Ok(self.store().note(key.into()).await?.and_then(|note| self.open_note(&key, &note)))
    }

    /// Keeps a value in place of whatever is under `key`, which only this principal may ever use.
    pub(crate) async fn keep_note(
        &self,
        key: Digest,
        principal: &Principal,
        value: &impl Serialize,
        expires_at_ms: u64,
    ) -> Result<(), staging::Error> {
        self.file_note(key, None, principal, value, expires_at_ms).await
    }

    /// The values that are filed under a topic, the soonest to expire first.
    pub(super) async fn read_notes<T: DeserializeOwned>(
        &self,
        topic: Digest,
    ) -> Result<Vec<T>, staging::Error> {
        let mut notes = self.store().notes(topic.into()).await?;
        notes.sort_by_key(|(_, note)| note.expires_at_ms);
        Ok(notes.iter().filter_map(|(key, note)| self.open_note(key.as_bytes(), note)).collect())
    }

    /// Like [`keep_note`](Self::keep_note), and files the value under a topic.
    pub(super) async fn file_note(
        &self,
        key: Digest,
        topic: Option<Digest>,
        principal: &Principal,
        value: &impl Serialize,
        expires_at_ms: u64,
    ) -> Result<(), staging::Error> {
        let topic = topic.map(Into::into);
        let body = self.seal_note(&key, value).map_err(|error| staging::Error::Unavailable(error.into()))?;
        let mut note = Note { principal: *principal.digest(), topic, version: 1, body, expires_at_ms };
        while !self.store().write_note(key.into(), note.clone()).await? {
            let held = self.store().note(key.into()).await?;
            if held.as_ref().is_some_and(|held| held.principal != note.principal) {
                return Err(staging::Error::Foreign);
            }
            note.version = held.map_or(1, |held| held.version + 1);
        }
        Ok(())
    }
}
