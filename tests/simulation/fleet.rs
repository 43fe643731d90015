//! The servers: one handler behind an adapter of a few lines, on instances whose clocks disagree.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::dialog::adapter::{BoxFuture, Call, Client, NoResult, Outcome};
use elicit_runtime::protocol::{Capabilities, Request, Revision, WireError};
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::Staging;
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use crate::store::Flaky;

#[derive(Elicit)]
struct Order {
    #[elicit(min = 1)]
    amount: u32,
}

/// What the handler did after its last question.
pub(crate) struct Effect {
    pub dialog: String,
    pub ordered: u32,
    pub approved: Value,
}

async fn handler(ask: Ask, effects: &Mutex<Vec<Effect>>) -> Result<(), Halt> {
    let order: Order = ask.form("order", "How many?").await?;
    let (approved, ()) = tokio::try_join!(
        ask.approve("pay", "Pay", json!({ "amount": order.amount })),
        ask.confirm("terms", "Agreed?")
    )?;
    ask.confirm("last", "Send it?").await?;
    effects.lock().unwrap().push(Effect { dialog: ask.id()?, ordered: order.amount, approved });
    Ok(())
}

#[derive(Clone, Default)]
pub(crate) struct Retry {
    pub arguments: Map<String, Value>,
    pub state: Option<String>,
    pub responses: Option<BTreeMap<String, Value>>,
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
    pub effects: Mutex<Vec<Effect>>,
    /// How far all clocks have jumped, in milliseconds.
    pub jump: Arc<AtomicU64>,
    pub started: Instant,
}

impl Fleet {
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
        let dialogs = Dialogs::local_user()
            .keys(Keys::new(&[1; 32]))
            .staging(staging.clone())
            .hold(Duration::from_millis(500));
        Instance { dialogs: dialogs.pages_at("https://pages.example").unwrap(), staging, skew }
    }

    /// Also gives the sweepers time to notice.
    pub(crate) async fn jump_clocks(&self, minutes: u64) {
        self.jump.fetch_add(minutes * 60_000, Ordering::SeqCst);
        tokio::time::sleep(Duration::from_millis(1100)).await;
    }

    /// Serves one call, which its client cancels at `cancel_at`.
    pub(crate) async fn serve(
        &self,
        instance: &Instance,
        mut retry: Retry,
        cancel_at: Instant,
    ) -> Result<Outcome<Result<(), Halt>>, WireError> {
        let round = instance.dialogs.round(Call {
            method: "tools/call",
            target: "order",
            arguments: Some(&retry.arguments),
            state: &mut retry.state,
            responses: &mut retry.responses,
            http: None,
            revision: Some(Revision::V2026_07_28),
            capabilities: Capabilities::declared(true, true),
            client: Box::new(CancelsAt(cancel_at)),
        });
        round.run(async |ask| handler(ask?, &self.effects).await).await
    }
}

/// On 2026-07-28 a server sends nothing of its own.
struct CancelsAt(Instant);

impl Client for CancelsAt {
    fn cancelled(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            if Instant::now() < self.0 {
                tokio::time::sleep_until(self.0).await;
            }
        })
    }

    fn request<'a>(
        &'a self,
        _: &'a str,
        _: &'a Request<()>,
        _: Revision,
    ) -> BoxFuture<'a, Result<String, NoResult>> {
        unreachable!()
    }

    fn notify(&self, _: Value) -> BoxFuture<'_, ()> {
        unreachable!()
    }

    fn progress(&self) -> BoxFuture<'_, ()> {
        unreachable!()
    }
}
