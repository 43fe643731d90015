//! Serves stdio in front of any other MCP server on stdio, and asks before its destructive tools run.

mod relay;
mod tools;

use std::ffi::OsString;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use elicit_runtime::Dialogs;
use elicit_runtime::guard::{Ruling, destructive};

/// Guards an MCP server on stdio. Its destructive tools need an approval in the browser, and all else passes through.
#[derive(Parser)]
struct Args {
    /// Ask for a confirmation in the client instead, which the client could give by itself
    #[arg(long)]
    confirm: bool,
    /// The server, and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Args { confirm, command } = Args::parse();
    let ruling = if confirm { Ruling::Confirm } else { Ruling::ApproveOrAllow(Duration::from_hours(1)) };
    let dialogs = Dialogs::local_user().local_pages("MCP guard").guard(destructive(ruling));

    let mut server = tokio::process::Command::new(&command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {}", command[0].display()))?;
    let pipes = server.stdout.take().zip(server.stdin.take()).context("the server has no pipes")?;
    relay::run(&dialogs, pipes).await;
    // A read of stdin that is still waiting would keep the runtime from ending.
    std::process::exit(server.wait().await?.code().unwrap_or(1))
}
