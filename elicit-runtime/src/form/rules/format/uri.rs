//! Absolute URIs, RFC 3986.

use super::class::{DIGIT, HEX, HOST, PATH, SCHEME, USER_INFO, before, skip};
use super::ip;

/// The parts of a URI that say where it leads. Without an authority, the host is empty.
pub(crate) struct Uri<'a> {
    pub scheme: &'a [u8],
    pub has_user_info: bool,
    pub host: &'a [u8],
    pub port: &'a [u8],
}

pub(super) const fn is_uri(text: &[u8]) -> bool {
    Uri::parse(text).is_some()
}

impl<'a> Uri<'a> {
    #[inline]
    pub(crate) const fn parse(text: &'a [u8]) -> Option<Self> {
        let colon = skip(text, SCHEME);
        let (scheme @ [b'a'..=b'z' | b'A'..=b'Z', ..], [b':', after_scheme @ ..]) =
            (before(text, colon), colon)
        else {
            return None;
        };
        let mut uri = Self { scheme, has_user_info: false, host: &[], port: &[] };
        let path = match after_scheme {
            [b'/', b'/', authority @ ..] => match uri.read_authority(authority) {
                path @ ([] | [b'/' | b'?' | b'#', ..]) => path,
                _ => return None,
            },
            path => path,
        };
        match skip_encoded(path, PATH) {
            [] => Some(uri),
            [b'#', fragment @ ..] if skip_encoded(fragment, PATH).is_empty() => Some(uri),
            _ => None,
        }
    }

    /// Reads as much as is a valid authority, and gives the rest.
    #[inline]
    const fn read_authority(&mut self, mut text: &'a [u8]) -> &'a [u8] {
        let mut rest = skip_encoded(text, HOST);
        if let [b':' | b'@', ..] = rest
            && let [b'@', host @ ..] = skip_encoded(rest, USER_INFO)
        {
            (self.has_user_info, text, rest) = (true, host, skip_encoded(host, HOST));
        }
        if let [b'[', literal @ ..] = text
            && let end @ [b']', after @ ..] = skip(literal, USER_INFO)
            && is_ip_literal(before(literal, end))
        {
            rest = after;
        }
        self.host = before(text, rest);
        if let [b':', port @ ..] = rest {
            rest = skip(port, DIGIT);
            self.port = before(port, rest);
        }
        rest
    }
}

const fn is_ip_literal(text: &[u8]) -> bool {
    match text {
        [b'v' | b'V', version, rest @ ..] => {
            version.is_ascii_hexdigit() && matches!(skip(rest, HEX), [b'.', _, ..])
        }
        _ => ip::is_v6(text),
    }
}

/// Skips bytes of `class`, and percent-encoded ones.
#[inline]
const fn skip_encoded(mut text: &[u8], class: u8) -> &[u8] {
    loop {
        match skip(text, class) {
            [b'%', a, b, rest @ ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit() => text = rest,
            rest => return rest,
        }
    }
}
