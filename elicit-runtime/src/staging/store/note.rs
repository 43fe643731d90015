use std::fmt;

use crate::staging::{digest::Digest, limits::OVERHEAD};

/// Encrypted text that dialogs and pages keep under a key, such as a journal or a kept reply.
#[derive(Clone, PartialEq, Eq)]
pub struct Note {
    /// Whose share it counts against. It never changes.
    pub principal: Digest,
    /// If set, [`Store::notes`](super::Store::notes) finds the note under this.
    pub topic: Option<Digest>,
    /// 1 for a new note, and one more with each write.
    pub version: u64,
    /// ASCII text, to be kept byte for byte.
    pub body: String,
    /// When it expires. A write may move this either way.
    pub expires_at_ms: u64,
}

impl Note {
    /// What the note counts against [`Limits::note_bytes`](crate::staging::Limits::note_bytes), and against its
    /// principal's share.
    pub fn weight(&self) -> usize {
        self.body.len() + OVERHEAD
    }

    /// Whether the note has yet to expire.
    pub fn is_live(&self, now_ms: u64) -> bool {
        now_ms < self.expires_at_ms
    }

    /// Whether this note is the next version of what a store holds under its key.
    pub fn follows(&self, held: Option<&Self>) -> bool {
        held.map_or(self.version == 1, |held| {
            held.principal == self.principal && held.version + 1 == self.version
        })
    }
}

impl fmt::Debug for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Note")
            .field("version", &self.version)
            .field("expires_at_ms", &self.expires_at_ms)
            .finish_non_exhaustive()
    }
}
