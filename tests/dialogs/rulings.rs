//! A guard whose rulings and allowances change while a dialog is open, and what its pages say.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::guard::{KEY, Ruling};
use elicit_runtime::{Dialogs, Halt};
use serde_json::{Value, json};

use crate::guards::Files;
use crate::server::{local, record};
use crate::teams::{Visitor, waiting_link};
use crate::wire::{NEWEST, Wire, again, both_modes, retry, text, tool, yes};

/// A server whose rule gives the first ruling, and from then on the second. `None` fails.
async fn changing(
    dialogs: &Dialogs,
    first: Ruling,
    later: Option<Ruling>,
    capabilities: Value,
) -> (Wire, Files) {
    let (files, first) = (Files::default(), Arc::new(Mutex::new(Some(first))));
    let rule =
        move |_| std::future::ready(first.lock().unwrap().take().or(later.clone()).ok_or(Halt::from("down")));
    (Wire::declaring(dialogs.clone().guard(rule).wrap(files.clone()), NEWEST, capabilities).await, files)
}

#[both_ways(start_paused = true)]
async fn a_yes_does_not_count_under_a_ruling_that_has_become_stricter() {
    for later in [Some(Ruling::Approve), Some(Ruling::Refuse("frozen".into())), None] {
        let dialogs = local().0;
        let (mut wire, files) =
            changing(&dialogs, Ruling::Confirm, later.clone(), json!({ "elicitation": {} })).await;
        let asked = wire.call(tool()).await;
        let end = wire.call(retry(&asked, json!({ KEY: yes() }))).await;
        assert!(end["result"]["isError"] == true && files.ran().is_empty(), "{end}");
        assert_eq!(text(&end).ends_with("frozen"), matches!(later, Some(Ruling::Refuse(_))));
    }
}

#[both_ways(start_paused = true)]
async fn a_page_tells_the_outcome_though_the_ruling_has_changed() {
    for (later, heading) in
        [(Ruling::Pass, "Carried out"), (Ruling::Refuse("frozen".into()), "This will not run")]
    {
        let dialogs = local().0;
        let (mut wire, files) = changing(&dialogs, Ruling::Approve, Some(later.clone()), both_modes()).await;
        let (asked, visitor) = (wire.call(tool()).await, Visitor::new(&dialogs, "me"));
        let record = record(&asked["result"]["inputRequests"][KEY]["params"]);
        visitor.submit(record, "decision=approve").await;
        // In a fleet, a call that has no state and passes does not look in the store.
        let passes = later == Ruling::Pass;
        wire.call(if passes { retry(&asked, json!({})) } else { tool() }).await;
        assert_eq!((visitor.get(record).await.heading().1, files.ran().len()), (heading, passes.into()));
    }
}

#[both_ways(start_paused = true)]
async fn a_page_has_a_tools_own_keys_warns_of_a_repeat_and_claims_no_outcome_that_it_has_not_seen() {
    let dialogs = local().0;
    let mut wire = Wire::declaring(Files::behind(&dialogs, Ruling::Approve).0, NEWEST, json!({})).await;
    let visitor = Visitor::new(&dialogs, "me");
    let told = wire.call(json!({ "name": "write", "arguments": { "dryRun": true } })).await;
    assert!(visitor.get(waiting_link(&told)).await.html.contains("dryRun"));

    for (name, outcome) in [("write", "Carried out"), ("own_state", "The outcome is not known")] {
        let told = wire.call(json!({ "name": name })).await;
        visitor.submit(waiting_link(&told), "decision=approve").await;
        wire.call(json!({ "name": name })).await;
        assert_eq!(visitor.get(waiting_link(&told)).await.heading().1, outcome);
        let repeated = wire.call(json!({ "name": name })).await;
        assert!(visitor.get(waiting_link(&repeated)).await.html.contains("identical request"));
    }
}

#[both_ways(start_paused = true)]
async fn a_click_from_before_does_not_bring_back_an_allowance_that_was_ended() {
    let dialogs = local().0;
    let (server, files) = Files::behind(&dialogs, Ruling::ApproveOrAllow(Duration::from_hours(1)));
    let (mut wire, visitor) =
        (Wire::declaring(server, NEWEST, json!({})).await, Visitor::new(&dialogs, "me"));
    let write = |number: u8| json!({ "name": "write", "arguments": { "number": number } });
    for number in [1, 2] {
        visitor.submit(waiting_link(&wire.call(write(number)).await), "decision=allow").await;
    }
    wire.call(write(1)).await;
    let end = format!("end={}", visitor.get("list").await.between("name=\"end\" value=\"", "\"")[0]);
    visitor.submit("list", &end).await;
    wire.call(write(2)).await;
    waiting_link(&wire.call(write(3)).await);
    assert_eq!(files.ran().len(), 2);
}

#[both_ways]
async fn a_state_of_this_library_in_another_process_gets_back_to_its_tool() {
    let (server, files) = Files::behind(&local().0, Ruling::Pass);
    let (mut wire, call) = (Wire::to(server, NEWEST).await, json!({ "name": "relayed" }));
    let round = wire.call(call.clone()).await;
    assert_eq!((text(&wire.call(again(call, &round, json!({}))).await), files.ran().len()), ("Done", 1));
}

#[both_ways(start_paused = true)]
async fn an_allowance_does_not_carry_a_dialog_past_a_rule_that_has_become_stricter() {
    let (dialogs, files, ruling) =
        (local().0, Files::default(), Arc::new(Mutex::new(Ruling::ApproveOrAllow(Duration::from_hours(1)))));
    let current = Arc::clone(&ruling);
    let server = dialogs.clone().guard(move |_| std::future::ready(Ok(current.lock().unwrap().clone())));
    let mut wire = Wire::declaring(server.wrap(files.clone()), NEWEST, json!({ "elicitation": {} })).await;
    let call = json!({ "name": "asks" });
    Visitor::new(&dialogs, "me").submit(waiting_link(&wire.call(call.clone()).await), "decision=allow").await;
    wire.dialog_of("tools/call", call.clone(), async |_| yes()).await;

    let asked = wire.call(call.clone()).await;
    *ruling.lock().unwrap() = Ruling::Approve;
    let end = wire.call(again(call, &asked, json!({ "sure": yes() }))).await;
    let start =
        if crate::server::IS_RESTARTED.get() { "This call is not finished" } else { "The server's rules" };
    assert!(text(&end).starts_with(start) && files.ran().len() == 1, "{end}");
}
