//! Tools that need an approval, a manager, a secret and a third party. Each prints a line where its effect would be.

use std::time::Duration;

use elicit_runtime::dialog::Approvers;
use elicit_runtime::staging::Principal;
use elicit_runtime::{Ask, Elicit, Halt};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

use crate::provider::Provider;

/// A larger refund needs a manager.
const REFUND_LIMIT_EUROS: u32 = 500;

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Refund {
    order: String,
    euros: u32,
}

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

pub(crate) struct Bank {
    pub managers: Vec<Principal>,
    pub provider: Option<Provider>,
    pub transfer_time: Duration,
}

#[tool_router]
impl Bank {
    /// Sends money, once the account holder has approved it
    #[tool]
    async fn transfer(&self, ask: Ask, Parameters(transfer): Parameters<Transfer>) -> Result<String, Halt> {
        let approved = ask.approve("transfer", "Send a bank transfer", transfer).await?;
        tokio::time::sleep(self.transfer_time).await;
        let receipt = format!("Transferred {}", serde_json::json!(approved));
        println!("{receipt}");
        Ok(receipt)
    }

    /// Refunds an order. A large refund waits for a manager
    #[tool]
    async fn refund(&self, ask: Ask, Parameters(refund): Parameters<Refund>) -> Result<String, Halt> {
        let approved = if refund.euros > REFUND_LIMIT_EUROS {
            let managers = Approvers::new(self.managers.clone(), async |link| {
                println!("Mail to the managers: {link}");
                Ok(())
            });
            ask.approve_by("refund", "Refund an order", refund, &managers).await?
        } else {
            ask.approve("refund", "Refund an order", refund).await?
        };
        let receipt = format!("Refunded {}", serde_json::json!(approved));
        println!("{receipt}");
        Ok(receipt)
    }

    /// Connects the person's accounting service, where they sign in themselves
    #[tool]
    async fn connect_accounting(&self, ask: Ask) -> Result<String, Halt> {
        let provider = self.provider.as_ref().ok_or("This server was started without `--provider`.")?;
        let token = provider.sign_in(&ask).await?;
        let user = ask.principal().and_then(Principal::name).unwrap_or_default();
        println!("Signed {user} in, with a token of {} characters", token.secret().len());
        Ok("Connected".to_owned())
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
