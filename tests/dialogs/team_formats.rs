//! The part of the fixtures that guards, approvers and visits store, from format version 2 on.

use std::time::Duration;

use elicit_runtime::dialog::Approvers;
use elicit_runtime::guard::{KEY, Ruling};
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::{Value, json};

use crate::audit::Trail;
use crate::guards::Files;
use crate::server::{OverHttp, Server};
use crate::support::person;
use crate::teams::{Visitor, waiting_link};
use crate::wire::{NEWEST, Wire, again, text, tool, yes};

/// Takes a step, has Max approve, and sends the caller to a third party.
async fn refunds(dialogs: &Dialogs) -> Wire {
    let server = Server::new(dialogs, async |ask: Ask, _| {
        let euros = ask.once("price", async { Ok(900) }).await?;
        let approvers = Approvers::new([person("max")], async |_| Ok(()));
        let refund = ask.approve_by("refund", "Refund", json!({ "euros": euros }), &approvers).await?;
        let code: String =
            ask.visit("bank", "Sign in", |state| format!("https://id.example/?state={state}")).await?;
        Ok::<_, Halt>(format!("{refund} {code}"))
    });
    Wire::declaring(server.over_http("ada"), NEWEST, json!({})).await
}

fn refund(name: &str) -> Value {
    json!({ "name": "tool", "arguments": { "case": name } })
}

async fn guarded(dialogs: &Dialogs, ruling: Ruling, capabilities: Value) -> Wire {
    Wire::declaring(OverHttp("ada", Files::behind(dialogs, ruling).0), NEWEST, capabilities).await
}

const ALLOWING: Ruling = Ruling::ApproveOrAllow(Duration::from_hours(1));

/// Gives what the clients and the people then hold.
pub(crate) async fn begin(dialogs: &Dialogs) -> Value {
    let dialogs = &Trail::default().of(dialogs.clone());
    let (ada, max) = (Visitor::new(dialogs, "ada"), Visitor::new(dialogs, "max"));
    let mut wire = refunds(dialogs).await;
    let waiting = wire.call(refund("waiting")).await;
    max.submit(waiting_link(&wire.call(refund("denied")).await), "decision=deny&reason=No+receipt").await;
    max.submit(waiting_link(&wire.call(refund("visiting")).await), "decision=approve").await;
    let visit = ada.get(waiting_link(&wire.call(refund("visiting")).await)).await;

    let mut wire = guarded(dialogs, ALLOWING, json!({})).await;
    let carried_out = wire.call(tool()).await;
    ada.submit(waiting_link(&carried_out), "decision=allow").await;
    wire.call(tool()).await;

    let (mut wire, call) = (
        guarded(dialogs, Ruling::Confirm, json!({ "elicitation": {} })).await,
        json!({ "name": "no_state" }),
    );
    let asked = wire.call(call.clone()).await;
    let round = wire.call(again(call.clone(), &asked, json!({ KEY: yes() }))).await;
    json!({
        "waiting": waiting_link(&waiting),
        "visit": visit.between("?state=", "\"")[0],
        "carried_out": waiting_link(&carried_out),
        "call_with_a_pass": again(call, &round, json!({})),
    })
}

pub(crate) async fn go_on(dialogs: &Dialogs, held: &Value) {
    let (trail, id) = (Trail::default(), |name: &str| held[name].as_str().unwrap());
    let dialogs = &trail.of(dialogs.clone());
    let (ada, max) = (Visitor::new(dialogs, "ada"), Visitor::new(dialogs, "max"));
    let mut wire = refunds(dialogs).await;
    assert!(text(&wire.call(refund("denied")).await).ends_with("\"No receipt\""));
    assert_eq!(trail.take()[0].decided_by, Some(person("max")));
    assert!(max.get("list").await.html.contains(id("waiting")));
    assert_eq!(max.submit(id("waiting"), "decision=approve").await.heading().1, "Approved");
    let sign_in = wire.call(refund("waiting")).await;
    let page = ada.get(waiting_link(&sign_in)).await;
    dialogs.finish_visit(page.between("?state=", "\"")[0], &person("ada"), "NEW").await.unwrap();
    assert_eq!(text(&wire.call(refund("waiting")).await), r#"{"euros":900} NEW"#);
    assert_eq!(max.get(id("waiting")).await.heading().1, "Carried out");
    dialogs.finish_visit(id("visit"), &person("ada"), "CODE").await.unwrap();
    assert_eq!(text(&wire.call(refund("visiting")).await), r#"{"euros":900} CODE"#);

    assert_eq!(ada.get(id("carried_out")).await.heading().1, "Carried out");
    assert_eq!(text(&guarded(dialogs, ALLOWING, json!({})).await.call(tool()).await), "Done");
    let mut wire = guarded(dialogs, Ruling::Confirm, json!({ "elicitation": {} })).await;
    assert_eq!(text(&wire.call(held["call_with_a_pass"].clone()).await), "Done");
}
