//! An approval that its handler turns out not to need is never left armed, and its page says so.

use std::future::poll_fn;
use std::task::Poll;

use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;

use crate::browser::Browser;
use crate::probe::{Health, Probe};
use crate::server::{Count, PAGES, Server, local, me, record, restarted};
use crate::support::eventually;
use crate::teams::waiting_link;
use crate::wire::{MIDDLE, NEWEST, Wire, text, tool};

/// Needs an approval until its price has been cut.
struct Shop {
    price_cuts: Count,
}

impl ServerHandler for Shop {
    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let ask = Ask::of(&context)?;
        if self.price_cuts.get() == 0 {
            ask.approve("pay", "Pay", json!({})).await?;
        }
        Ok(CallToolResult::success(Vec::new()).into())
    }
}

async fn will_not_run(dialogs: &Dialogs, record: &str) {
    eventually(async || Browser::new(dialogs).get(record).await.heading().1 == "This will not run").await;
}

#[tokio::test(start_paused = true)]
async fn an_identical_call_that_needs_no_approval_withdraws_it_and_has_its_result_even_in_an_outage() {
    for health in [Health::Up, Health::CannotWriteNotes] {
        let (store, price_cuts) = (Probe::new(), Count::default());
        let staging = store.staging();
        let dialogs = restarted(Dialogs::local_user().staging(staging.clone()).pages_at(PAGES).unwrap());
        let shop = dialogs.wrap(Shop { price_cuts: price_cuts.clone() });
        let mut wire = Wire::declaring(shop, NEWEST, json!({})).await;
        let first = wire.call(tool()).await;
        staging.approve(waiting_link(&first), &me()).await.unwrap();
        price_cuts.add();
        store.set(health);
        assert_eq!(wire.call(tool()).await["result"]["isError"], false);
        store.set(Health::Up);
        will_not_run(&dialogs, waiting_link(&first)).await;
    }
}

#[both_ways(start_paused = true)]
async fn an_approval_that_loses_a_select_as_it_is_released_is_not_called_carried_out() {
    let ((dialogs, staging), gave_up) = (local(), Count::default());
    let has_given_up = gave_up.clone();
    let server = Server::new(&dialogs, move |ask: Ask, _| {
        // Nothing wakes this, so the handler first sees it when the approval is released.
        let has_given_up = has_given_up.clone();
        let giving_up =
            poll_fn(move |_| if has_given_up.get() > 0 { Poll::Ready(()) } else { Poll::Pending });
        async move {
            tokio::select! {
                biased;
                () = giving_up => Ok::<_, Halt>("gave up".to_owned()),
                paid = ask.approve("pay", "Pay", json!({})) => paid.map(|_| "paid".to_owned()),
            }
        }
    });
    let mut wire = Wire::to(server, MIDDLE).await;
    let request = wire.call(tool()).await;
    gave_up.add();
    staging.approve(record(&request["params"]), &me()).await.unwrap();
    assert_eq!(text(&wire.last_reply().await), "gave up");
    will_not_run(&dialogs, record(&request["params"])).await;
}
