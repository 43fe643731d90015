//! Why a question gave no answer, and what the client is told.

use std::error::Error;

use serde_json::error::Category;

use super::core::Stop;
use crate::form::{FormError, Invalid, Revision};
use crate::protocol::{Mode, RequestError, WireError};
use crate::{seal, staging};

/// Why a handler cannot go on. Return it with `?`: its text is written for the model that made the call.
///
/// No variant's own text advises calling again, since the handler may have had effects before the question.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The person refused the question or answered "no" to a confirmation, or their client did so for them.
    #[error(
        "The person declined, or their client did for them, so the call was stopped. Do not try again unless they ask."
    )]
    Declined,
    /// The question was dismissed or taken back, or the client cancelled the call.
    #[error(
        "The question was dismissed or its call cancelled, so the call was stopped. Ask the person how to go on."
    )]
    Cancelled,
    /// The person, or an approver, chose "Deny" on the page.
    #[error("The request was denied, so the call was stopped. Do not try again unless the person asks.")]
    Denied,
    /// The link expired with no decision that a call could act on.
    #[error("The link expired, so the call was stopped at that question. Ask the person how to go on.")]
    Expired,
    /// No answer came within the timeout or the deadline.
    #[error("No answer came in time, so the call was stopped at that question. Ask the person how to go on.")]
    TimedOut,
    /// The client cannot ask this question, and the server has no page for it.
    #[error(
        "This client cannot show the person {0}, which the call needs, so it was stopped. They need a client that can, or the server's developer can set up pages with `local_pages` or `pages_at`."
    )]
    Unsupported(Unsupported),
    /// The third attempt was invalid too, for this reason.
    #[error("No valid answer came in three attempts, so the call was stopped: {0}.")]
    Invalid(Invalid),
    /// Any other error: the handler's own, a store's, or a mistake in asking.
    #[error(transparent)]
    Failed(Box<dyn Error + Send + Sync>),
}

/// What a client cannot ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported {
    /// The client's revision, if all that it lacks is the capability.
    pub(super) undeclared_on: Option<Revision>,
}

impl Unsupported {
    /// The capability that the client would need. No client needs one for a link.
    pub fn mode(&self) -> Mode {
        Mode::Form
    }
}

impl std::fmt::Display for Unsupported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("this form")
    }
}

/// A mistake in a handler. Unlike the others, it has no fixed text.
#[derive(Debug, thiserror::Error)]
#[error("A handler used one key for two questions or steps: {0:?}. Give each its own, also in a loop")]
pub(crate) struct RepeatedKey(String);

pub(super) const STORE_FAULT: WireError = WireError::internal(
    "The server could not keep track of this dialog, so the call was stopped at its question",
);

impl Halt {
    /// Wraps the handler's own error or message, which the model then sees. Use it with `map_err`.
    pub fn failed(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        error.into().into()
    }

    /// A mistake in the handler or its wiring.
    pub(super) fn misuse(message: &'static str) -> Self {
        tracing::error!("{message}");
        WireError::internal(message).into()
    }

    pub(super) fn repeated_key(key: &str) -> Self {
        let error = RepeatedKey(key.to_owned());
        tracing::error!("{error}");
        Self::Failed(error.into())
    }

    /// The protocol error that should end the call. With `None`, end it with this halt's text as its result.
    pub fn wire_error(&self) -> Option<WireError> {
        match self {
            Self::Unsupported(unsupported) => {
                let message = "This request needs an elicitation capability that the client did not declare. The server's developer can reach such clients with `local_pages` or `pages_at`";
                let error =
                    WireError::missing_capability(unsupported.mode(), unsupported.undeclared_on?).ok()?;
                Some(WireError { message, ..error })
            }
            Self::Failed(error) if error.is::<RepeatedKey>() => Some(WireError {
                data: error.downcast_ref().map(|RepeatedKey(key)| serde_json::json!({ "key": key })),
                ..WireError::internal("A handler used one key for two questions or steps")
            }),
            Self::Failed(error) => match error.downcast_ref() {
                Some(staging::Error::Unavailable(_) | staging::Error::Full | staging::Error::Random(_)) => {
                    Some(STORE_FAULT)
                }
                _ if error.is::<seal::Error>() => Some(STORE_FAULT),
                _ => error.downcast_ref().cloned(),
            },
            _ => None,
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Declined => Self::Declined,
            Stop::Cancelled => Self::Cancelled,
            Stop::Denied => Self::Denied,
            Stop::Expired => Self::Expired,
            Stop::TimedOut => Self::TimedOut,
            Stop::Interrupted => "A step of this call began and did not finish, so the call was stopped. It may have run: check before calling again.".into(),
            Stop::StoreFault => STORE_FAULT.into(),
            Stop::Uncollected => "The person approved, but no call came back in time to act on that, so the call was stopped.".into(),
            Stop::Unrecorded => "The server could not record the person's decision, so the call was stopped before it acted on that.".into(),
            Stop::ShuttingDown => "The server is shutting down, so the call was stopped at a question. What it did before that question stays done, and nothing that needed the answer has run. Calling again later starts anew.".into(),
            Stop::Failed(text) => text.into(),
        }
    }
}

/// A halt that was boxed comes out as itself.
impl From<Box<dyn Error + Send + Sync>> for Halt {
    fn from(error: Box<dyn Error + Send + Sync>) -> Self {
        match error.downcast::<serde_json::Error>() {
            Ok(error) => (*error).into(),
            Err(error) => error.downcast().map_or_else(Self::Failed, |halt| *halt),
        }
    }
}

/// A halt that was wrapped comes out as itself, whatever context it was given.
impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        if error.is::<Self>() {
            return error.downcast().unwrap_or_else(|error| Self::Failed(error.into()));
        }
        // With a context, that is all that the model sees.
        if error.chain().next().is_some_and(<dyn Error>::is::<serde_json::Error>) {
            return error
                .downcast::<serde_json::Error>()
                .map_or_else(|error| Self::Failed(error.into()), Self::from);
        }
        Self::Failed(error.into())
    }
}

/// serde's own message can quote the value, which may be a secret.
impl From<serde_json::Error> for Halt {
    fn from(error: serde_json::Error) -> Self {
        let what = match error.classify() {
            Category::Io => return std::io::Error::from(error).into(),
            Category::Syntax | Category::Eof => "the text is not valid JSON",
            Category::Data => "the JSON does not have the expected shape",
        };
        match error.line() {
            0 => what.into(),
            line => format!("{what} (line {line}, column {})", error.column()).into(),
        }
    }
}

impl From<staging::Error> for Halt {
    fn from(error: staging::Error) -> Self {
        match error {
            staging::Error::InvalidFields(why) => why.into(),
            error => Self::Failed(error.into()),
        }
    }
}

macro_rules! failures {
    ($($error:ty),*) => {$(
        impl From<$error> for Halt {
            fn from(error: $error) -> Self {
                Self::Failed(error.into())
            }
        }
    )*};
}
failures!(
    &str,
    String,
    std::io::Error,
    FormError,
    RequestError,
    WireError,
    seal::Error,
    staging::FieldsError
);

/// For handlers whose error is text.
impl From<Halt> for String {
    fn from(halt: Halt) -> Self {
        halt.to_string()
    }
}
