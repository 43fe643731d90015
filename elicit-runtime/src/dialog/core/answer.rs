//! What comes of a question.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::approvals::outcome::ApprovalOutcome;
use crate::form::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum QuestionKind {
    Form,
    Confirmation,
    /// An approval or a page form, which only a page can answer.
    Link,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Answer {
    /// The content of an accept in the client.
    Content(Value),
    /// The retry had no response for the question.
    Missing,
    /// The client cannot show the question.
    Unshown,
    /// The person said yes on a page. `sealed` is what they typed there.
    Approved {
        record: String,
        sealed: Option<String>,
    },
    /// A step of `Ask::once` has not run before, and is to run now.
    RunStep,
    /// The value of a step of `Ask::once` as JSON text, or the text of its error.
    Stepped(Result<String, String>),
    Stopped(Stop),
}

/// Why a question has no answer. Each becomes a halt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stop {
    Declined,
    Cancelled,
    Denied,
    Expired,
    TimedOut,
    /// A step began, and left no record.
    Interrupted,
    StoreFault,
    /// The person approved, and no call came for that in time.
    Uncollected,
    /// The audit trail did not take the person's decision.
    Unrecorded,
    ShuttingDown,
    /// Anything else, in words for the model.
    Failed(String),
}

impl Answer {
    /// Reads a client's result. What is wrong with its content is left to the form, since the person can correct that.
    pub(crate) fn of(mut result: Value) -> Self {
        let content = result.get_mut("content").map_or_default(Value::take);
        let is_flat = |value: &Value| match value {
            Value::Array(items) => items.iter().all(Value::is_string),
            other => !other.is_object(),
        };
        let fault = match (result["action"].as_str(), content) {
            (Some("decline"), _) => return Self::Stopped(Stop::Declined),
            (Some("cancel"), _) => return Self::Stopped(Stop::Cancelled),
            (Some("accept"), Value::Null) => return Self::Content(serde_json::Map::new().into()),
            (Some("accept"), Value::Object(content)) if content.values().all(is_flat) => {
                return Self::Content(content.into());
            }
            (Some("accept"), _) => Fault::Nested,
            _ => Fault::Action,
        };
        Self::Stopped(Stop::malformed(fault))
    }

    pub(crate) fn stop(&self) -> Option<&Stop> {
        if let Self::Stopped(stop) = self { Some(stop) } else { None }
    }
}

impl Stop {
    /// What the page of a question says once this has stopped it.
    pub(super) fn outcome(&self) -> ApprovalOutcome {
        match self {
            Self::Declined | Self::Denied => ApprovalOutcome::Denied,
            Self::Expired | Self::TimedOut | Self::Uncollected => ApprovalOutcome::Expired,
            Self::Unrecorded => ApprovalOutcome::Unrecorded,
            Self::ShuttingDown => ApprovalOutcome::ServerStopped,
            Self::Cancelled | Self::Interrupted | Self::StoreFault | Self::Failed(_) => {
                ApprovalOutcome::Unused
            }
        }
    }

    pub(crate) fn failed(text: &str) -> Self {
        Self::Failed(text.to_owned())
    }

    /// For a result that only the client can correct.
    pub(crate) fn malformed(fault: impl std::fmt::Display) -> Self {
        Self::Failed(format!("The client sent a malformed answer, so the call was stopped: {fault}."))
    }
}
