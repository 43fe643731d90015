//! What a `requestState` holds: two random names, and nothing of the dialog. This is version 2 of its format.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::core::Secret;
use crate::protocol::WireError;

const PREFIX: &str = "elicit.2.";
const BYTES: usize = 33;

/// One error for every state that leads nowhere. A dialog that is gone looks like one that never was.
pub(super) const BAD_STATE: WireError = WireError::invalid_params(
    "Invalid or expired requestState. If this request has been sent before, the call may have run: check its outcome before calling again",
);

pub(super) fn refuse(reason: &dyn std::fmt::Display) -> WireError {
    tracing::warn!(%reason, "requestState refused");
    BAD_STATE
}

#[derive(Clone, Copy)]
pub(super) struct State {
    /// How many adapters are around the one whose dialog this is.
    pub depth: u8,
    pub dialog: Secret,
    pub turn: Secret,
}

/// Whether the adapter at this depth takes a state for its own.
pub(crate) fn is_state_at(depth: u8, state: &str) -> bool {
    state.starts_with(crate::seal::PREFIX) && State::read(state).is_none_or(|state| state.depth == depth)
}

impl State {
    pub(super) fn read(text: &str) -> Option<Self> {
        let mut bytes = [0; BYTES];
        URL_SAFE_NO_PAD
            .decode_slice(text.strip_prefix(PREFIX)?, &mut bytes)
            .ok()
            .filter(|&length| length == BYTES)?;
        let [depth, secrets @ ..] = bytes;
        Some(Self { depth, dialog: *secrets.first_chunk()?, turn: *secrets.last_chunk()? })
    }

    pub(super) fn write(self) -> String {
        let mut text = PREFIX.to_owned();
        URL_SAFE_NO_PAD.encode_string([&[self.depth][..], &self.dialog, &self.turn].concat(), &mut text);
        text
    }
}
