//! [`Diff`], a value that a page draws as a change.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A change to a text. Among the fields of an approval, it is drawn as a diff with the changed words marked.
///
/// In JSON it is an object with only the members `$before` and `$after`.
///
/// ```
/// use elicit_runtime::{Ask, Diff, Halt};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Edit {
///     path: String,
///     change: Diff,
/// }
///
/// async fn edit(ask: Ask, path: String, new_text: String) -> Result<(), Halt> {
///     let change = Diff::new(std::fs::read_to_string(&path)?, new_text);
///     let approved = ask.approve("edit", "Edit a file", Edit { path, change }).await?;
///     Ok(std::fs::write(approved.path, approved.change.after())?)
/// }
/// ```
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Diff {
    #[serde(rename = "$before")]
    before: String,
    #[serde(rename = "$after")]
    after: String,
}

impl Diff {
    /// The change from one text to another.
    pub fn new(before: impl Into<String>, after: impl Into<String>) -> Self {
        Self { before: before.into(), after: after.into() }
    }

    /// The text as it is.
    pub fn before(&self) -> &str {
        &self.before
    }

    /// The text as it will be.
    pub fn after(&self) -> &str {
        &self.after
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diff").finish_non_exhaustive()
    }
}
