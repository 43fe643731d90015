//! How calling again, long dialogs, the guard and the pages grow: each on a large input, beside one of a tenth the size.

use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::http::Request;
use elicit_benches::databases::staging;
use elicit_benches::race::{Races, Side};
use elicit_benches::tools::Server;
use elicit_benches::wire::{Client, runtime};
use elicit_runtime::Dialogs;
use elicit_runtime::guard::{Ruling, ToolCall};
use elicit_runtime::pages::Pages;
use elicit_runtime::protocol::Revision;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{MemoryStore, Principal, Staging};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tower::ServiceExt;

const YES: &str = r#"{"action":"accept","content":{"confirm":"yes"}}"#;

fn rows(count: usize) -> Value {
    let row = |number| json!({ "id": number, "to": format!("Zoë {number}"), "paid": number % 3 == 0 });
    json!({ "rows": (0..count).map(row).collect::<Vec<_>>() })
}

fn dialogs() -> (Dialogs, Staging) {
    let staging = staging(MemoryStore::new());
    (Dialogs::local_user().staging(staging.clone()).pages_at("https://pages.example").unwrap(), staging)
}

/// A client that declares nothing, and has been told to call again for this many approvals.
async fn waiting(dialogs: &Dialogs, count: usize) -> Client {
    let mut client = Client::declaring(Server::with_dialogs(dialogs), Revision::V2026_07_28, &json!({}));
    for number in 0..count {
        client.arguments = json!({ "number": number }).to_string();
        client.call("pay");
        client.shown_record().await;
    }
    client.arguments = json!({}).to_string();
    client
}

fn calling_again(runtime: &Runtime, restarted: bool, others: usize) -> impl FnMut() -> String {
    let (dialogs, staging) = dialogs();
    let dialogs = if restarted { dialogs.restarted(Keys::new(&[7; 32])) } else { dialogs };
    let mut client = runtime.block_on(waiting(&dialogs, others));
    move || {
        runtime.block_on(async {
            client.call("pay");
            staging.approve(client.shown_record().await, &Principal::local()).await.unwrap();
            client.call("pay");
            client.text().await
        })
    }
}

fn long_dialog(runtime: &Runtime, questions: usize) -> impl FnMut() -> String {
    let dialogs = dialogs().0.restarted(Keys::new(&[7; 32])).rounds(u32::MAX);
    let mut client = Client::new(Server::with_dialogs(&dialogs), Revision::V2026_07_28);
    client.arguments = json!({ "questions": questions }).to_string();
    move || {
        runtime.block_on(async {
            client.call("quiz");
            for number in 0..questions {
                let state = client.questions().await.request_state;
                client.retry("quiz", state.as_deref(), &number.to_string(), YES);
            }
            client.text().await
        })
    }
}

fn guarded(runtime: &Runtime, ruling: Ruling, count: usize) -> impl FnMut() -> String {
    let asks = matches!(ruling, Ruling::Confirm);
    let dialogs = dialogs().0.guard(move |_: ToolCall| std::future::ready(Ok(ruling.clone())));
    let mut client = Client::new(Server::with_dialogs(&dialogs), Revision::V2026_07_28);
    client.arguments = rows(count).to_string();
    move || {
        runtime.block_on(async {
            client.call("count");
            if asks {
                let asked = client.questions().await;
                let key = asked.input_requests.unwrap().pop_first().unwrap().0;
                client.retry("count", asked.request_state.as_deref(), &key, YES);
            }
            client.text().await
        })
    }
}

fn visiting(runtime: &Runtime, dialogs: &Dialogs, path: String) -> impl FnMut() -> usize + use<> {
    let pages = Pages::new(dialogs, "/login", async |_| Some(Principal::local())).router().unwrap();
    let runtime = runtime.handle().clone();
    move || {
        runtime.block_on(async {
            let page = pages.clone().oneshot(Request::get(&path).body(Body::empty()).unwrap()).await.unwrap();
            assert_eq!(page.status(), 200);
            to_bytes(page.into_body(), usize::MAX).await.unwrap().len()
        })
    }
}

fn page_of_rows(runtime: &Runtime, count: usize) -> impl FnMut() -> usize {
    let (dialogs, staging) = dialogs();
    let fields = elicit_runtime::staging::Fields::new(&rows(count)).unwrap();
    let staged = runtime.block_on(staging.stage_approval(&Principal::local(), "Pay", fields)).unwrap();
    visiting(runtime, &dialogs, format!("/{}", staged.id))
}

fn list_page(runtime: &Runtime, count: usize) -> impl FnMut() -> usize {
    let dialogs = dialogs().0;
    let client = runtime.block_on(waiting(&dialogs, count));
    let mut visit = visiting(runtime, &dialogs, "/list".to_owned());
    move || (&client, visit()).1
}

fn race<T, J: FnMut() -> T>(races: &mut Races, name: &str, size: usize, job: impl Fn(usize) -> J) {
    races.run(name, [Side::new("ours", job(size)), Side::new("a tenth of that", job(size / 10))]);
}

fn main() {
    let (races, runtime) = (&mut Races::lasting(Duration::from_secs(1)), &runtime());
    let _inside = runtime.enter();
    race(races, "calling again, beside 10,000 others", 10_000, |others| {
        calling_again(runtime, false, others)
    });
    race(races, "calling again restarted, beside 10,000 others", 10_000, |others| {
        calling_again(runtime, true, others)
    });
    race(races, "100 questions, restarted", 100, |questions| long_dialog(runtime, questions));
    race(races, "a guard passes 1,000 rows", 1_000, |count| guarded(runtime, Ruling::Pass, count));
    race(races, "a guard confirms 40 rows", 40, |count| guarded(runtime, Ruling::Confirm, count));
    race(races, "a page of 1,000 rows", 1_000, |count| page_of_rows(runtime, count));
    race(races, "a list page of 100 requests", 100, |count| list_page(runtime, count));
}
