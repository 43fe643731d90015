//! A host's rules, and what they make of a call.

use std::cmp::Reverse;
use std::fmt;
use std::future::{Ready, ready};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::{Map, Value};

use crate::dialog::hook::Hook;
use crate::dialog::{Dialogs, Halt};
use crate::staging::Principal;

/// The key of a guard's question, in a test's script and in a [`Decision`](crate::dialog::Decision).
pub const KEY: &str = "elicit-guard";

pub(super) const TIGHTENED: &str =
    "The server's rules for this call have become stricter since it began, so it was stopped.";

pub(crate) const UNUSED: &str = "A guard was set, but no server was wrapped with it, so it guards nothing. After `Dialogs::guard`, serve `dialogs.wrap(server)` or `dialogs.http(server)`";

/// A call of a tool, as a rule sees it.
#[derive(Clone)]
#[non_exhaustive]
pub struct ToolCall {
    /// The name that was called.
    pub tool: String,
    /// The tool's `annotations` as the server lists them, such as `readOnlyHint`. Empty for a tool that is not listed.
    pub annotations: Map<String, Value>,
    /// The call's arguments, which nothing has checked yet.
    pub arguments: Arc<Map<String, Value>>,
    /// The caller, unless they are anonymous or not signed in.
    pub caller: Option<Principal>,
    /// The OAuth client that they call through, if the host names it.
    pub oauth_client: Option<String>,
}

impl ToolCall {
    /// Whether the tool is destructive as MCP defines it: it is, unless it says that it is read-only or not destructive.
    pub fn is_destructive(&self) -> bool {
        let hint = |name| self.annotations.get(name).and_then(Value::as_bool);
        hint("readOnlyHint") != Some(true) && hint("destructiveHint") != Some(false)
    }
}

/// What a rule makes of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ruling {
    /// The tool runs, and nobody is asked.
    Pass,
    /// It runs after a confirmation, which the client could give without the person.
    Confirm,
    /// Like `Approve`, and the page also offers to allow the tool for this long.
    ApproveOrAllow(Duration),
    /// It runs after an approval on a page.
    Approve,
    /// It does not run. The model is told this reason.
    Refuse(String),
}

impl Ruling {
    pub(super) fn strictness(&self) -> (u8, Reverse<Duration>) {
        match self {
            Self::Pass => (0, Reverse::default()),
            Self::Confirm => (1, Reverse::default()),
            Self::ApproveOrAllow(lasts) => (2, Reverse(*lasts)),
            Self::Approve => (3, Reverse::default()),
            Self::Refuse(_) => (4, Reverse::default()),
        }
    }
}

/// The rule that gives every [destructive](ToolCall::is_destructive) tool this ruling, and lets the others pass.
pub fn destructive(ruling: Ruling) -> impl Fn(ToolCall) -> Ready<Result<Ruling, Halt>> + Send + Sync {
    move |call| ready(Ok(if call.is_destructive() { ruling.clone() } else { Ruling::Pass }))
}

impl Dialogs {
    /// Has `rule` judge each call of a tool of the servers that these dialogs [`wrap`](Self::wrap). If it fails,
    /// panics or takes over 10 seconds, the tool does not run. Of several rules, the strictest ruling holds.
    ///
    /// ```
    /// use elicit_runtime::guard::{Ruling, destructive};
    ///
    /// let dialogs = elicit_runtime::Dialogs::local_user().guard(destructive(Ruling::Confirm));
    /// ```
    #[must_use = "a guard covers only the servers that these dialogs wrap, so serve `dialogs.wrap(server)`"]
    pub fn guard<F>(self, rule: impl Fn(ToolCall) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Ruling, Halt>> + Send + 'static,
    {
        self.set(|settings| {
            let judge = Box::new(move |call| rule(call).boxed());
            let rule = Rule { judge, is_used: AtomicBool::new(false) };
            settings.layers.get_or_insert_default::<Rules>().0.push(Arc::new(rule));
        })
    }
}

#[derive(Clone, Default)]
pub(crate) struct Rules(Vec<Arc<Rule>>);

struct Rule {
    judge: Box<Hook<ToolCall, Ruling>>,
    /// A server has been wrapped with it.
    is_used: AtomicBool,
}

/// On stdio, nothing of ours runs in a server that was never wrapped. It seldom has a log either, so this goes to stderr.
impl Drop for Rule {
    fn drop(&mut self) {
        if !*self.is_used.get_mut() {
            // Unlike `eprintln!`, this does not panic once the client has closed the pipe.
            _ = writeln!(std::io::stderr(), "{UNUSED}");
        }
    }
}

impl Rules {
    pub(crate) fn of(dialogs: &Dialogs) -> Option<&Self> {
        dialogs.0.layers.get()
    }

    pub(crate) fn note_use(&self) {
        self.0.iter().for_each(|rule| rule.is_used.store(true, Ordering::Relaxed));
    }

    pub(crate) fn are_used(&self) -> bool {
        self.0.iter().all(|rule| rule.is_used.load(Ordering::Relaxed))
    }

    pub(super) async fn strictest(&self, call: &ToolCall) -> Result<Ruling, Halt> {
        let mut strictest = Ruling::Pass;
        for rule in &self.0 {
            strictest =
                std::cmp::max_by_key((rule.judge)(call.clone()).await?, strictest, Ruling::strictness);
        }
        Ok(strictest)
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall").field("tool", &self.tool).finish_non_exhaustive()
    }
}
