//! The scripted client that users test their handlers with.

use elicit_runtime::protocol::Revision;
use elicit_runtime::testing::Client;
use elicit_runtime::{Dialogs, Halt};
use serde_json::json;

use crate::handlers::Shop;
use crate::server::{PAGES, Server, local, me};
use crate::support::owner;
use crate::wire::{MIDDLE, NEWEST};

#[tokio::test]
async fn it_answers_by_key_and_by_attempt_on_every_revision() {
    for &revision in Revision::ALL {
        let client = Client::new(Server::booking(&local().0), revision).confirm("sure");
        let call = client
            .accept("table", json!({}))
            .accept("table", json!({ "name": "Ada" }))
            .call_tool("tool", json!({}))
            .await;
        let keys: Vec<_> = call.questions.iter().map(|(key, _)| key).collect();
        assert_eq!(
            (call.text(), call.is_error(), json!(keys)),
            ("Ada for 2", false, json!(["table", "table", "sure"]))
        );

        let mut client = Client::new(Shop::new(local().0), revision)
            .accept("table", json!({ "name": "Ada" }))
            .decline("table")
            .cancel("table");
        assert_eq!(client.read_resource("shop://guest").await.text(), "Ada");
        assert_eq!(client.get_prompt("greet", json!({})).await.text(), Halt::Declined.to_string());
        assert_eq!(client.call_tool("greet", json!({})).await.text(), Halt::Cancelled.to_string());
        assert!(client.capabilities(json!({})).call_tool("greet", json!({})).await.is_error());
    }
}

#[tokio::test]
async fn it_plays_the_person_on_the_page_as_any_caller() {
    let over_http = Dialogs::authenticated(|_| Some(owner())).pages_at(PAGES).unwrap();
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
