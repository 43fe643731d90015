//! JSON as forms need it. Unlike `serde_json::Value`, it borrows its text, keeps the order of keys
//! under every feature, and shows a key that is repeated.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

use super::size;
use crate::index::Index;

/// A rendered schema or message. Serializing or displaying it keeps the order of fields; `{:#}` indents.
#[derive(Clone)]
pub struct Json(pub(crate) Node<'static>);

impl Json {
    /// As a `Value`, whose keys are sorted unless `serde_json` has its `preserve_order` feature.
    pub fn to_value(&self) -> Value {
        self.0.clone().into_value()
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text =
            if f.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        f.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

/// Shows nothing, since a schema's suggestions may be earlier answers.
impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Json").finish_non_exhaustive()
    }
}

pub(crate) type Member<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Clone)]
pub(crate) enum Node<'a> {
    Null,
    Boolean(bool),
    Number(Number),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

impl<'a> Node<'a> {
    /// An object of the members that have a value.
    pub(crate) fn object(members: impl IntoIterator<Item = (&'a str, Option<Self>)>) -> Self {
        Self::Object(members.into_iter().filter_map(|(key, node)| Some((key.into(), node?))).collect())
    }

    pub(crate) fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn into_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Boolean(value) => value.into(),
            Self::Number(number) => number.into(),
            Self::Text(text) => text.into(),
            Self::List(items) => items.into_iter().map(Self::into_value).collect(),
            Self::Object(members) => {
                members.into_iter().map(|(key, node)| (key, node.into_value())).collect()
            }
        }
    }

    /// Whether the protocol allows this in an answer's content.
    pub(crate) fn is_flat(&self) -> bool {
        match self {
            Self::Object(_) => false,
            Self::List(items) => items.iter().all(|item| matches!(item, Self::Text(_))),
            _ => true,
        }
    }

    pub(crate) fn repeats_a_key(&self) -> bool {
        match self {
            Self::List(items) => items.iter().any(Self::repeats_a_key),
            Self::Object(members) => {
                repeated_key(members).is_some() || members.iter().any(|(_, node)| node.repeats_a_key())
            }
            _ => false,
        }
    }

    /// The fewest bytes that this takes as JSON text.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Null | Self::Boolean(_) => size::WORD,
            Self::Number(_) => size::NUMBER,
            Self::Text(text) => size::text(text),
            Self::List(items) => items.iter().map(|item| size::item(item.size())).sum(),
            Self::Object(members) => members.iter().map(|(key, node)| size::member(key, node.size())).sum(),
        }
    }
}

pub(crate) fn repeated_key<'m>(members: &'m [Member<'_>]) -> Option<&'m str> {
    Index::new(members, |(key, _)| key).err().map(|(key, _)| &**key)
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Boolean(value) => serializer.serialize_bool(*value),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(key, node)| (key, node))),
        }
    }
}
