//! Sampling and roots are no questions for a person. These plain rmcp handlers share the wrapped server.

use elicit_runtime::Halt;
use elicit_runtime::protocol::Revision;
use elicit_runtime::rmcp::to_request;
use rmcp::handler::server::tool::{InputResponses, RequestState};
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, InputRequiredResult};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, tool, tool_router};
use serde_json::{Value, json};

use crate::conformance::Conformance;
use crate::stateless::name_request;

/// Not one of Elicit's, so the wrapper must let it through.
const OWN_STATE: &str = "written by hand";

#[tool_router(router = by_hand, vis = "pub(crate)")]
impl Conformance {
    /// Asks the client's model
    #[tool]
    fn test_input_required_result_sampling(responses: InputResponses) -> Result<CallToolResponse, Halt> {
        gather(json!({ "capital_question": sampling() }), responses, None)
    }

    /// Asks for the client's roots
    #[tool]
    fn test_input_required_result_list_roots(responses: InputResponses) -> Result<CallToolResponse, Halt> {
        gather(json!({ "client_roots": roots() }), responses, None)
    }

    /// Asks for all three kinds of input at once, with a state of its own
    #[tool]
    fn test_input_required_result_multiple_inputs(
        RequestState(state): RequestState,
        InputResponses(responses): InputResponses,
    ) -> Result<CallToolResponse, Halt> {
        let name = to_request(&name_request()?, Revision::V2026_07_28)?;
        let requests = json!({ "user_name": name, "greeting": sampling(), "client_roots": roots() });
        let responses = responses.filter(|_| state.is_some_and(|state| state == OWN_STATE));
        gather(requests, InputResponses(responses), Some(OWN_STATE))
    }

    /// Asks the client's model, if the client has declared one
    #[tool]
    #[expect(clippy::needless_pass_by_value, reason = "rmcp extracts by value")]
    fn test_input_required_result_capabilities(
        context: RequestContext<RoleServer>,
        responses: InputResponses,
    ) -> Result<CallToolResponse, Halt> {
        let declared = context.client_capabilities().and_then(|capabilities| capabilities.sampling);
        declared.ok_or("This needs a client that can sample")?;
        Self::test_input_required_result_sampling(responses)
    }
}

fn sampling() -> Value {
    let message = json!({ "role": "user", "content": { "type": "text", "text": "Name a capital city" } });
    json!({ "method": "sampling/createMessage", "params": { "messages": [message], "maxTokens": 100 } })
}

fn roots() -> Value {
    json!({ "method": "roots/list", "params": {} })
}

/// Sends the requests until each has a response, and then gives those back as text.
fn gather(
    requests: Value,
    InputResponses(responses): InputResponses,
    state: Option<&str>,
) -> Result<CallToolResponse, Halt> {
    let requests: rmcp::model::InputRequests = serde_json::from_value(requests).map_err(Halt::failed)?;
    Ok(match responses.filter(|responses| requests.keys().all(|key| responses.contains_key(key))) {
        Some(responses) => {
            CallToolResult::success(vec![ContentBlock::text(json!(responses).to_string())]).into()
        }
        None => InputRequiredResult::new(Some(requests), state.map(str::to_owned)).into(),
    })
}
