//! Cut connections, calls that are sent twice, outages and a clock that jumps, suspended and restarted.

use std::time::Duration;

use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{Fields, Limits, MemoryStore, Staging};
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::http::Http;
use crate::probe::{Health, Probe};
use crate::server::{
    Count, PAGES, PAID, Server, by_name, consent, link, local, me, on_tokio_time, record, table, this_way,
};
use crate::states::last_call;
use crate::support::{Clock, owner};
use crate::wire::{MIDDLE, NEWEST, Wire, action, both_modes, keys, retry, text, tool, yes};

fn either_way(dialogs: Dialogs) -> [Dialogs; 2] {
    let dialogs = dialogs.pages_at(PAGES).unwrap();
    [dialogs.clone(), dialogs.restarted(Keys::new(&[1; 32]))]
}

#[both_ways]
async fn a_retry_that_is_sent_again_gets_the_same_reply_and_runs_nothing() {
    let dialogs = local().0;
    let server = Server::booking(&dialogs);
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let middle = retry(&wire.call(tool()).await, json!({ "table": table("Ada", 4) }));
    let question = wire.call(middle.clone()).await;
    assert_eq!(wire.call(middle.clone()).await["result"], question["result"]);
    let last = retry(&question, json!({ "sure": yes() }));
    let (end, runs) = (wire.call(last.clone()).await, server.runs.get());
    assert_eq!(wire.call(last).await["result"], end["result"]);
    assert_eq!(wire.call(middle).await["result"], question["result"]);
    assert_eq!((text(&end), server.effects.get(), server.runs.get()), ("Ada for 4", 1, runs));
}

#[both_ways(flavor = "multi_thread")]
async fn of_a_hundred_replays_one_runs_and_all_get_its_result() {
    let dialogs = local().0;
    let server = Server::booking(&dialogs);
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let call = last_call(&mut wire, tool()).await;
    for _ in 0..100 {
        wire.start("tools/call", call.clone()).await;
    }
    for _ in 0..100 {
        assert_eq!(text(&wire.next().await), "Ada for 4");
    }
    assert_eq!(server.effects.get(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_held_retry_that_is_cut_goes_on_when_it_is_sent_again() {
    let staging = local().1;
    for dialogs in either_way(Dialogs::authenticated(by_name).staging(staging.clone())) {
        let server = Server::payment(&dialogs);
        let mut wire = Http::new(&dialogs, server.clone(), NEWEST.as_str()).wire(both_modes()).await;
        let first = wire.call(tool()).await;
        wire.start("tools/call", consent(&first)).await;
        sleep(Duration::from_secs(1)).await;
        wire.cancel_call().await;
        sleep(Duration::from_secs(1)).await;
        staging.approve(link(&first), &owner()).await.unwrap();
        sleep(Duration::from_secs(5)).await;
        assert_eq!(server.effects.get(), 0, "nobody is there to hear the result");
        assert_eq!((text(&wire.call(consent(&first)).await), server.effects.get()), (PAID, 1));
    }
}

#[both_ways(start_paused = true)]
async fn closing_the_duplicate_of_a_held_retry_leaves_the_other_waiting() {
    let (dialogs, staging) = local();
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let first = wire.call(tool()).await;
    for _ in 0..2 {
        wire.start("tools/call", consent(&first)).await;
        sleep(Duration::from_secs(1)).await;
    }
    wire.cancel_call().await;
    sleep(Duration::from_secs(1)).await;
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!(text(&wire.next().await), PAID);
}

#[both_ways(start_paused = true)]
async fn a_handler_that_is_going_gets_to_its_end_though_its_call_is_lost() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, effects: Count| {
        ask.confirm("sure", "m").await?;
        sleep(Duration::from_secs(10)).await;
        effects.add();
        Ok::<_, Halt>("done".to_owned())
    });
    let mut wire = Wire::to(server.clone(), NEWEST).await;
    let call = retry(&wire.call(tool()).await, json!({ "sure": yes() }));
    wire.start("tools/call", call.clone()).await;
    sleep(Duration::from_secs(1)).await;
    wire.cancel_call().await;
    sleep(Duration::from_secs(20)).await;
    assert_eq!(server.effects.get(), 1);
    assert_eq!((text(&wire.call(call).await), server.effects.get()), ("done", 1));
}

#[both_ways(start_paused = true)]
async fn a_hold_gives_signs_of_life_or_else_ends_before_a_proxy_ends_it() {
    let dialogs = local().0;
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let (first, started) = (wire.call(tool()).await, Instant::now());
    let held = wire.call(consent(&first)).await;
    assert_eq!((&held["result"]["inputRequests"], started.elapsed()), (&json!({}), Duration::from_secs(15)));

    let mut call = retry(&held, json!({}));
    call["_meta"] = json!({ "progressToken": 1 });
    let (started, mut longest) = (Instant::now(), Duration::from_secs(1));
    wire.start("tools/call", call).await;
    while tokio::time::timeout(longest, wire.next()).await.unwrap().get("method").is_some() {
        longest = Duration::from_secs(4);
    }
    assert_eq!(started.elapsed(), Duration::from_secs(45 - 15));
}

#[both_ways(start_paused = true)]
async fn a_final_retry_that_comes_too_late_is_never_told_to_start_again() {
    let dialogs = local().0;
    let mut wire = Wire::to(Server::booking(&dialogs), NEWEST).await;
    let call = last_call(&mut wire, tool()).await;
    wire.call(call.clone()).await;
    sleep(Duration::from_mins(11)).await;
    assert!(
        text(&wire.call(call).await)
            .ends_with("the call may have run: check its outcome before calling again")
    );
}

#[tokio::test(start_paused = true)]
async fn an_outage_after_the_click_loses_no_approval() {
    for (health, seconds) in [(Health::Down, 6), (Health::Hung, 6), (Health::Down, 25), (Health::Hung, 25)] {
        let probe = Probe::new();
        let staging = on_tokio_time(probe.builder());
        for dialogs in either_way(Dialogs::local_user().staging(staging.clone())) {
            let server = Server::payment(&dialogs);
            let mut wire = Wire::to(server.clone(), NEWEST).await;
            let first = wire.call(tool()).await;
            staging.approve(link(&first), &me()).await.unwrap();
            probe.set(health);
            let mended = probe.clone();
            tokio::spawn(async move {
                sleep(Duration::from_secs(seconds)).await;
                mended.set(Health::Up);
            });
            let mut end = wire.call(consent(&first)).await;
            if seconds > 15 {
                assert_eq!(server.effects.get(), 0);
                let is_an_error = end["error"]["message"]
                    .as_str()
                    .is_some_and(|text| text.contains("send the same request again"));
                end = wire.call(if is_an_error { consent(&first) } else { retry(&end, json!({})) }).await;
            }
            assert_eq!((text(&end), server.effects.get()), (PAID, 1));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_steps_on_and_back_makes_no_spent_state_good_again() {
    let (ahead, back) = (Clock::default(), Clock::default());
    let (on, off) = (ahead.reader(), back.reader());
    let staging = Staging::builder(MemoryStore::new()).clock(move || on() - off()).build().unwrap();
    for dialogs in either_way(Dialogs::local_user().staging(staging)) {
        let server = Server::booking(&dialogs);
        let mut wire = Wire::to(server.clone(), NEWEST).await;
        let call = last_call(&mut wire, tool()).await;
        wire.call(call.clone()).await;
        ahead.advance(Duration::from_mins(66));
        sleep(Duration::from_mins(2)).await;
        back.advance(Duration::from_mins(66));
        assert!(text(&wire.call(call).await).contains("may have run"));
        assert_eq!(server.effects.get(), 1);
    }
}

#[tokio::test]
async fn one_caller_who_declines_again_and_again_fills_only_their_own_share() {
    let mut limits = Limits::default();
    (limits.bytes, limits.bytes_per_principal) = (2 << 20, 1 << 20);
    for way in 0..2 {
        let staging = Staging::builder(MemoryStore::new()).limits(limits.clone()).build().unwrap();
        let server = Server::new(
            &either_way(Dialogs::authenticated(by_name).staging(staging))[way],
            async |ask: Ask, _| {
                ask.approve("pay", "Pay", json!({ "memo": "a".repeat(65_000) })).await.map(drop)
            },
        );
        let mut greedy = Wire::to(server.over_http("greedy"), NEWEST).await;
        for _ in 0..40 {
            greedy.dialog(async |_| action("decline")).await;
        }
        assert!(text(&greedy.call(tool()).await).starts_with("This caller has used up their room"));
        assert_eq!(keys(&Wire::to(server.over_http("other"), NEWEST).await.call(tool()).await), ["pay"]);
    }
}

#[both_ways]
async fn nobody_answers_through_another_callers_session() {
    let dialogs = Dialogs::authenticated(by_name);
    let server = Server::new(&dialogs, async |ask: Ask, effects: Count| {
        ask.confirm("sure", "m").await.map(|()| effects.add())
    });
    let http = Http::new(&dialogs, server.clone(), MIDDLE.as_str());
    let mut wire = http.wire(both_modes()).await;
    let question = wire.call(tool()).await;

    let mut stranger = http.clone();
    stranger.bearer = "stranger";
    assert_eq!(
        stranger.post(&json!({ "jsonrpc": "2.0", "id": question["id"], "result": yes() })).await.status(),
        404
    );
    wire.answer(&question, action("decline")).await;
    assert_eq!((text(&wire.next().await), server.effects.get()), (&*Halt::Declined.to_string(), 0));
}

#[both_ways(start_paused = true)]
async fn a_no_counts_though_the_handler_was_busy_when_it_came() {
    let server = Server::new(&local().0, async |ask: Ask, _| {
        let mut question = std::pin::pin!(ask.confirm("sure", "m"));
        loop {
            tokio::select! {
                answer = &mut question => return answer,
                () = sleep(Duration::from_secs(1)) => sleep(Duration::from_secs(10)).await,
            }
        }
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    sleep(Duration::from_secs(2)).await;
    let end = wire.call(retry(&first, json!({ "sure": action("decline") }))).await;
    assert_eq!(text(&end), Halt::Declined.to_string());
}

#[tokio::test(start_paused = true)]
async fn a_store_that_fills_up_during_a_dialog_ends_it_and_says_so() {
    let mut limits = Limits::default();
    limits.note_bytes = 8 << 10;
    let staging = on_tokio_time(Staging::builder(MemoryStore::new()).limits(limits));
    let [_, dialogs] = either_way(Dialogs::local_user().staging(staging));
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        ask.confirm("first", "m").await?;
        ask.once("large", async { Ok("x".repeat(8 << 10)) }).await?;
        ask.confirm("second", "m").await
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let call = retry(&wire.call(tool()).await, json!({ "first": yes() }));
    for _ in 0..2 {
        assert!(text(&wire.call(call.clone()).await).starts_with("The server's store is full"));
    }
}

#[both_ways(start_paused = true)]
async fn a_store_that_takes_one_call_at_a_time_is_never_left_locked_by_a_step_or_a_page() {
    for lag in (0..200).step_by(10) {
        let store = Probe::new();
        let staging = store.staging();
        let dialogs = this_way(Dialogs::local_user().staging(staging.clone()).pages_at(PAGES).unwrap());
        let own = staging.clone();
        let server = Server::new(&dialogs, move |ask: Ask, _| {
            let staging = own.clone();
            async move {
                let write = async |after| {
                    sleep(Duration::from_millis(after)).await;
                    Ok(staging.stage(&me(), "Log", Fields::new(&json!({}))?).await.map(drop)?)
                };
                let approve = |key| ask.approve(key, key, json!({}));
                tokio::try_join!(approve("pay"), approve("ship"), ask.once("before", write(lag)))?;
                ask.once("after", write(0)).await.map(|()| "done".to_owned())
            }
        });
        store.set(Health::OneAtATime);
        let mut wire = Wire::to(server, NEWEST).await;
        let end = wire.dialog(async |question| {
            staging.approve(record(question), &me()).await.unwrap();
            action("accept")
        });
        assert_eq!(text(&end.await.end), "done");
    }
}
