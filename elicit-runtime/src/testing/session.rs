//! An rmcp server on a pair of channels, spoken to in plain JSON.

use std::convert::Infallible;
use std::sync::Arc;

use rmcp::model::{ClientJsonRpcMessage, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::{RunningService, serve_directly};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::rmcp::{QuestionKey, Rehearsal};

pub(super) struct Session<S: ServerHandler> {
    to_server: UnboundedSender<ClientJsonRpcMessage>,
    from_server: UnboundedReceiver<ServerJsonRpcMessage>,
    _running: RunningService<RoleServer, Arc<S>>,
}

impl<S: ServerHandler> Session<S> {
    /// `initialized` holds the params of the `initialize` that this session counts as having had.
    pub(super) fn start(server: Arc<S>, initialized: Value) -> Self {
        let ((to_server, inbox), (outbox, from_server)) = (unbounded_channel(), unbounded_channel());
        let running =
            serve_directly(server, Channels { inbox, outbox }, serde_json::from_value(initialized).ok());
        Self { to_server, from_server, _running: running }
    }

    pub(super) fn call(&self, message: Value, http: Option<&http::request::Parts>, rehearsal: &Rehearsal) {
        let mut message = parse(message);
        if let JsonRpcMessage::Request(request) = &mut message {
            let extensions = GetExtensions::extensions_mut(&mut request.request);
            extensions.insert(rehearsal.clone());
            http.map(|http| extensions.insert(http.clone()));
        }
        self.to_server.send(message).expect("the server is running");
    }

    pub(super) fn answer(&self, message: Value) {
        self.to_server.send(parse(message)).expect("the server is running");
    }

    /// The next message as rmcp serializes it, and its key if it is a question.
    pub(super) async fn receive(&mut self) -> (Value, Option<String>) {
        let message = self.from_server.recv().await.expect("the server is running");
        let key = match &message {
            JsonRpcMessage::Request(request) => {
                request.request.extensions().get::<QuestionKey>().map(|key| key.0.clone())
            }
            _ => None,
        };
        (json!(message), key)
    }
}

fn parse(mut message: Value) -> ClientJsonRpcMessage {
    message["jsonrpc"] = "2.0".into();
    serde_json::from_value(message).expect("the message is JSON-RPC")
}

struct Channels {
    inbox: UnboundedReceiver<ClientJsonRpcMessage>,
    outbox: UnboundedSender<ServerJsonRpcMessage>,
}

impl Transport<RoleServer> for Channels {
    type Error = Infallible;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Infallible>> + Send + 'static {
        drop(self.outbox.send(message));
        std::future::ready(Ok(()))
    }

    fn receive(&mut self) -> impl Future<Output = Option<ClientJsonRpcMessage>> + Send {
        self.inbox.recv()
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
