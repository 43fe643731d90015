//! A call of a tool on a server that has a guard.

use std::io::Write;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ContentBlock, ErrorCode, JsonObject, PaginatedRequestParams,
    ServerCapabilities,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::client::{RmcpClient, offered};
use super::connection::Connection;
use super::errors::as_tool_result;
use super::response::{reply, says_call_again};
use crate::dialog::adapter::{Offer, Serving};
use crate::dialog::{Dialogs, Halt};
use crate::guard::{Admitted, Gate, Passes, Rules};
use crate::protocol::WireError;

type Context = RequestContext<RoleServer>;

/// A list of tools that has not ended by then goes round in circles.
const MOST_PAGES: usize = 1000;

const OUT_OF_REACH: &str = "A guard covers only the tools of the server that is wrapped, and not those that rmcp's `Router` adds around it. Put every tool into your server, and write `dialogs.wrap(server).serve(transport)` with nothing in between";

/// Whether rmcp's `Router` is known not to be around the server. It cannot be served on HTTP, or by our own `serve`.
pub(super) fn is_outermost(context: &Context) -> bool {
    context.extensions.get::<Connection>().is_some()
        || context.extensions.get::<http::request::Parts>().is_some()
}

/// A `Router` runs its own tools, and nothing tells us that it is there. Where one could be, a guard that has no tool
/// to cover refuses the client. Any other says so on stderr, since a server on stdio seldom has a log.
pub(super) fn check_reach(
    dialogs: &Dialogs,
    is_outermost: bool,
    declared: &ServerCapabilities,
) -> Result<(), WireError> {
    if is_outermost || Rules::of(dialogs).is_none() {
        return Ok(());
    }
    _ = writeln!(std::io::stderr(), "{OUT_OF_REACH}");
    if declared.tools.is_some() { Ok(()) } else { Err(WireError::internal(OUT_OF_REACH)) }
}

pub(super) async fn call_tool<S: ServerHandler>(
    rules: &Rules,
    server: Arc<S>,
    mut serving: Serving,
    mut request: CallToolRequestParams,
    context: Context,
) -> Result<CallToolResponse, ErrorData> {
    let arguments = request.arguments.as_mut().map_or_default(std::mem::take);
    let annotations = Box::pin(annotations(&*server, &request.name, &context));
    let gate = Gate::judge(rules, &mut serving, std::any::type_name::<S>(), arguments, annotations).await;
    let guarded = |offer: Offer| async move {
        let passes = gate.passes.clone();
        let remark = admit(gate, &offer, &mut request).await?;
        let context = RmcpClient::of_open_call(&offer, context);
        let mut response = server.call_tool(request, offered(context, offer)).await?;
        let_back_in(&passes, &mut response).await?;
        if let CallToolResponse::Complete(result) = &mut response {
            result.content.extend(remark.map(ContentBlock::text));
        }
        Ok(response)
    };
    reply(serving.run_cloned(|offer| async { guarded(offer).await.or_else(as_tool_result) }).await?)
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

/// Gives the request its arguments back once the tool may run. Gives a remark for its result.
async fn admit(
    gate: Gate,
    offer: &Offer,
    request: &mut CallToolRequestParams,
) -> Result<Option<String>, Halt> {
    let (arguments, remark) = match gate.admit(offer, &mut request.request_state).await? {
        Admitted::Unasked(arguments) => (Arc::unwrap_or_clone(arguments), None),
        Admitted::Agreed { arguments, remark } => {
            // The tool has asked nothing yet, and the person has not seen these.
            request.input_responses = None;
            (arguments, remark)
        }
    };
    request.arguments = request.arguments.take().map(|_| arguments);
    Ok(remark)
}

/// Sees to it that a tool which has not finished is not asked about again.
async fn let_back_in(passes: &Passes, response: &mut CallToolResponse) -> Result<(), Halt> {
    match response {
        CallToolResponse::InputRequired(round) => passes.issue(&mut round.request_state).await,
        CallToolResponse::Complete(result) if says_call_again(result) => passes.expect_call_again().await,
        _ => Ok(()),
    }
}
