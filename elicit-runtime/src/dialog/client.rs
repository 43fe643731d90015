//! The way back to the client of one call, which an adapter supplies.

use std::any::Any;
use std::time::Duration;

use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::protocol::Request;

/// The client of one call.
pub trait Client: Any + Send + Sync {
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

    /// How long the client is known to wait for one call, with all of its rounds, less a margin.
    fn patience(&self) -> Option<Duration> {
        None
    }

    /// Sends progress.
    fn progress(&self, done: f64, total: Option<f64>, message: String) -> BoxFuture<'_, ()>;

    /// Whether the connection is known to be gone.
    fn is_gone(&self) -> bool;

    /// Resolves when nobody can hear the call's reply any more. By default, only [`is_gone`](Self::is_gone) tells.
    fn gone(&self) -> BoxFuture<'_, ()> {
        Box::pin(std::future::pending())
    }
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
