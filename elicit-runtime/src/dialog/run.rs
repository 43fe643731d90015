//! One run of a handler: what its questions know, and what they leave for the owner to find.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::Wake;

use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::audit::Decision;
use super::awaiting::Waiters;
use super::core::{Answer, Channel, ClientSupport, Decided, Prompt, QuestionKind, Seed};
use super::halt::Halt;
use super::hook::contained;
use super::open_call::OpenCall;
use super::origin::Origin;
use crate::approvals::Approvals;
use crate::digest::Digest;
use crate::language::Words;
use crate::staging::news::Presence;
use crate::staging::{self, Fields, Principal, lock, random};

tokio::task_local! {
    /// The address of the run whose handler is being polled.
    static POLLED: usize;
}

pub(crate) struct Run {
    /// The call that began this run.
    pub(super) first: Arc<OpenCall>,
    #[cfg_attr(not(feature = "rmcp"), expect(dead_code))]
    pub(super) kind: RunKind,
    /// The handler's own token, which outlives its first call.
    pub(super) cancelled: CancellationToken,
    pub(super) waiters: Waiters,
    /// The handler has taken its `Ask`.
    pub(super) has_ask: AtomicBool,
    /// The languages that the host named at the dialog's first call.
    pub(super) language: Option<String>,
    words: OnceCell<Words>,
    seed: OnceCell<Seed>,
    presence: OnceCell<Arc<Presence>>,
    shared: Mutex<Shared>,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(any(feature = "fleet", feature = "rmcp")), expect(dead_code))]
pub(super) enum RunKind {
    First,
    /// It is dropped as soon as it needs a dialog.
    Trial,
    /// Its dialog began in an earlier call.
    Resumed,
}

#[derive(Default)]
struct Shared {
    /// The call that has come last, unless that is the first.
    latest: Option<Arc<OpenCall>>,
    keys: BTreeSet<String>,
    changes: Vec<Change>,
}

/// What a handler has done since the owner last looked.
#[cfg_attr(not(feature = "fleet"), expect(dead_code, reason = "only restarts have steps"))]
pub(super) enum Change {
    /// It has begun one more attempt at a question. It is an error only if the person has to be asked.
    Asked {
        key: String,
        subject: Subject,
        prompt: Result<Prompt, Halt>,
    },
    /// It has given up a question or a step. An answer may have been released to it just before.
    Dropped {
        key: String,
        unread: Option<Answer>,
    },
    /// It waits to begin a step, or to be given its value.
    StepWanted(String),
    StepEnded(String, Result<String, String>),
}

/// What a restarted handler's journal knows a question by. In JSON, this is part of a stored format.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Subject {
    pub kind: QuestionKind,
    /// An answer counts only for the question with this digest. A handler that runs once needs none.
    #[serde(with = "crate::digest::as_hex")]
    pub digest: Digest,
    /// A restarted handler is run again to read a refusal.
    pub optional: bool,
}

impl Wake for Run {
    fn wake(self: Arc<Self>) {
        self.waiters.wake_handler();
    }
}

impl Run {
    pub(super) fn new(first: &Arc<OpenCall>, kind: RunKind) -> Self {
        Self {
            first: Arc::clone(first),
            kind,
            cancelled: CancellationToken::new(),
            waiters: Waiters::default(),
            has_ask: AtomicBool::new(false),
            language: first.origin.language.clone(),
            words: OnceCell::new(),
            seed: OnceCell::new(),
            presence: OnceCell::new(),
            shared: Mutex::default(),
        }
    }

    #[cfg(feature = "fleet")]
    pub(super) fn resumed(first: &Arc<OpenCall>, seed: Seed, language: Option<String>) -> Self {
        Self { seed: seed.into(), language, ..Self::new(first, RunKind::Resumed) }
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.first.origin
    }

    pub(crate) fn approvals(&self) -> &Approvals {
        &self.origin().settings.approvals
    }

    pub(crate) fn principal(&self) -> Option<&Principal> {
        self.origin().principal()
    }

    /// The dialog's language.
    pub(crate) fn words(&self) -> &Words {
        self.words.get_or_init(|| self.approvals().languages().choose(self.language.as_deref()).clone())
    }

    pub(super) fn seed(&self) -> Result<&Seed, staging::Error> {
        self.seed.get_or_try_init(|| {
            let bytes: [u8; 64] = random().map_err(staging::Error::random)?;
            let part = |from: usize| move |at: usize| bytes[from + at];
            Ok(Seed {
                id: std::array::from_fn(part(0)),
                name: std::array::from_fn(part(16)),
                secret: std::array::from_fn(part(32)),
            })
        })
    }

    /// Lets pages tell that this process is alive, until the run ends. Gives `None` if the store has no room for that.
    pub(super) async fn presence(&self) -> Result<Option<&Presence>, staging::Error> {
        if self.presence.get().is_none() {
            match self.approvals().store().be_present().await {
                Err(staging::Error::Quota | staging::Error::Full) => {}
                presence => _ = self.presence.set(presence?),
            }
        }
        Ok(self.presence.get().map(AsRef::as_ref))
    }

    /// The call that is open, or else the one that was open last.
    pub(crate) fn latest_call(&self) -> Arc<OpenCall> {
        Arc::clone(lock(&self.shared).latest.as_ref().unwrap_or(&self.first))
    }

    pub(super) fn set_latest_call(&self, call: Arc<OpenCall>) {
        lock(&self.shared).latest = Some(call);
    }

    pub(crate) fn support(&self) -> ClientSupport {
        lock(&self.shared).latest.as_ref().unwrap_or(&self.first).origin.support
    }

    /// Why no question of this dialog can be put on a page, if none can.
    pub(crate) fn lacks_pages(&self) -> Option<&'static str> {
        match (self.principal(), self.approvals()) {
            (None, _) => Some("An anonymous caller cannot approve. Use `Dialogs::authenticated`"),
            (Some(caller), approvals) if approvals.browser().is_some() && *caller != Principal::local() => Some(
                "`Dialogs::local_pages` is for `Dialogs::local_user`. For other callers, mount the pages and call `Dialogs::pages_at`",
            ),
            (_, approvals) => approvals.pages.is_none().then_some(
                "This question needs a page. On stdio, call `Dialogs::local_pages`. Otherwise mount the pages, and call `Dialogs::pages_at`",
            ),
        }
    }

    /// Tells the host's hooks of a decision, and gives whether each has taken it.
    pub(super) async fn audit(&self, decided: Decided) -> bool {
        let Decided { number, key, evidence, verdict, reason, channel } = decided;
        let told = async {
            let (dialog, signature) = (hex::encode(self.seed()?.id), evidence.signature.as_ref());
            let decision = Decision {
                id: format!("{dialog}-{number}"),
                dialog,
                target: self.origin().target.clone(),
                key,
                asked_by: self.principal().cloned(),
                oauth_client: self.origin().caller.as_ref().and_then(|caller| caller.oauth_client.clone()),
                decided_by: signature.map(|signature| signature.by.principal()).or(self.principal().cloned()),
                message: evidence.message,
                fields: evidence.fields.map(Fields::from_json).transpose()?,
                verdict,
                reason,
                channel: if signature.is_some_and(|it| it.is_by_allowance) {
                    Channel::Allowance
                } else {
                    channel
                },
                at_ms: signature.map_or_else(|| self.approvals().store().now(), |signature| signature.at_ms),
                allowed_until_ms: signature.and_then(|signature| signature.allows_until_ms),
            };
            for hook in &self.origin().settings.auditors {
                hook(decision.clone()).await?;
            }
            Ok(())
        };
        contained("the `on_decision` hook", told).await.is_some()
    }

    /// Runs `poll`, which polls this run's handler.
    pub(super) fn polling<T>(&self, poll: impl FnOnce() -> T) -> T {
        POLLED.sync_scope(std::ptr::from_ref(self).addr(), poll)
    }

    /// Fails in a task that the handler has spawned, where the owner would not see a question.
    pub(super) fn check_task(&self) -> Result<(), Halt> {
        if POLLED.try_with(|polled| *polled == std::ptr::from_ref(self).addr()).unwrap_or(false) {
            return Ok(());
        }
        Err(Halt::misuse(
            "A question was asked outside its handler's task. Await it in the handler, and use `try_join!` for several",
        ))
    }

    pub(super) fn take_key(&self, key: &str) -> Result<(), Halt> {
        self.check_task()?;
        if lock(&self.shared).keys.insert(key.to_owned()) { Ok(()) } else { Err(Halt::repeated_key(key)) }
    }

    pub(super) fn report(&self, change: Change) {
        lock(&self.shared).changes.push(change);
    }

    pub(super) fn take_changes(&self) -> Vec<Change> {
        std::mem::take(&mut lock(&self.shared).changes)
    }

    /// Whether the handler has come to a question or a step.
    pub(super) fn has_asked(&self) -> bool {
        !lock(&self.shared).keys.is_empty()
    }

    pub(super) fn take_ask(&self) {
        self.has_ask.store(true, Ordering::Relaxed);
    }
}
