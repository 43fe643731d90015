//! Every fixture over HTTP, on a free loopback port that it prints.

mod by_hand;
mod conformance;
mod many;
mod showcase;
mod stateless;

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use elicit_runtime::Dialogs;
use elicit_runtime::language::Catalogue;
use elicit_runtime::pages::Pages;
use elicit_runtime::staging::Principal;
use rmcp::ServerHandler;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = format!("http://{}", listener.local_addr()?);

    let catalogue = Catalogue::default()
        .messages("ar", include_str!("../assets/ar.ftl"))?
        .messages("zh-Hant", "approve = 核准")?
        .phrases(
            "de",
            [("Connect to a server", "Mit einem Server verbinden"), ("API key", "API-Schlüssel")],
        )?;
    // Everyone is one person here. Logins are tested on the `approvals` example.
    let known = Dialogs::authenticated(|_| Some(Principal::local()))
        .catalogue(catalogue)
        .pages_at(&format!("{address}/a/b"))?;
    let pages = Pages::new(&known, "/login", |_| async { Some(Principal::local()) })
        .name("Showcase <&> Co")
        .time_zone(|request| Some(request.headers.get("time-zone")?.to_str().ok()?.to_owned()))
        .logo("/logo.svg")
        .stylesheet("/theme.css");

    let app = Router::new()
        .nest_service("/mcp", Dialogs::anonymous().http(conformance::Conformance))
        .nest_service("/stateless", mcp(stateless::Stateless))
        .nest_service("/booking", Dialogs::anonymous().http(elicit_examples::Server))
        .nest_service("/showcase", known.http(showcase::Showcase))
        .nest_service("/many", known.http(many::Many::default()))
        .nest("/a/b", pages.router()?)
        .route("/logo.svg", get(([(CONTENT_TYPE, "image/svg+xml")], include_str!("../assets/logo.svg"))))
        .route("/theme.css", get(([(CONTENT_TYPE, "text/css")], include_str!("../assets/theme.css"))));

    println!("MCP at {address}/mcp");
    Ok(axum::serve(listener, app).await?)
}

fn mcp<S: ServerHandler>(server: S) -> StreamableHttpService<Arc<S>, LocalSessionManager> {
    let server = Arc::new(server);
    StreamableHttpService::new(
        move || Ok(Arc::clone(&server)),
        Arc::default(),
        StreamableHttpServerConfig::default(),
    )
}
