//! The last pages and the dead ends. Each says what happened and what to do next, and shows nothing of a record.

use http::StatusCode;

use crate::staging;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notice {
    Approved,
    Denied,
    Withdrawn,
    Expired,
    Foreign,
    Unknown,
    Unavailable,
    SignedOut,
    Forged,
    TooLarge,
}

impl From<staging::Error> for Notice {
    fn from(error: staging::Error) -> Self {
        match error {
            staging::Error::NotFound | staging::Error::WrongKind => Self::Unknown,
            staging::Error::Foreign => Self::Foreign,
            staging::Error::Approved | staging::Error::Consumed => Self::Approved,
            staging::Error::Denied => Self::Denied,
            staging::Error::Withdrawn => Self::Withdrawn,
            staging::Error::Expired => Self::Expired,
            staging::Error::AnswerTooLarge { .. } => Self::TooLarge,
            _ => Self::Unavailable,
        }
    }
}

impl Notice {
    pub(super) fn status(self) -> StatusCode {
        match self {
            Self::Approved | Self::Denied => StatusCode::OK,
            Self::Withdrawn | Self::Expired => StatusCode::GONE,
            Self::Foreign | Self::SignedOut | Self::Forged => StatusCode::FORBIDDEN,
            Self::Unknown => StatusCode::NOT_FOUND,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        }
    }

    /// The message that heads it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Approved => "approved",
            Self::Denied => "denied",
            Self::Withdrawn => "withdrawn",
            Self::Expired => "expired",
            Self::Foreign => "foreign",
            Self::Unknown => "unknown",
            Self::Unavailable => "unavailable",
            Self::SignedOut => "signed-out",
            Self::Forged => "forged",
            Self::TooLarge => "oversized",
        }
    }

    /// The message under the heading.
    pub(super) fn text(self) -> String {
        format!("{}-text", self.name())
    }

    pub(super) fn offers_retry(self) -> bool {
        matches!(self, Self::Unavailable | Self::SignedOut | Self::Forged | Self::TooLarge)
    }
}
