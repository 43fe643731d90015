//! `ask.approve`, with the person deciding straight in the store.

use std::time::Duration;

use elicit_runtime::staging::{Error, MemoryStore, Staging, Status};
use elicit_runtime::testing::Client;
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::server::{Count, PAGES, Server, Table, local, me, on_tokio_time, record, table};
use crate::wire::{MIDDLE, NEWEST, Wire, action, keys, retry, text, tool, yes};

const PAID: &str = r#"{"amount":120.5}"#;

fn link(reply: &Value) -> &str {
    record(&reply["result"]["inputRequests"]["pay"]["params"])
}

fn consent(reply: &Value) -> Value {
    retry(reply, json!({ "pay": action("accept") }))
}

#[tokio::test]
async fn an_approval_gives_the_stored_fields_once_and_completes_on_2025_11_25() {
    for revision in [MIDDLE, NEWEST] {
        let (dialogs, staging) = local();
        let server = Server::payment(&dialogs);
        let mut wire = Wire::to(server.clone(), revision).await;
        let dialog = wire
            .dialog(async |question| {
                staging.approve(record(question), &me()).await.map(|()| action("accept")).unwrap()
            })
            .await;
        let [question] = &dialog.questions[..] else { panic!() };
        assert_eq!((&question["mode"], &question["message"]), (&json!("url"), &json!("Pay the bill")));
        assert_eq!((text(&dialog.end), server.effects.get()), (PAID, 1));
        let completion = format!(
            r#""method":"notifications/elicitation/complete","params":{{"elicitationId":{}}}"#,
            question["elicitationId"]
        );
        assert_eq!(wire.heard.contains(&completion), revision == MIDDLE, "{}", wire.heard);
        assert!(matches!(staging.approve(record(question), &me()).await, Err(Error::Consumed)));
    }
}

#[tokio::test]
async fn a_form_then_an_approval_of_it_are_each_asked_once() {
    for revision in [MIDDLE, NEWEST] {
        let (dialogs, _) = local();
        let server = Server::new(&dialogs, async |ask: Ask, _| {
            let table: Table = ask.form("table", "m").await?;
            ask.approve("pay", "Pay", json!({ "for": table.name })).await.map(|paid| paid.to_string())
        });
        let client =
            Client::new(server, revision).person(&dialogs, me()).accept("table", json!({ "name": "Ada" }));
        let call = client.approve("pay").call_tool("tool", json!({})).await;
        assert_eq!((call.text(), call.questions.len()), (r#"{"for":"Ada"}"#, 2));
    }
}

#[tokio::test(start_paused = true)]
async fn a_clients_accept_proves_nothing() {
    for (revision, halt, minutes) in [(MIDDLE, Halt::Expired, 10.0), (NEWEST, Halt::TimedOut, 6.75)] {
        let (dialogs, staging) = local();
        let (server, started) = (Server::payment(&dialogs), Instant::now());
        let dialog = Wire::to(server.clone(), revision)
            .await
            .script([json!({ "action": "accept", "content": { "approved": true } })])
            .await;
        assert_eq!((text(&dialog.end), server.effects.get()), (&*halt.to_string(), 0));
        assert!((started.elapsed().as_secs_f64() / 60.0 - minutes).abs() < 0.1);
        assert!(staging.approve(record(&dialog.questions[0]), &me()).await.is_err());
    }
}

#[tokio::test]
async fn a_denial_halts_and_a_refused_link_is_withdrawn() {
    for revision in [MIDDLE, NEWEST] {
        let (dialogs, staging) = local();
        let server = Server::payment(&dialogs);
        let mut wire = Wire::to(server.clone(), revision).await;
        let denied = wire
            .dialog(async |question| {
                staging.deny(record(question), &me()).await.map(|()| action("accept")).unwrap()
            })
            .await;
        assert_eq!(text(&denied.end), Halt::Denied.to_string());
        for (result, start) in [
            (action("decline"), "The person declined"),
            (action("cancel"), "The person cancelled"),
            (json!({}), "No valid answer"),
        ] {
            let dialog = wire.dialog(async |_| result.clone()).await;
            assert!(
                text(&dialog.end).starts_with(start)
                    && dialog.questions.iter().all(|question| question["url"] == dialog.questions[0]["url"])
            );
            assert!(matches!(
                staging.resolve(record(&dialog.questions[0]), &me()).await,
                Err(Error::Withdrawn)
            ));
        }
        assert_eq!(server.effects.get(), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn an_awaited_link_is_withdrawn_when_its_call_is_cancelled() {
    for consented in [false, true] {
        let (dialogs, staging) = local();
        let mut wire = Wire::to(Server::payment(&dialogs), MIDDLE).await;
        let question = wire.call(tool()).await;
        if consented {
            wire.answer(&question, action("accept")).await;
        }
        sleep(Duration::from_mins(1)).await;
        wire.cancel_call().await;
        sleep(Duration::from_millis(1)).await;
        assert!(matches!(staging.approve(record(&question["params"]), &me()).await, Err(Error::Withdrawn)));
    }
}

#[tokio::test]
async fn a_decision_counts_before_the_client_has_answered_its_request() {
    let (dialogs, staging) = local();
    let mut wire = Wire::to(Server::payment(&dialogs), MIDDLE).await;
    let question = wire.call(tool()).await;
    staging.approve(record(&question["params"]), &me()).await.unwrap();
    while wire.next().await.get("method").is_some() {}
    assert!(wire.heard.contains("120.5"));
}

#[tokio::test(start_paused = true)]
async fn a_retry_is_held_and_then_answered_with_the_same_nonce_and_no_handler() {
    let (dialogs, staging) = local();
    let server = Server::payment(&dialogs);
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let (first, started) = (wire.call(tool()).await, Instant::now());
    let held = wire.call(consent(&first)).await;
    assert_eq!(
        (held["result"].get("inputRequests"), started.elapsed(), server.runs.get()),
        (None, Duration::from_secs(45), 1)
    );

    wire.start("tools/call", retry(&held, json!({}))).await;
    sleep(Duration::from_secs(10)).await;
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!((text(&wire.next().await), started.elapsed()), (PAID, Duration::from_secs(55)));
    assert!(text(&wire.call(consent(&first)).await).contains("already used"));
    assert_eq!(server.effects.get(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_answer_beside_a_link_is_read_at_once_and_kept_while_the_link_is_held() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        let (table, _) =
            tokio::try_join!(ask.form::<Table>("table", "m"), ask.approve("pay", "Pay", json!({})))?;
        Ok::<_, Halt>(table.name)
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let (first, started) = (wire.call(tool()).await, Instant::now());
    let corrected =
        wire.call(retry(&first, json!({ "pay": action("accept"), "table": table("Ada", 99) }))).await;
    let read = wire.call(retry(&corrected, json!({ "table": table("Ada", 2) }))).await;
    assert_eq!((keys(&corrected), keys(&read), started.elapsed()), (vec!["table"], vec![], Duration::ZERO));
    let held = wire.call(retry(&read, json!({}))).await;
    assert_eq!((keys(&held), started.elapsed()), (vec![], Duration::from_secs(45)));
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!(text(&wire.call(retry(&held, json!({ "table": table("Eve", 2) }))).await), "Ada");

    // A refusal beside the link is not held, and takes the link with it.
    let (first, started) = (wire.call(tool()).await, Instant::now());
    let end = wire.call(retry(&first, json!({ "pay": action("accept"), "table": action("decline") }))).await;
    assert_eq!((text(&end), started.elapsed()), (&*Halt::Declined.to_string(), Duration::ZERO));
    assert!(matches!(staging.resolve(link(&first), &me()).await, Err(Error::Withdrawn)));
}

#[tokio::test(start_paused = true)]
async fn cancelling_a_held_retry_withdraws_its_link_and_claims_nothing() {
    let (dialogs, staging) = local();
    let server = Server::payment(&dialogs);
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let first = wire.call(tool()).await;
    wire.start("tools/call", consent(&first)).await;
    sleep(Duration::from_secs(1)).await;
    wire.cancel_call().await;
    sleep(Duration::from_secs(1)).await;
    refuses!(staging.approve(link(&first), &me()), Error::Withdrawn);
    assert_eq!(server.runs.get(), 1);
    assert_eq!(
        text(&wire.call(consent(&first)).await),
        Halt::Cancelled.to_string(),
        "the state is not spent"
    );
}

#[tokio::test(start_paused = true)]
async fn a_decision_at_the_last_second_counts_and_a_later_one_does_not() {
    let (dialogs, staging) = local();
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let (prompt, late) = (wire.call(tool()).await, wire.call(tool()).await);
    sleep(Duration::from_secs(599)).await;
    staging.approve(link(&prompt), &me()).await.unwrap();
    sleep(Duration::from_mins(9)).await;
    assert_eq!(text(&wire.call(consent(&prompt)).await), PAID);
    assert_eq!(text(&wire.call(consent(&late)).await), Halt::Expired.to_string());
}

#[tokio::test(start_paused = true)]
async fn a_decision_on_another_instance_is_noticed_within_a_second() {
    let store = std::sync::Arc::new(MemoryStore::new());
    let [here, there] = [store.clone(), store].map(|store| on_tokio_time(Staging::builder(store)));
    let mut wire =
        Wire::to(Server::payment(&Dialogs::local_user().staging(here).pages_at(PAGES).unwrap()), NEWEST)
            .await;
    let first = wire.call(tool()).await;
    wire.start("tools/call", consent(&first)).await;
    sleep(Duration::from_millis(3100)).await;
    let (clicked, ()) = (Instant::now(), there.approve(link(&first), &me()).await.unwrap());
    assert!(text(&wire.next().await) == PAID && clicked.elapsed() < Duration::from_secs(1));
}

#[tokio::test(start_paused = true)]
async fn later_rounds_read_an_approval_again_and_a_change_withdraws_the_links_after_it() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs, async |ask: Ask, runs: Count| {
        runs.add();
        ask.confirm("terms", if runs.get() < 3 { "Old terms?" } else { "New terms?" }).await?;
        let paid = ask.approve("pay", "Pay", json!({ "amount": 120.5 })).await?;
        ask.confirm("receipt", "m").await.map(|()| paid.to_string())
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    let stale = wire.call(retry(&first, json!({ "terms": yes() }))).await;
    staging.approve(link(&stale), &me()).await.unwrap();
    let changed = wire.call(consent(&stale)).await;
    assert_eq!(keys(&changed), ["terms"]);
    refuses!(staging.status(link(&stale), &me()), Error::Withdrawn);

    let fresh = wire.call(retry(&changed, json!({ "terms": yes() }))).await;
    assert_eq!(staging.status(link(&fresh), &me()).await.unwrap(), Status::Pending);
    staging.approve(link(&fresh), &me()).await.unwrap();
    sleep(Duration::from_mins(9)).await;
    let last = wire.call(consent(&fresh)).await;
    sleep(Duration::from_mins(9)).await;
    assert_eq!(text(&wire.call(retry(&last, json!({ "receipt": yes() }))).await), PAID);
}

#[tokio::test]
async fn changed_fields_need_a_new_approval_but_their_order_does_not() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs, async |ask: Ask, runs: Count| {
        runs.add();
        let fields = [json!({ "a": 1, "b": 1 }), json!({ "a": 2, "b": 1 }), json!({ "b": 1, "a": 2 })];
        ask.approve("pay", "Pay", fields[runs.get() - 1].clone()).await.map(|paid| paid.to_string())
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let dialog = wire
        .dialog(async |question| {
            staging.approve(record(question), &me()).await.map(|()| action("accept")).unwrap()
        })
        .await;
    assert_eq!((dialog.questions.len(), text(&dialog.end)), (2, r#"{"a":2,"b":1}"#));
}

#[tokio::test(start_paused = true)]
async fn a_denial_stays_one_after_its_record_is_swept() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs.timeout(Duration::from_mins(30)), async |ask: Ask, _| {
        let paid = ask.approve("pay", "Pay", json!({})).await;
        ask.confirm("sure", "m").await.map(|()| format!("{paid:?}"))
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    staging.deny(link(&first), &me()).await.unwrap();
    let second = wire.call(consent(&first)).await;
    sleep(Duration::from_mins(20)).await;
    assert_eq!(text(&wire.call(retry(&second, json!({ "sure": yes() }))).await), "Err(Denied)");
}

#[tokio::test]
async fn a_list_in_another_order_is_the_same_approval_and_comes_back_as_shown() {
    let (dialogs, _) = local();
    let server = Server::new(&dialogs, async |ask: Ask, runs: Count| {
        runs.add();
        let to = if runs.get() == 1 { ["a", "b"] } else { ["b", "a"] };
        ask.approve("pay", "Pay", json!({ "to": to })).await.map(|paid| paid.to_string())
    });
    let mut client = Client::new(server, NEWEST).person(&dialogs, me()).approve("pay");
    assert_eq!(client.call_tool("tool", json!({})).await.text(), r#"{"to":["a","b"]}"#);
}

#[tokio::test(start_paused = true)]
async fn a_link_that_the_handler_stops_waiting_for_is_withdrawn_at_once() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        drop(tokio::time::timeout(Duration::from_secs(1), ask.approve("pay", "Pay", json!({}))).await);
        sleep(Duration::from_mins(1)).await;
    });
    let mut wire = Wire::to(server, MIDDLE).await;
    let question = wire.call(tool()).await;
    sleep(Duration::from_secs(2)).await;
    refuses!(staging.approve(record(&question["params"]), &me()), Error::Withdrawn);
}
