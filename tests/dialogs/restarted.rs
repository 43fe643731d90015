//! Restarted, the handler starts anew in every call of its dialog.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use elicit_runtime::form::{Field, Form};
use elicit_runtime::staging::{Limits, MemoryStore, Staging};
use elicit_runtime::testing::Client;
use elicit_runtime::{Ask, Elicit, Halt};
use serde_json::json;

use crate::browser::Browser;
use crate::server::{Count, Server, Table, consent, first_sight, fleet, link, me, on_tokio_time, table};
use crate::wire::{NEWEST, Wire, action, keys, retry, text, tool, yes};

#[tokio::test]
async fn ok_cannot_run_on_past_an_unanswered_question() {
    let server = Server::new(&fleet().0, async |ask: Ask, effects: Count| {
        let table = ask.optional().form::<Table>("table", "m").await.ok();
        effects.add();
        format!("{table:?}")
    });
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let first = wire.call(tool()).await;
    assert_eq!((keys(&first), server.effects.get()), (vec!["table"], 0));
    assert_eq!(text(&wire.call(retry(&first, json!({ "table": action("decline") }))).await), "None");
}

#[tokio::test]
async fn try_join_asks_in_one_round_and_only_what_is_missing_is_asked_again() {
    let server = Server::new(&fleet().0, async |ask: Ask, _| {
        let (table, ()) = tokio::try_join!(ask.form::<Table>("table", "m"), ask.confirm("sure", "m"))?;
        Ok::<_, Halt>(table.name)
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    assert_eq!(keys(&first), ["0~table", "1~sure"]);
    let second = wire.call(retry(&first, json!({ "0~table": table("Ada", 2) }))).await;
    assert_eq!(keys(&second), ["sure"]);
    assert_eq!(text(&wire.call(retry(&second, json!({ "sure": yes() }))).await), "Ada");
}

#[tokio::test]
async fn an_answer_counts_only_if_its_question_was_asked() {
    let mut wire = Wire::to(Server::booking(&fleet().0), NEWEST).await;
    let all = json!({ "table": table("Ada", 2), "sure": yes() });
    let first = wire.call(json!({ "name": "tool", "inputResponses": all })).await;
    assert_eq!(keys(&first), ["table"]);
    assert_eq!(keys(&wire.call(retry(&first, all)).await), ["sure"]);
}

#[tokio::test]
async fn a_recorded_answer_beats_a_resent_one() {
    let mut wire = Wire::to(Server::booking(&fleet().0), NEWEST).await;
    let first = wire.call(tool()).await;
    let second = wire.call(retry(&first, json!({ "table": table("Ada", 2) }))).await;
    assert_eq!(
        text(&wire.call(retry(&second, json!({ "table": table("Eve", 12), "sure": yes() }))).await),
        "Ada for 2"
    );
}

#[tokio::test]
async fn a_refusal_is_recorded_and_never_asked_again() {
    let server = Server::new(&fleet().0, async |ask: Ask, _| {
        let extra = ask.optional().confirm("extra", "m").await;
        ask.confirm("sure", "m").await.map(|()| format!("{extra:?}"))
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    let second = wire.call(retry(&first, json!({ "extra": action("decline") }))).await;
    assert_eq!(keys(&second), ["sure"]);
    assert_eq!(
        text(&wire.call(retry(&second, json!({ "extra": yes(), "sure": yes() }))).await),
        "Err(Declined)"
    );
}

#[tokio::test]
async fn a_changed_question_is_asked_again_and_so_are_those_after_it() {
    let raised = Arc::new(AtomicBool::new(false));
    let price = Arc::clone(&raised);
    let server = Server::new(&fleet().0, move |ask: Ask, _| {
        let message = if price.load(Ordering::SeqCst) { "Pay 20?" } else { "Pay 10?" };
        async move {
            ask.confirm("before", "m").await?;
            ask.confirm("price", message).await?;
            ask.confirm("after", "m").await
        }
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let mut reply = wire.call(tool()).await;
    let mut asked = Vec::new();
    while reply["result"]["resultType"] == "input_required" {
        asked.push(keys(&reply).concat());
        raised.fetch_or(asked.len() == 3, Ordering::SeqCst);
        reply = wire.call(retry(&reply, json!({ "before": yes(), "price": yes(), "after": yes() }))).await;
    }
    assert_eq!(asked, ["before", "price", "after", "price", "after"]);
}

#[tokio::test]
async fn a_changed_schema_is_a_changed_question() {
    let server = Server::new(&fleet().0, async |ask: Ask, runs: Count| {
        runs.add();
        ask.form_with("table", "m", &Table::form().suggest("guests", runs.get().min(2))?)
            .await
            .map(|table| table.name)
    });
    assert_eq!(Wire::to(server, NEWEST).await.dialog(async |_| table("Ada", 2)).await.questions.len(), 2);
}

#[tokio::test]
async fn a_question_that_the_handler_dropped_is_not_sent() {
    let server = Server::new(&fleet().0, async |ask: Ask, _| {
        tokio::select! { biased; _ = ask.confirm("dropped", "m") => {}, () = async {} => {} }
        ask.confirm("kept", "m").await
    });
    assert_eq!(keys(&Wire::to(server, NEWEST).await.call(tool()).await), ["kept"]);
}

#[tokio::test(start_paused = true)]
async fn a_yes_does_not_cover_a_question_that_has_since_come_before_it() {
    let server = Server::new(&fleet().0, async |ask: Ask, runs: Count| {
        runs.add();
        if runs.get() > 1 {
            ask.confirm("elsewhere", "It is full now. Book elsewhere?").await?;
        }
        ask.confirm("sure", "Book it?").await
    });
    let client = Client::new(server, NEWEST).confirm("sure").confirm("elsewhere");
    assert!(client.decline("sure").call_tool("tool", json!({})).await.is_error());
}

#[tokio::test(start_paused = true)]
async fn a_branch_of_a_join_that_comes_after_a_new_question_is_asked_again() {
    let server = Server::new(&fleet().0, async |ask: Ask, runs: Count| {
        runs.add();
        let after = async |milliseconds, key| {
            tokio::time::sleep(Duration::from_millis(milliseconds)).await;
            ask.confirm(key, "m").await
        };
        tokio::try_join!(after(if runs.get() == 1 { 1 } else { 9000 }, "a"), after(5, "b")).map(drop)
    });
    let mut client = Client::new(server, NEWEST).confirm("a").confirm("b").confirm("a");
    assert!(!client.call_tool("tool", json!({})).await.is_error());
}

#[tokio::test]
async fn a_question_that_changes_in_every_round_is_a_mistake_but_the_order_of_options_is_no_change() {
    let ticking = Server::new(&fleet().0, async |ask: Ask, runs: Count| {
        runs.add();
        ask.confirm("sure", format!("It is {} o'clock", runs.get())).await
    });
    let dialog = Wire::to(ticking, NEWEST).await.dialog(async |_| yes()).await;
    assert!(dialog.questions.len() == 3 && text(&dialog.end).contains("changes in every round"));

    let shuffled = Server::new(&fleet().0, async |ask: Ask, _| {
        let options: std::collections::HashSet<_> = (0..20).map(|number| number.to_string()).collect();
        ask.form_with("pick", "m", &Form::new([Field::select("x", options)])?).await.map(drop)
    });
    assert!(
        !Client::new(shuffled, NEWEST)
            .accept("pick", json!({ "x": "7" }))
            .call_tool("tool", json!({}))
            .await
            .is_error()
    );
}

#[tokio::test]
async fn a_step_runs_once_and_gives_its_value_or_its_error_in_every_run() {
    let server = Server::new(&fleet().0, async |ask: Ask, steps: Count| {
        let price = ask.once("price", async { Ok((steps.add(), u128::MAX - steps.get() as u128).1) }).await?;
        let failed =
            ask.once::<()>("fails", async { Err((steps.add(), "no stock").1.into()) }).await.unwrap_err();
        ask.confirm("a", format!("{price} {failed}")).await?;
        ask.confirm("b", "m").await.map(|()| format!("{} {failed}", u128::MAX - price))
    });
    let dialog = Wire::to(server.clone(), NEWEST).await.script([yes(), yes()]).await;
    assert_eq!((text(&dialog.end), server.runs.get(), server.effects.get()), ("1 no stock", 3, 2));
}

#[tokio::test(start_paused = true)]
async fn a_run_is_not_dropped_in_a_step_and_a_step_that_was_is_never_run_again() {
    let slow = async |starts: &Count| {
        starts.add();
        tokio::time::sleep(Duration::from_secs(5)).await;
        Ok(())
    };
    let joined = Server::new(&fleet().0, move |ask: Ask, starts: Count| async move {
        tokio::try_join!(ask.confirm("sure", "m"), ask.once("slow", slow(&starts))).map(|_| "done".to_owned())
    });
    let cut = Server::new(&fleet().0, move |ask: Ask, starts: Count| async move {
        tokio::time::timeout(Duration::from_secs(1), ask.once("slow", slow(&starts)))
            .await
            .unwrap_or(Ok(()))?;
        ask.confirm("sure", "m").await
    });
    for (server, start) in [(joined, "done"), (cut, "A step of this call began and did not finish")] {
        let end = Wire::to(server.clone(), NEWEST).await.script([yes()]).await.end;
        assert!(text(&end).starts_with(start) && server.effects.get() == 1, "{end}");
    }
}

#[tokio::test]
async fn a_select_takes_the_same_branch_in_every_run() {
    let server = Server::new(&fleet().0, async |ask: Ask, effects: Count| {
        let (mut a, mut b) = (std::pin::pin!(ask.confirm("a", "m")), std::pin::pin!(ask.confirm("b", "m")));
        let branch = tokio::select! { _ = &mut a => "a", _ = &mut b => "b" };
        ask.once(&format!("effect {branch}"), effects.effect()).await?;
        for number in 0..7 {
            ask.confirm(&number.to_string(), "m").await?;
        }
        Ok::<_, Halt>(())
    });
    let dialog = Wire::to(server.clone(), NEWEST).await.dialog(async |_| yes()).await;
    assert_eq!((dialog.questions.len(), server.effects.get()), (9, 1));
}

#[tokio::test]
async fn no_step_follows_a_refusal_that_the_run_did_not_come_to() {
    let server = Server::new(&fleet().0, async |ask: Ask, payments: Count| {
        if first_sight(&ask) && ask.optional().confirm("dear", "m").await.is_err() {
            return Ok(());
        }
        ask.once("pay", payments.effect()).await
    });
    let dialog = Wire::to(server.clone(), NEWEST).await.script([action("decline")]).await;
    assert_eq!(
        (text(&dialog.end), server.runs.get(), server.effects.get()),
        (&*Halt::Declined.to_string(), 2, 0)
    );
}

#[tokio::test]
async fn a_no_is_not_asked_again_because_its_message_has_changed() {
    let server = Server::new(&fleet().0, async |ask: Ask, runs: Count| {
        runs.add();
        format!("{:?}", ask.optional().confirm("dear", format!("Pay {}?", runs.get())).await)
    });
    assert_eq!(text(&Wire::to(server, NEWEST).await.script([action("decline")]).await.end), "Err(Declined)");
}

#[tokio::test]
async fn a_question_inside_a_step_and_a_value_that_json_would_change_are_errors() {
    let inside =
        Server::new(&fleet().0, async |ask: Ask, _| ask.once("step", ask.confirm("sure", "m")).await);
    let lossy = Server::new(&fleet().0, async |ask: Ask, _| {
        ask.once("step", async { Ok(Some(f64::NAN)) }).await.map(drop)
    });
    for (server, part) in [(inside, "inside `ask.once`"), (lossy, "cannot be recorded")] {
        assert!(text(&Wire::to(server, NEWEST).await.call(tool()).await).contains(part));
    }
}

#[tokio::test]
async fn a_tool_that_never_asks_is_spared_the_store() {
    let probe = crate::probe::Probe::new();
    let mut wire = Wire::to(fleet().0.staging(probe.staging()).wrap(crate::handlers::Shop), NEWEST).await;
    wire.call(json!({ "name": "by_hand" })).await;
    assert!(probe.take_calls().iter().all(|call| *call == "sweep"));
}

#[tokio::test(start_paused = true)]
async fn a_question_that_lost_to_a_timeout_is_not_asked_again_after_the_other_way_was_taken() {
    let (dialogs, staging) = fleet();
    let server = Server::new(&dialogs, async |ask: Ask, effects: Count| {
        let answer = tokio::time::timeout(Duration::from_secs(1), ask.confirm("sure", "m")).await;
        ask.once(if answer.is_ok() { "main" } else { "fallback" }, effects.effect()).await?;
        ask.approve("pay", "Pay", json!({})).await.map(drop)
    });
    let mut wire = Wire::declaring(server.clone(), crate::wire::MIDDLE, json!({ "elicitation": {} })).await;
    wire.start("tools/call", tool()).await;
    staging
        .approve(text(&wire.reply().await).rsplit('/').next().unwrap(), &crate::server::me())
        .await
        .unwrap();
    let end = wire.script([yes()]).await.end;
    assert!(text(&end).contains("had given up on") && server.effects.get() == 1, "{end}");
}

#[tokio::test(start_paused = true)]
async fn a_yes_does_not_cover_a_new_question_inside_a_timeout_either() {
    let server = Server::new(&fleet().0, async |ask: Ask, runs: Count| {
        runs.add();
        let asking = async {
            if runs.get() > 1 {
                ask.confirm("elsewhere", "It is full now. Book elsewhere?").await?;
            }
            ask.confirm("sure", "Book it?").await
        };
        tokio::time::timeout(Duration::from_hours(1), asking).await.unwrap()
    });
    let client = Client::new(server, NEWEST).confirm("sure").confirm("elsewhere");
    assert!(client.decline("sure").call_tool("tool", json!({})).await.is_error());
}

#[tokio::test(start_paused = true)]
async fn an_approval_that_a_step_has_acted_on_is_never_asked_again_and_its_page_tells_the_truth() {
    for (changed, asked_next, heading) in
        [("terms", Some("terms"), "Carried out"), ("pay", None, "This did not finish")]
    {
        let (dialogs, staging) = fleet();
        let server = Server::new(&dialogs, move |ask: Ask, charges: Count| async move {
            let wording = |key| if key == changed && charges.get() > 0 { "New" } else { "Old" };
            ask.confirm("terms", wording("terms")).await?;
            ask.approve("pay", wording("pay"), json!({})).await?;
            ask.once("charge", charges.effect()).await?;
            ask.confirm("receipt", "m").await
        });
        let mut wire = Wire::to(server.clone(), NEWEST).await;
        let first = wire.call(tool()).await;
        let page = wire.call(retry(&first, json!({ "terms": yes() }))).await;
        staging.approve(link(&page), &me()).await.unwrap();
        let receipt = wire.call(consent(&page)).await;
        let mut reply = wire.call(retry(&receipt, json!({ "receipt": yes() }))).await;
        for key in asked_next.into_iter().flat_map(|key| [key, "receipt"]) {
            assert_eq!(keys(&reply), [key]);
            reply = wire.call(retry(&reply, json!({ key: yes() }))).await;
        }
        assert_eq!((&reply["result"]["isError"], server.effects.get()), (&json!(asked_next.is_none()), 1));
        assert_eq!(Browser::new(&dialogs).get(link(&page)).await.heading().1, heading);
    }
}

#[tokio::test]
async fn a_long_dialog_keeps_little_more_than_its_answers() {
    const QUESTIONS: usize = 100;
    let mut limits = Limits::default();
    limits.bytes_per_principal = 8_000 + 300 * QUESTIONS;
    let staging = on_tokio_time(Staging::builder(MemoryStore::new()).limits(limits));
    let server = Server::new(&fleet().0.staging(staging).rounds(u32::MAX), async |ask: Ask, _| {
        for number in 0..QUESTIONS {
            ask.confirm(&number.to_string(), "m").await?;
        }
        Ok::<_, Halt>("done".to_owned())
    });
    assert_eq!(text(&Wire::to(server, NEWEST).await.dialog(async |_| yes()).await.end), "done");
}
