//! The revisions of MCP that have elicitation.

use std::fmt;

use crate::form::rules::Format;

/// A revision of MCP. Later ones compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Revision {
    /// Forms only, with no multi-select.
    V2025_06_18,
    /// Adds URL mode, multi-selects, titled options and defaults.
    V2025_11_25,
    /// Questions travel in results, and the client retries the call with the answers.
    V2026_07_28,
}

impl Revision {
    /// Every revision, oldest first.
    pub const ALL: &'static [Self] = &[Self::V2025_06_18, Self::V2025_11_25, Self::V2026_07_28];

    /// The revision whose rules hold under a protocol version. Versions before 2025-06-18 have no elicitation.
    pub fn of(version: &str) -> Option<Self> {
        let known = Format::Date.admits(version.as_bytes());
        Self::ALL.iter().copied().rfind(|revision| known && revision.as_str() <= version)
    }

    /// The protocol version, as on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::V2025_06_18 => "2025-06-18",
            Self::V2025_11_25 => "2025-11-25",
            Self::V2026_07_28 => "2026-07-28",
        }
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
