//! A server on stdio whose tool signs in to a third party. The third party is its own callback on loopback.

use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Redirect;
use axum::routing::get;
use elicit_runtime::staging::Principal;
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

struct Calendar {
    callback: SocketAddr,
}

#[tool_router]
impl Calendar {
    #[tool]
    async fn connect(&self, ask: Ask) -> Result<String, Halt> {
        ask.visit("sign-in", "Connect your calendar", |state| format!("http://{}/{state}", self.callback))
            .await
    }
}

#[tool_handler]
impl ServerHandler for Calendar {}

async fn callback(State(dialogs): State<Dialogs>, Path(state): Path<String>) -> Result<Redirect, StatusCode> {
    let page = dialogs.finish_visit(&state, &Principal::local(), "Connected").await;
    page.map(|page| Redirect::to(&page)).map_err(|_| StatusCode::FORBIDDEN)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let dialogs = Dialogs::local_user().local_pages("Calendar");
    let server = dialogs.wrap(Calendar { callback: listener.local_addr()? });
    let app = Router::new().route("/{state}", get(callback)).with_state(dialogs);
    tokio::spawn(axum::serve(listener, app).into_future());
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
