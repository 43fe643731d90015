//! Identical calls share one request, the newest takes over, and an ending that no call heard is told once.

use std::sync::Arc;
use std::time::Duration;

use elicit_runtime::dialog::Approvers;
use elicit_runtime::staging::{MemoryStore, Staging};
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::browser::Browser;
use crate::server::{
    Count, PAGES, PAID, Server, by_name, consent, link, local, me, record, restarted, table, this_way,
};
use crate::support::person;
use crate::teams::{Visitor, waiting_link};
use crate::wire::{MIDDLE, NEWEST, Wire, action, keys, retry, text, tool, whole_text, yes};

const SECOND: Duration = Duration::from_secs(1);

/// What a reply says besides the outcome of a request that ended so long ago.
pub(crate) fn earlier(when: &str) -> String {
    format!(
        "This is the outcome of an earlier, identical request, which ended {when}. This call ran nothing. Calling again starts anew."
    )
}

fn is_superseded(reply: &Value) -> bool {
    reply["result"]["isError"] == true && text(reply).contains("That later call will get the outcome")
}

async fn plain_client(server: impl ServerHandler) -> Wire {
    Wire::declaring(server, NEWEST, json!({})).await
}

/// How many requests the local user's list page links to.
async fn open_requests(dialogs: &Dialogs) -> usize {
    Browser::new(dialogs).get("list").await.between("<a id=\"request-", "\"").len()
}

#[both_ways(start_paused = true)]
async fn a_call_that_overlaps_an_identical_one_takes_over_its_request_and_one_approval_gives_one_effect() {
    let (dialogs, staging) = local();
    let server = Server::payment(&dialogs);
    let (mut older, mut newer) = (plain_client(server.clone()).await, plain_client(server.clone()).await);
    let first = older.call(tool()).await;
    older.start("tools/call", tool()).await;
    sleep(SECOND).await;
    newer.start("tools/call", tool()).await;
    assert!(is_superseded(&older.reply().await));
    assert_eq!(open_requests(&dialogs).await, 1);

    staging.approve(waiting_link(&first), &me()).await.unwrap();
    assert_eq!((whole_text(&newer.reply().await), server.effects.get()), (PAID.to_owned(), 1));
}

#[both_ways(flavor = "multi_thread", worker_threads = 4)]
async fn twenty_identical_calls_at_one_moment_make_one_request_and_one_effect() {
    for _ in 0..10 {
        let (dialogs, staging) = local();
        let dialogs = dialogs.hold(Duration::from_millis(250));
        let server = Server::payment(&dialogs);
        let mut wire = plain_client(server.clone()).await;
        for _ in 0..20 {
            wire.start("tools/call", tool()).await;
        }
        let mut links = std::collections::BTreeSet::new();
        for _ in 0..20 {
            let reply = wire.reply().await;
            links.extend((!is_superseded(&reply)).then(|| waiting_link(&reply).to_owned()));
        }
        assert_eq!((links.len(), open_requests(&dialogs).await), (1, 1));
        staging.approve(links.first().unwrap(), &me()).await.unwrap();
        assert_eq!((text(&wire.call(tool()).await), server.effects.get()), (PAID, 1));
    }
}

#[both_ways(start_paused = true)]
async fn of_two_identical_dialogs_that_began_with_forms_only_one_gets_a_page() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        let table: crate::server::Table = ask.form("table", "Who?").await?;
        ask.approve("pay", "Pay", json!({ "for": table.name })).await.map(drop)
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let [one, other] = [wire.call(tool()).await, wire.call(tool()).await];
    let page = wire.call(retry(&one, json!({ "table": table("Ada", 2) }))).await;
    let stopped = wire.call(retry(&other, json!({ "table": table("Eve", 2) }))).await;
    assert!(text(&stopped).starts_with("An identical call already waits"));
    assert_eq!((link(&wire.call(tool()).await), open_requests(&dialogs).await), (link(&page), 1));
}

#[both_ways(start_paused = true)]
async fn a_dialog_whose_question_is_in_the_clients_form_belongs_to_its_call_also_after_a_page() {
    let (dialogs, staging) = local();
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        ask.approve("pay", "Pay", json!({})).await?;
        ask.confirm("receipt", "m").await.map(|()| "done".to_owned())
    });
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    staging.approve(link(&first), &me()).await.unwrap();
    let form = wire.call(consent(&first)).await;
    assert_ne!(link(&wire.call(tool()).await), link(&first));
    assert_eq!(text(&wire.call(retry(&form, json!({ "receipt": yes() }))).await), "done");
}

#[both_ways(start_paused = true)]
async fn the_newest_call_hears_the_result_of_a_handler_that_was_running_already() {
    let (dialogs, staging) = local();
    let server = Server::slow_payment(&dialogs);
    let mut wires = [
        plain_client(server.clone()).await,
        plain_client(server.clone()).await,
        plain_client(server.clone()).await,
    ];
    staging.approve(waiting_link(&wires[0].call(tool()).await), &me()).await.unwrap();
    for wire in &mut wires {
        wire.start("tools/call", tool()).await;
        sleep(SECOND).await;
    }
    assert!(is_superseded(&wires[0].reply().await) && is_superseded(&wires[1].reply().await));
    assert_eq!((whole_text(&wires[2].reply().await), server.effects.get()), (PAID.to_owned(), 1));
}

#[both_ways(start_paused = true)]
async fn a_client_that_times_out_cancels_and_retries_at_once_keeps_one_request() {
    for (revision, cancels_first) in [(MIDDLE, true), (MIDDLE, false), (NEWEST, true), (NEWEST, false)] {
        let (dialogs, staging) = local();
        let server = Server::payment(&dialogs);
        let mut wire = Wire::to(server.clone(), revision).await;
        let asked = wire.call(tool()).await;
        let record = if revision == NEWEST {
            wire.start("tools/call", consent(&asked)).await;
            link(&asked)
        } else {
            wire.answer(&asked, action("accept")).await;
            record(&asked["params"])
        };
        for _ in 0..6 {
            sleep(10 * SECOND).await;
            let cancellation = wire.cancellation();
            if cancels_first {
                wire.send(cancellation).await;
                wire.start("tools/call", tool()).await;
            } else {
                wire.start("tools/call", tool()).await;
                wire.send(cancellation).await;
            }
        }
        sleep(SECOND).await;
        let page = Browser::new(&dialogs).get(record).await;
        assert!(open_requests(&dialogs).await == 1 && !page.html.contains("stopped waiting"));
        staging.approve(record, &me()).await.unwrap();
        assert_eq!((text(&wire.last_reply().await), server.effects.get()), (PAID, 1));
        assert_eq!(wire.heard.matches(r#""mode":"url""#).count(), 1, "the person is sent to one tab");
    }
}

#[both_ways(start_paused = true)]
async fn a_denial_a_take_back_or_an_expiry_that_no_call_heard_is_told_once_as_that_of_an_earlier_request() {
    let cases = [
        (&["decision=deny"][..], Halt::Denied, "15 minutes ago"),
        (&["decision=approve", "decision=deny"], Halt::Cancelled, "15 minutes ago"),
        (&[], Halt::Expired, "5 minutes ago"),
    ];
    for (clicks, halt, when) in cases {
        let dialogs = local().0;
        let mut wire = plain_client(Server::payment(&dialogs)).await;
        let first = wire.call(tool()).await;
        for click in clicks {
            Browser::new(&dialogs).submit(waiting_link(&first), click).await;
        }
        sleep(Duration::from_mins(15)).await;
        assert_eq!(whole_text(&wire.call(tool()).await), format!("{halt}\n{}", earlier(when)));
        assert_ne!(waiting_link(&wire.call(tool()).await), waiting_link(&first));
    }
}

#[both_ways(start_paused = true)]
async fn a_denial_during_a_call_is_that_calls_own() {
    let dialogs = local().0;
    let mut wire = plain_client(Server::payment(&dialogs)).await;
    let first = wire.call(tool()).await;
    wire.start("tools/call", tool()).await;
    sleep(SECOND).await;
    Browser::new(&dialogs).submit(waiting_link(&first), "decision=deny").await;
    assert_eq!(whole_text(&wire.reply().await), Halt::Denied.to_string());
}

#[both_ways(start_paused = true)]
async fn an_approval_is_not_lost_to_an_identical_call_whose_arguments_do_not_parse() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Bill {
        euros: u32,
    }
    struct Bank;
    #[tool_router]
    impl Bank {
        #[tool]
        async fn after(Parameters(bill): Parameters<Bill>, ask: Ask) -> Result<String, Halt> {
            ask.approve("pay", "Pay", json!({ "euros": bill.euros })).await.map(|_| "paid".to_owned())
        }

        #[tool]
        async fn before(ask: Ask, bill: Parameters<Bill>) -> Result<String, Halt> {
            Self::after(bill, ask).await
        }
    }
    #[tool_handler]
    impl ServerHandler for Bank {}

    for name in ["after", "before"] {
        let (dialogs, staging) = local();
        let mut wire = plain_client(dialogs.wrap(Bank)).await;
        let call = |euros: Value| json!({ "name": name, "arguments": { "euros": euros } });
        staging.approve(waiting_link(&wire.call(call(json!(1))).await), &me()).await.unwrap();
        // A suspended handler has parsed its arguments already.
        if text(&wire.call(call(json!(1.0))).await) != "paid" {
            assert_eq!(text(&wire.call(call(json!(1))).await), "paid", "{name}");
        }
    }
}

/// Max is mailed about refunds, and the caller is then asked about a voucher if `goes_on`.
fn refunds(dialogs: Dialogs, mails: &Count, goes_on: bool) -> (Dialogs, Server) {
    let mails = mails.clone();
    let approvers = Approvers::new([person("max")], move |_| {
        mails.add();
        std::future::ready(Ok(()))
    });
    let dialogs = dialogs.pages_at(PAGES).unwrap();
    let server = Server::new(&dialogs, move |ask: Ask, effects: Count| {
        let approvers = approvers.clone().within(Duration::from_hours(1));
        async move {
            let approved = ask.optional().approve_by("refund", "Refund", json!({}), &approvers).await;
            if approved.is_err() && goes_on {
                ask.confirm("voucher", "Take a voucher?").await?;
            }
            approved.map(|_| effects.add()).map(|()| "refunded".to_owned())
        }
    });
    (dialogs, server.over_http("ada"))
}

fn office(staging: Staging) -> Dialogs {
    this_way(Dialogs::authenticated(|request| Some(by_name(request)?.named("Ada"))).staging(staging))
}

#[both_ways(start_paused = true)]
async fn an_approvers_denial_waits_for_a_day_after_its_link_has_expired() {
    let mails = Count::default();
    let (dialogs, server) = refunds(office(local().1), &mails, false);
    let mut wire = plain_client(server).await;
    let first = wire.call(tool()).await;
    Visitor::new(&dialogs, "max").submit(waiting_link(&first), "decision=deny&reason=No").await;
    sleep(Duration::from_hours(24)).await;
    let told = whole_text(&wire.call(tool()).await);
    assert!(
        told.contains("\"No\"") && told.ends_with(&earlier("24 hours ago")) && mails.get() == 1,
        "{told}"
    );
}

#[both_ways(start_paused = true)]
async fn each_refusal_says_whose_it_is() {
    let (dialogs, server) = refunds(office(local().1), &Count::default(), true);
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    Visitor::new(&dialogs, "max").submit(waiting_link(&first), "decision=deny").await;
    let voucher = wire.call(tool()).await;
    assert_eq!(keys(&voucher), ["voucher"]);
    let told = whole_text(&wire.call(retry(&voucher, json!({ "voucher": action("decline") }))).await);
    let whose =
        "The refusal of \"Refund\" was the doing of the approver who had been asked, and not of the person.";
    assert_eq!(told, format!("{}\n\n{whose}", Halt::Declined));
}

/// Each instance has a runtime of its own, and dies with it.
#[test]
fn an_instance_that_dies_while_it_holds_a_call_leaves_its_one_request_to_the_next() {
    let (store, mails) = (Arc::new(MemoryStore::new()), Count::default());
    let instance = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        (runtime, Staging::new(Arc::clone(&store)))
    };
    let start = |staging| refunds(restarted(office(staging)).hold(SECOND), &mails, false);

    let (dying, staging) = instance();
    let first = dying.block_on(async {
        let mut wire = plain_client(start(staging).1).await;
        let first = wire.call(tool()).await;
        wire.start("tools/call", tool()).await;
        sleep(Duration::from_millis(100)).await;
        first
    });
    drop(dying);

    let (next, staging) = instance();
    next.block_on(async {
        let (dialogs, server) = start(staging);
        let mut wire = plain_client(server.clone()).await;
        assert_eq!((waiting_link(&wire.call(tool()).await), mails.get()), (waiting_link(&first), 1));
        Visitor::new(&dialogs, "max").submit(waiting_link(&first), "decision=approve").await;
        assert_eq!((text(&wire.call(tool()).await), server.effects.get()), ("refunded", 1));
    });
}

#[test]
fn an_instance_that_dies_in_its_first_call_leaves_its_link_to_the_next() {
    let store = Arc::new(MemoryStore::new());
    let link_in_a_first_call = || {
        let dialogs = restarted(Dialogs::local_user().staging(Staging::new(Arc::clone(&store))));
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
            let server = Server::payment(&dialogs.pages_at(PAGES).unwrap());
            Wire::to(server, MIDDLE).await.call(tool()).await["params"]["url"].take()
        })
    };
    let first = link_in_a_first_call();
    assert!(first.is_string() && first == link_in_a_first_call());
}

#[tokio::test(start_paused = true)]
async fn a_long_run_counts_as_dead_only_once_it_is_silent_and_is_then_told_of_once() {
    let store = Arc::new(MemoryStore::new());
    let instance = async |ahead: Duration| {
        let started = tokio::time::Instant::now();
        let clock = move || u64::try_from((started.elapsed() + ahead).as_millis()).unwrap();
        let staging = Staging::builder(Arc::clone(&store)).clock(clock).build().unwrap();
        let dialogs = restarted(Dialogs::local_user().staging(staging.clone()).pages_at(PAGES).unwrap());
        let server = Server::new(&dialogs, async |ask: Ask, _| {
            ask.approve("pay", "Pay", json!({})).await?;
            // It wakes more often than its call looks at the store.
            for _ in 0..3000 {
                sleep(SECOND).await;
            }
            Ok::<_, Halt>(())
        });
        (plain_client(server).await, staging)
    };
    let ((mut running, staging), (mut other, _)) =
        (instance(Duration::ZERO).await, instance(Duration::ZERO).await);
    // To an instance whose clock is so far ahead, the run has been silent for longer than the timeout.
    let (mut ahead, _) = instance(Duration::from_mins(11)).await;
    let first = running.call(tool()).await;
    staging.approve(waiting_link(&first), &me()).await.unwrap();
    running.start("tools/call", tool()).await;
    sleep(Duration::from_mins(20)).await;
    assert!(text(&other.call(tool()).await).starts_with("This request was already received"));
    assert!(text(&ahead.call(tool()).await).ends_with("This call ran nothing. Calling again starts anew."));
    assert_ne!(waiting_link(&ahead.call(tool()).await), waiting_link(&first));
}
