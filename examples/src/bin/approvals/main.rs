//! An MCP server over HTTP, with its approval pages, on loopback.

mod bank;
mod database;
mod demo_login;
mod provider;

use std::net::Ipv4Addr;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Context;
use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use clap::Parser;
use elicit_runtime::Dialogs;
use elicit_runtime::pages::Pages;
use tracing_subscriber::filter::LevelFilter;

use crate::database::Database;
use crate::provider::Provider;

const LONGEST_SHUTDOWN: Duration = Duration::from_secs(25);

/// Serves MCP at /mcp, the pages at /approve and counts at /stats, with a demo login.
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
    /// Who may approve a large refund
    #[arg(long, value_name = "USERS", value_delimiter = ',', default_value = "manager")]
    managers: Vec<String>,
    /// An OAuth provider with `/auth` and `/token`, which knows the public client `demo-bank` and our `/callback`
    #[arg(long, value_name = "URL")]
    provider: Option<String>,
    /// Pretends that it is this many minutes later, to try out long waits
    #[arg(long, value_name = "MINUTES", default_value_t = 0)]
    minutes_ahead: u32,
    /// How many milliseconds a transfer takes, to try out a shutdown in the middle of one
    #[arg(long, default_value_t = 0)]
    transfer_ms: u64,
    /// How much to log, from `off` to `trace`
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let log = tracing_subscriber::fmt().with_max_level(args.log).with_writer(std::io::stderr);
    log.log_internal_errors(false).init();
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).await?;
    let address = format!("http://{}", listener.local_addr()?);
    let pages_at = args.pages_at.unwrap_or_else(|| format!("{address}/approve"));

    let (database, staging) = Database::open(&args.database).await?;
    let staging =
        staging.ttl(Duration::from_secs(args.ttl)).clock(move || now_ms(args.minutes_ahead)).build()?;
    let mut dialogs = Dialogs::authenticated(demo_login::caller)
        .staging(staging)
        .pages_at(&pages_at)?
        .on_decision(move |decision| database.clone().audit(decision));
    if let Some(keys) = args.keys {
        // Each instance has a port of its own, and the name makes them one server.
        dialogs = dialogs.restarted(keys.parse()?).server_name("Demo Bank");
    }
    let pages = Pages::new(&dialogs, "/login", |request| async move { demo_login::visitor(&request) })
        .name("Demo Bank");

    let managers = args.managers.iter().map(|user| demo_login::principal(user)).collect::<Option<_>>();
    let provider = args.provider.map(|provider| Provider::new(&provider, format!("{address}/callback")));
    let bank = bank::Bank {
        managers: managers.context("a manager's name has only letters and digits")?,
        provider: provider.transpose()?,
        transfer_time: Duration::from_millis(args.transfer_ms),
    };
    let app = Router::new()
        .nest_service("/mcp", dialogs.http(bank))
        .nest("/approve", pages.router()?)
        .route("/callback", get(provider::callback))
        .route("/stats", get(async |State(dialogs): State<Dialogs>| Json(dialogs.stats())))
        .with_state(dialogs.clone())
        .merge(demo_login::router(pages_at));
    let terminated = termination()?;
    let stopping = async move {
        terminated.await;
        if tokio::time::timeout(LONGEST_SHUTDOWN, dialogs.shutdown()).await.is_err() {
            eprintln!("A handler or the database has kept the shutdown waiting for too long");
            std::process::exit(1);
        }
    };

    println!("MCP at {address}/mcp");
    println!("Demo login: send `Authorization: Bearer demo`, and sign in to the pages as `demo`");
    Ok(axum::serve(listener, app).with_graceful_shutdown(stopping).await?)
}

/// Resolves on SIGTERM or Ctrl-C.
#[cfg(unix)]
fn termination() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(windows)]
fn termination() -> std::io::Result<impl Future<Output = Option<()>>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await })
}

fn now_ms(minutes_ahead: u32) -> u64 {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default() + Duration::from_mins(minutes_ahead.into());
    now.as_millis().try_into().unwrap_or(u64::MAX)
}
