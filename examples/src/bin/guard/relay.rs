//! Passes messages between the client and the server, and takes the calls of tools aside to the guard.
//!
//! The two agree on a revision and on capabilities by themselves, so whatever they know works through the relay.

use std::sync::{Arc, Mutex};

use elicit_runtime::Dialogs;
use rmcp::service::serve_directly;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use crate::tools::Tools;

/// Starts the id of each request that the guard makes, of the client or of the server.
pub(crate) const OURS: &str = "elicit-guard-";

/// A server that ignores case would read a member `Method` that the guard has not looked at.
const MEMBERS: [&str; 6] = ["jsonrpc", "id", "method", "params", "result", "error"];

/// Relays until the server has closed its output.
pub(crate) async fn run(dialogs: &Dialogs, (from_server, to_server): (ChildStdout, ChildStdin)) {
    let (guards_end, our_end) = tokio::io::duplex(64 << 10);
    let (from_guard, to_guard) = tokio::io::split(our_end);
    let ((client, written), (server, _), (guard, _)) =
        (writer(tokio::io::stdout()), writer(to_server), writer(to_guard));
    let tools = Arc::new(Tools::new(server.clone()));
    let guarding = serve_directly(dialogs.wrap(Arc::clone(&tools)), guards_end, None);
    let (peer, initialize) = (guarding.peer().clone(), Mutex::new(Value::Null));

    let hear_client = read(tokio::io::stdin(), |message| {
        let Some(mut message) = message else {
            let error = json!({ "code": -32700, "message": "A message must be one JSON object on one line" });
            return client.send(json!({ "jsonrpc": "2.0", "id": null, "error": error }));
        };
        message.retain(|member, _| MEMBERS.contains(&&**member));
        let mut message = Value::Object(message);
        match (message["method"].as_str(), guards_id(&message["id"])) {
            (Some("tools/call"), _) => return guard.send(message),
            (None, Some(id)) => {
                message["id"] = id;
                return guard.send(message);
            }
            (Some("notifications/cancelled"), _) => guard.send(message.clone()),
            (Some("initialize"), _) => {
                initialize.lock().expect("nothing panics with it").clone_from(&message)
            }
            _ => {}
        }
        server.send(message);
    });
    let hear_guard = read(from_guard, |message| {
        let mut message = Value::Object(message.unwrap_or_default());
        let id = match message["method"].as_str() {
            Some("notifications/cancelled") => message.pointer_mut("/params/requestId"),
            Some(_) => message.get_mut("id"),
            None => None,
        };
        if let Some(id) = id {
            *id = format!("{OURS}{id}").into();
        }
        client.send(message);
    });
    let hear_server = read(from_server, |message| {
        let Some(message) = message.map(Value::Object).and_then(|message| tools.take_reply(message)) else {
            return;
        };
        let mut initialize = initialize.lock().expect("nothing panics with it");
        if let Some(revision) =
            message["result"].get("protocolVersion").filter(|_| message["id"] == initialize["id"])
            && let Value::Object(mut agreed) = initialize["params"].take()
        {
            agreed.insert("protocolVersion".to_owned(), revision.clone());
            if let Ok(agreed) = serde_json::from_value(agreed.into()) {
                peer.set_peer_info(agreed);
            }
        }
        client.send(message);
    });

    // When the client leaves, the calls that are under way end first, and then the server's input does.
    let leave = async {
        hear_client.await;
        guard.close();
        drop(guarding.waiting().await);
    };
    let wind_down = async {
        tokio::join!(leave, hear_guard);
        server.close();
        std::future::pending().await
    };
    tokio::select! { () = hear_server => {}, () = wind_down => {} }
    server.close();
    client.close();
    drop(written.await);
}

/// The id under which the guard knows a request of its own to the client.
fn guards_id(id: &Value) -> Option<Value> {
    id.as_str()?.strip_prefix(OURS)?.parse().ok()
}

/// Gives `hear` each line, or `None` for one that is not a JSON object.
async fn read(from: impl AsyncRead + Unpin, hear: impl Fn(Option<Map<String, Value>>)) {
    let mut lines = BufReader::new(from).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        if !line.trim_ascii().is_empty() {
            hear(serde_json::from_slice(&line).ok());
        }
    }
}

/// The way to one party. Sending never waits, so one that is slow to read holds no other up.
#[derive(Clone)]
pub(crate) struct Outbox(UnboundedSender<Option<Value>>);

impl Outbox {
    pub(crate) fn send(&self, message: Value) {
        drop(self.0.send(Some(message)));
    }

    fn close(&self) {
        drop(self.0.send(None));
    }
}

fn writer(mut to: impl AsyncWrite + Unpin + Send + 'static) -> (Outbox, JoinHandle<std::io::Result<()>>) {
    let (outbox, mut messages) = unbounded_channel();
    let writing = tokio::spawn(async move {
        while let Some(Some(message)) = messages.recv().await {
            to.write_all(format!("{message}\n").as_bytes()).await?;
            to.flush().await?;
        }
        to.shutdown().await
    });
    (Outbox(outbox), writing)
}
