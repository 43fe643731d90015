//! Carries a wire's lines over rmcp's streamable HTTP service, with no socket.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::http::Request;
use elicit_runtime::Dialogs;
use futures_util::StreamExt;
use rmcp::ServerHandler;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::task::JoinHandle;
use tower::ServiceExt;

use crate::wire::Wire;

/// A client's HTTP side. Its clones share a session.
#[derive(Clone)]
pub(crate) struct Http {
    service: Router,
    version: &'static str,
    pub bearer: &'static str,
    session: Arc<Mutex<Option<String>>>,
    /// The task that reads each call's response, by the call's id.
    streams: Arc<Mutex<HashMap<String, JoinHandle<()>>>>,
}

impl Http {
    pub(crate) fn new(dialogs: &Dialogs, server: impl ServerHandler + Clone, version: &'static str) -> Self {
        let (sessions, config) =
            (Arc::<LocalSessionManager>::default(), StreamableHttpServerConfig::default());
        let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);
        Self::to(Router::new().fallback_service(dialogs.bind_sessions(service)), version)
    }

    pub(crate) fn to(service: Router, version: &'static str) -> Self {
        Self { service, version, bearer: "owner", session: Arc::default(), streams: Arc::default() }
    }

    /// Drops the connection of every call, and sends no cancellation.
    pub(crate) fn cut(&self) {
        self.streams.lock().unwrap().values().for_each(JoinHandle::abort);
    }

    /// Opens the session's stream of notifications.
    pub(crate) async fn listen(&self) -> axum::response::Response {
        let session = self.session.lock().unwrap().clone().unwrap();
        let request = Request::get("/").header("host", "localhost").header("accept", "text/event-stream");
        let request = request.header("authorization", self.bearer).header("mcp-session-id", session);
        self.service.clone().oneshot(request.body(Body::empty()).unwrap()).await.unwrap()
    }

    pub(crate) async fn post(&self, message: &Value) -> axum::response::Response {
        let session = self.session.lock().unwrap().clone();
        let headers = [
            ("host", Some("localhost")),
            ("content-type", Some("application/json")),
            ("accept", Some("application/json, text/event-stream")),
            ("authorization", Some(self.bearer)),
            ("mcp-protocol-version", Some(self.version)),
            ("mcp-session-id", session.as_deref()),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", message["params"]["name"].as_str()),
        ];
        let request = headers.iter().fold(Request::post("/"), |request, (name, value)| {
            value.iter().fold(request, |request, value| request.header(*name, *value))
        });
        let response = self
            .service
            .clone()
            .oneshot(request.body(Body::from(message.to_string())).unwrap())
            .await
            .unwrap();
        if let Some(id) = response.headers().get("mcp-session-id") {
            *self.session.lock().unwrap() = Some(id.to_str().unwrap().to_owned());
        }
        response
    }

    /// With no session, cancelling a call cuts its connection.
    pub(crate) async fn wire(&self, capabilities: Value) -> Wire {
        let ((ours, from_wire), (theirs, to_wire)) = (tokio::io::duplex(1 << 20), tokio::io::duplex(1 << 20));
        let (http, to_wire) = (self.clone(), Arc::new(tokio::sync::Mutex::new(to_wire)));
        tokio::spawn(async move {
            let (mut lines, calls) = (BufReader::new(ours).lines(), Arc::clone(&http.streams));
            while let Ok(Some(line)) = lines.next_line().await {
                let (message, http, to_wire): (Value, _, _) =
                    (line.parse().unwrap(), http.clone(), Arc::clone(&to_wire));
                if message["method"] == "notifications/cancelled" && http.session.lock().unwrap().is_none() {
                    calls.lock().unwrap()[&message["params"]["requestId"].to_string()].abort();
                } else if message.get("method").is_none() || message.get("id").is_none() {
                    assert_eq!(http.post(&message).await.status(), 202);
                } else {
                    let id = message["id"].to_string();
                    let relay = async move {
                        let mut chunks = http.post(&message).await.into_body().into_data_stream();
                        while let Some(Ok(chunk)) = chunks.next().await {
                            let messages = str::from_utf8(&chunk)
                                .unwrap()
                                .lines()
                                .map(|line| line.trim_start_matches("data: "));
                            for line in messages.filter(|line| line.starts_with('{')) {
                                drop(to_wire.lock().await.write_all(format!("{line}\n").as_bytes()).await);
                            }
                        }
                    };
                    calls.lock().unwrap().insert(id, tokio::spawn(relay));
                }
            }
        });
        Wire::over(Box::new(theirs), Box::new(from_wire), self.version, capabilities).await
    }
}
