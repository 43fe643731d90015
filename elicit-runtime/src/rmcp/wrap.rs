//! The server around a server, which gives its handlers their [`Ask`].

use std::sync::Arc;

use futures_util::FutureExt;
use rmcp::handler::server::common::{AsRequestContext, FromContextPart};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    InputResponses, JsonObject, ReadResourceRequestParams, ReadResourceResponse,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::client::{RmcpClient, capabilities, revision};
use super::errors::as_tool_result;
use super::forward::forward;
use super::response::reply;
use crate::dialog::adapter::{Call, Offer, Outcome, Serving};
use crate::dialog::{Ask, Dialogs};
use crate::protocol::WireError;

type Context = RequestContext<RoleServer>;

/// A server whose tools, prompts and resources may ask. Made by [`Dialogs::wrap`], and cheap to clone.
pub struct Wrapped<S> {
    dialogs: Dialogs,
    /// A suspended handler borrows from this, and outlives its call.
    server: Arc<S>,
}

impl Dialogs {
    /// Lets the handlers of `server` take [`Ask`]. Calls that ask nothing pass through as they are.
    ///
    /// ```no_run
    /// # use rmcp::{ServerHandler, ServiceExt, transport::stdio};
    /// # struct Server;
    /// # impl ServerHandler for Server {}
    /// # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    /// elicit_runtime::Dialogs::local_user().wrap(Server).serve(stdio()).await?.waiting().await?;
    /// # Ok(()) }
    /// ```
    pub fn wrap<S: ServerHandler>(&self, server: S) -> Wrapped<S> {
        Wrapped { dialogs: self.clone(), server: Arc::new(server) }
    }
}

impl Ask {
    /// The `Ask` of a call, for code that has no extractor, such as `read_resource`.
    pub fn of(context: &Context) -> Result<Self, ErrorData> {
        const UNWRAPPED: WireError = WireError::internal(
            "This handler takes `Ask`, but its server is not wrapped. Serve `Dialogs::local_user().wrap(server)` in its place",
        );
        Ok(context.extensions.get::<Offer>().ok_or(UNWRAPPED)?.ask()?)
    }
}

impl<C: AsRequestContext> FromContextPart<C> for Ask {
    fn from_context_part(context: &mut C) -> Result<Self, ErrorData> {
        Self::of(context.as_request_context())
    }
}

impl<S: ServerHandler> Wrapped<S> {
    fn serving(
        &self,
        method: &str,
        target: &str,
        arguments: Option<&JsonObject>,
        (state, responses): (&mut Option<String>, &mut Option<InputResponses>),
        context: &Context,
    ) -> Serving {
        let dialogs = &self.dialogs;
        #[cfg(feature = "testing")]
        let rehearsed = crate::testing::Rehearsal::adopt(dialogs, context);
        #[cfg(feature = "testing")]
        let dialogs = rehearsed.as_ref().unwrap_or(dialogs);

        let http = context.extensions.get();
        if let Some(request) = http {
            dialogs.warn_of_an_unbound_session(request);
        }
        dialogs.serve(Call {
            server: std::any::type_name::<S>(),
            method,
            target,
            arguments,
            state,
            responses,
            http,
            within: context.extensions.get(),
            revision: revision(context),
            capabilities: capabilities(context),
            cancelled: context.ct.clone(),
            client: Box::new(RmcpClient::new(context)),
        })
    }
}

/// The context that a handler gets.
pub(super) fn offered(mut context: Context, offer: Offer) -> Context {
    context.ct = offer.cancelled();
    context.extensions.insert(offer);
    context
}

/// A method that a later rmcp adds would silently get its default, so the lint fails the build instead.
#[warn(clippy::missing_trait_methods)]
impl<S: ServerHandler> ServerHandler for Wrapped<S> {
    fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: Context,
    ) -> impl Future<Output = Result<CallToolResponse, ErrorData>> + '_ {
        let retry = (&mut request.request_state, &mut request.input_responses);
        let serving = self.serving("tools/call", &request.name, request.arguments.as_ref(), retry, &context);
        let server = Arc::clone(&self.server);
        if self.dialogs.is_guarded() {
            return super::guard::call_tool(server, serving, request, context).boxed().left_future();
        }
        let call = async move |offer| {
            server.call_tool(request, offered(context, offer)).await.or_else(as_tool_result)
        };
        serving.run(call).map(|outcome| reply(outcome?)).right_future()
    }

    fn get_prompt(
        &self,
        mut request: GetPromptRequestParams,
        context: Context,
    ) -> impl Future<Output = Result<GetPromptResponse, ErrorData>> + '_ {
        let retry = (&mut request.request_state, &mut request.input_responses);
        let serving = self.serving("prompts/get", &request.name, request.arguments.as_ref(), retry, &context);
        let server = Arc::clone(&self.server);
        let get = async move |offer| server.get_prompt(request, offered(context, offer)).await;
        serving.run(get).map(|outcome| reply(outcome?))
    }

    fn read_resource(
        &self,
        mut request: ReadResourceRequestParams,
        context: Context,
    ) -> impl Future<Output = Result<ReadResourceResponse, ErrorData>> + '_ {
        let retry = (&mut request.request_state, &mut request.input_responses);
        let serving = self.serving("resources/read", &request.uri, None, retry, &context);
        let server = Arc::clone(&self.server);
        let read = async move |offer| server.read_resource(request, offered(context, offer)).await;
        serving.run(read).map(|outcome| {
            let mut outcome = outcome?;
            if let Outcome::Done { output: Ok(ReadResourceResponse::Complete(result)), asked: true } =
                &mut outcome
            {
                (result.ttl_ms, result.cache_scope) = (Some(0), Some(CacheScope::Private));
            }
            reply(outcome)
        })
    }

    forward!(server);
}

impl<S> Clone for Wrapped<S> {
    fn clone(&self) -> Self {
        Self { dialogs: self.dialogs.clone(), server: Arc::clone(&self.server) }
    }
}

impl<S> std::fmt::Debug for Wrapped<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Wrapped").field("dialogs", &self.dialogs).finish_non_exhaustive()
    }
}
