//! Lets the later rounds of a tool that asks by itself through, each once.
//!
//! The tool's own `requestState` stays in the store, and the client gets a pass in its place. So no state that a
//! client makes up or sends again leads past the guard.

use serde::{Deserialize, Serialize};

use super::rule::TIGHTENED;
use crate::dialog::{Halt, Origin, is_state_at};
use crate::digest::{Digest, Hasher};
use crate::protocol::WireError;
use crate::staging::store::Note;
use crate::staging::{self, Principal, millis, random};

const SPENT: WireError = WireError::invalid_params(
    "This requestState was already used, or has expired. The call may have run: check its outcome before calling again",
);

/// The passes of one caller, for one tool and its arguments.
#[derive(Clone)]
pub(crate) struct Passes {
    origin: Origin,
    /// That of the ruling on this call. A pass does not hold under a stricter one than it was issued under.
    strictness: u8,
}

/// The strictness that a pass was issued under, the tool's own state, and the server. In JSON, this is a stored format.
#[derive(Serialize, Deserialize)]
struct Pass(u8, Option<String>, #[serde(default)] Option<Digest>);

impl Passes {
    pub(super) fn new(origin: &Origin, strictness: u8) -> Self {
        Self { origin: origin.clone(), strictness }
    }

    /// Puts a new pass in the place of the tool's state, even if that has none. A tool that passes keeps its state,
    /// unless that comes from this library in another process, and would be taken for ours.
    pub(crate) async fn issue(&self, state: &mut Option<String>) -> Result<(), Halt> {
        let looks_ours =
            |state: &String| state.starts_with(&self.prefix()) || is_state_at(self.origin.depth, state);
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
        Ok(self.take("").await?.is_some_and(|Pass(issued_under, ..)| issued_under >= self.strictness))
    }

    /// If `state` is a pass, uses it up and puts the tool's own in its place.
    pub(super) async fn exchange(&self, state: &mut Option<String>) -> Result<bool, Halt> {
        let Some(pass) = state.as_ref().filter(|state| state.starts_with(&self.prefix())) else {
            return Ok(false);
        };
        let Pass(issued_under, own, _) = self.take(pass).await?.ok_or(SPENT)?;
        if issued_under < self.strictness {
            return Err(TIGHTENED.into());
        }
        *state = own;
        Ok(true)
    }

    /// The depth tells our passes from those of another guard around or inside this one.
    fn prefix(&self) -> String {
        format!("elicit-pass.{}.", self.origin.depth)
    }

    fn key(&self, pass: &str) -> Digest {
        Hasher::new("elicit pass v1").bytes(self.origin.digests.binding).bytes(pass).finish()
    }

    async fn keep(&self, pass: &str, state: Option<&str>) -> Result<(), staging::Error> {
        let (settings, principal) = (&self.origin.settings, Principal::or_anonymous(self.origin.principal()));
        let expires_at_ms = settings.approvals.store().now().saturating_add(millis(settings.deadline()));
        let held = Pass(self.strictness, state.map(str::to_owned), Some(self.origin.digests.server));
        settings.approvals.keep_note(self.key(pass), &principal, &held, expires_at_ms).await
    }

    /// Of several calls with one pass, one gets what it holds.
    async fn take(&self, pass: &str) -> Result<Option<Pass>, staging::Error> {
        let (approvals, key) = (&self.origin.settings.approvals, self.key(pass));
        let Some(note) = approvals.store().note(key.into()).await? else { return Ok(None) };
        let is_ours =
            |Pass(.., server): &Pass| server.is_none_or(|server| server == self.origin.digests.server);
        let Some(held) = approvals.open_note(&key, &note).filter(is_ours) else { return Ok(None) };
        let spent = Note { version: note.version + 1, expires_at_ms: 0, ..note };
        Ok(approvals.store().write_note(key.into(), spent).await?.then_some(held))
    }
}
