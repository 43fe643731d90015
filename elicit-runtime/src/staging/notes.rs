//! Notes, for the layers above. They encrypt what they keep here.

use super::{
    Error, Staging,
    shared::storable,
    store::{Digest, Note, StoreError},
    sweeper::with_room,
};

impl Staging {
    /// Reads a note, even one that has expired, since a write has to follow its version.
    pub(crate) async fn note(&self, key: Digest) -> Result<Option<Note>, Error> {
        let shared = self.shared();
        let found = shared.bounded(shared.store.note(shared.scope(), key)).await;
        self.log_refusal("read_note", Some(key), found.map_err(Error::from))
    }

    /// The live notes under a topic, with their keys.
    pub(crate) async fn notes(&self, topic: Digest) -> Result<Vec<(Digest, Note)>, Error> {
        let shared = self.shared();
        let found = shared.bounded(shared.store.notes(shared.scope(), topic)).await;
        self.log_refusal("list_notes", None, found.map_err(Error::from))
    }

    /// Those of the records that notes have led to which are no longer pending.
    pub(crate) async fn settled(&self, keys: &[Digest]) -> Result<Vec<Digest>, Error> {
        let shared = self.shared();
        let found = shared.bounded(shared.store.settled(shared.scope(), keys)).await;
        self.log_refusal("settled", None, found.map_err(Error::from))
    }

    /// Writes a note in place of whatever is under `key`, unless that is another principal's.
    pub(crate) async fn replace_note(&self, key: Digest, mut note: Note) -> Result<(), Error> {
        while !self.write_note(key, note.clone()).await? {
            let held = self.note(key).await?;
            if held.as_ref().is_some_and(|held| held.principal != note.principal) {
                return Err(Error::Foreign);
            }
            note.version = held.map_or(1, |held| held.version + 1);
        }
        Ok(())
    }

    /// Writes the next version of a note. False if another write came first.
    pub(crate) async fn write_note(&self, key: Digest, mut note: Note) -> Result<bool, Error> {
        note.expires_at_ms = storable(note.expires_at_ms);
        let shared = self.shared();
        let scope = shared.scope();
        let written = match with_room(shared, scope, || shared.store.write_note(scope, key, &note)).await {
            Err(StoreError::Duplicate) => Ok(false),
            result => result.map(|()| true).map_err(Error::from),
        };
        self.log_refusal("write_note", Some(key), written)
    }
}
