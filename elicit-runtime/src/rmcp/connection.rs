//! Tells a call that nobody can hear its reply any more, which rmcp does not.

use std::sync::Arc;

use http::request::Parts;
use rmcp::model::Extensions;
use tokio_util::sync::CancellationToken;

/// Travels in the extensions of a request. It stands for a whole transport such as stdio, or for one HTTP response.
#[derive(Clone, Default)]
pub(super) struct Connection(Arc<CancellationToken>);

impl Connection {
    pub(super) fn of(extensions: &Extensions) -> Option<&Self> {
        extensions.get().or_else(|| extensions.get::<Parts>()?.extensions.get())
    }

    pub(super) fn closed(&self) -> &CancellationToken {
        &self.0
    }
}
