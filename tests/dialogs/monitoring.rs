//! What a host can see of its dialogs: counts, events and decisions.

use std::io::{Read, Seek};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::Dialogs;
use elicit_runtime::staging::subject_hash;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::server::{IS_RESTARTED, PAID, Server, local, me};
use crate::teams::waiting_link;
use crate::wire::{NEWEST, Wire, text, tool};

async fn counts(dialogs: &Dialogs) -> [usize; 3] {
    sleep(Duration::from_secs(1)).await;
    let stats = dialogs.stats();
    [stats.open_dialogs, stats.held_calls, stats.running_handlers]
}

#[both_ways(start_paused = true)]
async fn the_counts_follow_a_dialog_to_its_end() {
    let (dialogs, staging) = local();
    let mut wire = Wire::declaring(Server::slow_payment(&dialogs), NEWEST, json!({})).await;
    let first = wire.call(tool()).await;
    assert_eq!(counts(&dialogs).await, [usize::from(!IS_RESTARTED.get()), 0, 0]);
    wire.start("tools/call", tool()).await;
    assert_eq!(counts(&dialogs).await, [1, 1, 0]);
    staging.approve(waiting_link(&first), &me()).await.unwrap();
    assert_eq!(counts(&dialogs).await, [1, 0, 1]);
    assert_eq!(text(&wire.reply().await), PAID);
    assert_eq!(counts(&dialogs).await, [0, 0, 0]);
    assert_eq!(json!(dialogs.stats()), json!({ "open_dialogs": 0, "running_handlers": 0, "held_calls": 0 }));
}

#[both_ways(start_paused = true)]
async fn each_step_is_an_event_that_names_the_tool_and_the_dialog_and_a_wait_is_no_refusal() {
    let file = Arc::new(tempfile::tempfile().unwrap());
    let _default =
        tracing::subscriber::set_default(tracing_subscriber::fmt().with_writer(Arc::clone(&file)).finish());
    // While there is only one subscriber, another test's thread could cache "no interest" for ours.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());

    let (decided, (dialogs, staging)) = (Arc::new(Mutex::new(Value::Null)), local());
    let kept = Arc::clone(&decided);
    let dialogs = dialogs.on_decision(move |decision| {
        *kept.lock().unwrap() = serde_json::to_string(&decision).unwrap().parse().unwrap();
        async { Ok(()) }
    });
    let mut wire = Wire::declaring(Server::payment(&dialogs), NEWEST, json!({})).await;
    let first = wire.call(tool()).await;
    wire.call(tool()).await;
    staging.approve(waiting_link(&first), &me()).await.unwrap();
    assert_eq!(text(&wire.call(tool()).await), PAID);

    let decided = decided.lock().unwrap().clone();
    assert_eq!((&decided["verdict"], &decided["fields"]), (&json!("Approved"), &json!({ "amount": 120.5 })));
    assert_eq!(decided["asked_by"], json!({ "name": null, "subject_hash": subject_hash(&me()) }));

    let mut log = String::new();
    (&*file).rewind().unwrap();
    (&*file).read_to_string(&mut log).unwrap();
    let ours: Vec<_> = log.lines().filter(|line| line.contains("elicit_runtime::dialog")).collect();
    let names = format!("tool=\"tool\" dialog={}", decided["dialog"]);
    assert!(ours.iter().all(|line| line.contains(&names)), "{log}");
    let mut lines = ours.iter();
    for step in [
        "handler asks",
        "put on a page",
        "call again",
        "later call",
        "\"approved\"",
        "CarriedOut",
        "gets the outcome",
    ] {
        assert!(lines.any(|line| line.contains(step)), "no {step} in {log}");
    }
    assert!(["refused", "120.5", waiting_link(&first)].iter().all(|text| !log.contains(text)), "{log}");
}
