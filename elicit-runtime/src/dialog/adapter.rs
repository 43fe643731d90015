//! What an SDK's adapter works with. Users of an adapter need none of it.
//!
//! For each call that may ask, make a [`Call`], pass it to [`Dialogs::serve`](super::Dialogs::serve), and
//! [`run`](Serving::run) the handler.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

pub use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
pub use tokio_util::sync::CancellationToken;

use super::ask::Ask;
use super::digest::Digest;
use super::halt::Halt;
pub use super::life::Serving;
use crate::protocol::{Capabilities, Request, Revision, WireError};

/// A `tools/call`, `prompts/get` or `resources/read`, before anything has taken its arguments.
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub struct Call<'a> {
    /// Tells this server's suspended dialogs from those of others in the process.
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
    /// Fires when the call is cancelled, or its connection lost.
    pub cancelled: CancellationToken,
    /// The way back to the client.
    pub client: Box<dyn Client>,
}

/// The client of one call.
pub trait Client: Send + Sync {
    /// Sends a request, before 2026-07-28, and gives its result. Dropping the future should cancel the request.
    fn request<'a>(
        &'a self,
        key: &'a str,
        request: &'a Request<()>,
    ) -> BoxFuture<'a, Result<Value, NoResult>>;

    /// Sends a notification: `{"method": .., "params": ..}`.
    fn notify(&self, notification: Value) -> BoxFuture<'_, ()>;

    /// Whether the call has a progress token.
    fn takes_progress(&self) -> bool;

    /// Sends progress.
    fn progress(&self, done: f64, total: Option<f64>, message: String) -> BoxFuture<'_, ()>;

    /// Whether the connection is known to be gone.
    fn is_gone(&self) -> bool;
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

/// What a handler is started with.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub struct Offer {
    pub(super) ask: Ask,
    /// Why this call cannot ask, if it cannot.
    pub(super) refusal: Option<WireError>,
    /// How many adapters are around this one.
    pub(super) depth: u8,
    /// Who the caller is to all of these adapters.
    pub(super) callers: Result<Digest, WireError>,
}

impl Offer {
    /// Fails if the caller is unknown, or the state is someone else's. Only a handler that may ask should call this.
    pub fn ask(&self) -> Result<Ask, WireError> {
        self.ask.run.taken.store(true, Ordering::Relaxed);
        self.refusal.clone().map_or_else(|| Ok(self.ask.clone()), Err)
    }

    /// The token to give the handler in place of its first call's, which fires as soon as that call has its reply.
    pub fn cancelled(&self) -> CancellationToken {
        self.ask.run.cancelled.clone()
    }
}

/// What a handler returns.
pub trait Output: Any + Send {
    /// How a call ends that a halt has stopped.
    fn halted(halt: Halt) -> Self
    where
        Self: Sized;

    /// Whether this tells of an error.
    fn is_error(&self) -> bool;

    /// Whether the work goes on beyond this dialog, as in a round of the handler's own.
    fn is_unfinished(&self) -> bool {
        false
    }

    /// Adds a paragraph for the model to an error.
    fn remark(&mut self, text: String);

    /// This as text, to be kept for a retry.
    fn write(&self) -> Option<String>;

    /// Reads what [`write`](Self::write) gave.
    fn read(text: &str) -> Option<Self>
    where
        Self: Sized;
}

/// How a call ends.
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub enum Outcome<T> {
    /// The dialog is over.
    Done {
        /// What the handler returned.
        output: T,
        /// Whether it asked anything. If so, its output must not be cached.
        asked: bool,
    },
    /// Reply with `input_required`.
    InputRequired {
        /// The `inputRequests`, whose keys sort in the order asked. There may be none.
        requests: Vec<(String, Request<()>)>,
        /// The `requestState`.
        state: String,
    },
    /// Reply with an error that the model reads. The dialog goes on when it calls again.
    CallAgain(CallAgain),
}

/// Tells the model that a call is not finished.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_debug_implementations, reason = "it holds links")]
pub struct CallAgain {
    /// What the model reads.
    pub text: String,
    /// The key and the link of each question that waits on a page.
    pub links: Vec<(String, String)>,
}
