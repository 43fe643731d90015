//! One tool that asks two questions, written with `Ask` and by hand.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use garde::Validate;
use rmcp::handler::server::tool::{ToolCallContext, ToolRoute, ToolRouter};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitRequest,
    ElicitRequestParams, ElicitationSchema, InputRequest, InputRequiredResult, JsonObject, RequestStateCodec,
    SealOptions, Tool,
};
use rmcp::schemars::{self, JsonSchema};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::peers::garde_checked;
use crate::profile::Profile;

pub const PROFILE_MESSAGE: &str = "Tell us about your team";
const ORDER_MESSAGE: &str = "Which order is this for?";

#[derive(Elicit, Deserialize, JsonSchema, Validate)]
struct Order {
    #[elicit(min_length = 1, max_length = 20)]
    #[garde(length(chars, min = 1, max = 20))]
    #[schemars(title = "Reference")]
    reference: String,
}

fn receipt(profile: &Profile, order: &Order) -> String {
    format!("{} seats for {} under {}", profile.seats, profile.name, order.reference)
}

pub struct Server(ToolRouter<Self>);

impl Server {
    /// Also has the tool `pay`, which waits for an approval.
    pub fn with_dialogs(dialogs: &Dialogs) -> Self {
        let sign_up = async |_: JsonObject, ask: Ask| {
            let profile = ask.form("profile", PROFILE_MESSAGE).await?;
            let order = ask.form("order", ORDER_MESSAGE).await?;
            Ok::<_, Halt>(receipt(&profile, &order))
        };
        let pay = async |ask: Ask| {
            ask.approve("pay", "Pay the bill", json!({ "amount": 120 })).await.map(|paid| paid.to_string())
        };
        let router = ToolRouter::new().with_route(ToolRoute::new(tool("sign_up"), sign_up));
        Self(dialogs.tools(router.with_route(ToolRoute::new(tool("pay"), pay))))
    }

    pub fn by_hand(states: States) -> Self {
        let sign_up = ToolRoute::new_dyn(tool("sign_up"), move |call| {
            Box::pin(async move { sign_up_by_hand(&call, states) })
        });
        Self(ToolRouter::new().with_route(sign_up))
    }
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

/// How the tool by hand treats its states. It binds them to the call and a time either way. Unlike a
/// dialog, it neither hides them nor notices a changed question.
#[derive(Clone, Copy, PartialEq)]
pub enum States {
    /// The least that works: one state, after the first answer, which can be used again.
    Replayable,
    /// As in a dialog, an answer counts only with the state of its question, and only once.
    SingleUse,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    #[serde(skip_serializing_if = "Option::is_none")]
    nonce: Option<u64>,
    profile: Option<Profile>,
}

fn sign_up_by_hand(
    call: &ToolCallContext<'_, Server>,
    states: States,
) -> Result<CallToolResponse, ErrorData> {
    static CODEC: LazyLock<RequestStateCodec> =
        LazyLock::new(|| RequestStateCodec::try_new([7; 32]).unwrap());
    static PROFILE: LazyLock<ElicitationSchema> =
        LazyLock::new(|| ElicitationSchema::from_type::<Profile>().unwrap());
    static ORDER: LazyLock<ElicitationSchema> =
        LazyLock::new(|| ElicitationSchema::from_type::<Order>().unwrap());
    static NEXT_NONCE: AtomicU64 = AtomicU64::new(0);
    static SPENT: LazyLock<Mutex<HashSet<Option<u64>>>> = LazyLock::new(Mutex::default);

    let single_use = states == States::SingleUse;
    let binding = || serde_json::to_vec(&("local", &call.name, &call.arguments)).map_err(refused);
    let seal = |profile| {
        let (binding, nonce) = (binding()?, single_use.then(|| NEXT_NONCE.fetch_add(1, Ordering::Relaxed)));
        let options = SealOptions::new().associated_data(&binding).ttl(Duration::from_mins(10));
        CODEC.seal_json_with(&State { nonce, profile }, &options).map_err(refused)
    };
    let ask = |key: &str, message, schema: &ElicitationSchema, state| {
        let client = call.request_context.client_capabilities();
        client.and_then(|client| client.elicitation).ok_or_else(|| refused(()))?;
        let request = InputRequest::Elicitation(rmcp_request(message, schema.clone()));
        Ok(InputRequiredResult::new(Some([(key.to_owned(), request)].into()), state).into())
    };

    let Some(responses) = &call.input_responses else {
        return ask("profile", PROFILE_MESSAGE, &PROFILE, single_use.then(|| seal(None)).transpose()?);
    };
    let state = match &call.request_state {
        Some(sealed) => CODEC.open_json_with(sealed, &binding()?).map_err(refused)?,
        None => State::default(),
    };
    if single_use && (state.nonce.is_none() || !SPENT.lock().unwrap().insert(state.nonce)) {
        return Err(refused(()));
    }
    match state.profile {
        None => ask("order", ORDER_MESSAGE, &ORDER, Some(seal(Some(accepted(responses.get("profile"))?))?)),
        Some(profile) => {
            let receipt = receipt(&profile, &accepted(responses.get("order"))?);
            Ok(CallToolResult::success(vec![ContentBlock::text(receipt)]).into())
        }
    }
}

fn accepted<T: DeserializeOwned + Validate<Context = ()>>(result: Option<&Value>) -> Result<T, ErrorData> {
    let result = result.filter(|result| result["action"] == "accept").ok_or_else(|| refused(()))?;
    garde_checked(T::deserialize(&result["content"]).map_err(refused)?).map_err(refused)
}

fn refused<E>(_: E) -> ErrorData {
    ErrorData::invalid_params("refused", None)
}

pub fn rmcp_request(message: &str, requested_schema: ElicitationSchema) -> ElicitRequest {
    let message = message.to_owned();
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema })
}

/// A request, without the two keywords that schemars puts at the root of a schema.
pub fn without_annotations(request: &impl Serialize) -> Value {
    let mut request = json!(request);
    let schema = request["params"]["requestedSchema"].as_object_mut().unwrap();
    schema.retain(|keyword, _| keyword != "$schema" && keyword != "title");
    request
}
