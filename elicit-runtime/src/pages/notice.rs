//! The last pages and the dead ends. Each says what happened and what to do next, and shows nothing of a record.

use http::StatusCode;

use crate::staging;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notice {
    Approved,
    Submitted,
    Denied,
    Used,
    AlreadyDenied,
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
            staging::Error::Approved | staging::Error::Consumed => Self::Used,
            staging::Error::Denied => Self::AlreadyDenied,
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
            Self::Approved | Self::Submitted | Self::Denied => StatusCode::OK,
            Self::Used | Self::AlreadyDenied | Self::Withdrawn | Self::Expired => StatusCode::GONE,
            Self::Foreign | Self::SignedOut | Self::Forged => StatusCode::FORBIDDEN,
            Self::Unknown => StatusCode::NOT_FOUND,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        }
    }

    /// The heading, and the text under it.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Approved => {
                ("Approved", "Go back to your assistant to see the result. You can close this tab.")
            }
            Self::Submitted => (
                "Sent",
                "Go back to your assistant to continue. It has not seen what you typed. You can close this tab.",
            ),
            Self::Denied => (
                "Denied",
                "The request will not be carried out. Go back to your assistant; you can close this tab.",
            ),
            Self::Used => (
                "Already approved",
                "This link works once, and has been used. Go back to your assistant to see the result.",
            ),
            Self::AlreadyDenied => (
                "Already denied",
                "This request was denied. If you have changed your mind, ask your assistant again.",
            ),
            Self::Withdrawn => (
                "No longer waiting",
                "Your assistant stopped waiting, so this request was withdrawn. Go back and ask again for a new link.",
            ),
            Self::Expired => {
                ("This link has expired", "Go back to your assistant and ask again for a new link.")
            }
            Self::Foreign => (
                "This link is for another account",
                "Sign in with the account that your assistant uses, and open the link again. If someone sent you this link, close this tab.",
            ),
            Self::Unknown => (
                "This link is not valid",
                "It may be incomplete, or have expired. Go back to your assistant and ask again for a new link.",
            ),
            Self::Unavailable => (
                "Something went wrong on our side",
                "Open the request again in a moment to see where it stands.",
            ),
            Self::SignedOut => {
                ("You have been signed out", "Nothing was changed. Open the request again to sign in.")
            }
            Self::Forged => (
                "That did not come from this page",
                "Nothing was changed. Open the request again, and decide there.",
            ),
            Self::TooLarge => {
                ("That is too long", "Nothing was changed. Open the request again, and send less.")
            }
        }
    }

    /// A double click ends on `Used`, and must not look like a failure that calls for paying again.
    pub(super) fn is_success(self) -> bool {
        matches!(self, Self::Approved | Self::Submitted | Self::Used)
    }

    pub(super) fn offers_retry(self) -> bool {
        matches!(self, Self::Unavailable | Self::SignedOut | Self::Forged | Self::TooLarge)
    }
}
