//! What can be wrong with a translation.

/// Why a catalogue could not be changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CatalogueError {
    /// The text is not a language tag.
    #[error("{0:?} is not a language tag, such as \"de\" or \"pt-BR\"")]
    BadTag(String),
    /// The catalogue lacks this language.
    #[error("the catalogue has no language {0:?}; add it with `Catalogue::messages`")]
    UnknownLanguage(String),
    /// The messages are not valid Fluent.
    #[error("line {line} of the messages is not valid Fluent: {cause}")]
    Syntax {
        /// From 1.
        line: usize,
        /// What the parser says.
        cause: String,
    },
    /// Nothing uses a message of this name.
    #[error("there is no message `{0}`; `Catalogue::ENGLISH` has all the names")]
    UnknownMessage(String),
    /// The message uses a variable that the English one lacks, or refers to something that does not exist.
    #[error("the message `{name}` cannot be shown: {cause}")]
    BadMessage {
        /// The message's name.
        name: String,
        /// What it refers to.
        cause: String,
    },
}
