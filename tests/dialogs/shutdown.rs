//! A shutdown ends held calls at once, lets effects end, and refuses new questions.

use std::time::Duration;

use axum::Router;
use elicit_runtime::dialog::adapter::CancellationToken;
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::transport::StreamableHttpServerConfig;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::browser::Browser;
use crate::http::Http;
use crate::server::{PAGES, PAID, Server, by_name, fleet, local, me, record, restarted};
use crate::support::person;
use crate::teams::waiting_link;
use crate::wire::{MIDDLE, NEWEST, Wire, action, text, tool, yes};
use crate::wiring::Payments;

const SECOND: Duration = Duration::from_secs(1);

const STOPPED: &str = "The server is shutting down, so the call was stopped at a question. What it did before that question stays done, and nothing that needed the answer has run. Calling again later starts anew.";

async fn time_to_shut_down(dialogs: &Dialogs) -> u64 {
    let started = Instant::now();
    dialogs.shutdown().await;
    started.elapsed().as_secs()
}

#[tokio::test(start_paused = true)]
async fn a_suspended_dialog_ends_at_once_and_its_call_and_its_page_say_that_nothing_ran() {
    for revision in [MIDDLE, NEWEST] {
        let dialogs = local().0;
        let server = Server::payment(&dialogs);
        let mut wire = Wire::declaring(server.clone(), revision, json!({})).await;
        let first = wire.call(tool()).await;
        wire.start("tools/call", tool()).await;
        sleep(SECOND).await;
        assert_eq!(time_to_shut_down(&dialogs).await, 0);
        let page = Browser::new(&dialogs).get(waiting_link(&first)).await;
        assert_eq!((page.heading().1, text(&wire.reply().await)), ("This will not run", STOPPED));
    }
}

#[tokio::test(start_paused = true)]
async fn a_restarted_dialog_ends_its_call_at_once_and_goes_on_in_another_process() {
    for revision in [MIDDLE, NEWEST] {
        let (dialogs, staging) = fleet();
        let mut wire = Wire::declaring(Server::payment(&dialogs), revision, json!({})).await;
        let first = wire.call(tool()).await;
        wire.start("tools/call", tool()).await;
        sleep(SECOND).await;
        assert_eq!(time_to_shut_down(&dialogs).await, 0);
        assert_eq!(waiting_link(&wire.reply().await), waiting_link(&first));

        staging.approve(waiting_link(&first), &me()).await.unwrap();
        let refused = wire.call(tool()).await;
        assert!(
            text(&refused).starts_with("This call is not finished: the server is restarting"),
            "{refused}"
        );
        let other = Server::payment(&fleet().0.staging(staging));
        let end = Wire::declaring(other.clone(), revision, json!({})).await.call(tool()).await;
        assert_eq!((text(&end), other.effects.get()), (PAID, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_restarted_dialog_keeps_its_approval_though_its_next_form_is_on_the_screen() {
    let server = |dialogs: &Dialogs| {
        Server::new(dialogs, async |ask: Ask, _| {
            ask.approve("pay", "Pay", json!({})).await?;
            ask.confirm("receipt", "Mail a receipt?").await?;
            Ok::<_, Halt>("done".to_owned())
        })
    };
    let (dialogs, staging) = fleet();
    let mut wire = Wire::to(server(&dialogs), MIDDLE).await;
    let link = wire.call(tool()).await;
    wire.answer(&link, action("accept")).await;
    staging.approve(record(&link["params"]), &me()).await.unwrap();
    while wire.next().await["method"] != "elicitation/create" {}
    assert_eq!(time_to_shut_down(&dialogs).await, 0);
    assert!(text(&wire.reply().await).starts_with("This call is not finished: it has more to ask"));

    let went_on = Wire::to(server(&fleet().0.staging(staging)), MIDDLE).await.script([yes()]).await;
    assert_eq!((went_on.questions.len(), text(&went_on.end)), (1, "done"));
}

#[both_ways(start_paused = true)]
async fn a_shutdown_waits_for_an_effect_and_for_its_page_whether_or_not_a_call_is_open() {
    for has_call in [true, false] {
        let (dialogs, staging) = local();
        let server = Server::slow_payment(&dialogs);
        let mut wire = Some(Wire::declaring(server.clone(), NEWEST, json!({})).await);
        let first = wire.as_mut().unwrap().call(tool()).await;
        staging.approve(waiting_link(&first), &me()).await.unwrap();
        wire.as_mut().unwrap().start("tools/call", tool()).await;
        sleep(SECOND).await;
        wire = wire.filter(|_| has_call);
        assert_eq!((time_to_shut_down(&dialogs).await, server.effects.get()), (9, 1));
        assert_eq!(Browser::new(&dialogs).get(waiting_link(&first)).await.heading().1, "Carried out");
        if let Some(mut wire) = wire {
            assert_eq!(text(&wire.reply().await), PAID);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn during_a_shutdown_a_new_question_is_refused_and_a_call_that_asks_nothing_is_served() {
    let restarting = "This call is not finished: the server is restarting, so this call asked nothing and acted on no answer.";
    for (dialogs, refusal) in [(local().0, STOPPED), (fleet().0, restarting)] {
        let mut wire = Wire::to(dialogs.wrap(Payments::default()), MIDDLE).await;
        dialogs.shutdown().await;
        assert_eq!(text(&wire.call(json!({ "name": "wipe" })).await), "wiped");
        assert!(text(&wire.call(json!({ "name": "delete" })).await).starts_with(refusal));
    }
}

#[tokio::test(start_paused = true)]
async fn the_token_of_rmcps_config_shuts_the_dialogs_down_before_it_ends_their_streams() {
    let (staging, token) = (local().1, CancellationToken::new());
    let dialogs =
        restarted(Dialogs::authenticated(by_name).staging(staging.clone()).pages_at(PAGES).unwrap());
    let config = StreamableHttpServerConfig::default().with_cancellation_token(token.clone());
    let service = dialogs.http_with(Payments::default(), config);
    let http = Http::to(Router::new().fallback_service(service), MIDDLE.as_str());
    let mut wire = http.wire(json!({})).await;
    let notifications = http.listen().await;
    staging
        .approve(waiting_link(&wire.call(json!({ "name": "pay" })).await), &person("owner"))
        .await
        .unwrap();
    wire.start("tools/call", json!({ "name": "pay" })).await;
    sleep(SECOND).await;

    let started = Instant::now();
    token.cancel();
    axum::body::to_bytes(notifications.into_body(), usize::MAX).await.unwrap();
    assert_eq!(started.elapsed(), Duration::ZERO);
    assert_eq!((text(&wire.reply().await), started.elapsed().as_secs()), ("paid", 9));
}

#[both_ways(start_paused = true)]
async fn a_shutdown_waits_for_a_handler_that_has_asked_nothing() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |_: Ask, _| {
        sleep(10 * SECOND).await;
        Ok::<_, Halt>("done".to_owned())
    });
    let mut wire = Wire::to(server, MIDDLE).await;
    wire.start("tools/call", tool()).await;
    sleep(SECOND).await;
    assert_eq!((time_to_shut_down(&dialogs).await, text(&wire.reply().await)), (9, "done"));
}

#[tokio::test(start_paused = true)]
async fn a_held_retry_tells_the_model_and_does_not_send_its_client_back_to_a_server_that_stops() {
    let dialogs = fleet().0;
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let dialog = wire.dialog_of("tools/call", tool(), async |_| action("accept"));
    let (told, ()) = tokio::join!(dialog, async {
        sleep(SECOND).await;
        dialogs.shutdown().await;
    });
    assert!(text(&told.end).starts_with("This call is not finished: it waits for the person's answer"));
}
