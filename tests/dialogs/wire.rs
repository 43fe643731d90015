//! A client that speaks raw JSON lines, and so can also misbehave.

use elicit_runtime::Dialogs;
use elicit_runtime::protocol::Revision;
use rmcp::{ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Lines};

pub(crate) const OLDEST: Revision = Revision::V2025_06_18;
pub(crate) const MIDDLE: Revision = Revision::V2025_11_25;
pub(crate) const NEWEST: Revision = Revision::V2026_07_28;

pub(crate) struct Wire {
    reader: Lines<BufReader<Box<dyn AsyncRead + Send + Unpin>>>,
    writer: Box<dyn AsyncWrite + Send + Unpin>,
    version: &'static str,
    capabilities: Value,
    id: u64,
    /// Every line that the server has sent.
    pub heard: String,
}

/// What a whole call asked, as the `params` of each question, and its last message.
pub(crate) struct Dialog {
    pub questions: Vec<Value>,
    pub end: Value,
}

impl Wire {
    pub(crate) async fn to(server: impl ServerHandler, revision: Revision) -> Self {
        Self::declaring(server, revision, both_modes()).await
    }

    pub(crate) async fn declaring(
        server: impl ServerHandler,
        revision: Revision,
        capabilities: Value,
    ) -> Self {
        Self::speaking(server, revision.as_str(), capabilities).await
    }

    pub(crate) async fn speaking(
        server: impl ServerHandler,
        version: &'static str,
        capabilities: Value,
    ) -> Self {
        let (ours, theirs) = tokio::io::duplex(8 << 20);
        let theirs = Dialogs::anonymous().watch_transport(theirs);
        tokio::spawn(async { server.serve(theirs).await.unwrap().waiting().await });
        let (reader, writer) = tokio::io::split(ours);
        Self::over(Box::new(reader), Box::new(writer), version, capabilities).await
    }

    pub(crate) async fn over(
        reader: Box<dyn AsyncRead + Send + Unpin>,
        writer: Box<dyn AsyncWrite + Send + Unpin>,
        version: &'static str,
        capabilities: Value,
    ) -> Self {
        let mut wire = Self {
            reader: BufReader::new(reader).lines(),
            writer,
            version,
            capabilities,
            id: 0,
            heard: String::new(),
        };
        if version < NEWEST.as_str() {
            let info = json!({ "name": "test", "version": "0" });
            wire.start(
                "initialize",
                json!({ "protocolVersion": version, "capabilities": wire.capabilities, "clientInfo": info }),
            )
            .await;
            assert_eq!(wire.next().await["result"]["protocolVersion"], version);
            wire.send(json!({ "method": "notifications/initialized" })).await;
        } else {
            wire.start("server/discover", json!({})).await;
            wire.next().await;
        }
        wire
    }

    pub(crate) async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.writer.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    pub(crate) async fn next(&mut self) -> Value {
        let line = self.reader.next_line().await.unwrap().expect("the server is running");
        self.heard += &line;
        serde_json::from_str(&line).unwrap()
    }

    /// The next message that is neither a request nor a notification.
    pub(crate) async fn reply(&mut self) -> Value {
        loop {
            let message = self.next().await;
            if message.get("method").is_none() {
                return message;
            }
        }
    }

    /// Sends a request, and does not wait.
    pub(crate) async fn start(&mut self, method: &str, mut params: Value) {
        if self.version >= NEWEST.as_str() {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = self.version.into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = self.capabilities.clone();
        }
        self.id += 1;
        self.send(json!({ "id": self.id, "method": method, "params": params })).await;
    }

    /// Sends a `tools/call`, and gives the next message.
    pub(crate) async fn call(&mut self, params: Value) -> Value {
        self.start("tools/call", params).await;
        self.next().await
    }

    /// Answers a request of the server's.
    pub(crate) async fn answer(&mut self, request: &Value, result: Value) {
        self.send(json!({ "id": request["id"], "result": result })).await;
    }

    /// The notification that cancels the latest call.
    pub(crate) fn cancellation(&self) -> Value {
        json!({ "method": "notifications/cancelled", "params": { "requestId": self.id } })
    }

    pub(crate) async fn cancel_call(&mut self) {
        self.send(self.cancellation()).await;
    }

    /// The reply to the latest call.
    pub(crate) async fn last_reply(&mut self) -> Value {
        loop {
            let reply = self.reply().await;
            if reply["id"] == self.id {
                return reply;
            }
        }
    }

    /// Calls the tool to its end on any revision. `person` gives the result for each question's `params`.
    pub(crate) async fn dialog(&mut self, person: impl AsyncFnMut(&Value) -> Value) -> Dialog {
        self.dialog_of("tools/call", tool(), person).await
    }

    pub(crate) async fn dialog_of(
        &mut self,
        method: &str,
        params: Value,
        mut person: impl AsyncFnMut(&Value) -> Value,
    ) -> Dialog {
        let mut questions = Vec::new();
        self.start(method, params.clone()).await;
        loop {
            let message = self.next().await;
            if message["method"] == "elicitation/create" {
                questions.push(message["params"].clone());
                let result = person(&message["params"]).await;
                self.answer(&message, result).await;
            } else if message["result"]["resultType"] == "input_required" {
                let mut responses = json!({});
                for (key, request) in message["result"]["inputRequests"].as_object().into_iter().flatten() {
                    questions.push(request["params"].clone());
                    responses[key] = person(&request["params"]).await;
                }
                self.start(method, again(params.clone(), &message, responses)).await;
            } else if message.get("method").is_none() {
                return Dialog { questions, end: message };
            }
        }
    }

    /// Like [`dialog`](Self::dialog), with these results in turn.
    pub(crate) async fn script(&mut self, results: impl IntoIterator<Item = Value>) -> Dialog {
        let mut results = results.into_iter();
        self.dialog(async |question| results.next().unwrap_or_else(|| panic!("no result for {question}")))
            .await
    }
}

pub(crate) fn both_modes() -> Value {
    json!({ "elicitation": { "form": {}, "url": {} } })
}

/// The first call of the tool under test.
pub(crate) fn tool() -> Value {
    json!({ "name": "tool" })
}

/// The first call of another tool with the same handler.
pub(crate) fn twin() -> Value {
    json!({ "name": "twin" })
}

pub(crate) fn again(mut params: Value, reply: &Value, responses: Value) -> Value {
    assert!(reply["result"]["requestState"].is_string(), "{reply}");
    (params["requestState"], params["inputResponses"]) = (reply["result"]["requestState"].clone(), responses);
    params
}

/// The retry of the tool after this reply.
pub(crate) fn retry(reply: &Value, responses: Value) -> Value {
    again(tool(), reply, responses)
}

/// The keys that a reply asks.
pub(crate) fn keys(reply: &Value) -> Vec<&str> {
    assert_eq!(reply["result"]["resultType"], "input_required", "{reply}");
    reply["result"]["inputRequests"].as_object().into_iter().flatten().map(|(key, _)| &**key).collect()
}

/// A tool's text, or an error's message.
pub(crate) fn text(message: &Value) -> &str {
    let text = message.pointer("/result/content/0/text").or(message.pointer("/error/message"));
    text.and_then(Value::as_str).unwrap_or_else(|| panic!("no text in {message}"))
}

/// Every text of a tool's result, each on a line of its own.
pub(crate) fn whole_text(message: &Value) -> String {
    let blocks = message["result"]["content"].as_array().unwrap_or_else(|| panic!("no result in {message}"));
    blocks.iter().map(|block| block["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

pub(crate) fn accept(content: Value) -> Value {
    Value::from_iter([("action", "accept".into()), ("content", content)])
}

pub(crate) fn action(action: &str) -> Value {
    json!({ "action": action })
}

pub(crate) fn yes() -> Value {
    accept(json!({ "confirm": "yes" }))
}
