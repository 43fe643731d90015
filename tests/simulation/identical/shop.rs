//! The servers: a tool that needs two approvals, in processes that can be killed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::http::Request;
use elicit_runtime::pages::Pages;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{MemoryStore, Principal, Staging};
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::json;
use tokio::time::{Instant, sleep};
use tower::ServiceExt;

use crate::fleet::Sabotage;
use crate::store::Flaky;

const HOLD: Duration = Duration::from_millis(500);

pub(super) struct Effect {
    pub dialog: String,
    /// This is missing if the process died in the middle of the effect.
    pub ended: Option<Instant>,
    pub had_a_listener: bool,
}

pub(super) struct Shop {
    pub restarts: bool,
    pub sabotage: Sabotage,
    pub effects: Mutex<Vec<Effect>>,
    /// The dialog of each record whose link a call was given.
    pub links: Mutex<BTreeMap<String, String>>,
    /// How many calls could hear a reply now.
    pub listeners: AtomicUsize,
    store: Mutex<Arc<MemoryStore>>,
    started: Instant,
}

#[derive(Clone)]
pub(super) struct Process {
    pub dialogs: Dialogs,
    pub connection: Arc<Flaky>,
}

impl Shop {
    pub(super) fn new(restarts: bool, sabotage: Sabotage) -> Arc<Self> {
        let (effects, links, listeners, store) = Default::default();
        Arc::new(Self { restarts, sabotage, effects, links, listeners, store, started: Instant::now() })
    }

    /// A process that suspends its handlers has its store in its own memory.
    pub(super) fn start_process(&self, dice: fastrand::Rng) -> Process {
        if !self.restarts {
            *self.store.lock().unwrap() = Arc::default();
        }
        let connection = Arc::new(Flaky::connect(self.store(), dice, self.sabotage));
        connection.set_healthy(true);
        let staging = Staging::builder(Arc::clone(&connection)).clock(self.clock()).build().unwrap();
        let dialogs = Dialogs::local_user().staging(staging).hold(HOLD).timeout(Duration::from_secs(20));
        let dialogs = if self.restarts { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs };
        Process { dialogs: dialogs.pages_at("https://pages.example").unwrap(), connection }
    }

    /// The store as it is, with no delay and no sabotage.
    pub(super) fn staging(&self) -> Staging {
        Staging::builder(self.store()).clock(self.clock()).build().unwrap()
    }

    fn store(&self) -> Arc<MemoryStore> {
        Arc::clone(&self.store.lock().unwrap())
    }

    fn clock(&self) -> impl Fn() -> u64 + use<> {
        let started = self.started;
        move || u64::try_from(started.elapsed().as_millis()).unwrap()
    }

    /// Its result and its error both name the dialog.
    pub(super) async fn handler(self: Arc<Self>, process: Process, ask: Ask) -> Result<String, Halt> {
        let (ask, dialog) = (ask.optional(), ask.id()?);
        let approve = |action| ask.approve(action, action, json!({ "dialog": dialog }));
        if tokio::try_join!(approve("pay"), approve("ship")).is_err() {
            let refused = format!("refused {dialog}");
            return if self.sabotage == Sabotage::ErrorsLookLikeResults {
                Ok(refused)
            } else {
                Err(refused.into())
            };
        }

        process.halt_if_dead().await;
        let had_a_listener = self.listeners.load(Ordering::SeqCst) > 0;
        let at = {
            let mut effects = self.effects.lock().unwrap();
            effects.push(Effect { dialog: dialog.clone(), ended: None, had_a_listener });
            effects.len() - 1
        };
        sleep(Duration::from_millis(15)).await;
        process.halt_if_dead().await;
        self.effects.lock().unwrap()[at].ended = Some(Instant::now());
        Ok(format!("paid {dialog}"))
    }
}

impl Process {
    async fn halt_if_dead(&self) {
        if self.connection.is_cut() {
            std::future::pending::<()>().await;
        }
    }

    /// The HTML of a record's page.
    pub(super) async fn page(&self, record: &str) -> String {
        let pages = Pages::new(&self.dialogs, "/login", async |_| Some(Principal::local()));
        let request = Request::get(format!("/{record}")).body(Body::empty()).unwrap();
        let body = pages.router().unwrap().oneshot(request).await.unwrap().into_body();
        String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().into()).unwrap()
    }
}
