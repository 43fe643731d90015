//! Two tools: one needs an approval, and one a secret. Each prints a line where its effect would be.

use elicit_runtime::{Ask, Elicit, Halt};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Transfer {
    /// With its currency, such as "120.00 EUR"
    amount: String,
    recipient: Recipient,
    reference: Option<String>,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Recipient {
    name: String,
    account: String,
}

#[derive(Elicit)]
#[elicit(page)]
struct Connection {
    /// The address that you sign in to the provider with
    #[elicit(format = "email")]
    account_email: String,
    /// From the provider's settings
    #[elicit(title = "API key", min_length = 8)]
    api_key: SecretString,
    #[elicit(default = true)]
    read_only: bool,
}

pub(crate) struct Bank;

#[tool_router]
impl Bank {
    /// Sends money, once the account holder has approved it
    #[tool]
    async fn transfer(&self, ask: Ask, Parameters(transfer): Parameters<Transfer>) -> Result<String, Halt> {
        let approved = ask.approve("transfer", "Send a bank transfer", transfer).await?;
        let receipt = format!("Transferred {}", serde_json::json!(approved));
        println!("{receipt}");
        Ok(receipt)
    }

    /// Connects an account at another provider, with an API key that the assistant never sees
    #[tool]
    async fn connect_account(&self, ask: Ask) -> Result<String, Halt> {
        let Connection { account_email, api_key, read_only } =
            ask.page("connection", "Connect an account").await?;
        ask.confirm("keep", "Keep this connection for later sessions?").await?;
        let length = api_key.expose_secret().chars().count();
        println!("Connected {account_email:?} with a key of {length} characters, read only: {read_only}");
        Ok("Connected".to_owned())
    }
}

#[tool_handler(name = "demo-bank")]
impl ServerHandler for Bank {}
