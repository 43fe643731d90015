//! An answer is acted on only while a call can hear the result, also where the client sends no cancellation.

use std::time::Duration;

use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::calling_again::earlier;
use crate::http::Http;
use crate::server::{Count, PAGES, PAID, Server, by_name, local, me, record};
use crate::support::person;
use crate::teams::waiting_link;
use crate::wire::{MIDDLE, NEWEST, OLDEST, Wire, action, both_modes, text, tool, whole_text, yes};

const SECOND: Duration = Duration::from_secs(1);

fn signed_in() -> (Dialogs, elicit_runtime::staging::Staging) {
    let staging = local().1;
    (Dialogs::authenticated(by_name).staging(staging.clone()).pages_at(PAGES).unwrap(), staging)
}

#[both_ways(start_paused = true)]
async fn an_approval_waits_for_the_retry_once_the_stream_of_a_held_call_has_closed() {
    for revision in [OLDEST, MIDDLE, NEWEST] {
        let (dialogs, staging) = signed_in();
        let server = Server::payment(&dialogs);
        let http = Http::new(&dialogs, server.clone(), revision.as_str());
        let mut wire = http.wire(json!({})).await;
        let first = wire.call(tool()).await;
        wire.start("tools/call", tool()).await;
        sleep(SECOND).await;
        http.cut();
        sleep(SECOND).await;
        staging.approve(waiting_link(&first), &person("owner")).await.unwrap();
        sleep(30 * SECOND).await;
        assert_eq!(server.effects.get(), 0, "{revision:?}");
        assert_eq!((whole_text(&wire.call(tool()).await), server.effects.get()), (PAID.to_owned(), 1));
    }
}

#[both_ways(start_paused = true)]
async fn a_first_call_whose_stream_closes_after_its_link_was_opened_spends_nothing() {
    let (dialogs, staging) = signed_in();
    let server = Server::payment(&dialogs);
    let http = Http::new(&dialogs, server.clone(), MIDDLE.as_str());
    let mut wire = http.wire(both_modes()).await;
    let question = wire.call(tool()).await;
    wire.answer(&question, action("accept")).await;
    sleep(SECOND).await;
    http.cut();
    sleep(SECOND).await;
    staging.approve(record(&question["params"]), &person("owner")).await.unwrap();
    sleep(SECOND).await;
    assert_eq!(server.effects.get(), 0);
    wire.start("tools/call", tool()).await;
    assert_eq!((text(&wire.reply().await), server.effects.get()), (PAID, 1));
}

#[both_ways(start_paused = true)]
async fn the_result_of_a_confirmed_effect_whose_stream_closes_is_told_to_the_next_call() {
    let dialogs = signed_in().0;
    let server = Server::new(&dialogs, async |ask: Ask, effects: Count| {
        ask.confirm("sure", "Delete it?").await?;
        sleep(10 * SECOND).await;
        effects.add();
        Ok::<_, Halt>("deleted".to_owned())
    });
    let http = Http::new(&dialogs, server.clone(), MIDDLE.as_str());
    let mut wire = http.wire(both_modes()).await;
    let question = wire.call(tool()).await;
    wire.answer(&question, yes()).await;
    sleep(SECOND).await;
    http.cut();
    sleep(29 * SECOND).await;
    let told = whole_text(&wire.call(tool()).await);
    assert_eq!((told, server.effects.get()), (format!("deleted\n{}", earlier("20 seconds ago")), 1));
}

/// The client's side of `server` on a pair of pipes, and the task that ends when the process would.
async fn on_pipes(dialogs: &Dialogs, server: Server) -> (Wire, tokio::task::JoinHandle<()>) {
    let ((ours, theirs), dialogs) = (tokio::io::duplex(1 << 20), dialogs.clone());
    let process = tokio::spawn(async move {
        let running = rmcp::serve_server(server, dialogs.watch_transport(theirs)).await.unwrap();
        running.waiting().await.unwrap();
    });
    let (reader, writer) = tokio::io::split(ours);
    (Wire::over(Box::new(reader), Box::new(writer), MIDDLE.as_str(), json!({})).await, process)
}

#[both_ways(start_paused = true)]
async fn nothing_runs_once_stdin_has_ended() {
    let (dialogs, staging) = local();
    let server = Server::payment(&dialogs);
    let (mut wire, process) = on_pipes(&dialogs, server.clone()).await;
    let first = wire.call(tool()).await;
    wire.start("tools/call", tool()).await;
    sleep(SECOND).await;
    drop(wire);
    sleep(2 * SECOND).await;
    assert!(process.is_finished());
    staging.approve(waiting_link(&first), &me()).await.unwrap();
    sleep(30 * SECOND).await;
    assert_eq!(server.effects.get(), 0);
}

#[both_ways(start_paused = true)]
async fn a_server_whose_stdin_ends_during_an_effect_exits_when_that_has_ended() {
    let (dialogs, staging) = local();
    let server = Server::slow_payment(&dialogs);
    let (mut wire, process) = on_pipes(&dialogs, server.clone()).await;
    staging.approve(waiting_link(&wire.call(tool()).await), &me()).await.unwrap();
    let started = Instant::now();
    wire.start("tools/call", tool()).await;
    sleep(SECOND).await;
    drop(wire);
    process.await.unwrap();
    assert_eq!((server.effects.get(), started.elapsed().as_secs()), (1, 10));
}
