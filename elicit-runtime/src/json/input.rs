//! JSON as callers hand it in.

use std::fmt;

use serde::de::{Deserializer, Visitor};
use serde_json::Value;

use super::value_reader::ValueReader;

/// JSON to read: text, or a parsed value. `&str`, `&String` and `&Value` convert to it.
#[derive(Clone, Copy)]
pub struct Input<'a>(Source<'a>);

#[derive(Clone, Copy)]
enum Source<'a> {
    Text(&'a str),
    Value(&'a Value),
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self(Source::Text(text.trim_start_matches('\u{feff}')))
    }
}

impl<'a> From<&'a String> for Input<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl<'a> From<&'a Value> for Input<'a> {
    fn from(value: &'a Value) -> Self {
        Self(Source::Value(value))
    }
}

impl<'a> Input<'a> {
    pub(crate) fn is_text_longer_than(self, limit: usize) -> bool {
        matches!(self.0, Source::Text(text) if text.len() > limit)
    }

    pub(crate) fn visit<V: Visitor<'a>>(self, visitor: V) -> serde_json::Result<V::Value> {
        match self.0 {
            Source::Value(value) => ValueReader(value).deserialize_any(visitor),
            Source::Text(text) => {
                let mut parser = serde_json::Deserializer::from_str(text);
                let value = parser.deserialize_any(visitor)?;
                parser.end().map(|()| value)
            }
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").finish_non_exhaustive()
    }
}
