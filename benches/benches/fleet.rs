//! What a fleet's users feel: the wait after a click, and whether the default limits keep up.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use elicit_benches::databases::{Database, principal};
use elicit_benches::tools::Server;
use elicit_benches::wire::Client;
use elicit_runtime::Dialogs;
use elicit_runtime::protocol::Revision;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{MemoryStore, Principal, Staging};
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;

const CLICKS: usize = 500;
const APPROVALS_A_SECOND: u64 = 200;
const PEOPLE: u64 = 1_000;

fn ways(dialogs: Dialogs) -> [(&'static str, Dialogs); 2] {
    let dialogs = dialogs.pages_at("https://pages.example").unwrap();
    [("suspended", dialogs.clone()), ("restarted", dialogs.restarted(Keys::new(&[7; 32])))]
}

/// From just before one instance takes the approval, until another has sent the result of its held call.
async fn click_to_result(database: &Database) {
    let (here, there) = (database.staging().await, database.staging().await);
    for (way, dialogs) in ways(Dialogs::local_user().staging(here)) {
        let mut client = Client::new(Server::with_dialogs(&dialogs), Revision::V2026_07_28);
        let mut waits = Vec::new();
        for _ in 0..CLICKS {
            let record = client.consent("pay").await;
            tokio::time::sleep(Duration::from_millis(20)).await;
            let clicked = Instant::now();
            there.approve(record, &Principal::local()).await.unwrap();
            client.text().await;
            waits.push(clicked.elapsed());
        }
        waits.sort();
        let [median, slow] = [50, 99].map(|percent| waits[CLICKS * percent / 100]);
        println!(
            "click to result, PostgreSQL, {way}: {median:.1?} at the median, {slow:.1?} at the 99th percentile"
        );
    }
}

/// Only a call over HTTP has a caller to identify.
struct OverHttp<S>(S);

impl<S: ServerHandler> ServerHandler for OverHttp<S> {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        context.extensions.insert(axum::http::Request::new(()).into_parts().0);
        self.0.call_tool(request, context).await
    }
}

/// Whole dialogs under the default limits and budget. The store's clock is ours, so the hour passes sooner.
async fn an_hour_of_approvals() {
    for way in 0..2 {
        let now_ms = Arc::new(AtomicU64::new(0));
        let clock = Arc::clone(&now_ms);
        let staging = Staging::builder(MemoryStore::new()).clock(move || clock.load(Ordering::Relaxed));
        let staging = staging.build().unwrap();
        let person =
            |now_ms: u64| principal((now_ms * APPROVALS_A_SECOND / 1000 % PEOPLE).try_into().unwrap());
        let clock = Arc::clone(&now_ms);
        let callers = Dialogs::authenticated(move |_| Some(person(clock.load(Ordering::Relaxed))));
        let (way, dialogs) = &ways(callers.staging(staging.clone()))[way];
        let mut client =
            Client::declaring(OverHttp(Server::with_dialogs(dialogs)), Revision::V2026_07_28, &json!({}));
        let (count, started) = (APPROVALS_A_SECOND * 3600, Instant::now());
        for bill in 0..count {
            client.arguments = json!({ "bill": bill }).to_string();
            client.call("pay");
            staging
                .approve(client.shown_record().await, &person(now_ms.load(Ordering::Relaxed)))
                .await
                .unwrap();
            client.call("pay");
            client.text().await;
            now_ms.fetch_add(1000 / APPROVALS_A_SECOND, Ordering::Relaxed);
        }
        println!("an hour of approvals, {way}: all {count} carried out, in {:.0?}", started.elapsed());
    }
}

#[tokio::main]
async fn main() {
    let database = Database::postgres(&std::env::var("DATABASE_URL").expect("run scripts/bench fleet")).await;
    click_to_result(&database).await;
    database.remove().await;
    an_hour_of_approvals().await;
}
