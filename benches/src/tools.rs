//! The servers of the races: one with dialogs, and its like by hand.

use elicit_runtime::rmcp::Wrapped;
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use garde::Validate;
use rmcp::handler::server::tool::{ToolCallContext, ToolRoute, ToolRouter};
use rmcp::model::{CallToolRequestParams, CallToolResponse, JsonObject, Tool};
use rmcp::schemars::{self, JsonSchema};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;
use serde_json::json;

use crate::by_hand::{self, States};
use crate::profile::Profile;

pub(crate) const PROFILE_MESSAGE: &str = "Tell us about your team";
pub(crate) const ORDER_MESSAGE: &str = "Which order is this for?";

#[derive(Elicit, Deserialize, JsonSchema, Validate)]
pub(crate) struct Order {
    #[elicit(min_length = 1, max_length = 20)]
    #[garde(length(chars, min = 1, max = 20))]
    #[schemars(title = "Reference")]
    reference: String,
}

pub(crate) fn receipt(profile: &Profile, order: &Order) -> String {
    format!("{} seats for {} under {}", profile.seats, profile.name, order.reference)
}

pub struct Server(ToolRouter<Self>);

impl Server {
    /// `sign_up` asks two questions, `quiz` as many as its argument says, `pay` waits for an approval, and `count` asks nothing.
    pub fn with_dialogs(dialogs: &Dialogs) -> Wrapped<Self> {
        let sign_up = async |_: JsonObject, ask: Ask| {
            let profile = ask.form("profile", PROFILE_MESSAGE).await?;
            let order = ask.form("order", ORDER_MESSAGE).await?;
            Ok::<_, Halt>(receipt(&profile, &order))
        };
        let pay = async |ask: Ask| {
            ask.approve("pay", "Pay the bill", json!({ "amount": 120 })).await.map(|paid| paid.to_string())
        };
        let quiz = async |arguments: JsonObject, ask: Ask| {
            for number in 0..arguments["questions"].as_u64().unwrap() {
                ask.confirm(&number.to_string(), "Go on?").await?;
            }
            Ok::<_, Halt>("done".to_owned())
        };
        let router = counting()
            .with_route(ToolRoute::new(tool("sign_up"), sign_up))
            .with_route(ToolRoute::new(tool("quiz"), quiz));
        dialogs.wrap(Self(router.with_route(ToolRoute::new(tool("pay"), pay))))
    }

    pub fn by_hand(states: States) -> Self {
        let sign_up = ToolRoute::new_dyn(tool("sign_up"), move |call| {
            Box::pin(async move { by_hand::in_rounds(&call, states) })
        });
        Self(counting().with_route(sign_up))
    }

    pub fn awaiting_by_hand() -> Self {
        Self(counting().with_route(ToolRoute::new(tool("sign_up"), by_hand::awaiting)))
    }
}

fn counting() -> ToolRouter<Server> {
    ToolRouter::new()
        .with_route(ToolRoute::new(tool("count"), async |arguments: JsonObject| arguments.len().to_string()))
}

impl ServerHandler for Server {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.0.call(ToolCallContext::new(self, request, context)).await
    }
}

fn tool(name: &'static str) -> Tool {
    Tool::new(name, "", JsonObject::new())
}
