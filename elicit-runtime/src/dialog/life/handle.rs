//! What a `requestState` holds: two random names, and nothing of the dialog. This is version 2 of its format.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

const PREFIX: &str = "elicit.2.";
const BYTES: usize = 33;

pub(super) type Secret = [u8; 16];

#[derive(Clone, Copy)]
pub(super) struct Handle {
    /// How many adapters are around the one whose dialog this is.
    pub depth: u8,
    pub dialog: Secret,
    pub turn: Secret,
}

/// Whether the adapter at this depth takes a state for its own.
pub(in crate::dialog) fn is_state_at(depth: u8, state: &str) -> bool {
    state.starts_with(crate::seal::PREFIX) && Handle::read(state).is_none_or(|handle| handle.depth == depth)
}

impl Handle {
    pub(super) fn read(state: &str) -> Option<Self> {
        let mut bytes = [0; BYTES];
        URL_SAFE_NO_PAD
            .decode_slice(state.strip_prefix(PREFIX)?, &mut bytes)
            .ok()
            .filter(|&length| length == BYTES)?;
        let [depth, secrets @ ..] = bytes;
        Some(Self { depth, dialog: *secrets.first_chunk()?, turn: *secrets.last_chunk()? })
    }

    pub(super) fn write(self) -> String {
        let mut state = PREFIX.to_owned();
        URL_SAFE_NO_PAD.encode_string([&[self.depth][..], &self.dialog, &self.turn].concat(), &mut state);
        state
    }
}
