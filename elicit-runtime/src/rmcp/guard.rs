//! A call of a tool on a server that has a guard.

use std::sync::Arc;

use rmcp::model::{CallToolRequestParams, CallToolResponse, ErrorCode, JsonObject, PaginatedRequestParams};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::errors::as_tool_result;
use super::response::{reply, says_call_again};
use super::wrap::offered;
use crate::dialog::Halt;
use crate::dialog::adapter::{Offer, Serving};
use crate::dialog::guard::{Admitted, Gate, Passes};

type Context = RequestContext<RoleServer>;

/// A list of tools that has not ended by then goes round in circles.
const MOST_PAGES: usize = 1000;

pub(super) async fn call_tool<S: ServerHandler>(
    server: Arc<S>,
    mut serving: Serving,
    mut request: CallToolRequestParams,
    context: Context,
) -> Result<CallToolResponse, ErrorData> {
    let arguments = request.arguments.as_mut().map(std::mem::take).unwrap_or_default();
    let annotations = Box::pin(annotations(&*server, &request.name, &context));
    let gate = serving.gate(std::any::type_name::<S>(), arguments, annotations).await;
    let guarded = |offer| async move {
        let passes = admit(gate, &offer, &mut request).await?;
        let mut response = server.call_tool(request, offered(context, offer)).await?;
        let_back_in(&passes, &mut response).await?;
        Ok(response)
    };
    reply(serving.run(|offer| async { guarded(offer).await.or_else(as_tool_result) }).await?)
}

/// A server without rmcp's macros may know its tools only as a list.
async fn annotations(server: &impl ServerHandler, name: &str, context: &Context) -> Result<JsonObject, Halt> {
    let (mut tool, mut page) = (server.get_tool(name), Some(None));
    for _ in 0..MOST_PAGES {
        let Some(cursor) = page.filter(|_| tool.is_none()) else {
            let annotations = tool.and_then(|tool| tool.annotations).unwrap_or_default();
            return Ok(serde_json::from_value(serde_json::to_value(annotations)?)?);
        };
        let request = Some(PaginatedRequestParams::default().with_cursor(cursor));
        let listed = match server.list_tools(request, context.clone()).await {
            Err(error) if error.code == ErrorCode::METHOD_NOT_FOUND => return Ok(JsonObject::new()),
            listed => listed?,
        };
        (tool, page) =
            (listed.tools.into_iter().find(|tool| tool.name == name), listed.next_cursor.map(Some));
    }
    Err("the list of tools has no end".into())
}

/// Gives the request its arguments back once the tool may run.
async fn admit(gate: Gate, offer: &Offer, request: &mut CallToolRequestParams) -> Result<Passes, Halt> {
    let (arguments, passes) = match gate.admit(offer, &mut request.request_state).await? {
        Admitted::Unasked(arguments, passes) => (Arc::unwrap_or_clone(arguments), passes),
        Admitted::Agreed(arguments, passes) => {
            // The tool has asked nothing yet, and the person has not seen these.
            request.input_responses = None;
            (arguments, passes)
        }
    };
    request.arguments = request.arguments.take().map(|_| arguments);
    Ok(passes)
}

/// Sees to it that a tool which has not finished is not asked about again.
async fn let_back_in(passes: &Passes, response: &mut CallToolResponse) -> Result<(), Halt> {
    match response {
        CallToolResponse::InputRequired(round) => passes.issue(&mut round.request_state).await,
        CallToolResponse::Complete(result) if says_call_again(result) => passes.expect_call_again().await,
        _ => Ok(()),
    }
}
