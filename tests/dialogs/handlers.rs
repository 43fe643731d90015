//! Tools, prompts and resources as rmcp's macros make them, beside handlers that know nothing of us.

use elicit_runtime::protocol::Revision;
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::handler::server::router::prompt::PromptRouter;
use rmcp::handler::server::tool::{RequestState, ToolRouter};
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

use crate::server::{Table, table};
use crate::wire::{NEWEST, Wire, action, again, text};

pub(crate) struct Shop {
    dialogs: Dialogs,
    tools: ToolRouter<Self>,
    prompts: PromptRouter<Self>,
}

impl Shop {
    pub(crate) fn new(dialogs: Dialogs) -> Self {
        Self {
            tools: dialogs.tools(Self::tool_router()),
            prompts: dialogs.prompts(Self::prompt_router()),
            dialogs,
        }
    }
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

#[tool_handler(router = self.tools)]
#[prompt_handler(router = self.prompts)]
impl ServerHandler for Shop {
    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let read = async |ask: Ask, uri: String| {
            let text = if uri == "shop://guest" { name(&ask).await? } else { "public".to_owned() };
            let mut result = ReadResourceResult::new(vec![ResourceContents::text(text, uri)]);
            (result.ttl_ms, result.cache_scope) = (Some(60_000), Some(CacheScope::Public));
            Ok(result)
        };
        self.dialogs.resource(request, context, read).await
    }
}

async fn shop(revision: Revision) -> Wire {
    Wire::to(Shop::new(Dialogs::local_user()), revision).await
}

#[tokio::test]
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

#[tokio::test]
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

#[tokio::test]
async fn a_state_is_bound_to_its_method() {
    let (mut wire, params) = (shop(NEWEST).await, json!({ "name": "greet" }));
    let first = wire.call(params.clone()).await;
    wire.start("prompts/get", again(params, &first, json!({ "table": table("Ada", 2) }))).await;
    assert!(text(&wire.next().await).starts_with("Invalid or expired requestState"));
}

#[tokio::test]
async fn other_handlers_keep_their_states_and_need_no_caller() {
    let dialogs = Dialogs::authenticated(|_| None::<elicit_runtime::staging::Principal>);
    let (mut wire, params) = (Wire::to(Shop::new(dialogs), NEWEST).await, json!({ "name": "by_hand" }));
    let first = wire.call(params.clone()).await;
    assert_eq!(text(&wire.call(again(params, &first, json!({}))).await), "theirs");
    assert!(
        text(&shop(NEWEST).await.call(again(json!({ "name": "greet" }), &first, json!({}))).await)
            .starts_with("Invalid or expired")
    );
}

#[tokio::test]
async fn ask_on_an_unwrapped_router_fails_with_the_line_to_write() {
    let unwrapped = Shop { tools: Shop::tool_router(), ..Shop::new(Dialogs::local_user()) };
    let end = Wire::to(unwrapped, NEWEST).await.call(json!({ "name": "greet" })).await;
    assert!(text(&end).contains("`Dialogs::local_user().tools(Self::tool_router())`"));
}

#[tokio::test]
async fn a_router_that_was_wrapped_twice_still_asks_once() {
    let (dialogs, once) = (Dialogs::local_user(), Shop::new(Dialogs::local_user()));
    let twice = Shop { tools: dialogs.tools(once.tools), prompts: dialogs.prompts(once.prompts), dialogs };
    let ada = || json!({ "name": "Ada" });
    let mut client =
        elicit_runtime::testing::Client::new(twice, NEWEST).accept("table", ada()).accept("table", ada());
    assert_eq!(client.call_tool("greet", json!({})).await.text(), "Ada");
    assert_eq!(client.get_prompt("greet", json!({})).await.text(), "Ada");
}
