//! Email addresses: the `Mailbox` of RFC 5321, with the non-ASCII letters of RFC 6531.

use super::class::{ATOM, LABEL, before, skip};
use super::ip;

/// In bytes, as is the limit on the local part.
pub(super) const LONGEST: usize = 254;
const LONGEST_LOCAL_PART: usize = 64;
/// In characters, since a label's Punycode is often shorter than its UTF-8.
const LONGEST_LABEL: usize = 63;

pub(super) const fn is_email(text: &[u8]) -> bool {
    let rest = match text {
        _ if text.len() > LONGEST => return false,
        [b'"', quoted @ ..] => after_quoted(quoted),
        _ => after_dotted(text),
    };
    match rest {
        Some(rest) if before(text, rest).len() > LONGEST_LOCAL_PART => false,
        Some([b'@', b'[', b'I' | b'i', b'P' | b'p', b'V' | b'v', b'6', b':', address @ .., b']']) => {
            ip::is_v6(address)
        }
        Some([b'@', b'[', address @ .., b']']) => ip::is_v4(address),
        Some([b'@', domain @ ..]) => is_domain(domain),
        _ => false,
    }
}

const fn after_quoted(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        text = match text {
            [b'"', rest @ ..] => return Some(rest),
            [b'\\', b' '..=b'~', rest @ ..] | [b' '..=b'[' | b']'..=b'~', rest @ ..] => rest,
            _ => match after_letter(text) {
                Some(rest) => rest,
                None => return None,
            },
        };
    }
}

#[inline]
const fn after_dotted(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        match word(text, ATOM) {
            (0, _) => return None,
            (_, [b'.', rest @ ..]) => text = rest,
            (_, rest) => return Some(rest),
        }
    }
}

#[inline]
const fn is_domain(mut text: &[u8]) -> bool {
    loop {
        let (length, rest) = word(text, LABEL);
        if length > LONGEST_LABEL || matches!(before(text, rest), [] | [b'-', ..] | [.., b'-']) {
            return false;
        }
        match rest {
            [b'.', rest @ ..] => text = rest,
            _ => return rest.is_empty(),
        }
    }
}

/// How many characters of `class` or non-ASCII letters `text` starts with, and what follows.
#[inline]
const fn word(mut text: &[u8], class: u8) -> (usize, &[u8]) {
    let mut length = 0;
    loop {
        let rest = skip(text, class);
        length += text.len() - rest.len();
        if let [0x80..=0xFF, ..] = rest
            && let Some(rest) = after_letter(rest)
        {
            (text, length) = (rest, length + 1);
        } else {
            return (length, rest);
        }
    }
}

/// What follows a non-ASCII letter, mark or digit.
///
/// `char::is_alphabetic` is not `const`, and refuses the marks that many scripts need. So this goes by
/// Unicode's blocks, leaving out those of spaces, punctuation, symbols, emoji and invisible characters.
const fn after_letter(text: &[u8]) -> Option<&[u8]> {
    const fn bits(byte: u8, shift: u32) -> u32 {
        (byte as u32 & 0x3F) << shift
    }
    let (point, rest) = match text {
        [a @ 0xC0..=0xDF, b, rest @ ..] => (bits(*a, 6) | bits(*b, 0), rest),
        [a @ 0xE0..=0xEF, b, c, rest @ ..] => (bits(*a & 0xF, 12) | bits(*b, 6) | bits(*c, 0), rest),
        [a @ 0xF0..=0xFF, b, c, d, rest @ ..] => {
            (bits(*a & 7, 18) | bits(*b, 12) | bits(*c, 6) | bits(*d, 0), rest)
        }
        _ => return None,
    };
    let script = matches!(point, 0xC0..=0x1FFF | 0x2C00..=0x2DFF | 0x3005..=0x3007 | 0x3041..=0xD7FF)
        || matches!(point, 0xF900..=0xFDFB | 0xFE70..=0xFEFC | 0xFF66..=0xFF9F)
        || matches!(point, 0x1_0000..=0x1_BC99 | 0x1_E000..=0x1_E95F | 0x2_0000..=0x3_FFFD);
    let sign = matches!(point, 0xD7 | 0xF7 | 0x37E | 0x600..=0x60F | 0x61B..=0x61F | 0x6D4 | 0x964 | 0x965 | 0xE3F | 0x3200..=0x33FF);
    let invisible =
        matches!(point, 0x34F | 0x115F | 0x1160 | 0x1680 | 0x17B4 | 0x17B5 | 0x1800..=0x180F | 0x3164);
    if script && !sign && !invisible { Some(rest) } else { None }
}
