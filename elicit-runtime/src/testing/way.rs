//! The ways in which a script can be played.

use serde_json::{Value, json};

use crate::protocol::Revision;

/// What a real client can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientKind {
    /// Forms and links, as VS Code.
    FormsAndLinks,
    /// Forms, as Claude Code, Cursor and goose.
    Forms,
    /// Nothing, as Claude Desktop, ChatGPT, Gemini CLI, opencode, Zed and Windsurf.
    Nothing,
    /// Forms and links, as Codex in a terminal. A form with a number or a multi-select becomes yes or no, and
    /// yes is an accept with no values.
    Terminal,
}

impl ClientKind {
    /// Every kind.
    pub const ALL: &'static [Self] = &[Self::FormsAndLinks, Self::Forms, Self::Nothing, Self::Terminal];

    pub(super) fn capabilities(self) -> Value {
        match self {
            Self::FormsAndLinks | Self::Terminal => json!({ "elicitation": { "form": {}, "url": {} } }),
            Self::Forms => json!({ "elicitation": {} }),
            Self::Nothing => json!({}),
        }
    }
}

/// A revision, and how the handler lives between calls. A [`Revision`] converts to the way that the server is set up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Way {
    /// The revision that the client speaks.
    pub revision: Revision,
    /// Whether the handler is restarted, as in a fleet, or suspended. With `None`, that is up to the server's settings.
    pub restarted: Option<bool>,
}

impl Way {
    /// Suspended and restarted, on every revision.
    pub fn all() -> impl Iterator<Item = Self> {
        Revision::ALL.iter().flat_map(|&revision| {
            [false, true].map(|restarted| Self { revision, restarted: Some(restarted) })
        })
    }
}

impl From<Revision> for Way {
    fn from(revision: Revision) -> Self {
        Self { revision, restarted: None }
    }
}
