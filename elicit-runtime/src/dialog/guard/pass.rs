//! Lets the later rounds of a tool that asks by itself through, each once.
//!
//! The tool's own `requestState` stays in the store, and the client gets a pass in its place. So no state that a
//! client makes up or sends again leads past the guard.

use super::TIGHTENED;
use crate::dialog::adapter::Serving;
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::halt::Halt;
use crate::dialog::life::is_state_at;
use crate::dialog::settings::Dialogs;
use crate::protocol::WireError;
use crate::staging::store::Note;
use crate::staging::{self, Principal, millis, random};

const SPENT: WireError = WireError::invalid_params(
    "This requestState was already used, or has expired. The call may have run: check its outcome before calling again",
);

/// The passes of one caller, for one tool and its arguments.
pub(crate) struct Passes {
    dialogs: Dialogs,
    principal: Option<Principal>,
    binding: Digest,
    /// Tells ours from those of another guard around or inside this one.
    depth: u8,
    /// That of the ruling on this call. A pass does not hold under a stricter one than it was issued under.
    strictness: u8,
}

impl Passes {
    pub(super) fn new(call: &Serving, strictness: u8) -> Self {
        Self {
            dialogs: call.dialogs.clone(),
            principal: call.principal.clone(),
            binding: call.binding,
            depth: call.depth,
            strictness,
        }
    }

    /// Puts a new pass in the place of the tool's state, even if that has none. A tool that passes keeps its state,
    /// unless that comes from this library in another process, and would be taken for ours.
    pub(crate) async fn issue(&self, state: &mut Option<String>) -> Result<(), Halt> {
        let looks_ours = |state: &String| state.starts_with(&self.prefix()) || is_state_at(self.depth, state);
        if self.strictness == 0 && !state.as_ref().is_some_and(looks_ours) {
            return Ok(());
        }
        let pass = self.prefix() + &hex::encode(random::<16>().map_err(staging::Error::random)?);
        self.keep(&pass, state.as_deref()).await?;
        *state = Some(pass);
        Ok(())
    }

    /// Lets the next identical call through, where the tool has told the model to call again.
    pub(crate) async fn expect_call_again(&self) -> Result<(), Halt> {
        if self.strictness > 0 {
            self.keep("", None).await?;
        }
        Ok(())
    }

    pub(super) async fn is_called_again(&self) -> Result<bool, staging::Error> {
        Ok(self.take("").await?.is_some_and(|(issued_under, _)| issued_under >= self.strictness))
    }

    /// If `state` is a pass, uses it up and puts the tool's own in its place.
    pub(super) async fn exchange(&self, state: &mut Option<String>) -> Result<bool, Halt> {
        let Some(pass) = state.as_ref().filter(|state| state.starts_with(&self.prefix())) else {
            return Ok(false);
        };
        let (issued_under, own) = self.take(pass).await?.ok_or(SPENT)?;
        if issued_under < self.strictness {
            return Err(TIGHTENED.into());
        }
        *state = own;
        Ok(true)
    }

    fn prefix(&self) -> String {
        format!("elicit-pass.{}.", self.depth)
    }

    fn key(&self, pass: &str) -> Digest {
        Hasher::new("elicit pass v1").bytes(self.binding).bytes(pass).finish()
    }

    async fn keep(&self, pass: &str, state: Option<&str>) -> Result<(), staging::Error> {
        let principal = Principal::or_anonymous(self.principal.as_ref());
        let expires_at_ms = self.dialogs.store().now().saturating_add(millis(self.dialogs.0.deadline));
        self.dialogs.keep_note(self.key(pass), &principal, &(self.strictness, state), expires_at_ms).await
    }

    /// Of several calls with one pass, one gets what it holds.
    async fn take(&self, pass: &str) -> Result<Option<(u8, Option<String>)>, staging::Error> {
        let (store, key) = (self.dialogs.store(), self.key(pass));
        let Some(note) = store.note(key.into()).await? else { return Ok(None) };
        let Some(held) = self.dialogs.open_note(&key, &note) else { return Ok(None) };
        let spent = Note { version: note.version + 1, expires_at_ms: 0, ..note };
        Ok(store.write_note(key.into(), spent).await?.then_some(held))
    }
}
