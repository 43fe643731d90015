//! The options of a select or a multi-select.

use std::borrow::Cow;

use super::text::Text;
use crate::form::rules::{MAX_OPTIONS, readable};

/// One option of a select or a multi-select. A value converts to it, and so does a `(value, title)` pair.
#[derive(Clone, Debug)]
pub struct Choice {
    pub(crate) value: Text,
    pub(crate) title: Option<Text>,
    /// The variant's name in Rust.
    pub(crate) ident: Option<&'static str>,
}

impl Choice {
    /// What an answer holds.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// What a person sees.
    pub fn title(&self) -> Cow<'_, str> {
        match (&self.title, self.ident) {
            (Some(title), _) => Cow::Borrowed(title),
            (None, Some(ident)) => readable(ident).into(),
            (None, None) => Cow::Borrowed(&self.value),
        }
    }

    /// Whether this is its name on the wire or in Rust.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.value == name || self.ident == Some(name)
    }
}

impl From<String> for Choice {
    fn from(value: String) -> Self {
        Self { value: value.into(), title: None, ident: None }
    }
}

impl From<&str> for Choice {
    fn from(value: &str) -> Self {
        value.to_owned().into()
    }
}

impl From<&String> for Choice {
    fn from(value: &String) -> Self {
        value.clone().into()
    }
}

impl<V: Into<String>, T: Into<String>> From<(V, T)> for Choice {
    fn from((value, title): (V, T)) -> Self {
        Self { title: Some(title.into().into()), ..value.into().into() }
    }
}

/// Stops one past the limit, so that an endless source is refused too.
pub(crate) fn collect_options(options: impl IntoIterator<Item: Into<Choice>>) -> Cow<'static, [Choice]> {
    options.into_iter().take(MAX_OPTIONS + 1).map(Into::into).collect()
}
