//! The random names of records, dialogs and states.

use std::{fmt, str::FromStr};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

use super::{Error, digest::Digest};

pub(crate) fn random<const N: usize>() -> Result<[u8; N], getrandom::Error> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

impl Error {
    pub(crate) fn random(source: getrandom::Error) -> Self {
        Self::Random(source.into())
    }
}

/// The id of a record: 256 random bits, as 43 characters that are safe in a URL.
///
/// `Display` gives the id, and `Debug` hides it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RecordId(String);

impl RecordId {
    const BYTES: usize = 32;

    pub(super) fn random() -> Result<Self, Error> {
        let bytes = random::<{ Self::BYTES }>().map_err(Error::random)?;
        Ok(Self(URL_SAFE_NO_PAD.encode(bytes)))
    }

    /// The key under which a store holds the record with this id.
    pub(crate) fn key_of(text: &str) -> Result<Digest, Error> {
        match URL_SAFE_NO_PAD.decode_slice(text, &mut [0; Self::BYTES]) {
            Ok(Self::BYTES) => Ok(Digest::of(text.as_bytes())),
            _ => Err(Error::NotFound),
        }
    }

    /// The id as text, for a link.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for RecordId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::key_of(text).map(|_| Self(text.to_owned()))
    }
}

impl AsRef<str> for RecordId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RecordId").finish_non_exhaustive()
    }
}

macro_rules! random_name {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name([u8; 16]);

        impl $name {
            /// Draws a new one from the operating system's generator.
            pub fn random() -> Result<Self, Error> {
                random().map(Self).map_err(Error::random)
            }
        }

        impl From<[u8; 16]> for $name {
            fn from(bytes: [u8; 16]) -> Self {
                Self(bytes)
            }
        }

        impl From<$name> for [u8; 16] {
            fn from(name: $name) -> Self {
                name.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

random_name! {
    /// Names one dialog across all of its rounds: 128 random bits.
    DialogId
}

random_name! {
    /// Names something that may be used once: 128 random bits.
    Nonce
}
