//! What a cancellation, a lost call and the deadline do to a handler and to its page.

use std::time::Duration;

use elicit_runtime::dialog::Budget;
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::browser::Browser;
use crate::calling_again::earlier;
use crate::server::{Count, PAID, Server, consent, link, local, me, record, this_way};
use crate::teams::waiting_link;
use crate::wire::{MIDDLE, NEWEST, Wire, action, keys, retry, text, tool, whole_text, yes};

const SECOND: Duration = Duration::from_secs(1);

/// Asks, and then works for so long unless its token fires. It counts how often that does.
#[derive(Clone)]
struct Cleaner {
    approves: bool,
    works_for: Duration,
    fired: Count,
}

impl Cleaner {
    fn new(approves: bool, works_for: Duration) -> Self {
        Self { approves, works_for, fired: Count::default() }
    }
}

impl ServerHandler for Cleaner {
    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (ask, token, fired) = (Ask::of(&context)?, context.ct.clone(), self.fired.clone());
        tokio::spawn(async move {
            token.cancelled().await;
            fired.add()
        });
        if self.approves {
            ask.approve("pay", "Delete", json!({})).await?;
        } else {
            ask.confirm("first", "m").await?;
            ask.confirm("second", "m").await?;
        }
        let said = if timeout(self.works_for, context.ct.cancelled()).await.is_ok() {
            "stopped"
        } else {
            "deleted 3 files"
        };
        Ok(CallToolResult::success(vec![ContentBlock::text(said)]).into())
    }
}

#[both_ways(start_paused = true)]
async fn a_cancellation_reaches_an_approved_tool_that_runs_and_its_result_then_says_that_it_is_old() {
    for (revision, takes_over) in [(MIDDLE, false), (NEWEST, false), (MIDDLE, true), (NEWEST, true)] {
        let (dialogs, staging) = local();
        let mut wire =
            Wire::declaring(dialogs.wrap(Cleaner::new(true, 6 * SECOND)), revision, json!({})).await;
        staging.approve(waiting_link(&wire.call(tool()).await), &me()).await.unwrap();
        for _ in 0..=u8::from(takes_over) {
            wire.start("tools/call", tool()).await;
            sleep(SECOND).await;
        }
        wire.cancel_call().await;
        sleep(Duration::from_mins(5) + 10 * SECOND).await;
        wire.start("tools/call", tool()).await;
        assert_eq!(whole_text(&wire.last_reply().await), format!("stopped\n{}", earlier("5 minutes ago")));
        waiting_link(&wire.call(tool()).await);
    }
}

#[both_ways(start_paused = true)]
async fn while_a_page_waits_a_cancellation_only_ends_the_call_and_the_page_says_so() {
    for consented in [false, true] {
        let (dialogs, staging) = local();
        let (server, browser) = (Server::payment(&dialogs), Browser::new(&dialogs));
        let mut wire = Wire::to(server.clone(), MIDDLE).await;
        let question = wire.call(tool()).await;
        let record = record(&question["params"]);
        if consented {
            wire.answer(&question, action("accept")).await;
        }
        sleep(10 * SECOND).await;
        assert!(!browser.get(record).await.html.contains("Your assistant has stopped waiting"));
        wire.cancel_call().await;
        sleep(SECOND).await;
        for page in [record.to_owned(), format!("{record}?expiry")] {
            assert!(browser.get(&page).await.html.contains("Your assistant has stopped waiting"));
        }
        staging.approve(record, &me()).await.unwrap();
        sleep(SECOND).await;
        assert_eq!(server.effects.get(), 0, "nobody is there to hear the result");
        wire.start("tools/call", tool()).await;
        assert_eq!(whole_text(&wire.last_reply().await), PAID);
    }
}

#[both_ways(start_paused = true)]
async fn a_handlers_token_does_not_fire_because_a_round_or_a_hold_has_ended() {
    let (dialogs, staging) = local();
    let [forms, page] = [false, true].map(|approves| Cleaner::new(approves, SECOND));
    let end = Wire::to(dialogs.wrap(forms.clone()), NEWEST).await.script([yes(), yes()]).await.end;
    assert_eq!(text(&end), "deleted 3 files");

    let mut wire = Wire::to(dialogs.wrap(page.clone()), NEWEST).await;
    let first = wire.call(tool()).await;
    let held = wire.call(consent(&first)).await;
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!(text(&wire.call(retry(&held, json!({}))).await), "deleted 3 files");
    sleep(SECOND).await;
    assert_eq!((forms.fired.get(), page.fired.get()), (0, 0));
}

#[both_ways(start_paused = true)]
async fn the_deadline_fires_the_token_of_a_handler_that_still_runs() {
    let dialogs = local().0.deadline(Duration::from_mins(30));
    let (server, started) =
        (dialogs.wrap(Cleaner::new(false, Duration::from_hours(9))), tokio::time::Instant::now());
    let end = Wire::to(server, NEWEST).await.script([yes(), yes()]).await.end;
    assert_eq!((text(&end), started.elapsed()), ("stopped", Duration::from_mins(30)));
}

#[both_ways(start_paused = true)]
async fn a_handler_that_hangs_past_its_deadline_is_dropped_and_gives_its_room_back() {
    let mut budget = Budget::default();
    budget.open_per_principal = 1;
    let dialogs = this_way(Dialogs::authenticated(crate::server::by_name)).staging(local().1).budget(budget);
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        ask.confirm("sure", "m").await?;
        std::future::pending::<Result<(), Halt>>().await
    });
    let mut wire = Wire::to(server.over_http("ada"), NEWEST).await;
    let (first, started) = (wire.call(tool()).await, tokio::time::Instant::now());
    let end =
        timeout(Duration::from_hours(2), wire.call(retry(&first, json!({ "sure": yes() })))).await.unwrap();
    assert!(text(&end).starts_with("The call ran past its deadline"));
    assert_eq!(started.elapsed(), Duration::from_hours(1) + 10 * SECOND);
    assert_eq!(keys(&wire.call(tool()).await), ["sure"]);
}

#[both_ways(start_paused = true)]
async fn a_deadline_that_is_set_holds_even_if_links_would_live_longer() {
    let cleaner = Cleaner::new(false, 100 * SECOND);
    let mut wire = Wire::to(local().0.deadline(6 * SECOND).wrap(cleaner), MIDDLE).await;
    assert_eq!(text(&wire.script([yes(), yes()]).await.end), "stopped");
}
