//! The tool of two questions, written with rmcp and garde alone.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use garde::Validate;
use rmcp::ErrorData;
use rmcp::RoleServer;
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::{
    CallToolResponse, CallToolResult, ClientResult, ContentBlock, ElicitationAction, ElicitationSchema,
    InputRequest, InputRequiredResult, RequestStateCodec, SealOptions,
};
use rmcp::service::RequestContext;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::peers::garde_checked;
use crate::profile::Profile;
use crate::requests::rmcp_request;
use crate::tools::{ORDER_MESSAGE, Order, PROFILE_MESSAGE, Server, receipt};

static PROFILE: LazyLock<ElicitationSchema> =
    LazyLock::new(|| ElicitationSchema::from_type::<Profile>().unwrap());
static ORDER: LazyLock<ElicitationSchema> =
    LazyLock::new(|| ElicitationSchema::from_type::<Order>().unwrap());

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

/// For 2026-07-28.
pub(crate) fn in_rounds(
    call: &ToolCallContext<'_, Server>,
    states: States,
) -> Result<CallToolResponse, ErrorData> {
    static CODEC: LazyLock<RequestStateCodec> =
        LazyLock::new(|| RequestStateCodec::try_new([7; 32]).unwrap());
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
        can_ask(&call.request_context)?;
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

/// For the revisions before, where a handler waits for its answers. Unlike a dialog, it has no timeout,
/// sends no progress and ignores a cancellation.
pub(crate) async fn awaiting(context: RequestContext<RoleServer>) -> Result<String, ErrorData> {
    let ask = async |message, schema| {
        can_ask(&context)?;
        match context.peer.send_request(rmcp_request(message, schema).into()).await.map_err(refused)? {
            ClientResult::ElicitResult(result) if result.action == ElicitationAction::Accept => {
                Ok(result.content.unwrap_or_default())
            }
            _ => Err(refused(())),
        }
    };
    let profile = checked(&ask(PROFILE_MESSAGE, PROFILE.clone()).await?)?;
    Ok(receipt(&profile, &checked(&ask(ORDER_MESSAGE, ORDER.clone()).await?)?))
}

fn can_ask(context: &RequestContext<RoleServer>) -> Result<(), ErrorData> {
    context.client_capabilities().and_then(|client| client.elicitation).map(drop).ok_or_else(|| refused(()))
}

fn accepted<T: DeserializeOwned + Validate<Context = ()>>(result: Option<&Value>) -> Result<T, ErrorData> {
    checked(&result.filter(|result| result["action"] == "accept").ok_or_else(|| refused(()))?["content"])
}

fn checked<T: DeserializeOwned + Validate<Context = ()>>(content: &Value) -> Result<T, ErrorData> {
    garde_checked(T::deserialize(content).map_err(refused)?).map_err(refused)
}

fn refused<E>(_: E) -> ErrorData {
    ErrorData::invalid_params("refused", None)
}
