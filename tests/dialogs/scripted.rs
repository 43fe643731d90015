//! The scripted client that users test their handlers with.

use elicit_runtime::protocol::Revision;
use elicit_runtime::testing::{Client, ClientKind, Way};
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::json;

use crate::handlers::Shop;
use crate::server::{Count, PAGES, Server, Table, local, me, this_way};
use crate::support::owner;
use crate::wire::{MIDDLE, NEWEST};

#[both_ways]
async fn it_answers_by_key_and_by_attempt_on_every_revision() {
    for &revision in Revision::ALL {
        let client = Client::new(Server::booking(&local().0), revision).confirm("sure");
        let call = client
            .accept("table", json!({ "guests": 2 }))
            .accept("table", json!({ "name": "Ada" }))
            .call_tool("tool", json!({}))
            .await;
        let keys: Vec<_> = call.questions.iter().map(|(key, _)| key).collect();
        assert_eq!(
            (call.text(), call.is_error(), json!(keys)),
            ("Ada for 2", false, json!(["table", "table", "sure"]))
        );

        let mut client = Client::new(local().0.wrap(Shop), revision)
            .accept("table", json!({ "name": "Ada" }))
            .decline("table")
            .cancel("table");
        assert_eq!(client.read_resource("shop://guest").await.text(), "Ada");
        assert_eq!(client.get_prompt("greet", json!({})).await.text(), Halt::Declined.to_string());
        assert_eq!(client.call_tool("greet", json!({})).await.text(), Halt::Cancelled.to_string());
        let no_pages = Client::new(this_way(Dialogs::local_user()).wrap(Shop), revision);
        assert!(no_pages.capabilities(json!({})).call_tool("greet", json!({})).await.is_error());
    }
}

#[both_ways]
async fn it_plays_the_person_on_the_page_as_any_caller() {
    let over_http = this_way(Dialogs::authenticated(|_| Some(owner()))).pages_at(PAGES).unwrap();
    for revision in [MIDDLE, NEWEST] {
        let dialogs = local().0;
        let local = Client::new(Server::payment(&dialogs), revision).person(&dialogs, me());
        let remote = Client::new(Server::payment(&over_http), revision)
            .person(&over_http, owner())
            .http(axum::http::Request::new(()));
        for client in [local, remote] {
            let mut client = client.approve("pay").deny("pay");
            assert_eq!(client.call_tool("tool", json!({})).await.text(), r#"{"amount":120.5}"#);
            assert_eq!(client.call_tool("tool", json!({})).await.text(), Halt::Denied.to_string());
        }
    }
}

#[tokio::test]
#[should_panic = "the script has no reply left for `table`"]
async fn it_panics_on_a_question_that_it_has_no_reply_for() {
    Client::new(Server::booking(&local().0), NEWEST).call_tool("tool", json!({})).await;
}

#[tokio::test]
#[should_panic = "the script's reply for `sure` was never asked for"]
async fn it_panics_on_a_reply_that_was_never_asked_for() {
    Client::new(Server::booking(&local().0), NEWEST)
        .decline("table")
        .confirm("sure")
        .call_tool("tool", json!({}))
        .await;
}

#[tokio::test]
async fn one_script_serves_every_kind_of_client_suspended_and_restarted() {
    for (way, &kind) in Way::all().flat_map(|way| ClientKind::ALL.iter().map(move |kind| (way, kind))) {
        let server = Server::new(&local().0, async |ask: Ask, effects: Count| {
            let table: Table = ask.form("table", "Who is coming?").await?;
            ask.confirm("sure", "Book it?").await?;
            ask.approve("pay", "Pay", json!({ "guests": table.guests })).await.map(|_| effects.add())
        });
        let client = Client::new(server.clone(), way)
            .kind(kind)
            .accept("table", json!({ "name": "Ada", "guests": 4 }));
        let mut client = client.confirm("sure").approve("pay").decline("table");
        let call = client.call_tool("tool", json!({})).await;
        assert_eq!(
            (call.is_error(), &call.questions.last().unwrap().1["fields"]),
            (false, &json!({ "guests": 4 }))
        );
        assert_eq!(call.questions.len(), if kind == ClientKind::Terminal { 4 } else { 3 });
        assert_eq!(
            (client.call_tool("tool", json!({})).await.text(), server.effects.get()),
            (&*Halt::Declined.to_string(), 1)
        );
    }
}

#[tokio::test]
async fn it_shows_what_would_repeat_in_a_fleet() {
    let mut effects = Vec::new();
    for way in Way::all() {
        let server = Server::new(&local().0, async |ask: Ask, effects: Count| {
            effects.add();
            ask.confirm("sure", "m").await
        });
        Client::new(server.clone(), way).confirm("sure").call_tool("tool", json!({})).await;
        effects.push(server.effects.get());
    }
    assert_eq!(effects, [1, 1, 1, 1, 1, 2]);
}
