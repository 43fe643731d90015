//! What many open dialogs, held approvals and staged records cost. All of it runs on one thread, whose
//! allocations are counted.
#![expect(clippy::cast_precision_loss, reason = "the counts are small")]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::http::Request;
use elicit_benches::databases::{Database, fields, principal, staging};
use elicit_benches::tools::Server;
use elicit_benches::wire::{Client, RESULTS, runtime};
use elicit_runtime::Dialogs;
use elicit_runtime::dialog::Budget;
use elicit_runtime::pages::Pages;
use elicit_runtime::protocol::Revision;
use elicit_runtime::staging::{MemoryStore, Principal, SqliteStore, Staging};
use rmcp::model::RequestId;
use sqlx::sqlite::SqlitePoolOptions;
use tokio::runtime::Runtime;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tower::ServiceExt;

const DIALOGS: usize = 10_000;
const APPROVALS: usize = 1_000;
const RECORDS: usize = 1_000_000;

/// Runs `work` for `count` things, and prints how much of the heap each keeps.
fn weigh<T>(runtime: &Runtime, name: &str, count: usize, work: impl Future<Output = T>) -> T {
    let mut output = None;
    let heap = allocation_counter::measure(|| output = Some(runtime.block_on(work)));
    println!("{name}: {:.0} bytes each", heap.bytes_current as f64 / count as f64);
    output.unwrap()
}

fn print_rate(name: &str, count: usize, time: Duration) {
    println!("{name}: {:.0} a second", count as f64 / time.as_secs_f64());
}

/// From 2026-07-28 an open dialog is a suspended handler, and the replies that it keeps.
fn suspended_dialogs(runtime: &Runtime) {
    let name = "10,000 open dialogs, 2026-07-28";
    // With no room for kept replies, nothing of a dialog should outlast it.
    let mut budget = Budget::default();
    budget.kept_bytes = 0;
    let dialogs = Dialogs::local_user().staging(Staging::memory()).budget(budget);
    let mut client = Client::new(Server::with_dialogs(&dialogs), Revision::V2026_07_28);
    let [first, second] = &*RESULTS;
    // The first dialog of a process also loads the languages and renders the forms.
    runtime.block_on(async {
        client.call("sign_up");
        for (key, result) in [first, second] {
            let state = client.questions().await.request_state;
            client.retry("sign_up", state.as_deref(), key, result);
        }
        client.text().await
    });
    let started = Instant::now();
    // The client's share is allocated beforehand, to leave it out.
    let mut states: Vec<_> = (0..DIALOGS).map(|_| String::with_capacity(1024)).collect();
    weigh(runtime, name, DIALOGS, async {
        for state in &mut states {
            client.call("sign_up");
            let asked = client.questions().await;
            client.retry("sign_up", asked.request_state.as_deref(), first.0, &first.1);
            state.push_str(&client.questions().await.request_state.unwrap());
        }
    });
    weigh(runtime, &format!("{name}, on ending"), DIALOGS, async {
        for state in &states {
            client.retry("sign_up", Some(state), second.0, &second.1);
            client.text().await;
        }
        print_rate(name, DIALOGS, started.elapsed());
        // The sweeper gives the tables back.
        sleep(Duration::from_secs(11)).await;
    });
    println!("{name}: a state of {} bytes at the client", states[0].len());
}

async fn requests(client: &mut Client) -> Vec<RequestId> {
    let mut ids = Vec::with_capacity(DIALOGS);
    while ids.len() < DIALOGS {
        ids.push(client.request().await.id);
    }
    ids
}

/// Before 2026-07-28 an open dialog is a task that waits.
fn awaited_dialogs(runtime: &Runtime) {
    let name = "10,000 open dialogs, 2025-11-25";
    let mut client = Client::new(Server::with_dialogs(&Dialogs::local_user()), Revision::V2025_11_25);
    let ([first, second], started) = (&*RESULTS, Instant::now());
    let answer = |client: &Client, ids: Vec<RequestId>, result: &str| {
        for id in ids {
            client.answer(&id, result);
        }
    };
    let ids = weigh(runtime, name, DIALOGS, async {
        (0..DIALOGS).for_each(|_| client.call("sign_up"));
        let ids = requests(&mut client).await;
        answer(&client, ids, &first.1);
        requests(&mut client).await
    });
    answer(&client, ids, &second.1);
    for _ in 0..DIALOGS {
        runtime.block_on(client.text());
    }
    print_rate(name, DIALOGS, started.elapsed());
}

/// Retries that are held open until the person decides.
struct Held {
    client: Client,
    records: Vec<String>,
}

impl Held {
    async fn on(staging: &Staging) -> Self {
        let dialogs =
            Dialogs::local_user().staging(staging.clone()).pages_at("https://pages.example").unwrap();
        let mut client = Client::new(Server::with_dialogs(&dialogs), Revision::V2026_07_28);
        let mut records = Vec::new();
        for _ in 0..APPROVALS {
            records.push(client.consent("pay").await);
        }
        sleep(Duration::from_millis(500)).await;
        Self { client, records }
    }

    async fn approve_all(mut self, name: &str, staging: &Staging) {
        let started = Instant::now();
        for record in &self.records {
            staging.approve(record, &Principal::local()).await.unwrap();
        }
        for _ in &self.records {
            assert_eq!(self.client.text().await, r#"{"amount":120}"#);
        }
        print_rate(&format!("{name}, approved and finished"), APPROVALS, started.elapsed());
    }
}

fn held_in_memory(runtime: &Runtime) {
    let (name, staging) = ("1,000 held approvals, memory", staging(MemoryStore::new()));
    runtime.block_on(weigh(runtime, name, APPROVALS, Held::on(&staging)).approve_all(name, &staging));
}

/// Counts the loans of its connections. A query takes one.
fn counting_pool() -> (Arc<AtomicUsize>, SqlitePoolOptions) {
    let loans = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&loans);
    let pool = SqlitePoolOptions::new().after_release(move |_, _| {
        counted.fetch_add(1, Ordering::Relaxed);
        Box::pin(async { Ok(true) })
    });
    (loans, pool)
}

/// Another instance approves, so only the poller can notice.
async fn held_in_sqlite() {
    const LOOKS: u32 = 400;
    let name = "1,000 held approvals, SQLite";
    let (loans, counting) = counting_pool();
    let Database::Sqlite(pool, _directory) = &Database::sqlite(counting).await else { unreachable!() };
    let store = Arc::new(SqliteStore::new(pool.clone()).await.unwrap());
    let held = Held::on(&staging(Arc::clone(&store))).await;

    let (before, started, mut in_use) = (loans.load(Ordering::Relaxed), Instant::now(), 0);
    for _ in 0..LOOKS {
        sleep(Duration::from_millis(7)).await;
        in_use += (pool.size() as usize).saturating_sub(pool.num_idle());
    }
    print_rate(&format!("{name}, queries"), loans.load(Ordering::Relaxed) - before, started.elapsed());
    println!("{name}: {:.2} connections in use on average", in_use as f64 / f64::from(LOOKS));
    held.approve_all(name, &staging(store)).await;
}

/// Each tab has a request of its own open, and reads its stream of updates.
async fn open_tabs(count: usize) {
    let (loans, counting) = counting_pool();
    let database = Database::sqlite(counting).await;
    let staging = database.staging().await;
    let dialogs = Dialogs::local_user().staging(staging.clone()).pages_at("https://pages.example").unwrap();
    let pages = Pages::new(&dialogs, "/login", async |_| Some(Principal::local())).router().unwrap();
    let mut tabs = JoinSet::new();
    for _ in 0..count {
        let record = staging.stage_approval(&Principal::local(), "Pay", fields()).await.unwrap().id;
        let request = Request::get(format!("/{record}?follow")).body(Body::empty()).unwrap();
        tabs.spawn(to_bytes(pages.clone().oneshot(request).await.unwrap().into_body(), usize::MAX));
    }
    sleep(Duration::from_secs(3)).await;
    let (before, started) = (loans.load(Ordering::Relaxed), Instant::now());
    sleep(Duration::from_secs(20)).await;
    print_rate(
        &format!("{count} open tabs, SQLite, queries"),
        loans.load(Ordering::Relaxed) - before,
        started.elapsed(),
    );
}

fn main() {
    let runtime = &runtime();
    let _inside = runtime.enter();
    for count in [10, 1_000] {
        runtime.block_on(open_tabs(count));
    }
    suspended_dialogs(runtime);
    awaited_dialogs(runtime);
    held_in_memory(runtime);
    runtime.block_on(held_in_sqlite());

    let staging = staging(MemoryStore::new());
    weigh(runtime, "a million records, memory", RECORDS, async {
        for number in 0..RECORDS {
            staging.stage(&principal(number), "pay", fields()).await.unwrap();
        }
    });
}
