//! The values that an action runs with, kept as the very text that was staged.

use std::{collections::BTreeSet, fmt};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor},
};

use super::{FieldsError, lossless};

/// A JSON object that comes back from a store exactly as it went in. `Debug` hides it.
#[derive(Clone, PartialEq, Eq)]
pub struct Fields(String);

impl Fields {
    /// Writes a struct or a map as JSON, refusing values that JSON would change.
    pub fn new<T: Serialize + ?Sized>(value: &T) -> Result<Self, FieldsError> {
        lossless::check(value)?;
        // serde's messages can quote a value, so they are not kept as sources.
        Self::from_json(serde_json::to_string(value).map_err(|_| FieldsError::Unserializable)?)
    }

    /// Takes the text of a JSON object, and keeps its spacing, key order and digits.
    pub fn from_json(text: impl Into<String>) -> Result<Self, FieldsError> {
        let text = text.into();
        match serde_json::from_str(&text) {
            Ok(UniqueKeys) if text.trim_start().starts_with('{') => Ok(Self(text)),
            Ok(UniqueKeys) => Err(FieldsError::NotAnObject),
            Err(error) if error.is_data() => Err(FieldsError::RepeatedKey),
            Err(_) => Err(FieldsError::Malformed),
        }
    }

    /// Takes text that was checked when it was staged.
    pub(super) fn stored(text: String) -> Self {
        Self(text)
    }

    /// Reads the fields as a `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FieldsError> {
        serde_json::from_str(&self.0).map_err(|_| FieldsError::WrongType)
    }

    /// The JSON text.
    pub fn as_json(&self) -> &str {
        &self.0
    }

    /// The JSON text, owned.
    pub fn into_json(self) -> String {
        self.0
    }
}

#[cfg(feature = "dialog")]
pub(crate) type Members<'a> = Vec<(String, &'a serde_json::value::RawValue)>;

/// The members of a JSON object in their order, each value as the text that it is.
#[cfg(feature = "dialog")]
pub(crate) fn members(object: &str) -> serde_json::Result<Members<'_>> {
    struct InOrder;

    impl<'a> Visitor<'a> for InOrder {
        type Value = Members<'a>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| object.next_entry().transpose()).collect()
        }
    }

    serde_json::Deserializer::from_str(object).deserialize_map(InOrder)
}

impl fmt::Debug for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fields").finish_non_exhaustive()
    }
}

/// Any JSON value in which no object repeats a key. Otherwise a page could show one value while
/// the action runs with the other.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($value:ty)?))*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept! { visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str) }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while let Some(Self) = items.next_element()? {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::<String>::new();
        while let Some((key, Self)) = entries.next_entry()? {
            if !keys.insert(key) {
                return Err(de::Error::custom("repeated key"));
            }
        }
        Ok(self)
    }
}
