//! An MCP server over HTTP, with its approval pages, on loopback.

mod bank;
mod demo_login;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use clap::Parser;
use elicit_runtime::Dialogs;
use elicit_runtime::pages::Pages;
use elicit_runtime::staging::{Builder, PostgresStore, SqliteStore, Staging};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use sqlx::{PgPool, SqlitePool};
use tracing_subscriber::filter::LevelFilter;

/// Serves MCP at /mcp and the pages at /approve, with a demo login.
#[derive(Parser)]
struct Args {
    /// 0 picks a free port
    #[arg(long, default_value_t = 8787)]
    port: u16,
    /// A `postgres://` or `sqlite:` URL
    #[arg(
        long,
        env = "DATABASE_URL",
        hide_env_values = true,
        default_value = "sqlite:approvals.db?mode=rwc"
    )]
    database: String,
    /// Hex keys that several instances share. Without them, a restart ends open dialogs
    #[arg(long, env = "ELICIT_KEYS", hide_env_values = true)]
    keys: Option<String>,
    /// Where browsers find the pages, if that is another instance or a proxy
    #[arg(long, value_name = "URL")]
    pages_at: Option<String>,
    /// How many seconds a link lasts
    #[arg(long, default_value_t = 600)]
    ttl: u64,
    /// How much to log, from `off` to `trace`
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    tracing_subscriber::fmt().with_max_level(args.log).with_writer(std::io::stderr).init();
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).await?;
    let address = format!("http://{}", listener.local_addr()?);
    let pages_at = args.pages_at.unwrap_or_else(|| format!("{address}/approve"));

    let staging = store(&args.database).await?.ttl(Duration::from_secs(args.ttl)).build()?;
    let mut dialogs = Dialogs::authenticated(demo_login::caller).staging(staging).pages_at(&pages_at)?;
    if let Some(keys) = args.keys {
        dialogs = dialogs.keys(keys.parse()?);
    }
    let pages = Pages::new(&dialogs, "/login", |request| async move { demo_login::visitor(&request) })
        .name("Demo Bank");

    let bank = dialogs.wrap(bank::Bank);
    let mcp = StreamableHttpService::new(
        move || Ok(bank.clone()),
        Arc::<LocalSessionManager>::default(),
        StreamableHttpServerConfig::default(),
    );
    let app = Router::new()
        .nest_service("/mcp", dialogs.bind_sessions(mcp))
        .nest("/approve", pages.router()?)
        .merge(demo_login::router(pages_at));

    println!("MCP at {address}/mcp");
    println!("Demo login: send `Authorization: Bearer demo`, and sign in to the pages as `demo`");
    Ok(axum::serve(listener, app).await?)
}

async fn store(url: &str) -> anyhow::Result<Builder> {
    Ok(if url.starts_with("postgres") {
        Staging::builder(PostgresStore::new(PgPool::connect(url).await?).await?)
    } else {
        Staging::builder(SqliteStore::new(SqlitePool::connect(url).await?).await?)
    })
}
