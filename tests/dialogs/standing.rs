//! A page follows its request to the end.

use std::time::Duration;

use axum::http::Request;
use elicit_runtime::Ask;
use elicit_runtime::staging::DialogId;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::browser::Browser;
use crate::server::{Count, PAID, Server, Table, consent, link, local, me, record};
use crate::wire::{MIDDLE, NEWEST, Wire, action, retry, text, tool, twin, yes};

const APPROVE: &str = "decision=approve";
const DENY: &str = "decision=deny";
const WAITING: &str = "Waiting for your assistant";
const TOO_LATE: &str = "That came too late";

#[both_ways(start_paused = true)]
async fn an_approval_waits_for_its_call_and_is_then_carried_out_which_its_page_knows_for_a_week() {
    let dialogs = local().0;
    let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(Server::payment(&dialogs), NEWEST).await);
    let asked = wire.call(tool()).await;
    let page = browser.submit(link(&asked), APPROVE).await;
    assert!(page.heading().1 == WAITING && !page.headers.contains_key("refresh"));

    assert_eq!(text(&wire.call(consent(&asked)).await), PAID);
    for hours in [0, 7 * 24 - 1] {
        sleep(Duration::from_hours(hours)).await;
        let page = browser.get(link(&asked)).await;
        assert_eq!(page.heading(), (200, "Carried out"));
        let stranger = Request::get("/").header("cookie", "stranger");
        assert_ne!(browser.send(stranger, link(&asked), String::new()).await.status, 200);
    }
    sleep(Duration::from_hours(7 * 24)).await;
    assert!(browser.get(link(&asked)).await.html.contains("may have been carried out"));
}

#[both_ways(start_paused = true)]
async fn an_approval_that_no_call_comes_for_expires_and_one_that_is_taken_back_never_runs() {
    let dialogs = local().0;
    let server = Server::payment(&dialogs);
    let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(server.clone(), NEWEST).await);
    let asked = wire.call(tool()).await;
    browser.submit(link(&asked), APPROVE).await;
    assert_eq!(browser.submit(link(&asked), DENY).await.heading().1, "This will not run");
    assert_eq!(wire.call(consent(&asked)).await["result"]["isError"], true);

    let asked = wire.call(tool()).await;
    browser.submit(link(&asked), APPROVE).await;
    sleep(Duration::from_mins(10)).await;
    assert_eq!(browser.get(link(&asked)).await.heading().1, "This link has expired");
    assert_eq!(server.effects.get(), 0);
}

#[both_ways(start_paused = true)]
async fn a_click_in_the_last_minute_that_the_page_promises_still_counts() {
    let dialogs = local().0;
    let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(Server::payment(&dialogs), NEWEST).await);
    let asked = wire.call(tool()).await;
    let click = async {
        sleep(Duration::from_secs(570)).await;
        browser.submit(link(&asked), APPROVE).await
    };
    let call = async {
        let mut reply = wire.call(consent(&asked)).await;
        while reply["result"]["isError"] != false {
            let has_state = reply["result"]["requestState"].is_string();
            reply = wire.call(if has_state { consent(&reply) } else { tool() }).await;
        }
        reply
    };
    let (page, reply) = tokio::join!(click, call);
    assert_eq!((page.heading().1, text(&reply)), ("Carried out", PAID));
}

#[both_ways(start_paused = true)]
async fn a_page_tells_work_that_goes_on_from_work_that_the_person_stopped() {
    let dialogs = local().0;
    for (answer, heading) in [(yes(), "Carried out"), (action("decline"), "You said no to a later step")] {
        let server = Server::new(&dialogs, async |ask: Ask, _: Count| {
            ask.approve("pay", "Pay", json!({})).await?;
            ask.confirm("more", "And the tip?").await.map(|()| "Paid".to_owned())
        });
        let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(server, NEWEST).await);
        let asked = wire.call(tool()).await;
        let take_back = browser.submit(link(&asked), APPROVE).await.posting(DENY);
        let more = wire.call(consent(&asked)).await;
        assert_eq!(browser.get(link(&asked)).await.heading().1, "In progress");
        assert_eq!(browser.post(link(&asked), take_back).await.heading().1, TOO_LATE);
        wire.call(retry(&more, json!({ "more": answer }))).await;
        assert_eq!(browser.get(link(&asked)).await.heading().1, heading);
    }
}

#[both_ways(start_paused = true)]
async fn an_approval_whose_process_died_with_it_may_have_run() {
    let (dialogs, staging) = local();
    let browser = Browser::new(&dialogs);
    let fields = elicit_runtime::staging::Fields::from_json("{}").unwrap();
    let id = staging.stage_approval(&me(), "Pay", fields).await.unwrap().id;
    staging.approve(&id, &me()).await.unwrap();
    staging.redeem(&id, &me(), DialogId::random().unwrap(), staging.now() + 601_000).await.unwrap();
    sleep(Duration::from_secs(601)).await;
    assert_eq!(browser.get(id.as_str()).await.heading().1, "The outcome is not known");
}

#[both_ways(start_paused = true)]
async fn a_repeat_of_a_request_says_so_even_in_a_tab_that_was_open_before() {
    let dialogs = local().0;
    let (browser, mut wire) = (Browser::new(&dialogs), Wire::to(Server::payment(&dialogs), NEWEST).await);
    let warnings =
        async |reply: &Value| browser.get(link(reply)).await.texts("<p class=\"warning\">", "</p>").concat();
    let [first, second] = [wire.call(tool()).await, wire.call(twin()).await];
    let early_click = browser.get(link(&second)).await.posting(APPROVE);
    assert_eq!(warnings(&second).await, "");

    browser.submit(link(&first), APPROVE).await;
    assert!(browser.post(link(&second), early_click).await.html.contains("it can happen twice"));
    wire.call(consent(&first)).await;
    assert!(warnings(&second).await.starts_with("An identical request was carried out"));
    assert_eq!(browser.submit(link(&second), APPROVE).await.heading().1, WAITING);

    sleep(Duration::from_mins(61)).await;
    assert_eq!(warnings(&wire.call(tool()).await).await, "");
}

#[both_ways(start_paused = true)]
async fn a_second_tab_hears_that_it_came_too_late_and_a_double_click_does_not() {
    let dialogs = local().0;
    let browser = Browser::new(&dialogs);
    let server = Server::new(&dialogs, async |ask: Ask, _: Count| {
        ask.form::<Table>("table", "Who is coming?\nTell us <now>.").await.map(|table| table.name)
    });
    let mut wire = Wire::declaring(server, MIDDLE, json!({ "elicitation": { "url": {} } })).await;
    let person = async |question: &Value| {
        let [one, other] = [browser.get(record(question)).await, browser.get(record(question)).await];
        assert_eq!(
            one.texts("<div class=\"message block code\">", "</div>"),
            ["Who is coming?Tell us &#60;now&#62;."]
        );
        for _ in 0..2 {
            let page = browser.post(record(question), one.posting("decision=approve&field.name=first")).await;
            assert_ne!(page.heading().1, TOO_LATE);
        }
        let late = browser.post(record(question), other.posting("decision=approve&field.name=second")).await;
        assert!(late.heading().1 == TOO_LATE && !late.html.contains("sign success"));
        action("accept")
    };
    assert_eq!(text(&wire.dialog(person).await.end), "first");
}

#[both_ways(start_paused = true)]
async fn a_reason_reaches_the_model_as_quoted_text() {
    let dialogs = local().0;
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let asked = wire.call(tool()).await;
    let reason = "decision=deny&reason=+Pay+%22half%22%0D%0A<b>%E2%80%AE+";
    assert_eq!(Browser::new(&dialogs).submit(link(&asked), reason).await.heading().1, "Denied");
    let reply = wire.call(consent(&asked)).await;
    let said = reply["result"]["content"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap();
    assert!(said.ends_with(r#"in their words: "Pay \"half\"\n<b>[U+202E]""#), "{said}");
}
