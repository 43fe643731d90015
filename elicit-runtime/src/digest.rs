//! Digests that name a call, a question or a note. They are part of the stored formats.

use serde_json::{Map, Value};
use sha2::{Digest as _, Sha256};
use smallvec::SmallVec;

pub(crate) type Digest = [u8; 32];

/// Every part is tagged and has its length, so no two sequences of parts are hashed alike.
///
/// It only collects the parts until it is finished, so a digest that may not be needed can be put off.
pub(crate) struct Hasher(Vec<u8>);

impl Hasher {
    pub(crate) fn new(purpose: &str) -> Self {
        Self::with_room().bytes(purpose)
    }

    /// For parts that are appended to others later.
    pub(crate) fn with_room() -> Self {
        Self(Vec::with_capacity(192))
    }

    /// The digest of these parts, and then of those of `rest`.
    pub(crate) fn finish_with(self, rest: &Self) -> Digest {
        Sha256::new_with_prefix(self.0).chain_update(&rest.0).finalize().into()
    }

    pub(crate) fn bytes(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.part(b'b', bytes.as_ref());
        self
    }

    pub(crate) fn optional(mut self, bytes: Option<impl AsRef<[u8]>>) -> Self {
        match bytes {
            Some(bytes) => self.part(b'b', bytes.as_ref()),
            None => self.head(b'n', 0),
        }
        self
    }

    /// Neither the order of keys matters, nor `1` against `1.0`. A missing object counts as an empty one.
    pub(crate) fn object(mut self, object: Option<&Map<String, Value>>) -> Self {
        self.members(object.into_iter().flatten().collect(), true);
        self
    }

    /// Like [`object`](Self::object), but nor does the order of a list matter, which a `HashSet` changes in
    /// every run. That is safe for a form, whose options are picked by value.
    pub(crate) fn unordered(mut self, value: &Value) -> Self {
        self.value(value, false);
        self
    }

    pub(crate) fn finish(self) -> Digest {
        Sha256::digest(self.0).into()
    }

    fn head(&mut self, tag: u8, length: usize) {
        self.0.push(tag);
        self.0.extend((length as u64).to_le_bytes());
    }

    fn part(&mut self, tag: u8, bytes: &[u8]) {
        self.head(tag, bytes.len());
        self.0.extend_from_slice(bytes);
    }

    fn members(&mut self, mut members: SmallVec<(&String, &Value), 8>, ordered: bool) {
        // Two lists that are paired by position.
        let ordered = ordered || members.iter().any(|(key, _)| *key == "enumNames");
        members.sort_unstable_by_key(|(key, _)| *key);
        self.head(b'{', members.len());
        for (key, value) in members {
            self.part(b'k', key.as_bytes());
            self.value(value, ordered);
        }
    }

    fn value(&mut self, value: &Value, ordered: bool) {
        match value {
            Value::Null => self.head(b'n', 0),
            Value::Bool(value) => self.head(b'?', usize::from(*value)),
            Value::String(text) => self.part(b's', text.as_bytes()),
            #[expect(clippy::cast_possible_truncation, reason = "the float is whole, and in range")]
            Value::Number(number) => match (number.as_i128(), number.as_f64().unwrap_or(f64::INFINITY)) {
                (Some(integer), _) => self.part(b'i', &integer.to_le_bytes()),
                (None, float) if float.fract() == 0.0 && float.abs() < 1e38 => {
                    self.part(b'i', &(float as i128).to_le_bytes())
                }
                (None, float) => self.part(b'f', &float.to_le_bytes()),
            },
            Value::Array(items) if ordered => {
                self.head(b'[', items.len());
                for item in items {
                    self.value(item, ordered);
                }
            }
            Value::Array(items) => {
                let mut digests: Vec<_> =
                    items.iter().map(|item| Self::with_room().unordered(item).finish()).collect();
                digests.sort_unstable();
                self.part(b'(', digests.as_flattened());
            }
            Value::Object(object) => self.members(object.iter().collect(), ordered),
        }
    }
}

/// Writes up to 32 bytes as hex with no allocation, which `hex`'s own module for serde does not.
pub(crate) mod as_hex {
    pub(crate) use hex::deserialize;
    use serde::ser::{Error, Serializer};

    pub(crate) fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        let digits = &mut [0; 64][..2 * bytes.len()];
        hex::encode_to_slice(bytes, digits).map_err(Error::custom)?;
        serializer.serialize_str(str::from_utf8(digits).map_err(Error::custom)?)
    }
}
