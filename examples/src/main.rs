//! An MCP client that calls the booking server, with you at the terminal as the person.

mod terminal;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use elicit_runtime::protocol::{Request, Revision};
use rmcp::model::{
    CallToolRequestParams, ClientConfig, ElicitRequest, ElicitRequestParams, ElicitResult, ProtocolVersion,
};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RequestContext};
use rmcp::transport::TokioChildProcess;
use rmcp::{ClientHandler, ErrorData, RoleClient};
use serde_json::{Map, Value, from_value, json};

/// Books a table through a real MCP server.
#[derive(Parser)]
struct Args {
    /// Answer from this JSON object of field names and values, and need no terminal
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The MCP revision to speak
    #[arg(long, default_value = "2026-07-28", value_parser = ["2025-06-18", "2025-11-25", "2026-07-28"])]
    revision: String,
    /// Be the server. `cargo run` builds only this program, so it starts itself in that role.
    #[arg(long, hide = true)]
    serve: bool,
}

struct Person {
    version: ProtocolVersion,
    answers: Option<Map<String, Value>>,
}

impl Person {
    fn answer(&self, params: ElicitRequestParams) -> anyhow::Result<ElicitResult> {
        let request = Request::from_json(&json!(ElicitRequest::new(params)))?;
        let fields = request.as_form().context("this client opens no links")?.fields();
        println!("\n{}", terminal::printable(request.message()));
        let result = match &self.answers {
            Some(answers) => json!({ "action": "accept", "content": answers }),
            None => tokio::task::block_in_place(|| terminal::fill_in(fields))
                .context("cannot ask here; try `-- --answers examples/answers.json`")?,
        };
        Ok(from_value(result)?)
    }
}

impl ClientHandler for Person {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default().with_protocol_version(self.version.clone());
        info.capabilities.elicitation = Some(rmcp::model::ElicitationCapability::default());
        info
    }

    async fn create_elicitation(
        &self,
        params: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.answer(params).map_err(|error| ErrorData::internal_error(format!("{error:#}"), None))
    }
}

fn read_answers(path: &Path) -> anyhow::Result<Map<String, Value>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not a JSON object", path.display()))
}

#[tokio::main]
async fn main() -> ExitCode {
    run(Args::parse()).await.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

async fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.serve {
        return elicit_examples::serve().await.map(|()| ExitCode::SUCCESS);
    }
    let version: ProtocolVersion = from_value(json!(args.revision))?;
    let lifecycle = match Revision::of(&args.revision) {
        Some(Revision::V2026_07_28) => {
            ClientLifecycleMode::Discover { preferred_versions: vec![version.clone()] }
        }
        _ => ClientLifecycleMode::Initialize,
    };
    let person = Person { version, answers: args.answers.as_deref().map(read_answers).transpose()? };

    let mut server = tokio::process::Command::new(std::env::current_exe()?);
    server.arg("--serve");
    let client = person.serve_with_lifecycle(TokioChildProcess::new(server)?, lifecycle).await?;
    let call = CallToolRequestParams::new("book")
        .with_arguments(from_value(json!({ "restaurant": "The Lantern" }))?);
    let result = client.call_tool(call).await?;
    client.cancel().await?;

    for text in result.content.iter().filter_map(|content| content.as_text()) {
        println!("\n{}", terminal::printable(&text.text));
    }
    Ok(if result.is_error == Some(true) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
