//! Dialogs across processes that share keys and a database.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::process::{Child, Command};

use crate::support::Database;
use crate::wire::{NEWEST, Wire, keys, retry, text, tool, yes};

/// `ring` has a digit for each key.
async fn member(database: &Database, ring: &str) -> (Wire, Child) {
    started_with(&[&database.url], ring).await
}

async fn started_with(arguments: &[&str], ring: &str) -> (Wire, Child) {
    let ring: Vec<_> = ring.chars().map(|digit| digit.to_string().repeat(64)).collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fleet-member"));
    command
        .args(arguments)
        .env("ELICIT_KEYS", ring.join(","))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn().unwrap();
    let (reader, writer) = (child.stdout.take().unwrap(), child.stdin.take().unwrap());
    (
        Wire::over(Box::new(reader), Box::new(writer), NEWEST.as_str(), json!({ "elicitation": {} })).await,
        child,
    )
}

fn agree(reply: &Value) -> Value {
    retry(reply, json!({ keys(reply)[0]: yes() }))
}

on_stores!(a_hundred_replays_over_two_processes_run_the_effect_once: sqlite, postgres);
async fn a_hundred_replays_over_two_processes_run_the_effect_once(database: &Database) {
    const DIALOGS: usize = 5;
    let mut members = [member(database, "1").await, member(database, "1").await];
    for _ in 0..DIALOGS {
        let mut call = tool();
        for _ in 0..3 {
            call = agree(&members[0].0.call(call).await);
        }
        for at in 0..100 {
            members[at % 2].0.start("tools/call", call.clone()).await;
        }
        for at in 0..100 {
            assert_eq!(text(&members[at % 2].0.next().await), "done");
        }
    }
    let mut effects = String::new();
    for (wire, child) in members {
        drop(wire);
        effects += str::from_utf8(&child.wait_with_output().await.unwrap().stderr).unwrap();
    }
    assert_eq!(effects, "effect\n".repeat(DIALOGS));
}

on_stores!(a_dialog_goes_on_through_a_new_process_each_round_and_a_key_rotation: sqlite, postgres);
async fn a_dialog_goes_on_through_a_new_process_each_round_and_a_key_rotation(database: &Database) {
    let mut call = tool();
    // The new key is added to open, then moved to the front to seal, and then the old one goes.
    for ring in ["1", "12", "21"] {
        call = agree(&member(database, ring).await.0.call(call).await);
    }
    let (mut behind, _child) = member(database, "1").await;
    assert!(text(&behind.call(call.clone()).await).starts_with("Invalid or expired"));
    let (mut last, _child) = member(database, "2").await;
    assert_eq!(text(&last.call(call.clone()).await), "done");
    let (mut restarted, _child) = member(database, "2").await;
    assert_eq!(text(&restarted.call(call).await), "done", "the result is kept");
    assert!(!database.texts("SELECT body FROM elicit_notes").await.concat().contains("done\""));
}

on_stores!(one_program_with_two_command_lines_is_two_servers: sqlite, postgres);
async fn one_program_with_two_command_lines_is_two_servers(database: &Database) {
    let start = async |folder| started_with(&[&database.url, folder], "1").await;
    let call = agree(&start("notes").await.0.call(tool()).await);
    assert!(text(&start("payroll").await.0.call(call.clone()).await).starts_with("Invalid or expired"));
    assert_eq!(keys(&start("notes").await.0.call(call).await), ["second"]);
}
