//! The most that a page must show: a form with every kind of field, and an approval of anything at all.

use elicit_runtime::form::Objection;
use elicit_runtime::{Ask, Elicit, ElicitPage, Halt};
use jiff::Timestamp;
use jiff::civil::Date;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::JsonObject;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;

#[derive(Elicit)]
#[elicit(page, check = adds_up)]
struct Deployment {
    /// One word, such as <b>shop</b>
    #[elicit(check = one_word)]
    name: String,
    #[elicit(min_length = 8)]
    deploy_token: SecretString,
    #[elicit(format = "email")]
    contact: String,
    #[elicit(format = "uri")]
    webhook: String,
    last_day: Date,
    starts_at: Timestamp,
    #[elicit(min = 1, max = 12, default = 2)]
    replicas: u8,
    #[elicit(min = 0)]
    budget: f64,
    #[elicit(default = true)]
    send_alerts: bool,
    public: bool,
    region: Region,
    #[elicit(min_items = 1)]
    backups: Vec<Region>,
    #[elicit(multiline, max_length = 500)]
    note: Option<String>,
}

#[derive(Elicit)]
#[elicit(page)]
struct Secrets {
    api_key: SecretString,
    #[elicit(keep_spaces)]
    passphrase: Option<SecretString>,
    #[elicit(multiline)]
    private_key: Option<SecretString>,
    #[elicit(min = 1, default = 22)]
    port: u16,
}

#[derive(Elicit)]
#[elicit(page)]
struct Ticks {
    #[elicit(options)]
    files: Vec<String>,
}

#[derive(Elicit, serde::Serialize)]
enum Region {
    Europe,
    #[elicit(title = "Asia & <Pacific>")]
    Asia,
    Americas,
}

fn one_word(name: &str) -> Result<(), &'static str> {
    if name.contains(' ') { Err("must be one word") } else { Ok(()) }
}

fn adds_up(deployment: &Deployment) -> Result<(), Objection> {
    if deployment.budget * 10.0 < f64::from(deployment.replicas) {
        Err(Objection::to("budget", "must be at least 0.1 for each replica"))
    } else if deployment.public && deployment.name == "internal" {
        Err("an internal deployment cannot be public".into())
    } else {
        Ok(())
    }
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Approval {
    action: String,
    fields: JsonObject,
    /// Whether the work fails once it is approved
    #[serde(default)]
    fails: bool,
}

pub(crate) struct Showcase;

#[tool_router]
impl Showcase {
    /// Gives back the fields, once they are approved
    #[tool]
    async fn approve(ask: Ask, Parameters(approval): Parameters<Approval>) -> Result<String, Halt> {
        let fields = ask.approve("approval", approval.action, approval.fields).await?;
        if approval.fails {
            Err(std::io::Error::other("the work failed"))?;
        }
        Ok(json!(fields).to_string())
    }

    /// Gives back what was typed, with only the length of the secret
    #[tool]
    async fn deploy(ask: Ask) -> Result<String, Halt> {
        let typed: Deployment = ask.page("deployment", "Set up a deployment").await?;
        let seen = json!({
            "name": typed.name,
            "token_length": typed.deploy_token.expose_secret().len(),
            "contact": typed.contact,
            "webhook": typed.webhook,
            "last_day": typed.last_day.to_string(),
            "starts_at": typed.starts_at.to_string(),
            "replicas": typed.replicas,
            "budget": typed.budget,
            "send_alerts": typed.send_alerts,
            "public": typed.public,
            "region": typed.region,
            "backups": typed.backups,
            "note": typed.note,
        });
        Ok(seen.to_string())
    }

    /// Gives back the files that were ticked
    #[tool]
    async fn tick(ask: Ask) -> Result<String, Halt> {
        let form = Ticks::page().options("files", (1..=8).map(|number| format!("report-{number}.pdf")))?;
        Ok(json!(ask.page_with("ticks", "Choose files to archive", &form).await?.files).to_string())
    }

    /// Gives back the secrets that were typed, as no real tool should
    #[tool]
    async fn secrets(ask: Ask) -> Result<String, Halt> {
        let typed: Secrets = ask.page("secrets", "Connect to a server").await?;
        let secrets = [Some(typed.api_key), typed.passphrase, typed.private_key];
        let [api_key, passphrase, private_key] =
            secrets.each_ref().map(|secret| secret.as_ref().map(ExposeSecret::expose_secret));
        Ok(json!({ "api_key": api_key, "passphrase": passphrase, "private_key": private_key, "port": typed.port }).to_string())
    }
}

#[tool_handler(name = "showcase")]
impl ServerHandler for Showcase {}
