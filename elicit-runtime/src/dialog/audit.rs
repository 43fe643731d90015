//! Tells the host of each decision. Until it has heard, the handler reads no answer.

use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::halt::Halt;
use super::hook::contained;
use super::journal::{Decided, Stop};
use super::run::Run;
use super::settings::Dialogs;
use crate::staging::{Fields, Principal, spawn};

pub(super) const UNRECORDED: &str =
    "The server could not record the person's decision, so the call was stopped before it acted on that.";

/// One decision, as [`Dialogs::on_decision`] gets it. It holds nothing that was typed into a form.
#[derive(Clone)]
#[non_exhaustive]
pub struct Decision {
    /// Names this decision. Should one ever come twice, it has the same id.
    pub id: String,
    /// The dialog's [`Ask::id`](super::Ask::id).
    pub dialog: String,
    /// The tool's or prompt's name, or the resource's URI.
    pub target: String,
    /// The question's key.
    pub key: String,
    /// The caller, unless they are anonymous.
    pub asked_by: Option<Principal>,
    /// The OAuth client that they called through, if the host named it.
    pub oauth_client: Option<String>,
    /// The caller, or the one of the [`Approvers`](super::Approvers) who decided.
    pub decided_by: Option<Principal>,
    /// The question's message, or the action that headed its page.
    pub message: String,
    /// The fields of an approval, as they were shown.
    pub fields: Option<Fields>,
    /// What was decided.
    pub verdict: Verdict,
    /// Why the request was denied, if the person said.
    pub reason: Option<String>,
    /// Where it was decided.
    pub channel: Channel,
    /// When it was decided, in milliseconds since the Unix epoch.
    pub at_ms: u64,
    /// If the person allowed the tool for a while, when that ends.
    pub allowed_until_ms: Option<u64>,
}

/// What was decided. A question that runs out of time has no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// Yes, to an approval or a confirmation.
    Approved,
    /// A form was sent, or a visit finished. A form that has to be corrected is sent once more.
    Answered,
    /// The question was denied or declined.
    Refused,
    /// The question was dismissed, or its request or its approval taken back.
    Dismissed,
}

/// Where a decision was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// In the client, which could have done so without the person.
    Client,
    /// On a page.
    Page,
    /// Nobody was asked, since the person had allowed the tool for a while.
    Allowance,
}

/// What a dialog's decisions say of its call.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub target: String,
    pub oauth_client: Option<String>,
    /// The host and path of a call over HTTP.
    #[cfg_attr(not(feature = "rmcp"), expect(dead_code, reason = "only a guard reads it"))]
    pub address: Option<super::digest::Digest>,
}

impl Dialogs {
    /// Calls `hook` once for each decision, before the handler learns of it. If it fails, panics or takes over
    /// 10 seconds, the handler gets a halt in place of the answer. Several hooks are called in turn.
    ///
    /// ```
    /// let dialogs = elicit_runtime::Dialogs::local_user().on_decision(async |decision| {
    ///     eprintln!("{}: {:?} for {}", decision.id, decision.verdict, decision.target);
    ///     Ok(())
    /// });
    /// ```
    pub fn on_decision<F>(self, hook: impl Fn(Decision) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<(), Halt>> + Send + 'static,
    {
        self.set(|settings| settings.auditors.push(Arc::new(move |decision| Box::pin(hook(decision)))))
    }

    pub(super) fn is_watched(&self) -> bool {
        #[cfg(feature = "rmcp")]
        if self.is_guarded() {
            return true;
        }
        self.audits()
    }

    pub(super) fn audits(&self) -> bool {
        !self.0.auditors.is_empty()
    }
}

impl Run {
    pub(super) async fn keep_auditing(self: &Arc<Self>) -> Infallible {
        loop {
            self.until(|state| !state.journal.unaudited.is_empty()).await;
            self.audit().await;
        }
    }

    /// Resolves when the host has heard every decision. They are told in a task that no lost call cuts short.
    pub(super) async fn audit(self: &Arc<Self>) {
        {
            let mut state = self.state();
            if state.journal.unaudited.is_empty() {
                return;
            }
            if !std::mem::replace(&mut state.auditing, true) {
                spawn(Arc::clone(self).tell_all());
            }
        }
        self.until(|state| !state.auditing).await;
    }

    async fn tell_all(self: Arc<Self>) {
        let next = || {
            let mut state = self.state();
            state.auditing = !state.journal.unaudited.is_empty();
            state.journal.unaudited.front().cloned()
        };
        while let Some(decided) = next() {
            let failure = (!self.tell(decided).await).then(|| Stop::Failed(UNRECORDED.to_owned()));
            self.state().journal.audited(failure);
        }
        let waker = self.state().waiters.iter().find_map(|waiter| waiter.waker.clone());
        waker.into_iter().for_each(std::task::Waker::wake);
        self.changed.notify_waiters();
    }

    /// Gives whether every hook has taken the decision.
    pub(super) async fn tell(&self, decided: Decided) -> bool {
        let told = async {
            let decision = self.decision(decided)?;
            for hook in &self.dialogs.0.auditors {
                hook(decision.clone()).await?;
            }
            Ok(())
        };
        contained("the `on_decision` hook", told).await.is_some()
    }

    fn decision(&self, decided: Decided) -> Result<Decision, Halt> {
        let dialog = self.id()?;
        let origin = self.state().origin.clone().unwrap_or_default();
        let Decided { number, key, evidence, verdict, reason, channel } = decided;
        let signature = evidence.signature.as_ref();
        Ok(Decision {
            id: format!("{dialog}-{number}"),
            dialog,
            target: origin.target.clone(),
            key,
            asked_by: self.principal.clone(),
            oauth_client: origin.oauth_client.clone(),
            decided_by: signature
                .map(|signature| signature.by.principal())
                .or_else(|| self.principal.clone()),
            message: evidence.message,
            fields: evidence.fields.map(Fields::from_json).transpose()?,
            verdict,
            reason,
            channel,
            at_ms: signature.map_or_else(|| self.now(), |signature| signature.at_ms),
            allowed_until_ms: signature.and_then(|signature| signature.allows_until_ms),
        })
    }
}

impl fmt::Debug for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decision")
            .field("id", &self.id)
            .field("verdict", &self.verdict)
            .field("channel", &self.channel)
            .finish_non_exhaustive()
    }
}
