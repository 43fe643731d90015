//! Tools, prompts and resources as rmcp's macros make them, beside handlers that know nothing of us.

use std::cell::Cell;

use elicit_runtime::protocol::Revision;
use elicit_runtime::staging::Principal;
use elicit_runtime::testing::{Client, Way};
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::handler::server::tool::RequestState;
use rmcp::model::{
    CacheScope, CallToolResponse, InputRequiredResult, PromptMessage, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, ResourceContents, Role,
};
use rmcp::service::RequestContext;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, prompt, prompt_handler, prompt_router, tool, tool_handler,
    tool_router,
};
use serde_json::json;

use crate::server::{Table, table, this_way};
use crate::wire::{NEWEST, Wire, action, again, text};

pub(crate) struct Shop;

thread_local! {
    static WAS_CANCELLED: Cell<bool> = const { Cell::new(false) };
}

async fn name(ask: &Ask) -> Result<String, Halt> {
    Ok(ask.form::<Table>("table", "Who?").await?.name)
}

#[tool_router]
impl Shop {
    #[tool]
    async fn greet(&self, ask: Ask) -> Result<String, Halt> {
        name(&ask).await
    }

    #[tool]
    async fn is_cancelled(ask: Ask, context: RequestContext<RoleServer>) -> Result<String, Halt> {
        ask.confirm("sure", "m").await.map(|()| context.ct.is_cancelled().to_string())
    }

    #[tool]
    async fn until_cancelled(context: RequestContext<RoleServer>) {
        context.ct.cancelled().await;
        WAS_CANCELLED.set(true);
    }

    #[tool]
    fn by_hand(RequestState(state): RequestState) -> Result<CallToolResponse, ErrorData> {
        match state {
            None => Ok(InputRequiredResult::from_request_state("theirs").into()),
            Some(state) => Err(ErrorData::invalid_request(state, None)),
        }
    }
}

#[prompt_router]
impl Shop {
    #[prompt(name = "greet")]
    async fn greeting(&self, ask: Ask) -> Result<Vec<PromptMessage>, ErrorData> {
        Ok(vec![PromptMessage::new_text(Role::User, name(&ask).await?)])
    }
}

#[tool_handler]
#[prompt_handler]
impl ServerHandler for Shop {
    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let text = if request.uri == "shop://guest" {
            name(&Ask::of(&context)?).await?
        } else {
            "public".to_owned()
        };
        let mut result = ReadResourceResult::new(vec![ResourceContents::text(text, request.uri)]);
        (result.ttl_ms, result.cache_scope) = (Some(60_000), Some(CacheScope::Public));
        Ok(result.into())
    }
}

async fn shop(revision: Revision) -> Wire {
    Wire::to(this_way(Dialogs::local_user()).wrap(Shop), revision).await
}

#[both_ways]
async fn prompts_and_resources_ask_as_tools_do() {
    let calls = [
        ("prompts/get", json!({ "name": "greet" }), "/result/messages/0/content/text"),
        ("resources/read", json!({ "uri": "shop://guest" }), "/result/contents/0/text"),
    ];
    for &revision in Revision::ALL {
        for (method, params, place) in &calls {
            let mut wire = shop(revision).await;
            assert_eq!(
                wire.dialog_of(method, params.clone(), async |_| table("Ada", 2)).await.end.pointer(place),
                Some(&json!("Ada"))
            );
            let declined = wire.dialog_of(method, params.clone(), async |_| action("decline")).await.end;
            assert_eq!(
                declined["error"],
                json!({ "code": -1, "message": Halt::Declined.to_string(), "data": { "elicit/halt": "declined" } })
            );
        }
    }
}

#[both_ways]
async fn a_resource_that_used_answers_is_not_cacheable() {
    for (uri, expected) in
        [("shop://guest", json!([0, "private"])), ("shop://menu", json!([60_000, "public"]))]
    {
        let end = shop(NEWEST)
            .await
            .dialog_of("resources/read", json!({ "uri": uri }), async |_| table("Ada", 2))
            .await
            .end;
        assert_eq!(json!([end["result"]["ttlMs"], end["result"]["cacheScope"]]), expected);
    }
}

#[both_ways]
async fn a_state_is_bound_to_its_method() {
    let (mut wire, params) = (shop(NEWEST).await, json!({ "name": "greet" }));
    let first = wire.call(params.clone()).await;
    wire.start("prompts/get", again(params, &first, json!({ "table": table("Ada", 2) }))).await;
    assert!(text(&wire.next().await).starts_with("Invalid or expired requestState"));
}

#[both_ways]
async fn other_handlers_keep_their_states_and_need_no_caller() {
    let dialogs = this_way(Dialogs::authenticated(|_| None::<Principal>));
    let (mut wire, params) = (Wire::to(dialogs.wrap(Shop), NEWEST).await, json!({ "name": "by_hand" }));
    let first = wire.call(params.clone()).await;
    assert_eq!(text(&wire.call(again(params, &first, json!({}))).await), "theirs");
    assert!(
        text(&shop(NEWEST).await.call(again(json!({ "name": "greet" }), &first, json!({}))).await)
            .starts_with("Invalid or expired")
    );
}

#[both_ways]
async fn ask_on_an_unwrapped_server_fails_with_the_line_to_write() {
    let end = Wire::to(Shop, NEWEST).await.call(json!({ "name": "greet" })).await;
    assert!(text(&end).contains("`dialogs.wrap(server)`"));
}

#[tokio::test]
async fn a_server_that_was_wrapped_twice_still_asks_once() {
    for way in Way::all() {
        let twice = this_way(Dialogs::anonymous()).wrap(this_way(Dialogs::local_user()).wrap(Shop));
        let ada = || json!({ "name": "Ada" });
        let mut client = Client::new(twice, way).accept("table", ada()).accept("table", ada());
        assert_eq!(client.call_tool("greet", json!({})).await.text(), "Ada");
        assert_eq!(client.get_prompt("greet", json!({})).await.text(), "Ada");
    }
}

#[both_ways]
async fn where_wrappers_nest_the_rule_of_each_about_callers_holds() {
    let (open, closed) =
        (this_way(Dialogs::anonymous()), this_way(Dialogs::authenticated(|_| None::<Principal>)));
    for (outer, inner) in [(&open, &closed), (&closed, &open)] {
        let mut client = Client::new(outer.wrap(inner.wrap(Shop)), NEWEST).http(axum::http::Request::new(()));
        assert_eq!(
            client.call_tool("greet", json!({})).await.text(),
            "This request needs a signed-in caller"
        );
    }
}

#[both_ways]
async fn the_wrapper_forwards_what_cannot_ask() {
    let listed = async |mut wire: Wire| {
        wire.start("tools/list", json!({})).await;
        wire.start("prompts/list", json!({})).await;
        let mut lists = [wire.next().await, wire.next().await];
        lists.sort_by_key(|list| list["id"].as_u64());
        lists
    };
    let (wrapped, bare) = (listed(shop(NEWEST).await).await, listed(Wire::to(Shop, NEWEST).await).await);
    assert_eq!((&wrapped, &bare[1]["result"]["prompts"][0]["name"]), (&bare, &json!("greet")));
}

#[both_ways(start_paused = true)]
async fn a_handlers_token_fires_when_its_call_is_cancelled_and_not_when_a_round_ends() {
    let mut wire = shop(NEWEST).await;
    let params = json!({ "name": "is_cancelled" });
    let end = wire.dialog_of("tools/call", params, async |_| crate::wire::yes()).await.end;
    assert_eq!(text(&end), "false");

    wire.start("tools/call", json!({ "name": "until_cancelled" })).await;
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    assert!(!WAS_CANCELLED.get());
    wire.cancel_call().await;
    crate::support::eventually(async || WAS_CANCELLED.get()).await;
}
