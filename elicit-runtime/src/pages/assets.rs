//! Our stylesheet and our script. They stand in each page, and its policy admits them by their hashes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use once_cell::sync::Lazy;
use sha2::{Digest, Sha256};

pub(super) const STYLE: &str = include_str!("../../templates/style.css");
pub(super) const SCRIPT: &str = include_str!("../../templates/live.js");

pub(super) static STYLE_HASH: Lazy<String> = Lazy::new(|| hash(STYLE));
pub(super) static SCRIPT_HASH: Lazy<String> = Lazy::new(|| hash(SCRIPT));

/// A browser reads each CRLF as LF before it hashes, and a checkout on Windows may have those.
fn hash(text: &str) -> String {
    STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n")))
}
