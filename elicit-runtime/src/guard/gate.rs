//! What stands between one call and its tool.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::pass::Passes;
use super::rule::{KEY, Rules, Ruling, TIGHTENED, ToolCall};
use crate::approvals::allowance::Allowance;
use crate::approvals::deciding::Signed;
use crate::approvals::listing::LIST;
use crate::approvals::terms::Terms;
use crate::dialog::adapter::{Offer, Serving};
use crate::dialog::hook::contained;
use crate::dialog::{Ask, Halt, Supervision, fits};
use crate::digest::Hasher;
use crate::staging::{self, millis};

const UNJUDGED: &str = "The server could not tell whether this call is allowed, so it was stopped.";

/// MCP's own limit.
const MOST_NAME_BYTES: usize = 128;

/// A client may cut a longer message short.
const MOST_MESSAGE_BYTES: usize = 4 << 10;

#[derive(Clone)]
pub(crate) struct Gate {
    call: ToolCall,
    /// A refusal has its whole text for the model, also where a rule has failed.
    ruling: Ruling,
    /// The type of the server that is guarded.
    server: &'static str,
    pub passes: Passes,
}

/// How a call came through, and its arguments.
pub(crate) enum Admitted {
    /// By the ruling `Pass`, or as a later round of a call that came through.
    Unasked(Arc<Map<String, Value>>),
    /// After a question or under an allowance, with the arguments that were shown. If the person has just allowed the
    /// tool, the remark tells the model where they can end that.
    Agreed { arguments: Map<String, Value>, remark: Option<String> },
}

/// What the guard found in the first call of a dialog: whether the person had agreed already, the arguments if it
/// was to ask, and how strict its ruling was. In JSON, this is part of a stored format.
#[derive(Serialize, Deserialize)]
struct FirstLook(bool, Option<Map<String, Value>>, #[serde(default)] Option<u8>);

impl Gate {
    /// Has the rules judge a call.
    pub(crate) async fn judge(
        rules: &Rules,
        serving: &mut Serving,
        server: &'static str,
        arguments: Map<String, Value>,
        annotations: BoxFuture<'_, Result<Map<String, Value>, Halt>>,
    ) -> Self {
        let origin = &mut serving.origin;
        let mut call = ToolCall {
            tool: origin.target.clone(),
            annotations: Map::new(),
            arguments: Arc::new(arguments),
            caller: origin.principal().cloned(),
            oauth_client: origin.caller.as_ref().and_then(|caller| caller.oauth_client.clone()),
        };
        let judged = async {
            call.annotations = annotations.await?;
            rules.strictest(&call).await
        };
        let ruling = match contained("a guard's rule", judged).await {
            None => Ruling::Refuse(UNJUDGED.to_owned()),
            Some(Ruling::Refuse(reason)) => {
                Ruling::Refuse(format!("The server does not allow this call, so it was stopped: {reason}"))
            }
            Some(ruling) => ruling,
        };
        let (strictness, why) =
            (ruling.strictness().0, if let Ruling::Refuse(why) = &ruling { why } else { TIGHTENED });
        origin.supervision = Some(Supervision { strictness, why: why.to_owned() });
        Self { call, ruling, server, passes: Passes::new(origin, strictness) }
    }

    /// What an allowance covers besides its person. Format version 2 wrote the second, which is only read.
    fn scopes(&self, ask: &Ask) -> [String; 2] {
        let (origin, label) = (ask.run.origin(), || Hasher::new("elicit scope v1"));
        [label().bytes(origin.digests.server), label().bytes(self.server).optional(origin.address)].map(
            |server| {
                let scope = server.bytes(&self.call.tool).optional(origin.digests.callers);
                hex::encode(scope.bytes(origin.settings.salt.to_le_bytes()).finish())
            },
        )
    }

    /// Resolves when the tool may run. A pass in `state` is exchanged for the tool's own state.
    pub(crate) async fn admit(self, offer: &Offer, state: &mut Option<String>) -> Result<Admitted, Halt> {
        // A dialog that has begun goes on whatever the ruling is now, so that its page can tell the outcome.
        if !offer.is_resumed() {
            if let Ruling::Refuse(why) = self.ruling {
                // Taking the `Ask` has an identical call's request withdrawn, also in a fleet.
                drop(offer.ask());
                return Err(why.into());
            }
            if self.passes.exchange(state).await? || self.ruling == Ruling::Pass {
                return Ok(Admitted::Unasked(self.call.arguments));
            }
        }
        // Any other state makes this fail.
        Box::pin(self.get_agreement(&offer.ask_ahead()?)).await
    }

    async fn get_agreement(&self, ask: &Ask) -> Result<Admitted, Halt> {
        let strictness = self.ruling.strictness().0;
        let first_look = async {
            if matches!(self.ruling, Ruling::Pass | Ruling::Refuse(_)) {
                return Ok(FirstLook(true, None, Some(0)));
            }
            Ok(FirstLook(self.is_excused(ask).await?, Some(self.showable_arguments(ask)?), Some(strictness)))
        };
        let FirstLook(was_excused, shown, began_under) = ask.once("elicit-guard-call", first_look).await?;
        let began_under =
            began_under.unwrap_or(Ruling::ApproveOrAllow(std::time::Duration::ZERO).strictness().0);
        let ruling = match &self.ruling {
            Ruling::Refuse(why) => return Err(why.clone().into()),
            _ if was_excused && strictness <= began_under => {
                return Ok(match shown {
                    Some(arguments) => Admitted::Agreed { arguments, remark: None },
                    None => Admitted::Unasked(Arc::clone(&self.call.arguments)),
                });
            }
            Ruling::Pass if began_under == Ruling::Confirm.strictness().0 => &Ruling::Confirm,
            ruling => ruling,
        };
        // A later call of a restarted dialog may spell the arguments otherwise.
        let arguments = shown.map_or_else(|| self.showable_arguments(ask), Ok)?;
        self.ask(ask, ruling, arguments).await
    }

    fn showable_arguments(&self, ask: &Ask) -> Result<Map<String, Value>, Halt> {
        let (tool, limit) = (&self.call.tool, ask.run.approvals().store().limits().fields_bytes);
        // The model chose the name, and it stands in a sentence of ours that may be read as Markdown.
        if !(1..=MOST_NAME_BYTES).contains(&tool.len())
            || tool.contains(|letter: char| letter.is_control() || "`[<".contains(letter))
        {
            return Err("This is not the name of a tool, so the call was stopped before it asked.".into());
        }
        if fits(&*self.call.arguments, limit) {
            Ok((*self.call.arguments).clone())
        } else {
            Err(too_large(limit))
        }
    }

    fn action(&self, ask: &Ask) -> String {
        ask.run.words().with("guard-action", "tool", self.call.tool.as_str())
    }

    async fn ask(&self, ask: &Ask, ruling: &Ruling, arguments: Map<String, Value>) -> Result<Admitted, Halt> {
        if *ruling == Ruling::Confirm {
            let message = confirmation(&ask.run.words().say("guard-confirm"), &self.call.tool, &arguments)?;
            match (
                message.len() <= MOST_MESSAGE_BYTES,
                ask.run.support().capabilities.form,
                ask.run.lacks_pages().is_some(),
            ) {
                (true, true, _) | (true, _, true) => {
                    return ask
                        .confirm(KEY, message)
                        .await
                        .map(|()| Admitted::Agreed { arguments, remark: None });
                }
                (false, _, true) => return Err(too_large(MOST_MESSAGE_BYTES)),
                // A page can show what the client cannot.
                (_, _, false) => {}
            }
        }
        let [scope, _] = self.scopes(ask);
        let terms = match ruling {
            Ruling::ApproveOrAllow(lasts) => {
                Terms::Allowance { lasts_ms: millis(*lasts), scope: Some(scope) }
            }
            _ => Terms::Guard,
        };
        let (arguments, record) = ask.approve_on_terms(KEY, &self.action(ask), arguments, terms).await?;
        // Once, or a later run would bring back an allowance that has been ended. A fault only has the person asked again.
        let allow = async { Ok(self.allow(ask, &record).await.unwrap_or(false)) };
        let is_allowed =
            matches!(ruling, Ruling::ApproveOrAllow(_)) && ask.once("elicit-guard-allowance", allow).await?;
        let remark = is_allowed.then(|| {
            let list = ask.run.approvals().link_to(LIST);
            format!("The person has allowed this tool to run without asking for a while. They can end that at {list}")
        });
        Ok(Admitted::Agreed { arguments, remark })
    }

    /// Whether the person has agreed to this call already.
    async fn is_excused(&self, ask: &Ask) -> Result<bool, Halt> {
        if self.passes.is_called_again().await? {
            return Ok(true);
        }
        let (Ruling::ApproveOrAllow(_), Some(person)) = (&self.ruling, ask.principal()) else {
            return Ok(false);
        };
        for scope in &self.scopes(ask) {
            if Allowance::exists(ask.run.approvals(), person, scope).await? {
                let fields = serde_json::to_string(&self.showable_arguments(ask)?)?;
                return ask.record_allowance(KEY, self.action(ask), fields).await.map(|()| true);
            }
        }
        Ok(false)
    }

    /// Allows the tool, if the person chose that on the page, and gives whether they did. Its time runs from their click.
    async fn allow(&self, ask: &Ask, record: &str) -> Result<bool, staging::Error> {
        let signature = Signed::Decision.signature(ask.run.approvals(), record).await?;
        let times = signature.and_then(|signature| Some((signature.at_ms, signature.allows_until_ms?)));
        let (Some((clicked_ms, until_ms)), Some(person)) = (times, ask.principal()) else { return Ok(false) };
        let ([scope, _], ToolCall { tool, oauth_client, .. }) = (self.scopes(ask), self.call.clone());
        Allowance { scope, tool, oauth_client, until_ms }
            .grant(ask.run.approvals(), person, clicked_ms)
            .await?;
        Ok(true)
    }
}

fn too_large(limit: usize) -> Halt {
    format!("This call needs the person's agreement, and its arguments are too large to show them: over {limit} bytes. It was stopped before it asked.").into()
}

/// The call stands in a code block that nothing in it can close, so it stays text where it is read as Markdown.
fn confirmation(question: &str, tool: &str, arguments: &Map<String, Value>) -> Result<String, Halt> {
    let arguments = serde_json::to_string_pretty(arguments)?;
    let longest_run = arguments.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    Ok(format!("{question}\n\n{fence}\n{tool} {arguments}\n{fence}"))
}
