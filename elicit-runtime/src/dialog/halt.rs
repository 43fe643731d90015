//! Why a question gave no answer, and what the client is told.

use std::error::Error;

use crate::form::{FormError, Invalid, Revision};
use crate::protocol::{Mode, RequestError, WireError};
use crate::{seal, staging};

/// Why a handler cannot go on. Return it with `?`: its text is written for the model that made the call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The person refused the question, or answered "no" to a confirmation.
    #[error("The person declined, so the call was stopped. Do not try again unless they ask.")]
    Declined,
    /// The person dismissed the question, or the client cancelled the call.
    #[error("The person cancelled, so the call was stopped. Ask them how to go on.")]
    Cancelled,
    /// The person chose "Deny" on the page.
    #[error("The person denied the request, so the call was stopped. Do not try again unless they ask.")]
    Denied,
    /// The link expired before the person decided.
    #[error(
        "The link expired before the person decided, so the call was stopped. Call again for a new link if they want one."
    )]
    Expired,
    /// No answer came within the timeout, the deadline or the rounds that a client makes.
    #[error("The person did not answer in time, so the call was stopped. Call again when they are ready.")]
    TimedOut,
    /// The client cannot ask this question.
    #[error(
        "This client cannot show the person {0}, which the call needs, so it was stopped. They need a client that can."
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
    pub(super) mode: Mode,
    /// The client's revision, if all that it lacks is the capability.
    pub(super) undeclared_on: Option<Revision>,
}

impl Unsupported {
    /// The mode of the question.
    pub fn mode(&self) -> Mode {
        self.mode
    }
}

impl std::fmt::Display for Unsupported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.mode {
            Mode::Form => "this form",
            Mode::Url => "a link",
        })
    }
}

pub(super) const STORE_FAULT: WireError =
    WireError::internal("The server could not keep track of this dialog. Try again later");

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

    /// The protocol error that should end the call. With `None`, end it with this halt's text as its result.
    pub fn wire_error(&self) -> Option<WireError> {
        match self {
            Self::Unsupported(unsupported) => {
                WireError::missing_capability(unsupported.mode, unsupported.undeclared_on?).ok()
            }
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

/// A halt that was boxed comes out as itself.
impl From<Box<dyn Error + Send + Sync>> for Halt {
    fn from(error: Box<dyn Error + Send + Sync>) -> Self {
        error.downcast().map_or_else(Self::Failed, |halt| *halt)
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
    serde_json::Error,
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
