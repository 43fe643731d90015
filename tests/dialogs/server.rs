//! Servers for the tests: any closure as a tool, on a store and a clock of their own.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use axum::http::Request;
use axum::http::request::Parts;
use elicit_runtime::rmcp::Wrapped;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{Builder, MemoryStore, Principal, Staging};
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use rmcp::handler::server::tool::{IntoCallToolResult, ToolCallContext, ToolRoute, ToolRouter};
use rmcp::model::{CallToolRequestParams, CallToolResponse, JsonObject, Tool};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::support::person;
use crate::wire::{accept, action, retry};

pub(crate) const PAGES: &str = "https://bank.example/mcp/pages";

#[derive(Elicit, Debug)]
pub(crate) struct Table {
    pub name: String,
    #[elicit(min = 1, max = 12, default = 2)]
    pub guests: u8,
}

pub(crate) fn table(name: &str, guests: u8) -> Value {
    accept(json!({ "name": name, "guests": guests }))
}

/// Settings whose clock is Tokio's, which a test can pause.
pub(crate) fn on_tokio_time(builder: Builder) -> Staging {
    let start = Instant::now();
    builder
        .clock(move || 1_800_000_000_000 + u64::try_from(start.elapsed().as_millis()).unwrap())
        .build()
        .unwrap()
}

thread_local! {
    /// Which of its two ways a test with `#[both_ways]` is in.
    pub(crate) static IS_RESTARTED: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn restarted(dialogs: Dialogs) -> Dialogs {
    dialogs.restarted(Keys::new(&[1; 32]))
}

/// The dialogs, in the way that this test is in.
pub(crate) fn this_way(dialogs: Dialogs) -> Dialogs {
    if IS_RESTARTED.get() { restarted(dialogs) } else { dialogs }
}

/// Dialogs of the local user, with pages, and their staging.
pub(crate) fn local() -> (Dialogs, Staging) {
    let staging = on_tokio_time(Staging::builder(MemoryStore::new()));
    (this_way(Dialogs::local_user().staging(staging.clone()).pages_at(PAGES).unwrap()), staging)
}

/// The same, with handlers that are restarted.
pub(crate) fn fleet() -> (Dialogs, Staging) {
    let (dialogs, staging) = local();
    (restarted(dialogs), staging)
}

pub(crate) fn me() -> Principal {
    Principal::local()
}

/// The record behind a URL question's `params`.
pub(crate) fn record(question: &Value) -> &str {
    question["url"].as_str().unwrap().strip_prefix(PAGES).unwrap().strip_prefix('/').unwrap()
}

/// What [`Server::payment`] ends with.
pub(crate) const PAID: &str = r#"{"amount":120.5}"#;

/// The record behind the question `pay` in a round.
pub(crate) fn link(reply: &Value) -> &str {
    let requests =
        reply["result"]["inputRequests"].as_object().unwrap_or_else(|| panic!("no round: {reply}"));
    record(&requests.iter().find(|(key, _)| key.ends_with("pay")).unwrap().1["params"])
}

pub(crate) fn consent(reply: &Value) -> Value {
    retry(reply, json!({ "pay": action("accept") }))
}

/// The caller whom a request's `Authorization` names.
pub(crate) fn by_name(request: &Parts) -> Option<Principal> {
    Some(person(request.headers.get("authorization")?.to_str().ok()?))
}

/// True only the first time for each dialog: data that changes while the person thinks.
pub(crate) fn first_sight(ask: &Ask) -> bool {
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    SEEN.lock().unwrap().insert(ask.id().unwrap())
}

#[derive(Clone, Default)]
pub(crate) struct Count(Arc<AtomicUsize>);

impl Count {
    pub(crate) fn add(&self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }

    /// Adds when it is awaited, as a step.
    pub(crate) async fn effect(&self) -> Result<(), Halt> {
        tokio::task::yield_now().await;
        self.add();
        Ok(())
    }

    pub(crate) fn get(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

struct Tools(ToolRouter<Self>);

impl ServerHandler for Tools {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.0.call(ToolCallContext::new(self, request, context)).await
    }
}

/// Serves one handler as the tools `tool` and `twin`.
#[derive(Clone)]
pub(crate) struct Server {
    wrapped: Wrapped<Tools>,
    bearer: Option<&'static str>,
    /// How often the handler started, and how often it reached its effect.
    pub runs: Count,
    pub effects: Count,
}

impl Server {
    pub(crate) fn new<F, R>(
        dialogs: &Dialogs,
        handler: impl Fn(Ask, Count) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = R> + Send + 'static,
        R: IntoCallToolResult + Send + 'static,
    {
        let (runs, effects) = (Count::default(), Count::default());
        let counts = (runs.clone(), effects.clone());
        // It takes the arguments before `Ask` is extracted, as `Parameters` does.
        let counted = move |_: JsonObject, ask: Ask| {
            counts.0.add();
            handler(ask, counts.1.clone())
        };
        let route = |name| ToolRoute::new(Tool::new(name, "", JsonObject::new()), counted.clone());
        let tools = Tools(ToolRouter::new().with_route(route("tool")).with_route(route("twin")));
        Self { wrapped: this_way(dialogs.clone()).wrap(tools), bearer: None, runs, effects }
    }

    /// A form, a confirmation, and an effect.
    pub(crate) fn booking(dialogs: &Dialogs) -> Self {
        Self::new(dialogs, async |ask: Ask, effects: Count| {
            let table: Table = ask.form("table", "Who is coming?").await?;
            ask.confirm("sure", "Book it?").await?;
            effects.add();
            Ok::<_, Halt>(format!("{} for {}", table.name, table.guests))
        })
    }

    /// An approval, and an effect.
    pub(crate) fn payment(dialogs: &Dialogs) -> Self {
        Self::new(dialogs, async |ask: Ask, effects: Count| {
            let paid = ask.approve("pay", "Pay the bill", json!({ "amount": 120.5 })).await?;
            effects.add();
            Ok::<_, Halt>(paid.to_string())
        })
    }

    /// The same, with an effect that takes ten seconds.
    pub(crate) fn slow_payment(dialogs: &Dialogs) -> Self {
        Self::new(dialogs, async |ask: Ask, effects: Count| {
            let paid = ask.approve("pay", "Pay the bill", json!({ "amount": 120.5 })).await?;
            tokio::time::sleep(std::time::Duration::from_secs(10)).await;
            effects.add();
            Ok::<_, Halt>(paid.to_string())
        })
    }

    /// The same server, whose calls come over HTTP with this `Authorization`.
    pub(crate) fn over_http(&self, bearer: &'static str) -> Self {
        Self { bearer: Some(bearer), ..self.clone() }
    }
}

impl ServerHandler for Server {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        match self.bearer {
            Some(bearer) => OverHttp(bearer, self.wrapped.clone()).call_tool(request, context).await,
            None => self.wrapped.call_tool(request, context).await,
        }
    }
}

/// A server whose calls come over HTTP with this `Authorization`.
pub(crate) struct OverHttp<S>(pub &'static str, pub S);

impl<S: ServerHandler> ServerHandler for OverHttp<S> {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        context
            .extensions
            .insert(Request::post("/").header("authorization", self.0).body(()).unwrap().into_parts().0);
        self.1.call_tool(request, context).await
    }
}
