//! The wrappers that run a handler inside a round, and the extractor that hands it its [`Ask`].

use std::sync::Arc;

use rmcp::handler::server::common::{AsRequestContext, FromContextPart};
use rmcp::handler::server::prompt::PromptContext;
use rmcp::handler::server::router::prompt::PromptRouter;
use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::model::{
    CacheScope, InputRequest, InputRequests, InputRequiredResult, InputResponses, JsonObject,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};

use super::client::RmcpClient;
use super::errors::as_tool_result;
use super::request::to_request;
use crate::dialog::adapter::{Call, Outcome, Round};
use crate::dialog::{Ask, Dialogs, Halt};
use crate::protocol::{Capabilities, Revision, WireError};

/// What a wrapper leaves in the request's extensions.
#[derive(Clone)]
struct Offered(Result<Ask, WireError>);

impl<C: AsRequestContext> FromContextPart<C> for Ask {
    fn from_context_part(context: &mut C) -> Result<Self, ErrorData> {
        const UNWRAPPED: &str = "This handler takes `Ask`, but its router is not wrapped. Keep \
            `Dialogs::local_user().tools(Self::tool_router())` in a field, and name that in `#[tool_handler(router = self.field)]`. \
            For prompts, use `.prompts(Self::prompt_router())`";
        let offered =
            context.as_request_context().extensions.get::<Offered>().ok_or(WireError::internal(UNWRAPPED))?;
        Ok(offered.0.clone()?)
    }
}

impl Dialogs {
    /// Lets this router's tools take [`Ask`], and leaves its other tools as they are. Wrap a router once, and keep it.
    pub fn tools<S: Send + Sync + 'static>(&self, mut router: ToolRouter<S>) -> ToolRouter<S> {
        for route in router.map.values_mut() {
            let (dialogs, handler) = (self.clone(), Arc::clone(&route.call));
            route.call = Arc::new(move |mut call: ToolCallContext<'_, S>| {
                if is_in_a_round(&call) {
                    return handler(call);
                }
                let retry = (&mut call.request_state, &mut call.input_responses);
                let round = dialogs.rmcp_round(
                    "tools/call",
                    &call.name,
                    call.arguments.as_ref(),
                    retry,
                    &call.request_context,
                );
                let handler = Arc::clone(&handler);
                Box::pin(async move {
                    reply(round.run(|ask| handler(offer(call, ask))).await?).or_else(as_tool_result)
                })
            });
        }
        router
    }

    /// Lets this router's prompts take [`Ask`], as [`tools`](Self::tools) does.
    pub fn prompts<S: Send + Sync + 'static>(&self, mut router: PromptRouter<S>) -> PromptRouter<S> {
        for route in router.map.values_mut() {
            let (dialogs, handler) = (self.clone(), Arc::clone(&route.get));
            route.get = Arc::new(move |mut call: PromptContext<'_, S>| {
                if is_in_a_round(&call) {
                    return handler(call);
                }
                let retry = (&mut call.request_state, &mut call.input_responses);
                let round = dialogs.rmcp_round(
                    "prompts/get",
                    &call.name,
                    call.arguments.as_ref(),
                    retry,
                    &call.context,
                );
                let handler = Arc::clone(&handler);
                Box::pin(async move { reply(round.run(|ask| handler(offer(call, ask))).await?) })
            });
        }
        router
    }

    /// Reads a resource that may ask. Call it from `read_resource`; `read` gets an [`Ask`] and the URI.
    /// A result that used answers is marked as not to be cached.
    pub async fn resource<F: Future<Output = Result<ReadResourceResult, Halt>>>(
        &self,
        mut request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
        read: impl FnOnce(Ask, String) -> F,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let retry = (&mut request.request_state, &mut request.input_responses);
        let round = self.rmcp_round("resources/read", &request.uri, None, retry, &context);
        let mut outcome = round.run(|ask| async { Ok(read(ask?, request.uri).await?.into()) }).await?;
        if let Outcome::Done { output: Ok(ReadResourceResponse::Complete(result)), asked: true } =
            &mut outcome
        {
            (result.ttl_ms, result.cache_scope) = (Some(0), Some(CacheScope::Private));
        }
        reply(outcome)
    }

    fn rmcp_round(
        &self,
        method: &str,
        target: &str,
        arguments: Option<&JsonObject>,
        (state, responses): (&mut Option<String>, &mut Option<InputResponses>),
        context: &RequestContext<RoleServer>,
    ) -> Round {
        let modes = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        self.round(Call {
            method,
            target,
            arguments,
            state,
            responses,
            http: context.extensions.get(),
            revision: context.protocol_version().and_then(|version| Revision::of(version.as_str())),
            capabilities: modes
                .map(|modes| Capabilities::declared(modes.form.is_some(), modes.url.is_some()))
                .unwrap_or_default(),
            client: Box::new(RmcpClient::new(context)),
        })
    }
}

/// Where a wrapped router was merged into another and wrapped again, the outer wrapper serves.
fn is_in_a_round(call: &impl AsRequestContext) -> bool {
    call.as_request_context().extensions.get::<Offered>().is_some()
}

fn offer<C: AsRequestContext>(mut call: C, ask: Result<Ask, WireError>) -> C {
    call.as_request_context_mut().extensions.insert(Offered(ask));
    call
}

fn reply<R: From<InputRequiredResult>>(outcome: Outcome<Result<R, ErrorData>>) -> Result<R, ErrorData> {
    match outcome {
        Outcome::Done { output, .. } => output,
        Outcome::InputRequired { requests, state } => {
            let mut converted = InputRequests::new();
            for (key, request) in requests {
                let request = to_request(&request, Revision::V2026_07_28).map_err(Halt::from)?;
                converted.insert(key, InputRequest::Elicitation(request));
            }
            Ok(InputRequiredResult::new((!converted.is_empty()).then_some(converted), Some(state)).into())
        }
    }
}
