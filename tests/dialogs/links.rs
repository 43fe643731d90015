//! `ask.approve`, with the person deciding straight in the store.

use std::time::Duration;

use elicit_runtime::protocol::Revision;
use elicit_runtime::staging::{Error, MemoryStore, Staging, Status};
use elicit_runtime::testing::Client;
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::server::{
    Count, PAGES, PAID, Server, Table, consent, fleet, link, local, me, on_tokio_time, record, table,
    this_way,
};
use crate::wire::{MIDDLE, NEWEST, Wire, action, again, keys, retry, text, tool, twin, yes};

#[both_ways]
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

#[both_ways]
async fn a_form_then_an_approval_of_it_are_each_asked_once() {
    for revision in [MIDDLE, NEWEST] {
        let dialogs = local().0;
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

#[both_ways]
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
            (action("cancel"), "The question was dismissed"),
            (json!({}), "The client sent a malformed answer"),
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

#[both_ways]
async fn a_decision_counts_before_the_client_has_answered_its_request() {
    let (dialogs, staging) = local();
    let mut wire = Wire::to(Server::payment(&dialogs), MIDDLE).await;
    let question = wire.call(tool()).await;
    staging.approve(record(&question["params"]), &me()).await.unwrap();
    while wire.next().await.get("method").is_some() {}
    assert!(wire.heard.contains("120.5"));
}

#[tokio::test(start_paused = true)]
async fn a_retry_is_held_and_then_answered_with_no_run_of_the_handler() {
    let (dialogs, staging) = fleet();
    let server = Server::payment(&dialogs);
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let (first, started) = (wire.call(tool()).await, Instant::now());
    let held = wire.call(consent(&first)).await;
    assert_eq!((keys(&held), started.elapsed(), server.runs.get()), (vec![], Duration::from_secs(15), 1));

    wire.start("tools/call", retry(&held, json!({}))).await;
    sleep(Duration::from_secs(10)).await;
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!((text(&wire.next().await), started.elapsed()), (PAID, Duration::from_secs(25)));
    assert_eq!(wire.call(consent(&first)).await["result"], held["result"]);
    assert_eq!(server.effects.get(), 1);
}

#[both_ways(start_paused = true)]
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
    assert_eq!(
        (keys(&corrected), keys(&read), started.elapsed()),
        (vec!["table"], vec![], Duration::from_secs(15))
    );
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!(text(&wire.call(retry(&read, json!({ "table": table("Eve", 2) }))).await), "Ada");

    // A refusal beside the link is not held, and takes the link with it.
    let (first, started) = (wire.call(tool()).await, Instant::now());
    let end = wire.call(retry(&first, json!({ "pay": action("accept"), "table": action("decline") }))).await;
    assert_eq!((text(&end), started.elapsed()), (&*Halt::Declined.to_string(), Duration::ZERO));
    assert!(matches!(staging.resolve(link(&first), &me()).await, Err(Error::Withdrawn)));
}

#[both_ways(start_paused = true)]
async fn a_decision_at_the_last_second_counts_and_a_later_one_does_not() {
    let (dialogs, staging) = local();
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let (prompt, late) = (wire.call(tool()).await, wire.call(twin()).await);
    sleep(Duration::from_secs(599)).await;
    staging.approve(link(&prompt), &me()).await.unwrap();
    sleep(Duration::from_mins(9)).await;
    assert_eq!(text(&wire.call(consent(&prompt)).await), PAID);
    assert_eq!(
        text(&wire.call(again(twin(), &late, json!({ "pay": action("accept") }))).await),
        Halt::Expired.to_string()
    );
}

#[both_ways(start_paused = true)]
async fn a_decision_on_another_instance_is_noticed_within_a_second() {
    let store = std::sync::Arc::new(MemoryStore::new());
    let [here, there] = [store.clone(), store].map(|store| on_tokio_time(Staging::builder(store)));
    let mut wire = Wire::to(
        Server::payment(&this_way(Dialogs::local_user()).staging(here).pages_at(PAGES).unwrap()),
        NEWEST,
    )
    .await;
    let first = wire.call(tool()).await;
    wire.start("tools/call", consent(&first)).await;
    sleep(Duration::from_millis(3100)).await;
    let (clicked, ()) = (Instant::now(), there.approve(link(&first), &me()).await.unwrap());
    assert!(text(&wire.next().await) == PAID && clicked.elapsed() < Duration::from_secs(1));
}

#[tokio::test(start_paused = true)]
async fn later_rounds_read_an_approval_again_and_a_change_voids_those_after_it() {
    let (dialogs, staging) = fleet();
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

    let fresh = wire.call(retry(&changed, json!({ "terms": yes() }))).await;
    assert_eq!(staging.status(link(&fresh), &me()).await.unwrap(), Status::Pending);
    staging.approve(link(&fresh), &me()).await.unwrap();
    sleep(Duration::from_mins(9)).await;
    let last = wire.call(consent(&fresh)).await;
    sleep(Duration::from_mins(9)).await;
    assert_eq!(text(&wire.call(retry(&last, json!({ "receipt": yes() }))).await), PAID);
}

#[tokio::test(start_paused = true)]
async fn a_denial_stays_one_after_its_record_is_swept() {
    let (dialogs, staging) = fleet();
    let server = Server::new(&dialogs.timeout(Duration::from_mins(30)), async |ask: Ask, _| {
        let paid = ask.optional().approve("pay", "Pay", json!({})).await;
        ask.confirm("sure", "m").await.map(|()| format!("{paid:?}"))
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    staging.deny(link(&first), &me()).await.unwrap();
    let second = wire.call(consent(&first)).await;
    sleep(Duration::from_mins(20)).await;
    assert_eq!(text(&wire.call(retry(&second, json!({ "sure": yes() }))).await), "Err(Denied)");
}

#[both_ways(start_paused = true)]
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

#[both_ways(start_paused = true)]
async fn a_clients_accept_proves_nothing() {
    for &revision in Revision::ALL {
        let (dialogs, staging) = local();
        let server = Server::payment(&dialogs);
        let (mut wire, started) = (Wire::to(server.clone(), revision).await, Instant::now());
        let dialog = wire.script([json!({ "action": "accept", "content": { "approved": true } })]).await;
        let mut end = dialog.end;
        while text(&end).starts_with("This call is not finished") {
            end = wire.script([]).await.end;
        }
        assert_eq!(
            (text(&end), server.effects.get(), started.elapsed().as_secs() / 60),
            (&*Halt::Expired.to_string(), 0, 10)
        );
        assert!(staging.approve(record(&dialog.questions[0]), &me()).await.is_err());
    }
}

#[both_ways]
async fn the_pages_decision_counts_whatever_the_client_says_afterwards() {
    for &revision in Revision::ALL {
        let (dialogs, staging) = local();
        for result in ["cancel", "decline"] {
            let person = async |question: &Value| {
                staging.approve(record(question), &me()).await.map(|()| action(result)).unwrap()
            };
            assert_eq!(
                text(&Wire::to(Server::payment(&dialogs), revision).await.dialog(person).await.end),
                PAID
            );
        }
    }
}

#[tokio::test]
async fn an_approvals_fields_count_in_their_order_and_with_their_exact_numbers() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Transfer {
        between: (String, String),
        amount: u128,
    }
    let transfer =
        |from: &str, to: &str, amount| Transfer { between: (from.to_owned(), to.to_owned()), amount };
    let large = 10_u128.pow(20);
    for (later, approvals) in [
        (transfer("alice", "bob", large), 1),
        (transfer("bob", "alice", large), 2),
        (transfer("alice", "bob", large + 1), 2),
    ] {
        let (dialogs, staging) = fleet();
        let server = Server::new(&dialogs, move |ask: Ask, runs: Count| {
            runs.add();
            let wanted = if runs.get() == 1 { transfer("alice", "bob", large) } else { later.clone() };
            async move { ask.approve("pay", "Pay", wanted).await.map(drop) }
        });
        let person = async |question: &Value| {
            staging.approve(record(question), &me()).await.map(|()| action("accept")).unwrap()
        };
        assert_eq!(Wire::to(server, NEWEST).await.dialog(person).await.questions.len(), approvals);
    }
}

#[both_ways]
async fn nobody_is_asked_to_approve_what_the_handler_would_read_as_something_else() {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(untagged)]
    enum Delete {
        All { table: String },
        One { table: String, row: u8 },
    }
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Migrate {
        #[serde(skip_deserializing)]
        dry_run: bool,
    }
    let dialogs = local().0;
    let one = Server::new(&dialogs, async |ask: Ask, _| {
        ask.approve("a", "Delete", Delete::One { table: "t".into(), row: 1 }).await.map(drop)
    });
    let dry = Server::new(&dialogs, async |ask: Ask, _| {
        ask.approve("a", "Migrate", Migrate { dry_run: true }).await.map(drop)
    });
    for server in [one, dry] {
        assert!(
            text(&Wire::to(server, NEWEST).await.call(tool()).await)
                .contains("do not read back as they are shown")
        );
    }

    let set = Server::new(&dialogs, async |ask: Ask, _| {
        let to: std::collections::HashSet<u8> = (0..50).collect();
        ask.approve("pay", "Pay", std::collections::HashMap::from([("to".to_owned(), to)])).await.map(drop)
    });
    assert_eq!(keys(&Wire::to(set, NEWEST).await.call(tool()).await), ["pay"]);
}

#[both_ways]
async fn fields_past_the_limit_are_refused_before_all_of_them_are_looked_at() {
    #[derive(serde::Deserialize)]
    struct Endless;
    impl serde::Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map((0_u64..).map(|number| (number, number)))
        }
    }
    let server =
        Server::new(&local().0, async |ask: Ask, _| ask.approve("a", "Pay", Endless).await.map(drop));
    assert_eq!(
        text(&Wire::to(server, NEWEST).await.call(tool()).await),
        "the fields are larger than 4194304 bytes"
    );
}

#[tokio::test(start_paused = true)]
async fn a_change_in_one_branch_of_a_join_leaves_the_other_its_link_on_a_slow_store() {
    let probe = crate::probe::Probe::new();
    let staging = on_tokio_time(probe.builder());
    probe.set(crate::probe::Health::Slow);
    let server = Server::new(&fleet().0.staging(staging.clone()), async |ask: Ask, runs: Count| {
        runs.add();
        let terms = ask.confirm("terms", if runs.get() == 1 { "Old terms?" } else { "New terms?" });
        tokio::try_join!(ask.approve("pay", "Pay", json!({ "amount": 120.5 })), terms)
            .map(|(paid, ())| paid.to_string())
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    let changed = wire.call(retry(&first, json!({ "pay": action("accept"), "terms": yes() }))).await;
    assert_eq!(keys(&changed), ["terms"]);
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!(text(&wire.call(retry(&changed, json!({ "terms": yes() }))).await), PAID);
}
