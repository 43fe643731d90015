//! Where a request stands, and the dead ends. Each says what happened and what to do next, and shows nothing of a record.

use http::StatusCode;

use crate::approvals::outcome::{ApprovalOutcome, Progress};
use crate::staging::{self, Content};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notice {
    Waiting,
    Running,
    Done,
    Failed,
    Lost,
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
            staging::Error::AnswerTooLarge { .. } => Self::TooLarge,
            _ => Self::Unavailable,
        }
    }
}

impl Progress {
    /// What there is to decide, or else what to say.
    pub(super) fn open(self) -> Result<Content, Notice> {
        Err(match self {
            Self::Open(content) => return Ok(content),
            Self::Waiting => Notice::Waiting,
            Self::Running => Notice::Running,
            Self::Ended(ApprovalOutcome::CarriedOut) => Notice::Done,
            Self::Ended(ApprovalOutcome::Failed) => Notice::Failed,
            Self::Lost | Self::Ended(ApprovalOutcome::HandedOn) => Notice::Lost,
            Self::Denied => Notice::Denied,
            Self::Withdrawn | Self::Ended(ApprovalOutcome::Unused) => Notice::Withdrawn,
            Self::Expired => Notice::Expired,
        })
    }
}

impl Notice {
    pub(super) fn status(self) -> StatusCode {
        match self {
            Self::Waiting | Self::Running | Self::Done | Self::Failed | Self::Lost | Self::Denied => {
                StatusCode::OK
            }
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
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Lost => "lost",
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

    /// Whether there is more to come.
    pub(super) fn is_passing(self) -> bool {
        matches!(self, Self::Waiting | Self::Running)
    }

    /// Whether the person has said yes, and that still stands.
    pub(super) fn is_approved(self) -> bool {
        self.is_passing() || matches!(self, Self::Done | Self::Failed | Self::Lost)
    }

    /// Whether the person has said no, or nothing will run anyway.
    pub(super) fn is_refused(self) -> bool {
        matches!(self, Self::Denied | Self::Withdrawn | Self::Expired)
    }

    pub(super) fn offers_retry(self) -> bool {
        matches!(self, Self::Unavailable | Self::SignedOut | Self::Forged | Self::TooLarge)
    }
}
