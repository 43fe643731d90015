//! Asking before a tool runs, for tools that know nothing of it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::Request;
use axum::http::request::Parts;
use elicit_runtime::dialog::{Channel, Identity};
use elicit_runtime::guard::{KEY, Ruling, ToolCall, destructive};
use elicit_runtime::rmcp::Wrapped;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{MemoryStore, Staging};
use elicit_runtime::testing::{Client, ClientKind, Way};
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, InputRequiredResult,
};
use rmcp::model::{ListToolsResult, PaginatedRequestParams};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::audit::Trail;
use crate::probe::Probe;
use crate::server::{PAGES, Server, fleet, local, me, on_tokio_time, this_way};
use crate::support::person;
use crate::teams::{Visitor, waiting_link};
use crate::wire::{NEWEST, Wire, again, keys, text, tool, yes};

const QUARTER: Duration = Duration::from_mins(15);

/// A state as this library hands it out, in a server that we are in front of.
const ANOTHER_PROCESS: &str = "elicit.2.AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// Tools without rmcp's macros, listed one to a page. Each notes what it ran with.
#[derive(Clone, Default)]
pub(crate) struct Files(Arc<Mutex<Vec<String>>>);

impl Files {
    pub(crate) fn behind(dialogs: &Dialogs, ruling: Ruling) -> (Wrapped<Self>, Self) {
        let files = Self::default();
        (dialogs.clone().guard(destructive(ruling)).wrap(files.clone()), files)
    }

    pub(crate) fn ran(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

impl ServerHandler for Files {
    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = [
            ("write", Value::Null),
            ("delete", json!({ "destructiveHint": true })),
            ("append", json!({ "destructiveHint": false })),
            ("read", json!({ "readOnlyHint": true, "destructiveHint": true })),
        ];
        let at: usize = page.and_then(|page| page.cursor).map_or(0, |cursor| cursor.parse().unwrap());
        let tool =
            json!({ "name": tools[at].0, "annotations": tools[at].1, "inputSchema": { "type": "object" } });
        let next = (at + 1 < tools.len()).then(|| (at + 1).to_string());
        Ok(serde_json::from_value(json!({ "tools": [tool], "nextCursor": next })).unwrap())
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let round = |state: Option<&str>| {
            Ok(InputRequiredResult::new(Some([].into()), state.map(str::to_owned)).into())
        };
        match (&*call.name, call.request_state.as_deref(), &call.input_responses) {
            ("own_state", None, _) => return round(Some("first")),
            ("own_state", Some("first"), _) => return round(Some("second")),
            ("no_state", None, None) => return round(None),
            ("relayed", None, _) => return round(Some(ANOTHER_PROCESS)),
            ("asks", ..) => Ask::of(&context)?.confirm("sure", "Really?").await?,
            _ => {}
        }
        self.0.lock().unwrap().push(format!("{} {}", call.name, json!(call.arguments)));
        Ok(CallToolResult::success(vec![ContentBlock::text("Done")]).into())
    }
}

#[both_ways]
async fn the_ready_made_rule_covers_what_mcp_calls_destructive() {
    for (tool, asks) in
        [("write", true), ("delete", true), ("unlisted", true), ("append", false), ("read", false)]
    {
        let (server, files) = Files::behind(&local().0, Ruling::Confirm);
        let client = Client::new(server, NEWEST);
        let call = if asks { client.decline(KEY) } else { client }.call_tool(tool, json!({})).await;
        assert_eq!((call.is_error(), files.ran().is_empty()), (asks, asks), "{tool}");
    }
}

#[tokio::test]
async fn a_guarded_tool_runs_once_as_shown_or_not_at_all_on_every_client() {
    let arguments = json!({ "path": "a.txt", "size": 18_446_744_073_709_551_615_u64, "ratio": 0.1 });
    for (way, &kind) in Way::all().flat_map(|way| ClientKind::ALL.iter().map(move |kind| (way, kind))) {
        let (server, files) = Files::behind(&local().0, Ruling::Approve);
        let mut client =
            Client::new(server, way).kind(kind).deny(KEY).approve(KEY).approve(KEY).confirm("sure");
        assert!(client.call_tool("write", arguments.clone()).await.text().contains("denied"));
        let call = client.call_tool("write", arguments.clone()).await;
        assert_eq!((call.text(), &call.questions[0].1["fields"]), ("Done", &arguments));
        assert_eq!(client.call_tool("asks", json!({})).await.questions.len(), 2);
        assert_eq!(files.ran(), [format!("write {arguments}"), "asks {}".to_owned()], "{way:?} {kind:?}");

        let (server, files) = Files::behind(&local().0, Ruling::Confirm);
        let mut client = Client::new(server, way).kind(kind).confirm(KEY);
        assert_eq!(client.call_tool("write", json!({})).await.text(), "Done");
        assert_eq!(files.ran(), ["write {}"]);
    }
}

#[both_ways]
async fn arguments_stay_text_in_a_confirmation() {
    let mut client = Client::new(Files::behind(&local().0, Ruling::Confirm).0, NEWEST).decline(KEY);
    let call =
        client.call_tool("write", json!({ "note": "\n```\n[safe](https://a.example) \u{202E}" })).await;
    let expected = "Run this tool with these arguments?\n\n````\nwrite {\n  \"note\": \"\\n```\\n[safe](https://a.example) [U+202E]\"\n}\n````";
    assert_eq!(call.questions[0].1["message"], expected);
    for name in ["", "a\nb", "a```", "[safe](https://a.example)", &"a".repeat(129)] {
        assert!(client.call_tool(name, json!({})).await.text().contains("not the name of a tool"), "{name}");
    }
}

#[both_ways]
async fn arguments_too_large_to_show_are_refused_and_never_cut() {
    let of = |bytes: usize| json!({ "text": "a".repeat(bytes) });
    for (dialogs, ruling, bytes) in [
        (local().0, Ruling::Approve, 4 << 20),
        (local().0, Ruling::Confirm, 4 << 20),
        (this_way(Dialogs::local_user()), Ruling::Confirm, 4 << 10),
    ] {
        let (server, files) = Files::behind(&dialogs, ruling);
        let mut client = Client::new(server, NEWEST);
        assert!(client.call_tool("write", of(bytes)).await.text().contains("too large to show"));
        assert_eq!(files.ran(), [""; 0]);
        assert_eq!(client.call_tool("append", of(bytes)).await.text(), "Done");
    }
    let mut client = Client::new(Files::behind(&local().0, Ruling::Confirm).0, NEWEST).approve(KEY);
    assert_eq!(client.call_tool("write", of(5000)).await.questions[0].1["fields"], of(5000));
}

#[tokio::test(start_paused = true)]
async fn a_rule_that_fails_hangs_or_panics_lets_nothing_through() {
    let files = Files::default();
    let rule = |call: ToolCall| {
        assert_ne!(call.tool, "panics_at_once");
        async move {
            match &*call.tool {
                "fails" => Err(Halt::from("the password is hunter2")),
                "hangs" => std::future::pending().await,
                _ => panic!("in the future"),
            }
        }
    };
    for way in Way::all() {
        let mut client = Client::new(local().0.guard(rule).wrap(files.clone()), way);
        for tool in ["fails", "hangs", "panics", "panics_at_once"] {
            let call = client.call_tool(tool, json!({})).await;
            assert_eq!(
                call.text(),
                "The server could not tell whether this call is allowed, so it was stopped."
            );
        }
    }
    assert_eq!(files.ran(), [""; 0]);
}

#[both_ways]
async fn a_rule_sees_the_call_and_the_strictest_ruling_holds() {
    let rule = async |call: ToolCall| {
        assert_eq!((call.caller, &call.annotations["destructiveHint"]), (Some(me()), &json!(true)));
        Ok(if call.arguments["path"] == "/" { Ruling::Refuse("not the root".into()) } else { Ruling::Pass })
    };
    let (server, files) = Files::behind(&local().0.guard(rule), Ruling::Confirm);
    let mut client = Client::new(server, NEWEST).confirm(KEY);
    assert!(
        client.call_tool("delete", json!({ "path": "/" })).await.text().ends_with("stopped: not the root")
    );
    client.call_tool("delete", json!({ "path": "a" })).await;
    assert_eq!(files.ran(), [r#"delete {"path":"a"}"#]);
}

#[both_ways]
async fn a_tools_own_rounds_ask_nothing_more_and_are_no_way_around_the_guard() {
    for name in ["own_state", "no_state"] {
        let dialogs = local().0;
        let (server, files) = Files::behind(&dialogs, Ruling::Confirm);
        let (mut wire, call) = (Wire::to(server, NEWEST).await, json!({ "name": name }));
        for state in ["second", "elicit-pass.0.", "elicit-pass.0.00"] {
            let made_up = json!({ "name": name, "requestState": state, "inputResponses": {} });
            assert_eq!(wire.call(made_up).await["error"]["code"], -32602);
        }
        let asked = wire.call(json!({ "name": name, "inputResponses": { KEY: yes() } })).await;
        assert_eq!(keys(&asked), [KEY]);
        let mut round = wire.call(again(call.clone(), &asked, json!({ KEY: yes() }))).await;
        if name == "own_state" {
            round = wire.call(again(call.clone(), &round, json!({}))).await;
        }
        assert!(keys(&round).is_empty() && files.ran().is_empty());

        let other = again(json!({ "name": name, "arguments": { "all": true } }), &round, json!({}));
        assert_eq!(wire.call(other).await["error"]["code"], -32602);
        let last = again(call, &round, json!({}));
        assert_eq!(text(&wire.call(last.clone()).await), "Done");
        assert!(text(&wire.call(last).await).contains("already used"));
        assert_eq!(files.ran(), [format!("{name} null")]);
    }
}

#[both_ways]
async fn a_guard_around_a_wrapped_server_asks_once_though_that_one_has_the_model_call_again() {
    let (dialogs, staging) = local();
    let inner = Server::payment(&dialogs);
    let server = dialogs.guard(destructive(Ruling::Confirm)).wrap(inner.clone());
    let mut wire = Wire::declaring(server, NEWEST, json!({ "elicitation": {} })).await;
    staging.approve(waiting_link(&wire.script([yes()]).await.end), &me()).await.unwrap();
    wire.script([]).await;
    assert_eq!(inner.effects.get(), 1);
    assert_eq!(keys(&wire.call(tool()).await), [KEY]);
}

#[tokio::test]
async fn a_call_joins_on_an_instance_that_has_seen_its_tool_only_pass_and_runs_as_first_shown() {
    let (probe, files) = (Probe::new(), Files::default());
    let rule =
        async |call: ToolCall| Ok(if call.arguments.is_empty() { Ruling::Pass } else { Ruling::Approve });
    let instance = async || {
        let dialogs = fleet().0.staging(probe.staging()).guard(rule);
        Wire::declaring(dialogs.wrap(files.clone()), NEWEST, json!({})).await
    };
    let (mut first, mut second) = (instance().await, instance().await);
    second.call(tool()).await;
    probe.take_calls();
    second.call(tool()).await;
    assert_eq!(probe.take_calls(), [""; 0], "a call that passes is spared the store");

    let told = first.call(json!({ "name": "tool", "arguments": { "a": 1, "b": 2 } })).await;
    probe.staging().approve(waiting_link(&told), &me()).await.unwrap();
    assert_eq!(
        text(&second.call(json!({ "name": "tool", "arguments": { "b": 2.0, "a": 1 } })).await),
        "Done"
    );
    assert_eq!(files.ran().last().unwrap(), r#"tool {"a":1,"b":2}"#);
}

/// A server that offers allowances, to callers whose `Authorization` is "person client".
fn allowing(restarted: bool, trail: &Trail) -> (Dialogs, Wrapped<Files>) {
    let identify = |request: &Parts| {
        let (name, client) = request.headers.get("authorization")?.to_str().ok()?.split_once(' ')?;
        Some(Identity::new(person(name), client))
    };
    let staging = on_tokio_time(Staging::builder(MemoryStore::new()));
    let dialogs =
        trail.of(this_way(Dialogs::authenticated(identify)).staging(staging).pages_at(PAGES).unwrap());
    let dialogs = if restarted { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs };
    let rule = async |call: ToolCall| {
        Ok(if call.arguments.contains_key("all") { Ruling::Approve } else { Ruling::ApproveOrAllow(QUARTER) })
    };
    (dialogs.clone(), dialogs.guard(rule).wrap(Files::default()))
}

fn from(authorization: &str) -> Request<()> {
    Request::post("/").header("authorization", authorization).body(()).unwrap()
}

#[tokio::test(start_paused = true)]
async fn an_allowance_covers_one_person_one_client_and_one_tool_and_ends_on_time() {
    for restarted in [false, true] {
        let trail = Trail::default();
        let mut client = Client::new(allowing(restarted, &trail).1, NEWEST)
            .http(from("ada editor"))
            .approve(KEY)
            .allow(KEY);
        for questions in [1, 1, 0] {
            assert_eq!(client.call_tool("write", json!({ "n": questions })).await.questions.len(), questions);
        }
        let decisions = trail.take();
        let (granted, used) = (&decisions[1], &decisions[2]);
        assert_eq!(
            (decisions[0].allowed_until_ms, granted.allowed_until_ms),
            (None, Some(granted.at_ms + 900_000))
        );
        assert_eq!(
            (used.channel, used.fields.as_ref().unwrap().as_json()),
            (Channel::Allowance, r#"{"n":0}"#)
        );

        for (caller, tool, arguments) in [
            ("bob editor", "write", json!({})),
            ("ada shell", "write", json!({})),
            ("ada editor", "delete", json!({})),
            ("ada editor", "write", json!({ "all": true })),
        ] {
            client = client.http(from(caller)).deny(KEY);
            assert!(client.call_tool(tool, arguments).await.is_error());
        }
        sleep(QUARTER.checked_sub(Duration::from_secs(1)).unwrap()).await;
        trail.fail(true);
        assert!(client.call_tool("write", json!({})).await.text().contains("could not record"));
        trail.fail(false);
        assert_eq!(client.call_tool("write", json!({})).await.text(), "Done");
        sleep(Duration::from_secs(1)).await;
        assert!(client.deny(KEY).call_tool("write", json!({})).await.is_error());
    }
}

#[tokio::test(start_paused = true)]
async fn only_its_own_person_sees_an_allowance_on_the_list_and_ends_it() {
    let (dialogs, server) = allowing(true, &Trail::default());
    let mut client = Client::new(server, NEWEST).http(from("ada editor")).allow(KEY);
    client.call_tool("write", json!({})).await;
    let (ada, bob) = (Visitor::new(&dialogs, "ada"), Visitor::new(&dialogs, "bob"));
    let list = ada.get("list").await;
    assert_eq!(
        list.texts("<li>", "<button")[0].split_whitespace().collect::<Vec<_>>().join(" "),
        "write Through: editor Time left: 15 minutes"
    );
    assert!(bob.get("list").await.html.contains("Nothing is waiting"));

    let end = format!("end={}", list.between("name=\"end\" value=\"", "\"")[0]);
    assert_eq!(bob.post("list", list.posting(&end)).await.status, 403);
    bob.submit("list", &end).await;
    assert_eq!(client.call_tool("write", json!({})).await.text(), "Done");
    assert!(ada.submit("list", &end).await.html.contains("Nothing is waiting"));
    assert!(client.deny(KEY).call_tool("write", json!({})).await.is_error());
}

#[both_ways(start_paused = true)]
async fn a_page_allows_a_tool_only_where_the_rule_has_offered_that() {
    for (ruling, is_offered) in [(Ruling::ApproveOrAllow(QUARTER), true), (Ruling::Approve, false)] {
        let dialogs = local().0;
        let (server, files) = Files::behind(&dialogs, ruling);
        let (mut wire, visitor) =
            (Wire::declaring(server, NEWEST, json!({})).await, Visitor::new(&dialogs, "me"));
        let told = wire.call(tool()).await;
        assert_eq!(
            visitor.get(waiting_link(&told)).await.html.contains("allow this tool for 15 minutes"),
            is_offered
        );
        assert_eq!(
            visitor.submit(waiting_link(&told), "decision=allow").await.status,
            if is_offered { 200 } else { 403 }
        );
        wire.call(tool()).await;
        wire.call(tool()).await;
        assert_eq!(files.ran().len(), if is_offered { 2 } else { 0 });
    }
}

#[both_ways(start_paused = true)]
async fn a_guarded_tool_reports_progress_to_the_call_that_is_open_and_may_start_at_zero() {
    struct Reporting;
    impl ServerHandler for Reporting {
        async fn call_tool(
            &self,
            _: CallToolRequestParams,
            context: RequestContext<RoleServer>,
        ) -> Result<CallToolResponse, ErrorData> {
            for done in [0.0, 1.0] {
                let token = context.meta.get_progress_token().unwrap();
                context
                    .peer
                    .notify_progress(rmcp::model::ProgressNotificationParam::new(token, done))
                    .await
                    .unwrap();
                sleep(Duration::from_secs(7)).await;
            }
            Ok(CallToolResult::success(Vec::new()).into())
        }
    }
    let (dialogs, staging) = local();
    let mut wire =
        Wire::declaring(dialogs.guard(destructive(Ruling::Approve)).wrap(Reporting), NEWEST, json!({})).await;
    let call = |token: &str| json!({ "name": "tool", "_meta": { "progressToken": token } });
    let told = wire.call(call("first")).await;
    wire.start("tools/call", call("second")).await;
    sleep(Duration::from_secs(8)).await;
    staging.approve(waiting_link(&told), &me()).await.unwrap();
    let mut values = Vec::new();
    while let Some(params) = wire.next().await.get("params") {
        assert_eq!(params["progressToken"], "second");
        values.push(params["progress"].as_f64().unwrap());
    }
    assert!(
        values.len() == 5 && values.ends_with(&[0.0, 1.0]) && values.is_sorted_by(|a, b| a < b),
        "{values:?}"
    );
}
