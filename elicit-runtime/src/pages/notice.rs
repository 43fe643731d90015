//! What a page says of a request that is not open, and the dead ends. Each says what happened and what to do next.

use http::StatusCode;

use crate::approvals::outcome::{ApprovalOutcome, Progress};
use crate::staging::{self, Content};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notice {
    Waiting,
    Running,
    Ended(ApprovalOutcome),

    // The dead ends show nothing of a request.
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
        match self {
            Self::Open(content) => Ok(content),
            Self::Waiting => Err(Notice::Waiting),
            Self::Running => Err(Notice::Running),
            Self::Ended(outcome) => Err(Notice::Ended(outcome)),
        }
    }
}

impl Notice {
    /// The names of its heading and its text, and its status.
    fn parts(self) -> (&'static str, &'static str, StatusCode) {
        match self {
            Self::Waiting => ("waiting", "waiting-text", StatusCode::OK),
            Self::Running => ("running", "running-text", StatusCode::OK),
            Self::Ended(outcome) => match outcome {
                ApprovalOutcome::CarriedOut => ("done", "done-text", StatusCode::OK),
                ApprovalOutcome::Failed => ("failed", "failed-text", StatusCode::OK),
                ApprovalOutcome::RefusedLater => ("refused-later", "refused-later-text", StatusCode::OK),
                ApprovalOutcome::HandedOn | ApprovalOutcome::Lost => ("lost", "lost-text", StatusCode::OK),
                ApprovalOutcome::Denied => ("denied", "denied-text", StatusCode::OK),
                ApprovalOutcome::TakenBack => ("withdrawn", "taken-back-text", StatusCode::GONE),
                ApprovalOutcome::Unrecorded => ("withdrawn", "unrecorded-text", StatusCode::GONE),
                ApprovalOutcome::ServerStopped => ("withdrawn", "server-stopped-text", StatusCode::GONE),
                ApprovalOutcome::Unused => ("withdrawn", "withdrawn-text", StatusCode::GONE),
                ApprovalOutcome::Expired => ("expired", "expired-text", StatusCode::GONE),
            },
            Self::Foreign => ("foreign", "foreign-text", StatusCode::FORBIDDEN),
            Self::Unknown => ("unknown", "unknown-text", StatusCode::NOT_FOUND),
            Self::Unavailable => ("unavailable", "unavailable-text", StatusCode::SERVICE_UNAVAILABLE),
            Self::SignedOut => ("signed-out", "signed-out-text", StatusCode::FORBIDDEN),
            Self::Forged => ("forged", "forged-text", StatusCode::FORBIDDEN),
            Self::TooLarge => ("oversized", "oversized-text", StatusCode::PAYLOAD_TOO_LARGE),
        }
    }

    pub(super) fn heading(self) -> &'static str {
        self.parts().0
    }

    pub(super) fn text(self) -> &'static str {
        self.parts().1
    }

    pub(super) fn status(self) -> StatusCode {
        self.parts().2
    }

    /// Its sign and its colour, as a CSS class.
    pub(super) fn tone(self) -> &'static str {
        match self {
            Self::Ended(ApprovalOutcome::CarriedOut) => "success",
            Self::Ended(ApprovalOutcome::Failed) => "failure",
            _ if self.is_passing() => "passing",
            _ if self.is_refused() || self == Self::Ended(ApprovalOutcome::RefusedLater) => "refused",
            _ => "unsure",
        }
    }

    /// Whether there is more to come.
    pub(super) fn is_passing(self) -> bool {
        matches!(self, Self::Waiting | Self::Running)
    }

    /// Whether the person has said yes, and that still stands.
    pub(super) fn is_approved(self) -> bool {
        use ApprovalOutcome::{CarriedOut, Failed, HandedOn, Lost, RefusedLater};
        self.is_passing() || matches!(self, Self::Ended(CarriedOut | Failed | RefusedLater | HandedOn | Lost))
    }

    /// Whether the person has said no, or nothing will run anyway.
    pub(super) fn is_refused(self) -> bool {
        matches!(self, Self::Ended(_)) && !self.is_approved()
    }
}
