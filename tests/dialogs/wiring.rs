//! A mistake in the wiring fails closed, and its error says what to write.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use elicit_runtime::dialog::adapter::CancellationToken;
use elicit_runtime::guard::{Ruling, destructive};
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::model::{JsonObject, Tool};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use crate::http::Http;
use crate::server::{Count, PAGES, by_name};
use crate::wire::{MIDDLE, NEWEST, both_modes, text, yes};

#[derive(Clone, Default)]
pub(crate) struct Payments(Count);

#[tool_router]
impl Payments {
    #[tool]
    async fn pay(&self, ask: Ask, cancelled: CancellationToken) -> Result<String, Halt> {
        ask.approve("pay", "Pay", json!({})).await?;
        let paying = cancelled.run_until_cancelled(tokio::time::sleep(Duration::from_secs(10)));
        paying.await.ok_or("cut short")?;
        Ok("paid".to_owned())
    }

    #[tool]
    async fn delete(&self, ask: Ask) -> Result<String, Halt> {
        ask.confirm("sure", "Delete it?").await?;
        self.0.add();
        Ok("deleted".to_owned())
    }

    #[tool]
    fn wipe(&self) -> String {
        self.0.add();
        "wiped".to_owned()
    }
}

#[tool_handler(instructions = "Pays bills.")]
impl ServerHandler for Payments {}

fn by_hand<S: ServerHandler + Clone>(server: S) -> StreamableHttpService<S, LocalSessionManager> {
    StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::default(),
        StreamableHttpServerConfig::default(),
    )
}

fn initialize() -> Value {
    let info = json!({ "name": "test", "version": "0" });
    let params = json!({ "protocolVersion": MIDDLE.as_str(), "capabilities": {}, "clientInfo": info });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params })
}

fn discover() -> Value {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": NEWEST.as_str(),
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "server/discover", "params": { "_meta": meta } })
}

/// What a server that `serve` starts on a pipe replies to the first message.
async fn greeting<F: Future>(message: Value, serve: impl FnOnce(DuplexStream) -> F) -> Value {
    let (mut ours, theirs) = tokio::io::duplex(1 << 16);
    ours.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    let serving = async {
        let _running = serve(theirs).await;
        std::future::pending().await
    };
    let mut lines = BufReader::new(ours).lines();
    tokio::select! {
        () = serving => unreachable!(),
        line = lines.next_line() => line.unwrap().unwrap().parse().unwrap(),
    }
}

#[tokio::test]
async fn a_question_on_a_session_that_is_bound_to_no_caller_is_refused() {
    let (dialogs, server) = (Dialogs::authenticated(by_name), Payments::default());
    let unbound = Router::new().fallback_service(by_hand(dialogs.wrap(server.clone())));
    // Outside the middleware that authenticates, everybody looks alike.
    let bound_too_early = Dialogs::anonymous().bind_sessions(by_hand(dialogs.wrap(server.clone())));
    for service in [unbound, Router::new().fallback_service(bound_too_early)] {
        let mut wire = Http::to(service, MIDDLE.as_str()).wire(both_modes()).await;
        let refusal = wire.call(json!({ "name": "delete" })).await;
        assert!(text(&refusal).contains("Serve `dialogs.http(server)`"), "{refusal}");
    }
    assert_eq!(server.0.get(), 0);
}

#[tokio::test]
async fn the_http_service_takes_an_answer_only_from_the_caller_of_its_session() {
    let server = Payments::default();
    let service = Dialogs::authenticated(by_name).http(server.clone());
    let alice = Http::to(Router::new().fallback_service(service), MIDDLE.as_str());
    let mut wire = alice.wire(both_modes()).await;
    let question = wire.call(json!({ "name": "delete" })).await;
    let mut bob = alice.clone();
    bob.bearer = "bob";
    let answer = json!({ "jsonrpc": "2.0", "id": question["id"], "result": yes() });
    assert_eq!((bob.post(&answer).await.status().as_u16(), server.0.get()), (404, 0));
    wire.answer(&question, yes()).await;
    assert_eq!(text(&wire.reply().await), "deleted");
}

#[tokio::test]
async fn a_guard_with_no_wrapped_server_refuses_every_request() {
    let dialogs = Dialogs::authenticated(by_name).guard(destructive(Ruling::Confirm));
    let refusal = Http::new(&dialogs, Payments::default(), MIDDLE.as_str()).post(&initialize()).await;
    assert_eq!(refusal.status(), 500);
    let body = axum::body::to_bytes(refusal.into_body(), usize::MAX).await.unwrap();
    assert!(str::from_utf8(&body).unwrap().contains("serve `dialogs.wrap(server)`"));
}

#[tokio::test]
async fn a_guard_whose_tools_are_all_in_rmcps_router_refuses_its_client() {
    struct NoTools;
    impl ServerHandler for NoTools {}

    let dialogs = Dialogs::local_user().guard(destructive(Ruling::Confirm));
    for message in [initialize(), discover()] {
        let wipe = (Tool::new("wipe", "", JsonObject::new()), async || "wiped".to_owned());
        let router = rmcp::handler::server::router::Router::new(dialogs.wrap(NoTools)).with_tool(wipe);
        let refusal = greeting(message.clone(), |pipe| router.serve(pipe)).await;
        assert!(text(&refusal).contains("`dialogs.wrap(server).serve(transport)`"), "{refusal}");

        let by_rmcp =
            greeting(message.clone(), |pipe| ServiceExt::serve(dialogs.wrap(Payments::default()), pipe))
                .await;
        let by_us = greeting(message, |pipe| dialogs.wrap(NoTools).serve(pipe)).await;
        assert!(by_rmcp["result"].is_object() && by_us["result"].is_object());
    }
}

#[tokio::test]
async fn a_server_with_pages_announces_unfinished_calls_once_and_after_its_own_instructions() {
    let (plain, with_pages) = (Dialogs::local_user(), Dialogs::local_user().pages_at(PAGES).unwrap());
    for message in [initialize(), discover()] {
        let reply = greeting(message.clone(), |pipe| plain.wrap(Payments::default()).serve(pipe)).await;
        assert_eq!(reply["result"]["instructions"], "Pays bills.");

        let twice = with_pages.wrap(with_pages.wrap(Payments::default()));
        let reply = greeting(message, |pipe| twice.serve(pipe)).await;
        let instructions = reply["result"]["instructions"].as_str().unwrap();
        assert!(instructions.starts_with("Pays bills.\n\nA call that needs the person's answer"));
        assert_eq!(instructions.matches("\"This call is not finished\"").count(), 1);
    }
}
