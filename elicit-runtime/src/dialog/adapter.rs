//! What an SDK's adapter works with. Users of an adapter need none of it.
//!
//! For each call that may ask, make a [`Call`], pass it to [`Dialogs::round`](super::Dialogs::round), and
//! [`run`](Round::run) the handler in that round.

use std::collections::BTreeMap;

use futures_util::FutureExt;
pub use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

pub use super::round::Round;
use crate::protocol::{Capabilities, Request, Revision};

/// A `tools/call`, `prompts/get` or `resources/read`, before anything has taken its arguments.
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub struct Call<'a> {
    /// The JSON-RPC method.
    pub method: &'a str,
    /// The tool's or prompt's name, or the resource's URI.
    pub target: &'a str,
    /// The call's `arguments`.
    pub arguments: Option<&'a Map<String, Value>>,
    /// The call's `requestState`. The round takes it if it is ours, and leaves any other.
    pub state: &'a mut Option<String>,
    /// The call's `inputResponses`, which the round takes along with its state.
    pub responses: &'a mut Option<BTreeMap<String, Value>>,
    /// The HTTP request, unless the call came another way.
    pub http: Option<&'a http::request::Parts>,
    /// The call's revision, unless it is older than elicitation.
    pub revision: Option<Revision>,
    /// What the client declared.
    pub capabilities: Capabilities,
    /// The way back to the client.
    pub client: Box<dyn Client>,
}

/// The client of one call.
pub trait Client: Send + Sync {
    /// Resolves once the call has been cancelled.
    fn cancelled(&self) -> BoxFuture<'_, ()>;

    /// Whether the call has been cancelled by now.
    fn is_cancelled(&self) -> bool {
        self.cancelled().now_or_never().is_some()
    }

    /// Sends a request, before 2026-07-28, and gives its result as JSON text. Dropping the future
    /// should cancel the request.
    fn request<'a>(
        &'a self,
        key: &'a str,
        request: &'a Request<()>,
        revision: Revision,
    ) -> BoxFuture<'a, Result<String, NoResult>>;

    /// Sends a notification: `{"method": .., "params": ..}`.
    fn notify(&self, notification: Value) -> BoxFuture<'_, ()>;

    /// Sends progress, if the call has a progress token.
    fn progress(&self) -> BoxFuture<'_, ()>;
}

/// Why a request has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoResult {
    /// The client does not know the method, or does not take these params.
    Refused,
    /// The client answered with any other error.
    Failed,
    /// The connection is gone.
    Closed,
}

/// How a round ended.
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub enum Outcome<T> {
    /// The handler finished.
    Done {
        /// What it returned.
        output: T,
        /// Whether it asked anything. If so, its output must not be cached.
        asked: bool,
    },
    /// Reply with `input_required`.
    InputRequired {
        /// The `inputRequests` with their keys, in the order asked. Leave the member out if there are none.
        requests: Vec<(String, Request<()>)>,
        /// The `requestState`.
        state: String,
    },
}
