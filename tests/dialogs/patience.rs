//! A call is held for as long as its client bears, and the model then reads where it stands.

use serde_json::{Value, json};
use tokio::time::Instant;

use crate::server::{PAGES, Server, local};
use crate::teams::waiting_link;
use crate::wire::{MIDDLE, NEWEST, Wire, action, text, tool};

fn call(client: &str, progress_token: Option<u8>) -> Value {
    let mut meta = json!({ "io.modelcontextprotocol/clientInfo": { "name": client, "version": "1" } });
    meta.as_object_mut().unwrap().extend(progress_token.map(|token| ("progressToken".into(), token.into())));
    json!({ "name": "tool", "_meta": meta })
}

#[both_ways(start_paused = true)]
async fn the_model_is_told_before_its_client_gives_up_however_many_rounds_that_takes() {
    let table = [
        ("unknown", None, MIDDLE, 15),
        ("unknown", None, NEWEST, 45),
        ("unknown", Some(1), MIDDLE, 45),
        ("unknown", Some(1), NEWEST, 45),
        ("codex-mcp-client", Some(1), MIDDLE, 240),
        ("codex-mcp-client", Some(1), NEWEST, 240),
        ("gemini-cli-mcp-client", Some(1), MIDDLE, 540),
    ];
    for (client, token, revision, seconds) in table {
        let (mut wire, started) = (Wire::to(Server::payment(&local().0), revision).await, Instant::now());
        let told = wire.dialog_of("tools/call", call(client, token), async |_| action("accept")).await;
        assert!(text(&told.end).starts_with("This call is not finished"));
        assert_eq!(started.elapsed().as_secs(), seconds, "{client} on {revision:?}");
        // The official Go client gives up at the third.
        assert!(wire.heard.matches(r#""inputRequests":{}"#).count() <= 2);
    }
}

#[both_ways(start_paused = true)]
async fn an_unfinished_result_says_what_waits_where_and_for_how_long() {
    let mut wire = Wire::declaring(Server::payment(&local().0), NEWEST, json!({})).await;
    for time_left in ["10 minutes", "9 minutes"] {
        let told = wire.call(tool()).await;
        let status =
            format!("\n\n\"Pay the bill\", open for another {time_left}\n{PAGES}/{}", waiting_link(&told));
        assert!(text(&told).starts_with("This call is not finished: it waits for the person's answer"));
        assert!(text(&told).ends_with(&status), "{told}");
    }
}

#[both_ways(start_paused = true)]
async fn a_patient_client_that_gives_up_early_is_held_only_for_the_usual_time_in_its_next_call() {
    let mut wire = Wire::declaring(Server::payment(&local().0), MIDDLE, json!({})).await;
    let patient = || call("gemini-cli-mcp-client", Some(1));
    wire.call(patient()).await;
    wire.start("tools/call", patient()).await;
    tokio::time::sleep(std::time::Duration::from_mins(1)).await;
    wire.cancel_call().await;
    let started = Instant::now();
    wire.start("tools/call", patient()).await;
    assert!(text(&wire.last_reply().await).starts_with("This call is not finished"));
    assert_eq!(started.elapsed().as_secs(), 45);
}
