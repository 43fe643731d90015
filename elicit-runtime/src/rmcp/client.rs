//! The way back to the client of one rmcp call.

use std::any::Any;
use std::time::Duration;

use futures_util::FutureExt;
use rmcp::model::{CustomNotification, ProgressNotificationParam, ProgressToken, ServerNotification};
use rmcp::service::{PeerRequestOptions, RequestContext, RequestHandle};
use rmcp::{Peer, RoleServer, ServiceError};
use serde_json::Value;

use super::connection::Connection;
use super::patience::patience_of;
use super::request::to_request;
use crate::dialog::adapter::{BoxFuture, Client, NoResult, Offer};
use crate::protocol::{Capabilities, Request, Revision};
use crate::staging::spawn;

/// Travels beside a request, and not on the wire, so that a test's client can answer by key.
#[derive(Clone)]
#[cfg_attr(not(feature = "testing"), expect(dead_code))]
pub(crate) struct QuestionKey(pub String);

/// A member of a call's `_meta`. rmcp's own accessors hash the key and copy the value, on every call.
fn meta<'a>(context: &'a RequestContext<RoleServer>, key: &str) -> Option<&'a Value> {
    context.meta.iter().find_map(|(name, value)| (name == key).then_some(value))
}

pub(super) fn revision(context: &RequestContext<RoleServer>) -> Option<Revision> {
    match meta(context, "io.modelcontextprotocol/protocolVersion") {
        Some(Value::String(version)) => Revision::of(version),
        _ => Revision::of(context.protocol_version()?.as_str()),
    }
}

/// The modes that the client of this call has declared.
pub(super) fn capabilities(context: &RequestContext<RoleServer>) -> Capabilities {
    if let Some(declared) = meta(context, "io.modelcontextprotocol/clientCapabilities") {
        return declared.into();
    }
    let info = context.peer.peer_info();
    let modes = info.as_ref().and_then(|info| info.capabilities.elicitation.as_ref());
    modes.map_or_default(|modes| Capabilities::declared(modes.form.is_some(), modes.url.is_some()))
}

pub(super) struct RmcpClient {
    peer: Peer<RoleServer>,
    progress_token: Option<ProgressToken>,
    connection: Option<Connection>,
    /// That of the client which the call itself names.
    patience: Option<Duration>,
}

impl RmcpClient {
    pub(super) fn new(context: &RequestContext<RoleServer>) -> Self {
        let progress_token = meta(context, "progressToken").and_then(|_| context.meta.get_progress_token());
        let name = meta(context, "io.modelcontextprotocol/clientInfo").and_then(|info| info["name"].as_str());
        let connection = Connection::of(&context.extensions).cloned();
        Self { peer: context.peer.clone(), progress_token, connection, patience: name.and_then(patience_of) }
    }

    /// Gives a context the peer and the progress token of the call that is open now, for a tool that has yet to start.
    pub(super) fn of_open_call(
        offer: &Offer,
        mut context: RequestContext<RoleServer>,
    ) -> RequestContext<RoleServer> {
        if let Some(open) = (&*offer.0.latest_call().client as &dyn Any).downcast_ref::<Self>() {
            context.peer = open.peer.clone();
            context.meta.remove("progressToken");
            open.progress_token.iter().for_each(|token| context.meta.set_progress_token(token.clone()));
        }
        context
    }
}

/// The context that a handler gets.
pub(super) fn offered(mut context: RequestContext<RoleServer>, offer: Offer) -> RequestContext<RoleServer> {
    context.ct = offer.cancelled();
    context.extensions.insert(offer);
    context
}

impl Client for RmcpClient {
    fn request<'a>(
        &'a self,
        key: &'a str,
        request: &'a Request<()>,
    ) -> BoxFuture<'a, Result<Value, NoResult>> {
        Box::pin(async move {
            // The dialog has shaped the form for this client, whatever its revision.
            let mut request = to_request(request, Revision::V2025_11_25).map_err(|_| NoResult::Refused)?;
            request.extensions.insert(QuestionKey(key.to_owned()));
            let sent =
                self.peer.send_cancellable_request(request.into(), PeerRequestOptions::no_options()).await;
            let mut open = Open(None);
            let result = (&mut open.0.insert(sent.map_err(|_| NoResult::Closed)?).rx).await;
            open.0 = None;
            match result {
                Ok(Ok(result)) => Ok(serde_json::to_value(&result).unwrap_or_default()),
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

    fn takes_progress(&self) -> bool {
        self.progress_token.is_some()
    }

    fn patience(&self) -> Option<Duration> {
        self.patience.or_else(|| patience_of(&self.peer.peer_info()?.client_info.name))
    }

    fn progress(&self, done: f64, total: Option<f64>, message: String) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            if let Some(token) = self.progress_token.clone() {
                let mut progress = ProgressNotificationParam::new(token, done).with_message(message);
                progress.total = total;
                drop(self.peer.notify_progress(progress).await);
            }
        })
    }

    fn is_gone(&self) -> bool {
        self.peer.is_transport_closed()
            || self.connection.as_ref().is_some_and(|it| it.closed().is_cancelled())
    }

    fn gone(&self) -> BoxFuture<'_, ()> {
        match &self.connection {
            Some(connection) => Box::pin(connection.closed().cancelled()),
            None => Box::pin(std::future::pending()),
        }
    }
}

/// A request that has no result yet. Dropping it cancels the request, so the client closes its question
/// and rmcp forgets it.
struct Open(Option<RequestHandle<RoleServer>>);

impl Drop for Open {
    fn drop(&mut self) {
        if let Some(request) = self.0.take() {
            spawn(request.cancel(Some("The server no longer waits for this answer".to_owned())).map(drop));
        }
    }
}
