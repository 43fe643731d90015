//! What the person did with a form.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Accept,
    Decline,
    Cancel,
}

/// What the person did with a form. Only an accept holds data.
#[derive(Clone, PartialEq, Eq)]
pub enum Answer<T> {
    /// They filled it in, and it passed every check.
    Accepted(T),
    /// They said no.
    Declined,
    /// They dismissed it without choosing.
    Cancelled,
}

/// Leaves out what was answered.
impl<T> fmt::Debug for Answer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Accepted(_) => "Accepted(..)",
            Self::Declined => "Declined",
            Self::Cancelled => "Cancelled",
        })
    }
}
