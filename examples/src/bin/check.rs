//! Validates someone else's bare `elicitation/create` request, and a result against it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use elicit_runtime::form::Failure;
use elicit_runtime::protocol::{Request, Response};
use serde_json::{Value, json};

/// Prints one line of JSON, and fails if the request is bad or the response invalid.
#[derive(Parser)]
struct Args {
    /// A file with `{"method": "elicitation/create", "params": ..}`
    request: PathBuf,
    /// A file with `{"action": .., "content": ..}`
    response: Option<PathBuf>,
}

fn main() -> ExitCode {
    let report = check(&Args::parse());
    println!("{}", report.as_ref().unwrap_or_else(|refusal| refusal));
    if report.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn check(args: &Args) -> Result<Value, Value> {
    let bad_request = |error: String| json!({ "outcome": "bad_request", "error": error });
    let invalid =
        |fields: Vec<&str>, error: String| json!({ "outcome": "invalid", "fields": fields, "error": error });

    let request = read(&args.request).map_err(bad_request)?;
    let request = Request::from_json(&request).map_err(|error| bad_request(error.to_string()))?;
    let Some(response) = &args.response else { return Ok(json!({ "outcome": "valid_request" })) };

    match request.read(&read(response).map_err(|error| invalid(vec![], error))?) {
        Response::Accepted(values) => Ok(json!({ "outcome": "accepted", "values": values })),
        Response::Consented => Ok(json!({ "outcome": "consented" })),
        Response::Declined => Ok(json!({ "outcome": "declined" })),
        Response::Cancelled => Ok(json!({ "outcome": "cancelled" })),
        Response::Invalid(error) => {
            Err(invalid(error.failures().iter().map(Failure::field).collect(), error.to_string()))
        }
        Response::Missing => Err(invalid(vec![], "there is no response".into())),
    }
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}
