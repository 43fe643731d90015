//! rmcp's responses as a dialog's output, and a dialog's outcome as one of them.

use rmcp::ErrorData;
use rmcp::model::{
    CallToolResponse, CallToolResult, ContentBlock, CreateTaskResult, ErrorCode, GetPromptResponse,
    InputRequest, InputRequests, InputRequiredResult, PromptMessage, ReadResourceResponse, ResourceContents,
    Role,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::errors::as_tool_result;
use super::request::to_request;
use crate::dialog::Halt;
use crate::dialog::adapter::{CallAgain, Outcome, Output};
use crate::protocol::Revision;

/// Marks a reply that tells the model to call again. It holds the link of each question, under its key.
pub(crate) const CALL_AGAIN: &str = "elicit/callAgain";

pub(super) fn says_call_again(result: &CallToolResult) -> bool {
    result.meta.as_ref().is_some_and(|meta| meta.contains_key(CALL_AGAIN))
}

/// A response as it is kept. In JSON, this is part of a stored format.
#[derive(Serialize, Deserialize)]
enum StoredResponse<Complete, Input, Task, Error> {
    Complete(Complete),
    InputRequired(Input),
    Task(Task),
    Error(Error),
}

/// What differs between the responses of tools, prompts and resources.
pub(super) trait Response: From<InputRequiredResult> + Send + 'static {
    fn write(response: &Result<Self, ErrorData>) -> Option<String>;

    fn read(text: &str) -> Option<Result<Self, ErrorData>>;

    fn is_complete(&self) -> bool;

    /// Adds a note for the model, and leaves what the handler returned as it is.
    fn annotate(&mut self, text: String);

    /// A tool tells of an error in its result, where the model reads it.
    fn tool_result(&self) -> Option<&CallToolResult> {
        None
    }

    fn tool_result_mut(&mut self) -> Option<&mut CallToolResult> {
        None
    }

    fn halted(halt: Halt) -> Result<Self, ErrorData> {
        Err(halt.into())
    }

    fn call_again(text: String, links: Value) -> Result<Self, ErrorData> {
        Err(ErrorData::new(ErrorCode::INVALID_REQUEST, text, Some(Value::from_iter([(CALL_AGAIN, links)]))))
    }
}

macro_rules! kept {
    ($($task:ident)?) => {
        fn is_complete(&self) -> bool {
            matches!(self, Self::Complete(_))
        }

        fn write(response: &Result<Self, ErrorData>) -> Option<String> {
            let kept: StoredResponse<_, _, &CreateTaskResult, _> = match response {
                Ok(Self::Complete(result)) => StoredResponse::Complete(result),
                Ok(Self::InputRequired(result)) => StoredResponse::InputRequired(result),
                $(Ok(Self::$task(result)) => StoredResponse::Task(result),)?
                Ok(_) => return None,
                Err(error) => StoredResponse::Error(error),
            };
            serde_json::to_string(&kept).ok()
        }

        fn read(text: &str) -> Option<Result<Self, ErrorData>> {
            Some(match serde_json::from_str::<StoredResponse<_, _, CreateTaskResult, _>>(text).ok()? {
                StoredResponse::Complete(result) => Ok(Self::Complete(result)),
                StoredResponse::InputRequired(result) => Ok(Self::InputRequired(result)),
                StoredResponse::Error(error) => Err(error),
                $(StoredResponse::Task(result) => Ok(Self::$task(result)),)?
                #[allow(unreachable_patterns, reason = "only a tool can make a task")]
                StoredResponse::Task(_) => return None,
            })
        }
    };
}

impl Response for GetPromptResponse {
    kept!();

    fn annotate(&mut self, text: String) {
        if let Self::Complete(result) = self {
            result.messages.push(PromptMessage::new_text(Role::User, text));
        }
    }
}

impl Response for ReadResourceResponse {
    kept!();

    fn annotate(&mut self, text: String) {
        if let Self::Complete(result) = self {
            result.contents.push(ResourceContents::text(text, "elicit:note"));
        }
    }
}

impl Response for CallToolResponse {
    kept!(Task);

    fn annotate(&mut self, text: String) {
        if let Self::Complete(result) = self {
            result.content.push(ContentBlock::text(text));
        }
    }

    fn tool_result(&self) -> Option<&CallToolResult> {
        if let Self::Complete(result) = self { Some(result) } else { None }
    }

    fn tool_result_mut(&mut self) -> Option<&mut CallToolResult> {
        if let Self::Complete(result) = self { Some(result) } else { None }
    }

    fn halted(halt: Halt) -> Result<Self, ErrorData> {
        as_tool_result(halt.into())
    }

    fn call_again(text: String, links: Value) -> Result<Self, ErrorData> {
        let mut result = CallToolResult::error(vec![ContentBlock::text(text)]);
        result.meta.get_or_insert_default().insert(CALL_AGAIN.to_owned(), links);
        Ok(result.into())
    }
}

impl<R: Response> Output for Result<R, ErrorData> {
    fn halted(halt: Halt) -> Self {
        R::halted(halt)
    }

    fn is_error(&self) -> bool {
        self.as_ref().map_or(true, |response| {
            response.tool_result().is_some_and(|result| result.is_error == Some(true))
        })
    }

    fn is_unfinished(&self) -> bool {
        self.as_ref().is_ok_and(|response| {
            !response.is_complete() || response.tool_result().is_some_and(says_call_again)
        })
    }

    fn remark(&mut self, text: String) {
        match self.as_mut().map(R::tool_result_mut) {
            Ok(Some(result)) => match result.content.first_mut() {
                Some(ContentBlock::Text(first)) => first.text = format!("{}\n\n{text}", first.text),
                _ => result.content.push(ContentBlock::text(text)),
            },
            Ok(None) => {}
            Err(error) => error.message = format!("{}\n\n{text}", error.message).into(),
        }
    }

    fn annotate(&mut self, text: String) {
        match self {
            Ok(response) => response.annotate(text),
            Err(_) => self.remark(text),
        }
    }

    fn write(&self) -> Option<String> {
        R::write(self)
    }

    fn read(text: &str) -> Option<Self> {
        R::read(text)
    }
}

pub(super) fn reply<R: Response>(outcome: Outcome<Result<R, ErrorData>>) -> Result<R, ErrorData> {
    match outcome {
        Outcome::Done { output, .. } => output,
        Outcome::CallAgain(CallAgain { text, links }) => R::call_again(text, json!(Value::from_iter(links))),
        Outcome::InputRequired { requests, state } => {
            let mut converted = InputRequests::new();
            for (key, request) in requests {
                let request = to_request(&request, Revision::V2026_07_28).map_err(Halt::from)?;
                converted.insert(key, InputRequest::Elicitation(request));
            }
            // Even with no requests the member is there, or the official Go client takes this for the result.
            Ok(InputRequiredResult::new(Some(converted), Some(state)).into())
        }
    }
}
