//! Before 2026-07-28: a question is a request, and the handler waits for it.

use std::time::Duration;

use elicit_runtime::{Dialogs, Halt};
use serde_json::json;
use tokio::time::Instant;

use crate::server::{Server, local, table, this_way};
use crate::wire::{MIDDLE, Wire, text, tool, yes};

#[both_ways(start_paused = true)]
async fn a_question_that_is_never_answered_times_out_and_is_cancelled() {
    let mut wire = Wire::to(Server::booking(&local().0), MIDDLE).await;
    let (question, asked) = (wire.call(tool()).await, Instant::now());
    let mut messages = [wire.next().await, wire.next().await];
    messages.sort_by_key(|message| message.get("method").is_some());
    assert_eq!(
        (text(&messages[0]), asked.elapsed()),
        (&*Halt::TimedOut.to_string(), Duration::from_mins(10))
    );
    assert_eq!(
        (&messages[1]["method"], &messages[1]["params"]["requestId"]),
        (&json!("notifications/cancelled"), &question["id"])
    );
}

#[both_ways(start_paused = true)]
async fn progress_keeps_a_call_with_a_token_alive() {
    let mut wire = Wire::to(Server::booking(&local().0), MIDDLE).await;
    let mut question = wire.call(json!({ "name": "tool", "_meta": { "progressToken": "p" } })).await;
    let mut last = 0.0;
    for result in [table("Ada", 2), yes()] {
        for _ in 0..5 {
            let (started, message) = (Instant::now(), wire.next().await);
            let progress = message["params"]["progress"].as_f64().unwrap();
            assert!(
                message["params"]["progressToken"] == "p"
                    && progress > last
                    && started.elapsed() < Duration::from_secs(4)
            );
            last = progress;
        }
        wire.answer(&question, result).await;
        question = wire.next().await;
    }
    assert_eq!(text(&question), "Ada for 2");
}

#[both_ways(start_paused = true)]
async fn cancelling_the_call_ends_the_wait_and_a_late_answer_runs_nothing() {
    let server = Server::booking(&local().0);
    let mut wire = Wire::to(server.clone(), MIDDLE).await;
    let form = wire.call(tool()).await;
    wire.answer(&form, table("Ada", 2)).await;
    let (confirmation, asked) = (wire.next().await, Instant::now());
    wire.cancel_call().await;
    assert_eq!(wire.next().await["params"]["requestId"], confirmation["id"]);
    assert_eq!(asked.elapsed(), Duration::ZERO);
    wire.answer(&confirmation, yes()).await;
    tokio::time::sleep(Duration::from_mins(1)).await;
    assert_eq!(server.effects.get(), 0);
}

#[both_ways]
async fn a_client_that_fails_the_request_cannot_ask() {
    for (code, start) in
        [(-32601, "This client cannot show"), (-32001, "The client failed to put the question")]
    {
        let mut wire = Wire::to(Server::booking(&this_way(Dialogs::local_user())), MIDDLE).await;
        let question = wire.call(tool()).await;
        wire.send(json!({ "id": question["id"], "error": { "code": code, "message": "no" } })).await;
        assert!(text(&wire.next().await).starts_with(start));
    }
}

#[both_ways(start_paused = true)]
async fn a_dialog_ends_at_its_deadline_however_lively() {
    let dialogs = local().0.timeout(Duration::from_hours(2)).deadline(Duration::from_mins(30));
    let mut wire = Wire::to(Server::booking(&dialogs), MIDDLE).await;
    let (form, started) = (wire.call(tool()).await, Instant::now());
    tokio::time::sleep(Duration::from_mins(25)).await;
    wire.answer(&form, table("Ada", 2)).await;
    while wire.next().await.get("method").is_some() {}
    assert!(started.elapsed() == Duration::from_mins(30) && wire.heard.contains("No answer came in time"));
}
