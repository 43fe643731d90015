//! What a `requestState` is good for, and what happens to one that is not.

use std::time::Duration;

use axum::http::request::Parts;
use elicit_runtime::dialog::Identity;
use elicit_runtime::seal::{Keys, MAX_SEALED_BYTES};
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::{Value, json};

use crate::probe::{Health, Probe};
use crate::server::{Server, Table, fleet, local, on_tokio_time, table, this_way};
use crate::support::person;
use crate::wire::{NEWEST, Wire, again, retry, text, tool, yes};

/// The call that would complete a booking.
pub(crate) async fn last_call(wire: &mut Wire, first_call: Value) -> Value {
    let first = wire.call(first_call.clone()).await;
    let second = wire.call(again(first_call.clone(), &first, json!({ "table": table("Ada", 4) }))).await;
    again(first_call, &second, json!({ "sure": yes() }))
}

fn refused() -> Value {
    json!({ "code": -32602, "message": "Invalid or expired requestState. If this request has been sent before, the call may have run: check its outcome before calling again" })
}

fn with(call: &Value, member: &str, value: impl Into<Value>) -> Value {
    let mut call = call.clone();
    call[member] = value.into();
    call
}

#[both_ways]
async fn a_state_is_bound_to_its_target_and_to_its_arguments_however_written() {
    let mut wire = Wire::to(Server::booking(&local().0), NEWEST).await;
    let call = last_call(
        &mut wire,
        json!({ "name": "tool", "arguments": { "a": 1, "b": [{ "x": "y", "z": null }] } }),
    )
    .await;
    assert_eq!(wire.call(with(&call, "name", "twin")).await["error"], refused());
    for other in [
        json!({}),
        json!({ "a": "1", "b": [{ "x": "y", "z": null }] }),
        json!({ "a": 1.5, "b": [{ "x": "y", "z": null }] }),
        json!({ "a": 1, "b": [{ "x": "y" }] }),
    ] {
        assert_eq!(wire.call(with(&call, "arguments", other)).await["error"], refused());
    }
    assert_eq!(
        text(&wire.call(with(&call, "arguments", json!({ "b": [{ "z": null, "x": "y" }], "a": 1.0 }))).await),
        "Ada for 4"
    );
}

fn by_bearer(request: &Parts) -> Option<Identity> {
    let (subject, client) = request.headers["authorization"].to_str().ok()?.split_once(" via ")?;
    Some(Identity::new(person(subject), client))
}

#[both_ways]
async fn a_state_is_bound_to_its_principal_and_oauth_client() {
    let server = Server::booking(&this_way(Dialogs::authenticated(by_bearer)));
    let mut wire = Wire::to(server.over_http("owner via app"), NEWEST).await;
    let call = last_call(&mut wire, tool()).await;
    for other in ["stranger via app", "owner via other", "nobody"] {
        assert_eq!(
            Wire::to(server.over_http(other), NEWEST).await.call(call.clone()).await["error"],
            refused()
        );
    }
    assert_eq!(
        Wire::to(Server::booking(&this_way(Dialogs::anonymous())), NEWEST).await.call(call.clone()).await["error"],
        refused()
    );
    assert_eq!(text(&wire.call(call).await), "Ada for 4");
}

#[both_ways]
async fn the_host_must_say_who_the_caller_is() {
    let cases = [
        (
            Server::booking(&this_way(Dialogs::authenticated(by_bearer))).over_http("nobody"),
            "needs a signed-in caller",
        ),
        (
            Server::booking(&this_way(Dialogs::authenticated(by_bearer))),
            "On stdio, use `Dialogs::local_user`",
        ),
        (Server::booking(&this_way(Dialogs::local_user())).over_http("anyone"), "is not the local user's"),
        (Server::payment(&this_way(Dialogs::anonymous())), "An anonymous caller cannot approve"),
        (Server::payment(&this_way(Dialogs::local_user())), "call `Dialogs::pages_at`"),
    ];
    for (server, message) in cases {
        assert!(
            Wire::to(server, NEWEST).await.call(tool()).await["error"]["message"]
                .as_str()
                .unwrap()
                .contains(message),
            "{message}"
        );
    }
}

#[both_ways]
async fn by_default_a_dialog_is_known_to_the_whole_process() {
    let fresh = async || Wire::to(Server::booking(&this_way(Dialogs::anonymous())), NEWEST).await;
    let call = last_call(&mut fresh().await, tool()).await;
    assert_eq!(text(&fresh().await.call(call.clone()).await), "Ada for 4");
    assert_eq!(text(&fresh().await.call(call).await), "Ada for 4");
}

#[tokio::test]
async fn a_state_does_not_open_beside_another_store_in_which_it_is_unspent() {
    let instance =
        async || Wire::to(Server::booking(&local().0.restarted(Keys::new(&[7; 32]))), NEWEST).await;
    let call = last_call(&mut instance().await, tool()).await;
    assert_eq!(instance().await.call(call).await["error"], refused());
}

#[both_ways(start_paused = true)]
async fn a_state_expires_and_no_retry_moves_the_deadline() {
    let cases = [(0, 599, true), (0, 600, false), (599, 300, true), (599, 301, false)];
    for (first_wait, second_wait, completes) in cases {
        let dialogs = local().0;
        let mut wire = Wire::to(Server::booking(&dialogs.deadline(Duration::from_mins(15))), NEWEST).await;
        let first = wire.call(tool()).await;
        tokio::time::sleep(Duration::from_secs(first_wait)).await;
        let second = wire.call(retry(&first, json!({ "table": table("Ada", 4) }))).await;
        tokio::time::sleep(Duration::from_secs(second_wait)).await;
        let end = wire.call(retry(&second, json!({ "sure": yes() }))).await;
        assert_eq!(text(&end), if completes { "Ada for 4".to_owned() } else { Halt::TimedOut.to_string() });
    }
}

#[tokio::test(start_paused = true)]
async fn a_store_fault_is_an_internal_error_and_runs_nothing() {
    let probe = Probe::new();
    let server = Server::booking(&fleet().0.staging(on_tokio_time(probe.builder())));
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let call = last_call(&mut wire, tool()).await;
    for health in [Health::Down, Health::Hung] {
        probe.set(health);
        assert_eq!((&wire.call(call.clone()).await["error"]["code"], server.runs.get()), (&json!(-32603), 2));
    }
    probe.set(Health::Up);
    assert_eq!(text(&wire.call(call).await), "Ada for 4");
}

#[tokio::test]
async fn a_state_holds_no_answers_and_a_journal_has_a_limit() {
    let server = Server::new(&fleet().0, async |ask: Ask, _| {
        for key in ["a", "b", "c"] {
            ask.form::<Table>(key, "m").await?;
        }
        Ok::<_, Halt>("done".to_owned())
    });
    let mut wire = Wire::to(server, NEWEST).await;
    assert_eq!(text(&wire.dialog(async |_| table(&"SECRET".repeat(160_000), 2)).await.end), "done");
    assert!(!wire.heard.contains("SECRET") && !wire.heard.contains("U0VDUkVU"));
    assert!(
        text(&wire.dialog(async |_| table(&"SECRET".repeat(170_000), 2)).await.end)
            .contains("too large together")
    );
}

#[both_ways]
async fn the_reason_for_a_refusal_is_logged_and_no_answer_is() {
    let log = std::sync::Arc::new(tempfile::NamedTempFile::new().unwrap());
    let file = std::sync::Arc::new(log.reopen().unwrap());
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_writer(file);
    let _default = tracing::subscriber::set_default(subscriber.finish());
    // While there is only one subscriber, another test's thread could cache "no interest" for ours.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());

    let mut wire = Wire::to(Server::booking(&local().0), NEWEST).await;
    let call = last_call(&mut wire, tool()).await;
    wire.call(with(&call, "name", "twin")).await;
    wire.call(json!({ "name": "tool", "inputResponses": { "table": table("Ada", 4) } })).await;
    let log = std::fs::read_to_string(log.path()).unwrap();
    let ours: String = log.lines().filter(|line| line.contains("elicit_runtime")).collect();
    assert!(
        ours.contains("no such dialog for this caller and call")
            && ours.contains("without the `requestState`")
            && !ours.contains("Ada"),
        "{ours}"
    );
}

#[both_ways]
async fn a_forged_cut_or_oversized_state_gets_one_error_and_spends_nothing() {
    let dialogs = local().0;
    let server = Server::booking(&dialogs);
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let (call, runs) = (last_call(&mut wire, tool()).await, server.runs.get());
    let state = call["requestState"].as_str().unwrap();
    let altered = (0..state.len()).map(|at| {
        format!("{}{}{}", &state[..at], if &state[at..=at] == "A" { "B" } else { "A" }, &state[at + 1..])
    });
    let cut = (0..state.len()).map(|length| state[..length].to_owned());
    for bad in
        altered.chain(cut).chain([format!("{state}A"), format!("{state}{}", "A".repeat(MAX_SEALED_BYTES))])
    {
        assert_eq!(wire.call(with(&call, "requestState", bad)).await["error"], refused());
    }
    assert_eq!((server.runs.get(), text(&wire.call(call).await)), (runs, "Ada for 4"));
}
