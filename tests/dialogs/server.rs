//! Servers for the tests: any closure as a tool, on a store and a clock of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::Request;
use elicit_runtime::staging::{Builder, MemoryStore, Principal, Staging};
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use rmcp::handler::server::tool::{IntoCallToolResult, ToolCallContext, ToolRoute, ToolRouter};
use rmcp::model::{CallToolRequestParams, CallToolResponse, JsonObject, Tool};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::wire::accept;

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

/// Dialogs of the local user, with pages, and their staging.
pub(crate) fn local() -> (Dialogs, Staging) {
    let staging = on_tokio_time(Staging::builder(MemoryStore::new()));
    (Dialogs::local_user().staging(staging.clone()).pages_at(PAGES).unwrap(), staging)
}

pub(crate) fn me() -> Principal {
    Principal::local()
}

/// The record behind a URL question's `params`.
pub(crate) fn record(question: &Value) -> &str {
    question["url"].as_str().unwrap().strip_prefix(PAGES).unwrap().strip_prefix('/').unwrap()
}

#[derive(Clone, Default)]
pub(crate) struct Count(Arc<AtomicUsize>);

impl Count {
    pub(crate) fn add(&self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }

    pub(crate) fn get(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

/// Serves one handler as the tools `tool` and `twin`.
#[derive(Clone)]
pub(crate) struct Server {
    tools: ToolRouter<Self>,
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
        let tools = dialogs.tools(ToolRouter::new().with_route(route("tool")).with_route(route("twin")));
        Self { tools, bearer: None, runs, effects }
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

    /// The same server, whose calls come over HTTP with this `Authorization`.
    pub(crate) fn over_http(&self, bearer: &'static str) -> Self {
        Self { bearer: Some(bearer), ..self.clone() }
    }
}

impl ServerHandler for Server {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if let Some(bearer) = self.bearer {
            context
                .extensions
                .insert(Request::post("/").header("authorization", bearer).body(()).unwrap().into_parts().0);
        }
        self.tools.call(ToolCallContext::new(self, request, context)).await
    }
}
