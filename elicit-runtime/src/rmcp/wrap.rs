//! The server around a server, which gives its handlers their [`Ask`].

use std::sync::{Arc, OnceLock};

use futures_util::FutureExt;
use rmcp::handler::server::common::{AsRequestContext, FromContextPart};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, DiscoverResult, GetPromptRequestParams,
    GetPromptResponse, InitializeRequestParams, InitializeResult, InputResponses, JsonObject,
    ReadResourceRequestParams, ReadResourceResponse, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::client::{RmcpClient, capabilities, offered, revision};
use super::errors::as_tool_result;
use super::forward::forward;
use super::guard::{check_reach, is_outermost};
use super::response::reply;
use super::sessions::refusal_of_an_unbound_session;
use crate::dialog::adapter::{Call, Offer, Outcome, Serving};
use crate::dialog::{Ask, Dialogs, NOT_FINISHED};
use crate::guard::Rules;
use crate::protocol::WireError;

type Context = RequestContext<RoleServer>;

/// A server whose tools, prompts and resources may ask. Made by [`Dialogs::wrap`], and cheap to clone.
pub struct Wrapped<S> {
    pub(super) dialogs: Dialogs,
    /// A suspended handler borrows from this, and outlives its call.
    server: Arc<S>,
    /// The server's type and name, which tell it from others at the same address.
    kind: Arc<OnceLock<String>>,
}

impl Dialogs {
    /// Lets the handlers of `server` take [`Ask`]. Calls that ask nothing pass through as they are.
    ///
    /// ```no_run
    /// # use rmcp::{ServerHandler, transport::stdio};
    /// # struct Server;
    /// # impl ServerHandler for Server {}
    /// # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    /// elicit_runtime::Dialogs::local_user().wrap(Server).serve(stdio()).await?.waiting().await?;
    /// # Ok(()) }
    /// ```
    pub fn wrap<S: ServerHandler>(&self, server: S) -> Wrapped<S> {
        Rules::of(self).into_iter().for_each(Rules::note_use);
        Wrapped { dialogs: self.clone(), server: Arc::new(server), kind: Arc::default() }
    }
}

impl Ask {
    /// The `Ask` of a call, for code that has no extractor, such as `read_resource`.
    pub fn of(context: &Context) -> Result<Self, ErrorData> {
        Ok(offer(context)?.ask()?)
    }
}

fn offer(context: &Context) -> Result<&Offer, WireError> {
    context.extensions.get().ok_or(WireError::internal(
        "This handler takes `Ask`, but its server is not wrapped. Serve `dialogs.wrap(server)` in its place, or `dialogs.http(server)` over HTTP",
    ))
}

impl<C: AsRequestContext> FromContextPart<C> for Ask {
    fn from_context_part(context: &mut C) -> Result<Self, ErrorData> {
        Ok(offer(context.as_request_context())?.ask_ahead()?)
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
        let rehearsed = super::rehearsal::Rehearsal::adopt(dialogs, context);
        #[cfg(feature = "testing")]
        let dialogs = rehearsed.as_ref().unwrap_or(dialogs);

        let http = context.extensions.get();
        let mut serving = dialogs.serve(Call {
            server: self.kind.get_or_init(|| {
                format!("{} {}", std::any::type_name::<S>(), self.server.get_info().server_info.name)
            }),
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
        });
        if let Some(refusal) = http.and_then(|request| refusal_of_an_unbound_session(dialogs, request)) {
            serving.origin.refusal = Some(refusal);
        }
        serving
    }

    /// Adds our sentences to the author's, if a call can end unfinished. Some clients have their model ignore any
    /// directive in a result, but not one in here.
    fn instruct(&self, instructions: &mut Option<String>) {
        let is_told = instructions.as_ref().is_some_and(|text| text.contains(NOT_FINISHED));
        if self.dialogs.0.approvals.pages.is_some() && !is_told {
            let ours = format!(
                "A call that needs the person's answer may end with \"{NOT_FINISHED}\", which is no failure. Then tell the person what waits, show them its link without opening it yourself, and call the tool again with exactly the same arguments at the time that the result names, which repeats nothing."
            );
            *instructions =
                Some(instructions.take().into_iter().chain([ours]).collect::<Vec<_>>().join("\n\n"));
        }
    }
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
        if let Some(rules) = Rules::of(&self.dialogs) {
            return super::guard::call_tool(rules, server, serving, request, context).boxed().left_future();
        }
        let call = async move |offer| {
            server.call_tool(request, offered(context, offer)).await.or_else(as_tool_result)
        };
        serving.run_cloned(call).map(|outcome| reply(outcome?)).right_future()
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
        serving.run_cloned(get).map(|outcome| reply(outcome?))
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
        serving.run_cloned(read).map(|outcome| {
            let mut outcome = outcome?;
            if let Outcome::Done { output: Ok(ReadResourceResponse::Complete(result)), asked: true } =
                &mut outcome
            {
                (result.ttl_ms, result.cache_scope) = (Some(0), Some(CacheScope::Private));
            }
            reply(outcome)
        })
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        let is_outermost = is_outermost(&context);
        let mut result = self.server.initialize(request, context).await?;
        check_reach(&self.dialogs, is_outermost, &result.capabilities)?;
        self.instruct(&mut result.instructions);
        Ok(result)
    }

    async fn discover(&self, context: Context) -> Result<DiscoverResult, ErrorData> {
        let is_outermost = is_outermost(&context);
        let mut result = self.server.discover(context).await?;
        check_reach(&self.dialogs, is_outermost, &result.capabilities)?;
        self.instruct(&mut result.instructions);
        Ok(result)
    }

    fn negotiate_initialize(&self, request: &InitializeRequestParams) -> Result<InitializeResult, ErrorData> {
        let mut result = self.server.negotiate_initialize(request)?;
        self.instruct(&mut result.instructions);
        Ok(result)
    }

    fn get_info(&self) -> ServerConfig {
        let mut info = self.server.get_info();
        self.instruct(&mut info.instructions);
        info
    }

    forward!(server);
}

impl<S> Clone for Wrapped<S> {
    fn clone(&self) -> Self {
        Self { dialogs: self.dialogs.clone(), server: Arc::clone(&self.server), kind: Arc::clone(&self.kind) }
    }
}

impl<S> std::fmt::Debug for Wrapped<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Wrapped").field("dialogs", &self.dialogs).finish_non_exhaustive()
    }
}
