//! The conformance suite's fixtures that `Ask` can serve. The suite fixes their names, keys and values.
#![expect(dead_code, reason = "answers are only printed")]

use elicit_runtime::{Ask, Elicit, Form, Halt};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{PromptMessage, Role};
use rmcp::{
    ErrorData, ServerHandler, prompt, prompt_handler, prompt_router, schemars, tool, tool_handler,
    tool_router,
};
use serde_json::json;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Message {
    message: String,
}

#[derive(Elicit, Debug)]
struct Account {
    username: String,
    email: String,
}

#[derive(Elicit, Debug)]
struct Defaults {
    #[elicit(default = "John Doe")]
    name: String,
    #[elicit(default = 30)]
    age: u8,
    #[elicit(default = 95.5)]
    score: f64,
    #[elicit(default = Status::Active)]
    status: Status,
    #[elicit(default = true)]
    verified: bool,
}

#[derive(Elicit, Debug)]
#[elicit(rename_all = "lowercase")]
enum Status {
    Active,
    Inactive,
    Pending,
}

#[derive(Elicit)]
pub(crate) struct Name {
    pub name: String,
}

#[derive(Elicit)]
struct Color {
    color: String,
}

#[derive(Elicit)]
struct Agreement {
    ok: bool,
}

#[derive(Elicit)]
struct Topic {
    context: String,
}

pub(crate) struct Conformance;

#[tool_router]
impl Conformance {
    /// Asks with the caller's message
    #[tool]
    async fn test_elicitation(ask: Ask, Parameters(call): Parameters<Message>) -> Result<String, Halt> {
        Ok(format!("{:?}", ask.form::<Account>("account", call.message).await?))
    }

    /// Asks with a default for each type
    #[tool]
    async fn test_elicitation_sep1034_defaults(ask: Ask) -> Result<String, Halt> {
        Ok(format!("{:?}", ask.form::<Defaults>("defaults", "Check these values").await?))
    }

    /// Asks with each style of enum, in a loaded form: only that keeps `enumNames` on 2025-11-25
    #[tool]
    async fn test_elicitation_sep1330_enums(ask: Ask) -> Result<String, Halt> {
        let plain = json!({ "type": "string", "enum": ["option1", "option2", "option3"] });
        let titled =
            [1, 2, 3].map(|n| json!({ "const": format!("value{n}"), "title": format!("Value {n}") }));
        let form = Form::from_json(&json!({ "type": "object", "properties": {
            "untitledSingle": plain,
            "titledSingle": { "type": "string", "oneOf": titled },
            "legacyEnum": { "type": "string", "enum": ["opt1", "opt2", "opt3"], "enumNames": ["1", "2", "3"] },
            "untitledMulti": { "type": "array", "items": plain },
            "titledMulti": { "type": "array", "items": { "anyOf": titled } },
        }}))?;
        Ok(json!(ask.form_with("enums", "Pick some", &form).await?).to_string())
    }

    /// Asks one question
    #[tool]
    async fn test_input_required_result_elicitation(ask: Ask) -> Result<String, Halt> {
        let Name { name } = ask.form("user_name", "Who is there?").await?;
        Ok(format!("Hello, {name}!"))
    }

    /// Gets past its question only with a valid state
    #[tool]
    async fn test_input_required_result_request_state(ask: Ask) -> Result<String, Halt> {
        let Agreement { ok } = ask.form("confirm", "Is that right?").await?;
        Ok(format!("state-ok: {ok}"))
    }

    /// The same, for a client that changes the state
    #[tool]
    async fn test_input_required_result_tampered_state(ask: Ask) -> Result<String, Halt> {
        Self::test_input_required_result_request_state(ask).await
    }

    /// Asks two questions in turn
    #[tool]
    async fn test_input_required_result_multi_round(ask: Ask) -> Result<String, Halt> {
        let Name { name } = ask.form("step1", "Who is there?").await?;
        let Color { color } = ask.form("step2", "Pick a color").await?;
        Ok(format!("{name} picked {color}"))
    }
}

#[prompt_router]
impl Conformance {
    /// Asks from a prompt
    #[prompt]
    async fn test_input_required_result_prompt(&self, ask: Ask) -> Result<Vec<PromptMessage>, ErrorData> {
        let Topic { context } = ask.form("user_context", "What is this about?").await?;
        Ok(vec![PromptMessage::new_text(Role::User, context)])
    }
}

#[tool_handler(router = (Self::tool_router() + Self::by_hand()), name = "conformance")]
#[prompt_handler]
impl ServerHandler for Conformance {}
