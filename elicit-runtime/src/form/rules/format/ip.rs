//! IP addresses inside URIs and email addresses. The parsers of `std` are not `const`.

use super::class::{HEX, before, skip};

/// What follows a number from 0 to 255 with no leading zero.
const fn after_octet(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'2', b'5', b'0'..=b'5', rest @ ..]
        | [b'2', b'0'..=b'4', b'0'..=b'9', rest @ ..]
        | [b'1', b'0'..=b'9', b'0'..=b'9', rest @ ..]
        | [b'1'..=b'9', b'0'..=b'9', rest @ ..]
        | [b'0'..=b'9', rest @ ..] => Some(rest),
        _ => None,
    }
}

pub(super) const fn is_v4(mut text: &[u8]) -> bool {
    let mut dots = 0;
    loop {
        match after_octet(text) {
            Some([b'.', rest @ ..]) => (text, dots) = (rest, dots + 1),
            Some([]) => return dots == 3,
            _ => return false,
        }
    }
}

pub(super) const fn is_v6(mut text: &[u8]) -> bool {
    let (mut groups, mut gap) = (0_usize, false);
    if let [b':', b':', rest @ ..] = text {
        (text, gap) = (rest, true);
    }
    while !text.is_empty() {
        if is_v4(text) {
            groups += 2;
            break;
        }
        let rest = skip(text, HEX);
        if !matches!(before(text, rest).len(), 1..=4) {
            return false;
        }
        groups += 1;
        match rest {
            [b':', b':', rest @ ..] if !gap => (text, gap) = (rest, true),
            [b':', rest @ ..] if !rest.is_empty() => text = rest,
            [] => break,
            _ => return false,
        }
    }
    if gap { groups < 8 } else { groups == 8 }
}
