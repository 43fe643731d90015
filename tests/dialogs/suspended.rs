//! By default a handler runs once, and is ordinary Rust.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::dialog::Budget;
use elicit_runtime::protocol::Revision;
use elicit_runtime::staging::Error;
use elicit_runtime::testing::Client;
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::server::{Count, Server, by_name, consent, first_sight, link, local, me, table};
use crate::wire::{MIDDLE, NEWEST, Wire, action, keys, retry, text, tool, yes};

#[both_ways]
async fn a_no_stops_the_payment_though_the_price_has_fallen_meanwhile() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs, async |ask: Ask, payments: Count| {
        if first_sight(&ask) {
            tokio::try_join!(ask.confirm("dear", "It is 101. Pay?"), ask.approve("pay", "Pay", json!({})))?;
        }
        payments.add();
        Ok::<_, Halt>(())
    });
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    for refusal in [action("decline"), action("cancel"), crate::wire::accept(json!({ "confirm": "no" }))] {
        let first = wire.call(tool()).await;
        assert_eq!(
            wire.call(retry(&first, json!({ "dear": refusal, "pay": action("accept") }))).await["result"]["isError"],
            true
        );
    }
    let first = wire.call(tool()).await;
    staging.deny(link(&first), &me()).await.unwrap();
    let end = wire.call(retry(&first, json!({ "pay": action("accept") }))).await;
    let end = if end["result"]["isError"] == true { end } else { wire.call(retry(&end, json!({}))).await };
    assert_eq!((text(&end), server.effects.get()), (&*Halt::Denied.to_string(), 0));
}

#[tokio::test]
async fn what_was_read_before_a_question_is_what_is_acted_on_and_is_asked_once() {
    for &revision in Revision::ALL {
        let server = Server::new(&local().0, async |ask: Ask, looks: Count| {
            looks.add();
            let listed = looks.get();
            ask.confirm("delete", format!("Delete list {listed}?")).await.map(|()| listed.to_string())
        });
        let dialog = Wire::to(server, revision).await.script([yes()]).await;
        assert_eq!(text(&dialog.end), "1");
    }
}

#[both_ways]
async fn a_loop_of_confirmations_makes_each_write_once_however_many_rounds_it_takes() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, writes: Count| {
        for file in 0..25 {
            ask.confirm(&format!("file {file}"), "Write it?").await?;
            ask.once(&format!("write {file}"), writes.effect()).await?;
        }
        Ok::<_, Halt>("Written".to_owned())
    });
    let mut client = (0..25)
        .fold(Client::new(server.clone(), NEWEST), |client, file| client.confirm(&format!("file {file}")));
    let call = client.call_tool("tool", json!({})).await;
    assert_eq!((call.text(), call.calls, server.effects.get()), ("Written", 3, 25));
}

#[both_ways(start_paused = true)]
async fn the_loser_of_a_select_does_not_end_the_winners_effect() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, starts: Count| {
        let (mut a, mut b) = (std::pin::pin!(ask.confirm("a", "m")), std::pin::pin!(ask.confirm("b", "m")));
        tokio::select! { answer = &mut a => answer?, answer = &mut b => answer? }
        starts.add();
        sleep(Duration::from_secs(5)).await;
        Ok::<_, Halt>("done".to_owned())
    });
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let first = wire.call(tool()).await;
    assert_eq!(
        (text(&wire.call(retry(&first, json!({ "b": yes() }))).await), server.effects.get()),
        ("done", 1)
    );
}

#[tokio::test(start_paused = true)]
async fn a_timeout_around_a_question_fires_between_two_calls() {
    let server = Server::new(&local().0, async |ask: Ask, _| {
        let in_time = timeout(Duration::from_secs(5), ask.confirm("quick", "m")).await.is_ok();
        ask.confirm("next", "m").await.map(|()| in_time.to_string())
    });
    let mut wire = Wire::to(server, NEWEST).await;
    for (seconds, expected) in [(4, "true"), (6, "false")] {
        let first = wire.call(tool()).await;
        sleep(Duration::from_secs(seconds)).await;
        let second = wire.call(retry(&first, json!({ "quick": yes() }))).await;
        assert_eq!(text(&wire.call(retry(&second, json!({ "next": yes() }))).await), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn an_abandoned_handler_gets_its_halt_cleans_up_and_leaves_nothing() {
    let (dialogs, staging) = local();
    let (halts, local_value) = (Arc::new(Mutex::new(Vec::new())), Arc::new(()));
    let (seen, held) = (halts.clone(), Arc::downgrade(&local_value));
    let server = Server::new(&dialogs, move |ask: Ask, _| {
        let (seen, held) = (seen.clone(), held.upgrade());
        async move {
            let ended = tokio::join!(ask.confirm("dear", "m"), ask.approve("pay", "Pay", json!({})));
            seen.lock().unwrap().push(format!("{ended:?} {}", held.is_some()));
            ended.0
        }
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    assert_eq!(Arc::strong_count(&local_value), 2);
    sleep(Duration::from_mins(11)).await;
    assert_eq!(
        (halts.lock().unwrap().concat(), Arc::strong_count(&local_value)),
        ("(Err(TimedOut), Err(Expired)) true".to_owned(), 1)
    );
    assert!(staging.approve(link(&first), &me()).await.is_err());

    let late = retry(&first, json!({ "dear": yes() }));
    assert_eq!(text(&wire.call(late.clone()).await), Halt::TimedOut.to_string());
    sleep(Duration::from_mins(11)).await;
    assert!(text(&wire.call(late).await).starts_with("Invalid or expired"));
}

#[tokio::test(start_paused = true)]
async fn an_approval_waits_for_a_call_and_says_so_if_none_comes() {
    let (dialogs, staging) = local();
    let server = Server::payment(&dialogs);
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let first = wire.call(tool()).await;
    sleep(Duration::from_secs(30)).await;
    staging.approve(link(&first), &me()).await.unwrap();
    sleep(Duration::from_mins(11)).await;
    assert!(text(&wire.call(consent(&first)).await).starts_with("The person approved, but no call came"));
    assert_eq!(server.effects.get(), 0);
}

#[both_ways]
async fn a_handler_that_panics_leaves_no_link() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        let fatal = async { ask.confirm("dear", "m").await.map(|()| panic!("as planned")) };
        tokio::try_join!(fatal, ask.approve("pay", "Pay", json!({}))).map(|((), _)| ())
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    let call = retry(&first, json!({ "dear": yes(), "pay": action("accept") }));
    for _ in 0..2 {
        assert!(text(&wire.call(call.clone()).await).starts_with("The handler panicked"));
    }
    refuses!(staging.approve(link(&first), &me()), Error::Withdrawn);
}

fn budget(change: impl FnOnce(&mut Budget)) -> Dialogs {
    let mut budget = Budget::default();
    change(&mut budget);
    Dialogs::authenticated(by_name).staging(local().1).budget(budget)
}

#[tokio::test]
async fn past_the_budget_of_open_dialogs_only_that_caller_is_refused() {
    let server = Server::booking(&budget(|budget| (budget.open_per_principal, budget.open) = (2, 3)));
    let (mut greedy, mut other) = (
        Wire::to(server.over_http("greedy"), NEWEST).await,
        Wire::to(server.over_http("other"), NEWEST).await,
    );
    let large = json!({ "name": "tool", "arguments": { "text": "a".repeat(128 << 10) } });
    assert!(text(&greedy.call(large).await).starts_with("This caller has too many"));
    let (first, _) = (greedy.call(tool()).await, greedy.call(tool()).await);
    assert!(text(&greedy.call(tool()).await).starts_with("This caller has too many"));
    assert_eq!(keys(&other.call(tool()).await), ["table"]);
    assert!(text(&other.call(tool()).await).starts_with("The server has too many"));
    greedy.call(retry(&first, json!({ "table": action("decline") }))).await;
    assert_eq!(keys(&greedy.call(tool()).await), ["table"]);
}

#[tokio::test]
async fn a_callers_kept_replies_make_room_only_for_their_own() {
    let server = Server::booking(&budget(|budget| budget.kept_bytes_per_principal = 8 << 10));
    let book = async |wire: &mut Wire| -> Value {
        let call = crate::states::last_call(wire, tool()).await;
        assert_eq!(text(&wire.call(call.clone()).await), "Ada for 4");
        call
    };
    let (mut busy, mut quiet) =
        (Wire::to(server.over_http("busy"), NEWEST).await, Wire::to(server.over_http("quiet"), NEWEST).await);
    let (quiets, oldest) = (book(&mut quiet).await, book(&mut busy).await);
    for _ in 0..10 {
        book(&mut busy).await;
    }
    assert!(text(&busy.call(oldest).await).contains("may have run"));
    assert_eq!((text(&quiet.call(quiets).await), server.effects.get()), ("Ada for 4", 12));
}

#[both_ways]
async fn a_result_too_large_to_keep_is_given_once() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        ask.confirm("sure", "m").await.map(|()| "a".repeat(2 << 20))
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let call = retry(&wire.call(tool()).await, json!({ "sure": yes() }));
    assert_eq!(text(&wire.call(call.clone()).await).len(), 2 << 20);
    assert!(text(&wire.call(call).await).contains("too large to keep"));
}

#[both_ways]
async fn progress_goes_to_the_call_that_is_open() {
    for revision in [MIDDLE, NEWEST] {
        let server = Server::new(&local().0, async |ask: Ask, _| {
            ask.form::<crate::server::Table>("table", "m").await?;
            ask.progress(1.0, Some(2.0), "Half").await;
            Ok::<_, Halt>((ask.principal() == Some(&me())).to_string())
        });
        let mut wire = Wire::to(server, revision).await;
        let first = wire.call(json!({ "name": "tool", "_meta": { "progressToken": "first" } })).await;
        let token = if revision == NEWEST {
            let mut call = retry(&first, json!({ "table": table("Ada", 2) }));
            call["_meta"] = json!({ "progressToken": "second" });
            wire.start("tools/call", call).await;
            "second"
        } else {
            wire.answer(&first, table("Ada", 2)).await;
            "first"
        };
        while wire.next().await["params"]["message"] != "Half" {}
        assert!(
            wire.heard.contains(&format!(r#""progressToken":"{token}","progress":1.0,"total":2.0"#)),
            "{}",
            wire.heard
        );
        assert_eq!(text(&wire.reply().await), "true");
    }
}

#[both_ways(start_paused = true)]
async fn by_default_the_budget_of_one_principal_is_500_open_dialogs_until_they_run_out_of_time() {
    let mut wire = Wire::to(Server::booking(&budget(|_| {})).over_http("ada"), NEWEST).await;
    for _ in 0..500 {
        assert_eq!(keys(&wire.call(tool()).await), ["table"]);
    }
    assert!(text(&wire.call(tool()).await).starts_with("This caller has too many"));
    sleep(Duration::from_secs(601)).await;
    assert_eq!(keys(&wire.call(tool()).await), ["table"]);
}

#[tokio::test]
#[ignore = "takes 256 MiB: run scripts/test-limits"]
async fn by_default_the_budget_refuses_strangers_past_256_mib_of_arguments() {
    let server = Server::booking(&Dialogs::anonymous().staging(local().1));
    let mut wire = Wire::to(server.over_http("anybody"), NEWEST).await;
    let large = json!({ "name": "tool", "arguments": { "text": "a".repeat((1 << 20) - 200) } });
    for _ in 0..256 {
        assert_eq!(keys(&wire.call(large.clone()).await), ["table"]);
    }
    assert!(text(&wire.call(large).await).starts_with("The server has too many"));
}

#[tokio::test]
async fn the_budget_counts_the_memory_of_arguments_and_of_answers() {
    let server = Server::booking(&budget(|budget| budget.open_bytes = 100_000));
    let mut wire = Wire::to(server.over_http("ada"), NEWEST).await;
    let short_text = json!({ "name": "tool", "arguments": { "zeros": vec![0; 5000] } });
    assert!(text(&wire.call(short_text).await).starts_with("The server has too many"));
    let long_answer = table(&"a".repeat(100_000), 2);
    assert!(text(&wire.script([long_answer]).await.end).starts_with("The server has too many"));
}
