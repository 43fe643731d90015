//! The way back to the client of one rmcp call.

use std::sync::atomic::{AtomicU32, Ordering};

use rmcp::model::{CustomNotification, ProgressNotificationParam, ProgressToken, ServerNotification};
use rmcp::service::{PeerRequestOptions, RequestContext, RequestHandle};
use rmcp::{Peer, RoleServer, ServiceError};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::request::to_request;
use crate::dialog::adapter::{BoxFuture, Client, NoResult};
use crate::protocol::{Request, Revision};

/// Travels beside a request, and not on the wire, so that a test's client can answer by key.
#[derive(Clone)]
#[cfg_attr(not(feature = "testing"), expect(dead_code))]
pub(crate) struct QuestionKey(pub String);

pub(super) struct RmcpClient {
    peer: Peer<RoleServer>,
    cancelled: CancellationToken,
    progress_token: Option<ProgressToken>,
    progress: AtomicU32,
}

impl RmcpClient {
    pub(super) fn new(context: &RequestContext<RoleServer>) -> Self {
        Self {
            peer: context.peer.clone(),
            cancelled: context.ct.clone(),
            progress_token: context.meta.get_progress_token(),
            progress: AtomicU32::new(1),
        }
    }
}

impl Client for RmcpClient {
    fn cancelled(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.cancelled.cancelled())
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.is_cancelled()
    }

    fn request<'a>(
        &'a self,
        key: &'a str,
        request: &'a Request<()>,
        revision: Revision,
    ) -> BoxFuture<'a, Result<String, NoResult>> {
        Box::pin(async move {
            let mut request = to_request(request, revision).map_err(|_| NoResult::Refused)?;
            request.extensions.insert(QuestionKey(key.to_owned()));
            let sent =
                self.peer.send_cancellable_request(request.into(), PeerRequestOptions::no_options()).await;
            let mut open = Open(None);
            let result = (&mut open.0.insert(sent.map_err(|_| NoResult::Closed)?).rx).await;
            open.0 = None;
            match result {
                Ok(Ok(result)) => Ok(serde_json::to_string(&result).unwrap_or_default()),
                Ok(Err(
                    ServiceError::TransportClosed
                    | ServiceError::TransportSend(_)
                    | ServiceError::Cancelled { .. },
                ))
                | Err(_) => Err(NoResult::Closed),
                Ok(Err(ServiceError::McpError(error))) if matches!(error.code.0, -32602..=-32600) => {
                    Err(NoResult::Refused)
                }
                Ok(Err(_)) => Err(NoResult::Failed),
            }
        })
    }

    fn notify(&self, mut notification: Value) -> BoxFuture<'_, ()> {
        let params = notification["params"].take();
        let notification =
            CustomNotification::new(notification["method"].as_str().unwrap_or_default(), Some(params));
        Box::pin(async move {
            drop(self.peer.send_notification(ServerNotification::CustomNotification(notification)).await)
        })
    }

    fn progress(&self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            if let Some(token) = self.progress_token.clone() {
                // Progress must rise. These steps stay below whatever the handler reports of its work afterwards.
                let step = f64::from(self.progress.fetch_add(1, Ordering::Relaxed)) / 1e6;
                let progress = ProgressNotificationParam::new(token, step);
                drop(self.peer.notify_progress(progress.with_message("Waiting for the person")).await);
            }
        })
    }
}

/// A request that has no result yet. Dropping it cancels the request, so the client closes its question
/// and rmcp forgets it.
struct Open(Option<RequestHandle<RoleServer>>);

impl Drop for Open {
    fn drop(&mut self) {
        if let (Some(request), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(request.cancel(Some("The server no longer waits for this answer".to_owned())));
        }
    }
}
