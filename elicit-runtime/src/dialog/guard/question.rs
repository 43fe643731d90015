//! The question that a guard asks, unless the person has allowed the tool.

use serde_json::{Map, Value};

use super::gate::Gate;
use super::{KEY, Ruling};
use crate::dialog::ask::Ask;
use crate::dialog::audit::{Channel, UNRECORDED, Verdict};
use crate::dialog::halt::Halt;
use crate::dialog::journal::{Decided, Evidence};
use crate::dialog::question::fits;
use crate::dialog::teams::Terms;
use crate::dialog::teams::allowance::Allowance;
use crate::dialog::teams::deciding::Signed;
use crate::staging::millis;

/// MCP's own limit.
const MOST_NAME_BYTES: usize = 128;

/// A client may cut a longer message short.
const MOST_MESSAGE_BYTES: usize = 4 << 10;

impl Gate {
    /// Gives the arguments that were shown. A later call of a restarted dialog may spell them otherwise.
    pub(super) async fn ask(&self, ask: &Ask, ruling: &Ruling) -> Result<Map<String, Value>, Halt> {
        let (tool, limit) = (&self.call.tool, ask.run.dialogs.store().limits().fields_bytes);
        // The model chose the name, and it stands in a sentence of ours that may be read as Markdown.
        if tool.is_empty()
            || tool.len() > MOST_NAME_BYTES
            || tool.contains(|letter: char| letter.is_control() || "`[<".contains(letter))
        {
            return Err("This is not the name of a tool, so the call was stopped before it asked.".into());
        }
        if !fits(&*self.call.arguments, limit) {
            return Err(too_large(limit));
        }
        let action = ask.run.words.with("guard-action", "tool", tool.as_str());
        let first_look =
            async { Ok((self.is_excused(ask, ruling, &action).await?, (*self.call.arguments).clone())) };
        let (is_excused, arguments) = ask.once("elicit-guard-call", first_look).await?;
        if is_excused {
            return Ok(arguments);
        }

        if *ruling == Ruling::Confirm {
            let message = confirmation(&ask.run.words.say("guard-confirm"), tool, &arguments)?;
            let (is_short, has_forms) =
                (message.len() <= MOST_MESSAGE_BYTES, ask.run.state().reach.capabilities.form);
            match (is_short, has_forms, ask.run.lacks_pages().is_some()) {
                (true, true, _) | (true, _, true) => {
                    return ask.confirm(KEY, message).await.map(|()| arguments);
                }
                (false, _, true) => return Err(too_large(MOST_MESSAGE_BYTES)),
                // A page can show what the client cannot.
                (_, _, false) => {}
            }
        }
        let terms = match ruling {
            Ruling::ApproveOrAllow(lasts) => Terms::Allowance { lasts_ms: millis(*lasts) },
            _ => Terms::Guard,
        };
        let (arguments, record) = ask.ask_approval(KEY, &action, arguments, Some(terms.into())).await?;
        if let Ruling::ApproveOrAllow(_) = ruling {
            // Once, or a later run would bring back an allowance that has been ended. A fault only has the person asked again.
            ask.once("elicit-guard-allowance", async { Ok(self.allow(ask, &record).await.is_ok()) }).await?;
        }
        Ok(arguments)
    }

    /// Whether the person has agreed to this call already.
    async fn is_excused(&self, ask: &Ask, ruling: &Ruling, action: &str) -> Result<bool, Halt> {
        if self.passes.is_called_again().await? {
            return Ok(true);
        }
        let (Ruling::ApproveOrAllow(_), Some(person)) = (ruling, ask.principal()) else { return Ok(false) };
        if !ask.run.dialogs.is_allowed(person, &self.scope).await? {
            return Ok(false);
        }
        let fields = Some(serde_json::to_string(&*self.call.arguments)?);
        let decided = Decided {
            number: ask.run.state().journal.number_decision(),
            key: KEY.to_owned(),
            evidence: Evidence { message: action.to_owned(), fields, signature: None },
            verdict: Verdict::Approved,
            reason: None,
            channel: Channel::Allowance,
        };
        if ask.run.tell(decided).await { Ok(true) } else { Err(UNRECORDED.into()) }
    }

    /// Allows the tool, if the person chose that on the page. Its time runs from their click.
    async fn allow(&self, ask: &Ask, record: &str) -> Result<(), crate::staging::Error> {
        let dialogs = &ask.run.dialogs;
        let signature = dialogs.signature(record, Signed::Decision).await?;
        let times = signature.and_then(|signature| Some((signature.at_ms, signature.allows_until_ms?)));
        let (Some((clicked_ms, until_ms)), Some(person)) = (times, ask.principal()) else { return Ok(()) };
        let (scope, tool, oauth_client) =
            (self.scope.clone(), self.call.tool.clone(), self.call.oauth_client.clone());
        dialogs.allow(person, &Allowance { scope, tool, oauth_client, until_ms }, clicked_ms).await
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
