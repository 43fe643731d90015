//! Keys, and the authenticated encryption (AES-256-GCM) of states and of what is typed into pages.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit, Nonce, Tag};
use base64::Engine;
use base64::engine::{self, general_purpose};
use zeroize::Zeroizing;

/// What all of our sealed text starts with, whatever its version.
pub(crate) const PREFIX: &str = "elicit.";
const VERSION_1: &str = "elicit.1.";
const NONCE: usize = 12;
const TAG: usize = 16;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static BASE64: std::sync::LazyLock<engine::Simd> =
    std::sync::LazyLock::new(|| engine::Simd::url_safe(general_purpose::NO_PAD));
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
static BASE64: engine::GeneralPurpose = general_purpose::URL_SAFE_NO_PAD;

/// The longest sealed text: 2.5 MiB. With an answer of 1 MiB it fits the 4 MiB that rmcp takes in a request.
pub const MAX_SEALED_BYTES: usize = 5 << 19;

/// Why something could not be sealed or opened, or a key not be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is, or would be, longer than [`MAX_SEALED_BYTES`].
    #[error("the sealed text is too large")]
    TooLarge,
    /// The text is not sealed text of a version that this release knows.
    #[error("the sealed text is malformed, or of an unknown version")]
    Malformed,
    /// The text was altered, or sealed with another key or context.
    #[error("the sealed text was altered, or sealed with another key or for another use")]
    Forged,
    /// Keys could not be read from text.
    #[error("keys are 64 hex digits each, separated by commas; make one with `openssl rand -hex 32`")]
    BadKey,
    /// The operating system gave no random bytes.
    #[error("no source of randomness")]
    Random,
}

/// A ring of keys. The first seals, and any of them opens.
///
/// It parses from hex keys separated by commas, such as an environment variable holds.
#[derive(Clone)]
pub struct Keys(Arc<[Aes256Gcm]>);

impl Keys {
    /// A ring of one key, which must be random.
    pub fn new(key: &[u8; 32]) -> Self {
        Self(Arc::new([Aes256Gcm::new(key.into())]))
    }

    /// A ring of one new key.
    pub fn random() -> Result<Self, Error> {
        let mut key = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *key).map_err(|_| Error::Random)?;
        Ok(Self::new(&key))
    }

    /// Adds a key that only opens.
    #[must_use]
    pub fn or(self, key: &[u8; 32]) -> Self {
        Self(self.0.iter().chain(&*Self::new(key).0).cloned().collect())
    }

    /// Encrypts `message` so that it opens only with the same `context`.
    pub fn seal(&self, context: &[u8], message: &[u8]) -> Result<String, Error> {
        let length =
            base64::encoded_len(NONCE + message.len() + TAG, false).map(|length| VERSION_1.len() + length);
        let length = length.filter(|&length| length <= MAX_SEALED_BYTES).ok_or(Error::TooLarge)?;
        let mut nonce = Nonce::default();
        getrandom::fill(&mut nonce).map_err(|_| Error::Random)?;

        let mut bytes = [&nonce[..], message, &[0; TAG]].concat();
        let (body, tag) = bytes[NONCE..].split_at_mut(message.len());
        tag.copy_from_slice(
            &self.0[0].encrypt_inout_detached(&nonce, context, body.into()).map_err(|_| Error::TooLarge)?,
        );

        let mut sealed = String::with_capacity(length);
        sealed.push_str(VERSION_1);
        BASE64.encode_string(bytes, &mut sealed);
        Ok(sealed)
    }

    /// Decrypts what [`seal`](Self::seal) gave.
    pub fn open(&self, context: &[u8], sealed: &str) -> Result<Vec<u8>, Error> {
        if sealed.len() > MAX_SEALED_BYTES {
            return Err(Error::TooLarge);
        }
        let bytes = sealed
            .strip_prefix(VERSION_1)
            .and_then(|text| BASE64.decode(text).ok())
            .ok_or(Error::Malformed)?;
        let (nonce, rest) = bytes.split_first_chunk::<NONCE>().ok_or(Error::Malformed)?;
        let (body, tag) = rest.split_last_chunk::<TAG>().ok_or(Error::Malformed)?;
        let open = |key: &Aes256Gcm| {
            let mut message = body.to_vec();
            key.decrypt_inout_detached(nonce.into(), context, message.as_mut_slice().into(), &Tag::from(*tag))
                .ok()
                .map(|()| message)
        };
        self.0.iter().find_map(open).ok_or(Error::Forged)
    }
}

impl FromStr for Keys {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let key = |digits: &str| {
            let mut key = Zeroizing::new([0; 32]);
            hex::decode_to_slice(digits.trim(), &mut *key).map_err(|_| Error::BadKey)?;
            Ok(Aes256Gcm::new((&*key).into()))
        };
        text.split(',').map(key).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keys").field("count", &self.0.len()).finish_non_exhaustive()
    }
}
