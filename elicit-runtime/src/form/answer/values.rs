//! The checked answer to a form that has no Rust type.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::invalid::Invalid;
use super::slots::Slots;
use crate::form::field::Text;
use crate::json::Member;

/// The checked answer to a form that was loaded or built in code.
///
/// It serializes as an object of the fields that were answered, in the form's order.
#[derive(Clone, PartialEq, Eq)]
pub struct Values {
    answered: Vec<(Text, Value)>,
    unknown: Map<String, Value>,
    beside: Map<String, Value>,
}

impl Values {
    pub(crate) fn build(slots: &mut Slots<'_, '_>) -> Result<Self, Invalid> {
        slots.verdict()?;
        let mut answered = Vec::with_capacity(slots.all.len());
        for (slot, field) in slots.all.iter_mut().zip(slots.fields) {
            answered.extend(slot.take_value(field).map(|value| (field.name.clone(), value)));
        }
        let keep = |members: Vec<Member<'_>>| {
            members.into_iter().map(|(key, node)| (key.into_owned(), node.into_value())).collect()
        };
        let extras = slots.findings.extras.take().map_or_default(|extras| *extras);
        Ok(Self { answered, unknown: keep(extras.unknown), beside: keep(extras.beside) })
    }

    /// A field's value, unless it was left blank.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.iter().find_map(|(name, value)| (name == field).then_some(value))
    }

    /// The fields that were answered, in the form's order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.answered.iter().map(|(name, value)| (&**name, value))
    }

    /// What the content held besides the form's fields. Nothing has checked it.
    pub fn unknown(&self) -> &Map<String, Value> {
        &self.unknown
    }

    /// What the result held beside its action and content, such as `_meta`. Nothing has checked it.
    pub fn beside(&self) -> &Map<String, Value> {
        &self.beside
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// Shows which fields were answered, and no value.
impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Values ")?;
        f.debug_set().entries(self.iter().map(|(name, _)| name)).finish()
    }
}
