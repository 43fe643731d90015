//! What stands between one call and its tool.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

use super::pass::Passes;
use super::{Ruling, ToolCall};
use crate::dialog::adapter::{Offer, Serving};
use crate::dialog::digest::Hasher;
use crate::dialog::halt::Halt;
use crate::dialog::hook::contained;

const UNJUDGED: &str = "The server could not tell whether this call is allowed, so it was stopped.";

pub(crate) struct Gate {
    pub(super) call: ToolCall,
    /// `None` if a rule has failed.
    ruling: Option<Ruling>,
    /// What an allowance covers besides its person.
    pub(super) scope: String,
    pub(super) passes: Passes,
}

/// How a call came through. Unless it was `Free`, the tool's later rounds need a pass.
pub(crate) enum Admitted {
    Free(Arc<Map<String, Value>>),
    /// After a question or under an allowance, with the arguments that were shown.
    Agreed(Map<String, Value>, Passes),
    /// As a later round of a call that was agreed to.
    Resumed(Arc<Map<String, Value>>, Passes),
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

        let scope = Hasher::new("elicit scope v1")
            .bytes(server)
            .bytes(&call.tool)
            .optional(self.callers.as_ref().ok());
        let scope = hex::encode(scope.bytes(self.dialogs.0.salt.to_le_bytes()).finish());
        let passes = Passes::new(self.dialogs.clone(), self.principal.clone(), self.binding, self.depth);
        Gate { call, ruling, scope, passes }
    }
}

impl Gate {
    /// Resolves when the tool may run. A pass in `state` is exchanged for the tool's own state.
    pub(crate) async fn admit(self, offer: &Offer, state: &mut Option<String>) -> Result<Admitted, Halt> {
        match self.ruling.as_ref().ok_or(UNJUDGED)? {
            Ruling::Refuse(reason) => {
                Err(format!("The server does not allow this call, so it was stopped: {reason}").into())
            }
            _ if self.passes.exchange(state).await? => {
                Ok(Admitted::Resumed(self.call.arguments, self.passes))
            }
            Ruling::Pass => Ok(Admitted::Free(self.call.arguments)),
            // Any other state makes `ask` fail.
            ruling => Ok(Admitted::Agreed(Box::pin(self.ask(&offer.ask()?, ruling)).await?, self.passes)),
        }
    }
}
