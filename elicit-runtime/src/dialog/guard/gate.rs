//! What stands between one call and its tool.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

use super::pass::Passes;
use super::{KEY, Ruling, TIGHTENED, ToolCall};
use crate::dialog::adapter::{Offer, Serving};
use crate::dialog::digest::Hasher;
use crate::dialog::halt::Halt;
use crate::dialog::hook::contained;
use crate::dialog::journal::EntryKind;

const UNJUDGED: &str = "The server could not tell whether this call is allowed, so it was stopped.";

pub(crate) struct Gate {
    pub(super) call: ToolCall,
    /// The error is for the model: a rule has refused, or failed.
    ruling: Result<Ruling, String>,
    /// What an allowance covers besides its person.
    pub(super) scope: String,
    pub(super) passes: Passes,
}

/// How a call came through, and the passes for the later rounds of its tool.
pub(crate) enum Admitted {
    /// By the ruling `Pass`, or as a later round of a call that came through.
    Unasked(Arc<Map<String, Value>>, Passes),
    /// After a question or under an allowance, with the arguments that were shown.
    Agreed(Map<String, Value>, Passes),
}

impl Serving {
    /// Has the rules judge this call. That comes before the dialog is looked for, since only a call that asks needs one.
    pub(crate) async fn gate(
        &mut self,
        server: &str,
        arguments: Map<String, Value>,
        annotations: BoxFuture<'_, Result<Map<String, Value>, Halt>>,
    ) -> Gate {
        let origin = self.origin.clone().unwrap_or_default();
        let mut call = ToolCall {
            tool: origin.target.clone(),
            annotations: Map::new(),
            arguments: Arc::new(arguments),
            caller: self.principal.clone(),
            oauth_client: origin.oauth_client.clone(),
        };
        let judged = async {
            call.annotations = annotations.await?;
            self.dialogs.ruling(&call).await
        };
        let ruling = contained("a guard's rule", judged).await;
        self.will_ask = matches!(ruling, Some(Ruling::Confirm | Ruling::Approve | Ruling::ApproveOrAllow(_)));
        let strictness = ruling.as_ref().map_or(u8::MAX, |ruling| ruling.strictness().0);
        let ruling = match ruling {
            None => Err(UNJUDGED.to_owned()),
            Some(Ruling::Refuse(reason)) => {
                Err(format!("The server does not allow this call, so it was stopped: {reason}"))
            }
            Some(ruling) => Ok(ruling),
        };
        self.ruled = Some((strictness, ruling.clone().err().unwrap_or_else(|| TIGHTENED.to_owned())));

        let scope = Hasher::new("elicit scope v1")
            .bytes(server)
            .optional(origin.address)
            .bytes(&call.tool)
            .optional(self.callers.as_ref().ok());
        let scope = hex::encode(scope.bytes(self.dialogs.0.salt.to_le_bytes()).finish());
        let passes = Passes::new(self, strictness);
        Gate { call, ruling, scope, passes }
    }
}

impl Gate {
    /// Resolves when the tool may run. A pass in `state` is exchanged for the tool's own state.
    pub(crate) async fn admit(self, offer: &Offer, state: &mut Option<String>) -> Result<Admitted, Halt> {
        let ruling = self.ruling.clone()?;
        // A restarted dialog keeps its question though the rule has softened, so that its page can tell the outcome.
        let asked = offer.ask.run.state().journal.entries.get(KEY).map(|entry| entry.subject.kind);
        let ruling = match (ruling, asked) {
            (Ruling::Pass, Some(EntryKind::Confirmation)) => Ruling::Confirm,
            (Ruling::Pass, Some(_)) => Ruling::Approve,
            (ruling, _) => ruling,
        };
        if self.passes.exchange(state).await? || ruling == Ruling::Pass {
            return Ok(Admitted::Unasked(self.call.arguments, self.passes));
        }
        // Any other state makes `ask` fail.
        Ok(Admitted::Agreed(Box::pin(self.ask(&offer.ask()?, &ruling)).await?, self.passes))
    }
}
