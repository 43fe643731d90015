//! The updates of an open tab, and the endings that are kept. `scripts/test-browser` runs the script itself.

use std::time::Duration;

use axum::body::BodyDataStream;
use elicit_runtime::staging::{Limits, MemoryStore, Staging};
use elicit_runtime::{Ask, Dialogs};
use futures_util::StreamExt;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::browser::Browser;
use crate::probe::Probe;
use crate::server::{PAGES, Server, consent, link, local, on_tokio_time, restarted, this_way};
use crate::wire::{NEWEST, Wire, tool};

async fn next_update(updates: &mut BodyDataStream) -> Option<String> {
    Some(String::from_utf8(updates.next().await?.unwrap().into()).unwrap())
}

fn dialogs_on(staging: Staging) -> Dialogs {
    Dialogs::local_user().staging(staging).pages_at(PAGES).unwrap()
}

#[both_ways(start_paused = true)]
async fn a_tab_hears_of_each_step_and_never_of_a_field() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        ask.approve("pay", "Pay <b>", json!({ "to": "FIELD" })).await.map(|_| "Paid".to_owned())
    });
    let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(server, NEWEST).await);
    let asked = wire.call(tool()).await;
    let mut updates = browser.follow(link(&asked)).await;
    let mut heard = next_update(&mut updates).await.unwrap();
    browser.submit(link(&asked), "decision=approve").await;
    heard += &next_update(&mut updates).await.unwrap();
    assert!(heard.contains("<h1>Waiting for your assistant</h1>"));
    wire.call(consent(&asked)).await;
    while let Some(update) = next_update(&mut updates).await {
        heard += &update;
    }
    assert!(heard.contains("<h1>Carried out</h1>") && !heard.contains("FIELD") && !heard.contains("<b>"));
}

#[tokio::test(start_paused = true)]
async fn a_tab_on_another_instance_hears_of_the_ending_within_100_ms() {
    let store = Probe::new();
    let [tools, pages] = [(); 2].map(|()| restarted(dialogs_on(store.staging())));
    let (browser, mut wire) = (Browser::new(&pages), Wire::to(Server::payment(&tools), NEWEST).await);
    let asked = wire.call(tool()).await;
    browser.submit(link(&asked), "decision=approve").await;
    let mut updates = browser.follow(link(&asked)).await;
    next_update(&mut updates).await;
    wire.call(consent(&asked)).await;
    let ended = Instant::now();
    while !next_update(&mut updates).await.unwrap().contains("Carried out") {}
    assert!(ended.elapsed() < Duration::from_millis(100));
}

#[tokio::test(start_paused = true)]
async fn a_thousand_open_tabs_cost_the_store_no_more_calls_than_ten() {
    let calls_in_a_minute = async |tabs: usize| {
        let store = Probe::new();
        let dialogs = dialogs_on(store.staging());
        let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(Server::payment(&dialogs), NEWEST).await);
        let mut records = Vec::new();
        for number in 0..10 {
            let asked = wire.call(json!({ "name": "tool", "arguments": { "number": number } })).await;
            records.push(link(&asked).to_owned());
        }
        for record in records.iter().cycle().take(tabs) {
            tokio::spawn(browser.follow(record).await.count());
        }
        sleep(Duration::from_secs(10)).await;
        store.take_calls();
        sleep(Duration::from_mins(1)).await;
        store.take_calls().len()
    };
    assert!(calls_in_a_minute(1000).await <= calls_in_a_minute(10).await);
}

#[both_ways(start_paused = true)]
async fn old_endings_make_room_and_never_block_a_request() {
    let mut limits = Limits::default();
    limits.bytes_per_principal = 16 << 10;
    let dialogs = this_way(dialogs_on(on_tokio_time(Staging::builder(MemoryStore::new()).limits(limits))));
    let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(Server::payment(&dialogs), NEWEST).await);
    let mut records = Vec::new();
    for _ in 0..300 {
        let asked = wire.call(tool()).await;
        assert_eq!(browser.submit(link(&asked), "decision=deny").await.heading().1, "Denied");
        wire.call(consent(&asked)).await;
        records.push(link(&asked).to_owned());
        sleep(Duration::from_mins(20)).await;
    }
    assert_eq!(browser.get(&records[0]).await.heading().1, "This link is not known");
    assert_eq!(browser.get(&records[299]).await.heading().1, "Denied");
}
