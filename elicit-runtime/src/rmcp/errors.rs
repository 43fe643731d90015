//! [`Halt`] and rmcp's `ErrorData`, in both directions.

use rmcp::ErrorData;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, ErrorCode};
use serde_json::json;

use crate::dialog::{Halt, RepeatedKey};
use crate::protocol::WireError;

/// Marks an error that a tool should give as a result, where the model reads it.
const HALT: &str = "elicit/halt";

/// The code that MCP uses for a person's refusal.
const REFUSED: ErrorCode = ErrorCode(-1);

impl From<WireError> for ErrorData {
    fn from(error: WireError) -> Self {
        Self::new(ErrorCode(error.code), error.message, error.data)
    }
}

impl From<ErrorData> for Halt {
    fn from(error: ErrorData) -> Self {
        Self::Failed(error.into())
    }
}

impl From<Halt> for ErrorData {
    fn from(halt: Halt) -> Self {
        if let Some(error) = halt.wire_error() {
            let mut error = Self::from(error);
            if matches!(&halt, Halt::Failed(cause) if cause.is::<RepeatedKey>()) {
                error.message = halt.to_string().into();
            }
            return error;
        }
        let (code, name) = match &halt {
            Halt::Declined => (REFUSED, "declined"),
            Halt::Cancelled => (REFUSED, "cancelled"),
            Halt::Denied => (REFUSED, "denied"),
            Halt::Expired => (REFUSED, "expired"),
            Halt::TimedOut => (REFUSED, "timed_out"),
            Halt::Unsupported(_) => (ErrorCode::INVALID_REQUEST, "unsupported"),
            Halt::Invalid(_) => (ErrorCode::INVALID_PARAMS, "invalid"),
            Halt::Failed(error) => match error.downcast_ref::<Self>() {
                Some(error) => return error.clone(),
                None => (ErrorCode::INTERNAL_ERROR, "failed"),
            },
        };
        Self::new(code, halt.to_string(), Some(json!({ HALT: name })))
    }
}

impl IntoCallToolResult for Halt {
    fn into_call_tool_result(self) -> Result<CallToolResponse, ErrorData> {
        as_tool_result(self.into())
    }
}

/// A halt ends a tool the same way whether the handler returns it as such or as `ErrorData`.
pub(super) fn as_tool_result(error: ErrorData) -> Result<CallToolResponse, ErrorData> {
    match &error.data {
        Some(data) if data.get(HALT).is_some() => {
            Ok(CallToolResult::error(vec![ContentBlock::text(error.message)]).into())
        }
        _ => Err(error),
    }
}
