//! The servers: one handler, suspended in one instance or restarted on two whose clocks disagree.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::dialog::Budget;
use elicit_runtime::dialog::adapter::CancellationToken;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::Staging;
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::adapter::{Message, Reply, serve};
use crate::audit::Audit;
use crate::check;
use crate::store::Flaky;

/// A protection that is taken out, to show that the check of it can fail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sabotage {
    None,
    NotesHaveNoVersions,
    NoSteps,
    PendingRecordsRedeem,
    CutsWithdraw,
    /// The store's faults look like a record that is gone.
    OutagesAreFinal,
    NoKeptReplies,
    /// The audit hook says that it has written what it has not.
    AuditFaultsAreHidden,
    WithdrawalsAreLost,
    /// The adapter does not say that a call's stream has closed.
    ClosedStreamsGoUnnoticed,
    /// The adapter leaves out the note that an outcome is that of an earlier request.
    NotesAreLeftOut,
    /// The handler tells of a refusal in a result that is no error.
    ErrorsLookLikeResults,
}

#[derive(Elicit)]
struct Order {
    #[elicit(min = 1)]
    amount: u32,
}

/// What the handler did between its questions, or else after the last.
pub(crate) struct Effect {
    pub dialog: String,
    pub ordered: u32,
    pub approved: Option<Value>,
}

#[derive(Clone)]
pub(crate) struct Instance {
    dialogs: Dialogs,
    pub staging: Staging,
    /// How far this instance's clock is ahead, in milliseconds. It may also shrink.
    pub skew: Arc<AtomicU64>,
}

pub(crate) struct Fleet {
    pub store: Arc<Flaky>,
    pub restarts: bool,
    pub sabotage: Sabotage,
    /// Whether the approval is the handler's last question.
    pub ends_on_the_page: bool,
    pub effects: Mutex<Vec<Effect>>,
    /// Half of all fleets have one.
    pub audit: Option<Arc<Audit>>,
    /// How far all clocks have jumped, in milliseconds.
    jump: Arc<AtomicU64>,
    started: Instant,
}

impl Fleet {
    pub(crate) fn new(dice: &mut fastrand::Rng, sabotage: Sabotage) -> Arc<Self> {
        let store = Arc::new(Flaky::new(dice.fork(), sabotage));
        let (restarts, ends_on_the_page) = (dice.bool(), dice.bool());
        Arc::new(Self {
            store,
            restarts,
            sabotage,
            ends_on_the_page,
            effects: Mutex::default(),
            audit: dice.bool().then(|| Arc::new(Audit::new(dice.fork(), sabotage))),
            jump: Arc::default(),
            started: Instant::now(),
        })
    }

    /// Suspended handlers need all of their calls to come to one instance.
    pub(crate) fn start_instances(&self) -> [Instance; 2] {
        let first = self.start_instance();
        [if self.restarts { self.start_instance() } else { first.clone() }, first]
    }

    pub(crate) fn start_instance(&self) -> Instance {
        let (started, jump, skew) = (self.started, Arc::clone(&self.jump), Arc::<AtomicU64>::default());
        let offsets = [jump, Arc::clone(&skew)];
        let clock = move || {
            u64::try_from(started.elapsed().as_millis()).unwrap()
                + offsets.iter().map(|offset| offset.load(Ordering::SeqCst)).sum::<u64>()
        };
        let staging = Staging::builder(Arc::clone(&self.store))
            .clock(clock)
            .sweep_interval(Duration::from_secs(1))
            .build()
            .unwrap();
        let mut budget = Budget::default();
        if self.sabotage == Sabotage::NoKeptReplies {
            budget.reply_bytes = 0;
        }
        let dialogs =
            Dialogs::local_user().staging(staging.clone()).budget(budget).hold(Duration::from_millis(500));
        let dialogs = if self.restarts { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs };
        let dialogs = match self.audit.clone() {
            Some(audit) => dialogs.on_decision(move |decision| Arc::clone(&audit).insert(decision)),
            None => dialogs,
        };
        Instance { dialogs: dialogs.pages_at("https://pages.example").unwrap(), staging, skew }
    }

    /// Also gives the sweepers time to notice.
    pub(crate) async fn jump_clocks(&self, minutes: u64) {
        self.jump.fetch_add(minutes * 60_000, Ordering::SeqCst);
        sleep(Duration::from_secs(11)).await;
    }

    /// Serves one call, whose connection is cut after `cut_after`. Gives `None` if it was.
    pub(crate) async fn serve(
        self: Arc<Self>,
        instance: Instance,
        message: Message,
        cut_after: Duration,
    ) -> Option<Reply> {
        let cancelled = CancellationToken::new();
        let mut served =
            std::pin::pin!(serve(&instance.dialogs, message, cancelled.clone(), |ask| self.handler(ask)));
        if let Ok(reply) = tokio::time::timeout(cut_after, &mut served).await {
            return Some(reply);
        }
        cancelled.cancel();
        drop(served.await);
        None
    }

    async fn handler(self: Arc<Self>, ask: Ask) -> Result<String, Halt> {
        let Order { amount } = ask.form("order", "How many?").await?;
        let dialog = ask.id()?;
        let effect = |approved: Option<Value>| {
            let last = if self.ends_on_the_page { "terms" } else { "last" };
            let keys = if approved.is_some() { &["order", "pay", "terms", last][..] } else { &["order"] };
            self.audit.iter().for_each(|audit| audit.expect(&dialog, keys, approved.as_ref()));
            self.effects.lock().unwrap().push(Effect { dialog: dialog.clone(), ordered: amount, approved })
        };
        let reserve = async {
            effect(None);
            Ok(())
        };
        if self.sabotage == Sabotage::NoSteps {
            reserve.await?
        } else {
            ask.once("reserve", reserve).await?
        }

        let (approved, ()) = tokio::try_join!(
            ask.approve("pay", "Pay", json!({ "amount": amount })),
            ask.confirm("terms", "Agreed?")
        )?;
        if !self.ends_on_the_page {
            ask.confirm("last", "Send it?").await?;
        }
        sleep(Duration::from_millis(2)).await;
        effect(Some(approved));
        Ok(dialog)
    }

    pub(crate) fn check_effects(&self) -> Result<(), String> {
        let effects = self.effects.lock().unwrap();
        let distinct: BTreeSet<_> =
            effects.iter().map(|effect| (&effect.dialog, effect.approved.is_some())).collect();
        check(distinct.len() == effects.len(), "an effect ran twice")?;
        self.audit.as_ref().map_or(Ok(()), |audit| audit.check())
    }
}
