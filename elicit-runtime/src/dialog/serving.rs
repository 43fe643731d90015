//! One call on its way from an adapter to its dialog.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use once_cell::sync::Lazy;
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use super::client::Client;
use super::core::ClientSupport;
use super::handler::{Handler, Offer};
use super::open_call::OpenCall;
use super::origin::{self, Origin};
use super::output::{Outcome, Output, OutputType, Served};
use super::settings::Settings;
use super::state::{BAD_STATE, State, is_state_at, refuse};
use super::suspended;
use crate::protocol::{Capabilities, Revision, WireError};

/// A `tools/call`, `prompts/get` or `resources/read`, before anything has taken its arguments.
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub struct Call<'a> {
    /// Tells this server from others that have the same address.
    pub server: &'a str,
    /// The JSON-RPC method.
    pub method: &'a str,
    /// The tool's or prompt's name, or the resource's URI.
    pub target: &'a str,
    /// The call's `arguments`.
    pub arguments: Option<&'a Map<String, Value>>,
    /// The call's `requestState`. The dialog takes it if it is its own, and leaves any other.
    pub state: &'a mut Option<String>,
    /// The call's `inputResponses`, which the dialog takes along with its state.
    pub responses: &'a mut Option<BTreeMap<String, Value>>,
    /// The HTTP request, unless the call came another way.
    pub http: Option<&'a http::request::Parts>,
    /// What the adapter around this one has offered, where adapters nest.
    pub within: Option<&'a Offer>,
    /// The call's revision, unless it is older than elicitation.
    pub revision: Option<Revision>,
    /// What the client declared.
    pub capabilities: Capabilities,
    /// Fires when the client cancels the call. A connection that is lost is told by [`Client::gone`].
    pub cancelled: CancellationToken,
    /// The way back to the client.
    pub client: Box<dyn Client>,
}

/// One call, ready to run its handler.
#[must_use]
pub struct Serving {
    pub(crate) origin: Origin,
    /// The `requestState`, if it is this dialog's to read.
    state: Option<String>,
    responses: BTreeMap<String, Value>,
    cancelled: CancellationToken,
    client: Box<dyn Client>,
}

impl Serving {
    pub(super) fn new(settings: Arc<Settings>, call: Call<'_>) -> Self {
        let support = ClientSupport { revision: call.revision, capabilities: call.capabilities };
        let outer = call.within.map(Offer::origin);
        let depth = outer.map_or(0, |outer| outer.depth.saturating_add(1));
        let state = call.state.take_if(|state| support.has_rounds() && is_state_at(depth, state));
        let responses = state.as_ref().and_then(|_| call.responses.take()).unwrap_or_default();

        let identity = settings.callers.identify(call.http);
        let caller_refusal =
            outer.and_then(|outer| outer.caller_refusal.clone()).or(identity.as_ref().err().cloned());
        let (caller, address) = (identity.ok().flatten(), call.http.map(origin::address));
        let digests = origin::digests(
            caller_refusal.is_none().then(|| (caller.clone(), outer.and_then(|outer| outer.digests.callers))),
            origin::call(&settings, call.method, call.target, call.arguments),
            origin::server(&settings, call.server, address),
        );
        let origin = Origin {
            digests: Arc::new(Lazy::new(digests)),
            address,
            target: call.target.to_owned(),
            weight: call.arguments.map_or(0, origin::weight_of_members),
            language: settings.language.as_ref().and_then(|language| language(call.http)),
            knows_caller: caller.is_some() || call.http.is_none(),
            has_stray_responses: call.responses.as_ref().is_some_and(|responses| !responses.is_empty()),
            refusal: caller_refusal.clone().or(call.state.as_ref().map(|_| BAD_STATE)),
            supervision: None,
            caller,
            caller_refusal,
            depth,
            support,
            settings,
        };
        Self { origin, state, responses, cancelled: call.cancelled, client: call.client }
    }

    /// Runs the handler, unless the call goes on with a dialog whose handler is suspended or has nothing new to read.
    ///
    /// Poll this to its end, also once the call is cancelled. If it is dropped, a handler that it polls is dropped with it.
    pub fn run<T, F>(
        self,
        handler: impl FnOnce(Offer) -> F + Send + 'static,
    ) -> impl Future<Output = Result<Outcome<T>, WireError>> + Send + 'static
    where
        T: Output,
        F: Future<Output = T> + Send + 'static,
    {
        self.serve(Handler::once(handler), OutputType::of::<T>()).map(typed)
    }

    /// Like [`run`](Self::run). In a fleet, a handler that can be started twice spares the store unless it asks.
    pub fn run_cloned<T, F>(
        self,
        handler: impl FnOnce(Offer) -> F + Clone + Send + 'static,
    ) -> impl Future<Output = Result<Outcome<T>, WireError>> + Send + 'static
    where
        T: Output,
        F: Future<Output = T> + Send + 'static,
    {
        let is_restarted = cfg!(feature = "fleet") && self.origin.settings.restarts;
        let handler = if is_restarted { Handler::cloned(handler) } else { Handler::once(handler) };
        self.serve(handler, OutputType::of::<T>()).map(typed)
    }

    fn serve(self, handler: Handler, output: OutputType) -> BoxFuture<'static, Served> {
        let Self { origin, state, responses, cancelled, client } = self;
        let state = match (state.as_deref().map(State::read), &origin.caller_refusal) {
            (Some(None), _) => {
                return Box::pin(async { Err(refuse(&"it is malformed, or of an old version")) });
            }
            (Some(_), Some(unknown)) => return Box::pin(std::future::ready(Err(refuse(&unknown.message)))),
            (state, _) => state.flatten(),
        };
        let call = Arc::new(OpenCall::new(origin, state, client, cancelled, output));
        #[cfg(feature = "fleet")]
        if call.origin.settings.restarts {
            let budget = Arc::clone(&suspended::Registry::of(&call.origin).budget);
            return Box::pin(super::restarted::serve(call, responses, handler, budget));
        }
        Box::pin(suspended::serve(call, responses, handler))
    }
}

fn typed<T: Output>(served: Served) -> Result<Outcome<T>, WireError> {
    served?.typed().ok_or(BAD_STATE)
}

impl std::fmt::Debug for Serving {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Serving").field("revision", &self.origin.support.revision).finish_non_exhaustive()
    }
}
