//! An approval's fields as rows. All of them, in their order, with numbers in the very digits that were staged.

use std::collections::HashSet;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::text::exact;
use crate::form::readable;

/// A tree, flattened so that a template can walk it.
pub(super) enum Row {
    Value(String, String),
    /// A word of ours for a value that has nothing to show.
    Nothing(String, &'static str),
    Open(String),
    Close,
}

pub(super) fn details(object: &str) -> serde_json::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (label, value) in members(object)? {
        push(&mut rows, label, value.get())?;
    }
    Ok(rows)
}

fn push(rows: &mut Vec<Row>, label: String, value: &str) -> serde_json::Result<()> {
    let children = match value.as_bytes() {
        [b'{', ..] => members(value)?,
        [b'[', ..] => (1..)
            .map(|number: usize| number.to_string())
            .zip(serde_json::from_str::<Vec<&RawValue>>(value)?)
            .collect(),
        scalar => {
            rows.push(match scalar {
                b"null" => Row::Nothing(label, "none"),
                b"\"\"" => Row::Nothing(label, "empty"),
                b"true" => Row::Value(label, "Yes".to_owned()),
                b"false" => Row::Value(label, "No".to_owned()),
                [b'"', ..] => Row::Value(label, exact(&serde_json::from_str::<String>(value)?)),
                _ => Row::Value(label, value.to_owned()),
            });
            return Ok(());
        }
    };
    if children.is_empty() {
        rows.push(Row::Nothing(label, "none"));
        return Ok(());
    }
    rows.push(Row::Open(label));
    for (label, value) in children {
        push(rows, label, value.get())?;
    }
    rows.push(Row::Close);
    Ok(())
}

/// An object's members, by label. A key that may be data, or whose label another would share, is shown as it is.
fn members(object: &str) -> serde_json::Result<Vec<(String, &RawValue)>> {
    let members = serde_json::Deserializer::from_str(object).deserialize_map(InOrder)?;
    let is_name = |key: &str| {
        key.starts_with(|first: char| first.is_ascii_lowercase())
            && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let label = |key: &str| if is_name(key) { readable(key) } else { exact(key) };
    let distinct = members.iter().map(|(key, _)| label(key)).collect::<HashSet<_>>().len() == members.len();
    let labelled = |(key, value): (String, _)| match &*key {
        "" => ("\"\"".to_owned(), value),
        key => (if distinct { label(key) } else { exact(key) }, value),
    };
    Ok(members.into_iter().map(labelled).collect())
}

struct InOrder;

impl<'a> Visitor<'a> for InOrder {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }
}
