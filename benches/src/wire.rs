//! A client on channels. The server parses every message from JSON text and prints every reply, as it
//! would on a pipe; the client does as little as it can.

use std::any::Any;
use std::convert::Infallible;
use std::hint::black_box;
use std::sync::LazyLock;

use elicit_runtime::protocol::Revision;
use rmcp::model::{
    ClientJsonRpcMessage, InputRequiredResult, JsonRpcMessage, JsonRpcRequest, RequestId,
    ServerJsonRpcMessage, ServerRequest, ServerResult,
};
use rmcp::service::serve_directly;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::profile::ANSWER;

/// Everything on one thread, so that a time is the work done and not the scheduler's luck.
pub fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

/// The results for the questions of `sign_up`, under their keys.
pub static RESULTS: LazyLock<[(&str, String); 2]> = LazyLock::new(|| {
    [("profile", ANSWER), ("order", r#"{"reference":"PO-2027-0314"}"#)]
        .map(|(key, content)| (key, format!(r#"{{"action":"accept","content":{content}}}"#)))
});

pub struct Client {
    to_server: UnboundedSender<String>,
    from_server: UnboundedReceiver<ServerJsonRpcMessage>,
    meta: String,
    /// Those of each call, as JSON.
    pub arguments: String,
    calls: u64,
    _running: Box<dyn Any>,
}

impl Client {
    pub fn new(server: impl ServerHandler, revision: Revision) -> Self {
        Self::declaring(server, revision, &json!({ "elicitation": { "form": {}, "url": {} } }))
    }

    pub fn declaring(server: impl ServerHandler, revision: Revision, capabilities: &Value) -> Self {
        let (version, info) = (revision.as_str(), json!({ "name": "bench", "version": "0" }));
        let session = json!({ "protocolVersion": version, "capabilities": capabilities, "clientInfo": info });
        let meta = if revision < Revision::V2026_07_28 {
            json!({})
        } else {
            json!({
                "io.modelcontextprotocol/protocolVersion": version,
                "io.modelcontextprotocol/clientCapabilities": capabilities,
                "io.modelcontextprotocol/clientInfo": info,
            })
        };
        let ((to_server, inbox), (outbox, from_server)) = (unbounded_channel(), unbounded_channel());
        let running = serve_directly(server, Pipe { inbox, outbox }, serde_json::from_value(session).ok());
        let arguments = r#"{"region":"eu"}"#.to_owned();
        Self {
            to_server,
            from_server,
            meta: meta.to_string(),
            arguments,
            calls: 0,
            _running: Box::new(running),
        }
    }

    pub fn call(&mut self, tool: &str) {
        self.send_call(tool, "");
    }

    /// Calls again, with the result for one question.
    pub fn retry(&mut self, tool: &str, state: Option<&str>, key: &str, result: &str) {
        let state = state.map(|state| format!(r#","requestState":"{state}""#));
        self.send_call(
            tool,
            &format!(r#","inputResponses":{{"{key}":{result}}}{}"#, state.unwrap_or_default()),
        );
    }

    fn send_call(&mut self, tool: &str, more: &str) {
        self.calls += 1;
        let Self { calls, meta, arguments, .. } = &self;
        self.send(format!(
            r#"{{"jsonrpc":"2.0","id":{calls},"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments},"_meta":{meta}{more}}}}}"#
        ));
    }

    /// Gives the result of a request that the server has sent.
    pub fn answer(&self, id: &RequestId, result: &str) {
        self.send(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#));
    }

    fn send(&self, message: String) {
        self.to_server.send(message).unwrap();
    }

    /// The next question, before 2026-07-28.
    pub async fn request(&mut self) -> JsonRpcRequest<ServerRequest> {
        match self.receive().await {
            JsonRpcMessage::Request(request) => request,
            other => panic!("no question in {other:?}"),
        }
    }

    async fn receive(&mut self) -> ServerJsonRpcMessage {
        self.from_server.recv().await.unwrap()
    }

    pub async fn questions(&mut self) -> InputRequiredResult {
        match self.result().await {
            ServerResult::InputRequiredResult(asked) => asked,
            other => panic!("no question in {other:?}"),
        }
    }

    /// Calls a tool that asks for an approval, consents to its link, and gives the record. The retry is then held.
    pub async fn consent(&mut self, tool: &str) -> String {
        // Identical calls would share one approval.
        self.arguments = format!(r#"{{"bill":{}}}"#, self.calls);
        self.call(tool);
        let asked = self.questions().await;
        self.retry(tool, asked.request_state.as_deref(), tool, r#"{"action":"accept"}"#);
        record(json!(asked.input_requests)[tool]["params"]["url"].as_str().unwrap())
    }

    /// The record whose link a result tells the model to show.
    pub async fn shown_record(&mut self) -> String {
        match self.result().await {
            ServerResult::CallToolResult(told) if told.meta.is_some() => {
                record(&told.content[0].as_text().unwrap().text)
            }
            other => panic!("no link in {other:?}"),
        }
    }

    /// The text with which a call succeeded.
    pub async fn text(&mut self) -> String {
        match self.result().await {
            ServerResult::CallToolResult(done) if done.is_error != Some(true) => {
                done.content[0].as_text().unwrap().text.clone()
            }
            other => panic!("no success in {other:?}"),
        }
    }

    async fn result(&mut self) -> ServerResult {
        match self.receive().await {
            JsonRpcMessage::Response(response) => response.result,
            other => panic!("no result in {other:?}"),
        }
    }
}

fn record(link: &str) -> String {
    link.rsplit('/').next().unwrap().to_owned()
}

struct Pipe {
    inbox: UnboundedReceiver<String>,
    outbox: UnboundedSender<ServerJsonRpcMessage>,
}

impl Transport<RoleServer> for Pipe {
    type Error = Infallible;

    #[inline]
    fn send(
        &mut self,
        reply: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Infallible>> + 'static {
        black_box(serde_json::to_vec(&reply).unwrap());
        drop(self.outbox.send(reply));
        async { Ok(()) }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        Some(serde_json::from_str(&self.inbox.recv().await?).unwrap())
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
