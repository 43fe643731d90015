//! The link in the result, and the call that joins its dialog.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use elicit_runtime::dialog::Identity;
use elicit_runtime::dialog::adapter::CancellationToken;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::Staging;
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ProtocolVersion};
use rmcp::{ErrorData, RoleServer, service::RequestContext};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::browser::Browser;
use crate::http::Http;
use crate::probe::Probe;
use crate::server::{
    Count, PAGES, PAID, Server, Table, consent, link, local, me, on_tokio_time, record, table, this_way,
};
use crate::support::person;
use crate::wire::{MIDDLE, NEWEST, Wire, action, both_modes, retry, text, tool, yes};

/// The record whose link a result tells the model to show.
fn shown(reply: &Value) -> &str {
    assert!(
        reply["result"]["isError"] == true && text(reply).starts_with("This call is not finished"),
        "{reply}"
    );
    text(reply).rsplit_once(&format!("\n{PAGES}/")).expect("a link").1
}

#[derive(Elicit)]
#[elicit(page)]
struct Key {
    api_key: String,
}

async fn everything(ask: Ask, effects: Count) -> Result<String, Halt> {
    let table: Table = ask.form("table", "Who is coming?").await?;
    ask.confirm("sure", "Book it?").await?;
    let paid = ask.approve("pay", "Pay the bill", json!({ "for": table.name })).await?;
    let key: Key = ask.page("key", "Connect").await?;
    effects.add();
    Ok(format!("{} {paid} {}", table.guests, key.api_key.len()))
}

/// Plays the client, the model that calls again, and the person at the browser.
async fn complete(mut wire: Wire, browser: &Browser) -> Wire {
    let visit = async |record: &str| {
        let page = browser
            .submit(record, "decision=approve&field.name=Ada&field.guests=4&field.api_key=SECRET")
            .await;
        assert!(page.status < 400, "{}", page.html);
    };
    for _ in 0..5 {
        let person = async |question: &Value| match question["message"].as_str().unwrap() {
            _ if question["mode"] == "url" => {
                visit(record(question)).await;
                action("accept")
            }
            "Book it?" => yes(),
            _ => table("Ada", 4),
        };
        let end = wire.dialog(person).await.end;
        if end["result"]["isError"] != true {
            assert_eq!(text(&end), r#"4 {"for":"Ada"} 6"#);
            return wire;
        }
        visit(shown(&end)).await;
    }
    panic!("the dialog did not end");
}

#[tokio::test]
async fn one_handler_completes_on_every_client() {
    let kinds = [json!({}), json!({ "elicitation": {} }), both_modes()];
    let clients = ProtocolVersion::KNOWN_VERSIONS
        .iter()
        .flat_map(|version| kinds.iter().map(move |kind| (version.as_str(), kind)));
    let completions = clients.map(async |(version, capabilities)| {
        for (over_http, restarted) in [(false, false), (false, true), (true, false), (true, true)] {
            let callers = if over_http {
                this_way(Dialogs::authenticated(|_| Some(me())))
            } else {
                this_way(Dialogs::local_user())
            };
            let dialogs = callers.staging(Staging::memory()).pages_at(PAGES).unwrap();
            let dialogs = if restarted { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs };
            let server = Server::new(&dialogs, everything);
            let wire = if over_http {
                Http::new(&dialogs, server.clone(), version).wire(capabilities.clone()).await
            } else {
                Wire::speaking(server.clone(), version, capabilities.clone()).await
            };
            let wire = complete(wire, &Browser::new(&dialogs)).await;
            assert!(
                server.effects.get() == 1
                    && (restarted || server.runs.get() == 1)
                    && !wire.heard.contains("SECRET")
            );
            assert_eq!(wire.heard.contains(r#""mode":"url""#), *capabilities == both_modes(), "{version}");
        }
    });
    futures_util::future::join_all(completions).await;
}

#[tokio::test(start_paused = true)]
async fn a_model_that_calls_again_in_a_tight_loop_is_held_and_stages_nothing_more() {
    for (revision, restarted) in [(MIDDLE, false), (MIDDLE, true), (NEWEST, false), (NEWEST, true)] {
        let probe = Probe::new();
        let staging = on_tokio_time(probe.builder());
        let dialogs = this_way(Dialogs::local_user()).staging(staging.clone()).pages_at(PAGES).unwrap();
        let server =
            Server::payment(&if restarted { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs });
        let (mut wire, started) =
            (Wire::declaring(server.clone(), revision, json!({})).await, Instant::now());
        let first = wire.call(tool()).await;
        assert_eq!(started.elapsed(), Duration::ZERO);
        for _ in 0..20 {
            assert_eq!(shown(&wire.call(tool()).await), shown(&first));
        }
        let stagings = probe.take_calls().iter().filter(|call| **call == "insert").count();
        assert_eq!((started.elapsed(), stagings, server.runs.get()), (Duration::from_mins(5), 1, 1));

        staging.approve(shown(&first), &me()).await.unwrap();
        assert_eq!(text(&wire.call(tool()).await), PAID);
        assert_ne!(
            shown(&wire.call(tool()).await),
            shown(&first),
            "after the outcome, a call is a new dialog"
        );
        assert_eq!(server.effects.get(), 1);
    }
}

#[tokio::test]
async fn other_arguments_tools_callers_and_oauth_clients_never_join() {
    for restarted in [false, true] {
        let staging = local().1;
        let dialogs = Dialogs::authenticated(|request| {
            let (subject, client) = request.headers["authorization"].to_str().ok()?.split_once(" via ")?;
            Some(Identity::new(person(subject), client))
        });
        let dialogs = dialogs.staging(staging.clone()).pages_at(PAGES).unwrap();
        let server =
            Server::payment(&if restarted { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs });
        let call = async |bearer, params| {
            Wire::declaring(server.over_http(bearer), NEWEST, json!({})).await.call(params).await
        };
        let first = call("owner via app", tool()).await;
        staging.approve(shown(&first), &person("owner")).await.unwrap();
        for (bearer, params) in [
            ("owner via app", json!({ "name": "tool", "arguments": { "a": 1 } })),
            ("owner via app", json!({ "name": "twin" })),
            ("owner via other", tool()),
            ("stranger via app", tool()),
        ] {
            assert_ne!(shown(&call(bearer, params).await), shown(&first));
        }
        assert_eq!((text(&call("owner via app", tool()).await), server.effects.get()), (PAID, 1));
    }
}

#[both_ways(start_paused = true)]
async fn a_held_retry_that_is_lost_is_over_once_an_identical_call_has_taken_its_dialog() {
    let (dialogs, staging) = local();
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let first = wire.call(tool()).await;
    wire.start("tools/call", consent(&first)).await;
    sleep(Duration::from_secs(1)).await;
    wire.cancel_call().await;
    sleep(Duration::from_secs(1)).await;
    staging.approve(link(&first), &me()).await.unwrap();
    assert_eq!(text(&wire.call(tool()).await), PAID);
    assert!(text(&wire.call(consent(&first)).await).contains("gone on in a later call"));
}

#[both_ways(start_paused = true)]
async fn neither_a_clients_rounds_nor_its_timeout_end_a_link_before_its_page_says() {
    for revision in [MIDDLE, NEWEST] {
        let (dialogs, staging) = local();
        let (mut wire, started) = (Wire::to(Server::payment(&dialogs), revision).await, Instant::now());
        let told = wire.script([action("accept")]).await;
        assert_eq!(shown(&told.end), record(&told.questions[0]));
        assert_eq!(started.elapsed().as_secs(), if revision == NEWEST { 45 } else { 15 });
        tokio::time::sleep_until(started + Duration::from_secs(599)).await;
        staging.approve(shown(&told.end), &me()).await.unwrap();
        assert_eq!(text(&wire.call(tool()).await), PAID);
    }
}

#[both_ways(start_paused = true)]
async fn a_call_with_a_progress_token_is_held_longer_and_outlives_its_clients_timeout() {
    let (dialogs, staging) = local();
    let mut wire = Wire::to(Server::payment(&dialogs), MIDDLE).await;
    let question = wire.call(json!({ "name": "tool", "_meta": { "progressToken": 1 } })).await;
    wire.answer(&question, action("accept")).await;
    assert!(tokio::time::timeout(Duration::from_secs(44), wire.reply()).await.is_err());
    wire.cancel_call().await;
    sleep(Duration::from_mins(2)).await;
    staging.approve(record(&question["params"]), &me()).await.unwrap();
    wire.start("tools/call", tool()).await;
    assert_eq!(text(&wire.reply().await), PAID);
}

#[tokio::test]
async fn a_denial_and_its_reason_reach_the_model_that_calls_again() {
    use elicit_runtime::testing::{Client, ClientKind, Way};
    for way in Way::all() {
        let client = Client::new(Server::payment(&local().0), way).kind(ClientKind::Nothing);
        let call = client.deny_because("pay", "Too \"much\"\u{202e}").call_tool("tool", json!({})).await;
        let reason = r#"The reason that the person gave, in their words: "Too \"much\"[U+202E]""#;
        assert_eq!((call.text(), call.calls), (&*format!("{}\n\n{reason}", Halt::Denied), 2));
    }
}

#[both_ways]
async fn strangers_cannot_be_told_apart_so_their_dialog_ends_with_its_rounds() {
    let server = Server::booking(&this_way(Dialogs::anonymous()).rounds(2)).over_http("anybody");
    let mut wire = Wire::to(server, NEWEST).await;
    let first = wire.call(tool()).await;
    let end = wire.call(retry(&first, json!({ "table": table("Ada", 4) }))).await;
    assert!(text(&end).starts_with("The call has more questions than this client makes rounds for"));
}

#[both_ways(start_paused = true)]
async fn a_call_that_is_cut_during_the_effect_is_joined_and_not_repeated() {
    let (dialogs, staging) = local();
    let server = Server::slow_payment(&dialogs);
    let mut wire = Wire::declaring(server.clone(), NEWEST, json!({})).await;
    staging.approve(shown(&wire.call(tool()).await), &me()).await.unwrap();
    wire.start("tools/call", tool()).await;
    sleep(Duration::from_secs(1)).await;
    wire.cancel_call().await;
    sleep(Duration::from_secs(1)).await;
    assert_eq!((text(&wire.call(tool()).await), server.effects.get()), (PAID, 1));
}

#[both_ways(start_paused = true)]
async fn a_first_call_that_times_out_during_the_effect_keeps_its_outcome() {
    let (dialogs, staging) = local();
    let server = Server::slow_payment(&dialogs);
    let mut wire = Wire::to(server.clone(), MIDDLE).await;
    let question = wire.call(json!({ "name": "tool", "_meta": { "progressToken": 1 } })).await;
    wire.answer(&question, action("accept")).await;
    sleep(Duration::from_secs(40)).await;
    staging.approve(record(&question["params"]), &me()).await.unwrap();
    sleep(Duration::from_secs(5)).await;
    wire.cancel_call().await;
    sleep(Duration::from_secs(20)).await;
    wire.start("tools/call", tool()).await;
    assert_eq!((text(&wire.reply().await), server.effects.get()), (PAID, 1));
}

/// A handler that blocks its thread is not polled between the cut and its end.
#[both_ways(start_paused = true)]
async fn a_first_call_that_is_cut_during_an_effect_that_never_yields_keeps_its_outcome() {
    struct Exposing(Server, Arc<OnceLock<CancellationToken>>);

    impl rmcp::ServerHandler for Exposing {
        async fn call_tool(
            &self,
            request: CallToolRequestParams,
            context: RequestContext<RoleServer>,
        ) -> Result<CallToolResponse, ErrorData> {
            self.1.get_or_init(|| context.ct.clone());
            self.0.call_tool(request, context).await
        }
    }

    let (dialogs, staging) = local();
    let first_call = Arc::<OnceLock<CancellationToken>>::default();
    let exposed = Arc::clone(&first_call);
    let server = Server::new(&dialogs, move |ask: Ask, effects: Count| {
        let first_call = Arc::clone(&first_call);
        async move {
            let paid = ask.approve("pay", "Pay the bill", json!({ "amount": 120.5 })).await?;
            first_call.get().unwrap().cancel();
            effects.add();
            Ok::<_, Halt>(paid.to_string())
        }
    });
    let mut wire = Wire::to(Exposing(server.clone(), exposed), MIDDLE).await;
    let question = wire.call(json!({ "name": "tool", "_meta": { "progressToken": 1 } })).await;
    wire.answer(&question, action("accept")).await;
    sleep(Duration::from_secs(40)).await;
    staging.approve(record(&question["params"]), &me()).await.unwrap();
    sleep(Duration::from_secs(1)).await;

    let again = Wire::to(server.clone(), MIDDLE).await.call(tool()).await;
    assert_eq!((again["result"]["content"][0]["text"].as_str(), server.effects.get()), (Some(PAID), 1));
}

#[both_ways(start_paused = true)]
async fn no_link_is_shown_after_a_no_to_its_sibling() {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        tokio::try_join!(ask.confirm("sure", "m"), ask.approve("pay", "Pay", json!({}))).map(drop)
    });
    let mut wire = Wire::declaring(server, NEWEST, json!({ "elicitation": {} })).await;
    assert_eq!(text(&wire.script([action("decline")]).await.end), Halt::Declined.to_string());
}

#[tokio::test(start_paused = true)]
async fn an_instance_that_has_never_seen_a_tool_ask_starts_no_double_of_its_dialog() {
    struct Files;
    impl rmcp::ServerHandler for Files {
        async fn call_tool(
            &self,
            request: CallToolRequestParams,
            context: RequestContext<RoleServer>,
        ) -> Result<CallToolResponse, ErrorData> {
            let mut result = CallToolResult::success(Vec::new());
            if request.arguments.is_none() {
                let approved = Ask::of(&context)?.approve("write", "Write", json!({})).await;
                result.content.push(rmcp::model::ContentBlock::text(
                    approved.map_or_else(String::from, |_| "written".to_owned()),
                ));
            }
            Ok(result.into())
        }
    }
    let probe = Probe::new();
    let instance = async || {
        Wire::declaring(crate::server::fleet().0.staging(probe.staging()).wrap(Files), NEWEST, json!({}))
            .await
    };
    let (mut writer, mut reader) = (instance().await, instance().await);
    reader.call(json!({ "name": "tool", "arguments": { "read": true } })).await;
    probe.staging().approve(shown(&writer.call(tool()).await), &me()).await.unwrap();
    assert_eq!(text(&reader.call(tool()).await), "written");
}

#[both_ways(start_paused = true)]
async fn a_form_on_a_page_has_no_more_time_than_one_in_the_client() {
    let dialogs = local().0;
    let server = Server::booking(&dialogs.timeout(Duration::from_secs(10)));
    let (mut wire, started) = (Wire::declaring(server, NEWEST, json!({})).await, Instant::now());
    shown(&wire.call(tool()).await);
    assert_eq!(
        (text(&wire.call(tool()).await), started.elapsed().as_secs()),
        (&*Halt::Expired.to_string(), 10)
    );
}
