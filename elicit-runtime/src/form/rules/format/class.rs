//! The character classes of the RFCs, as one table.

pub(super) const DIGIT: u8 = 1;
pub(super) const HEX: u8 = 1 << 1;
pub(super) const SCHEME: u8 = 1 << 2;
pub(super) const HOST: u8 = 1 << 3;
pub(super) const USER_INFO: u8 = 1 << 4;
/// A path, a query or a fragment.
pub(super) const PATH: u8 = 1 << 5;
/// A word of an address's local part.
pub(super) const ATOM: u8 = 1 << 6;
/// A label of a domain name.
pub(super) const LABEL: u8 = 1 << 7;

static CLASSES: [u8; 256] = {
    const fn add(table: &mut [u8; 256], mut bytes: &[u8], classes: u8) {
        while let [byte, rest @ ..] = bytes {
            table[*byte as usize] |= classes;
            bytes = rest;
        }
    }
    let mut table = [0; 256];
    add(&mut table, b"0123456789", u8::MAX);
    add(&mut table, b"abcdefABCDEF", !DIGIT);
    add(&mut table, b"ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ", !(DIGIT | HEX));
    add(&mut table, b"+-.", SCHEME);
    add(&mut table, b"-._~!$&'()*+,;=", HOST | USER_INFO | PATH);
    add(&mut table, b":", USER_INFO | PATH);
    add(&mut table, b"@/?", PATH);
    add(&mut table, b"!#$%&'*+-/=?^_`{|}~", ATOM);
    add(&mut table, b"-", LABEL);
    table
};

/// What is left of `text` after the bytes of `class` that it starts with.
#[inline]
pub(super) const fn skip(text: &[u8], class: u8) -> &[u8] {
    let mut at = 0;
    while at < text.len() && CLASSES[text[at] as usize] & class != 0 {
        at += 1;
    }
    text.split_at(at).1
}

/// The start of `text`, up to where its tail `rest` begins.
#[inline]
pub(super) const fn before<'a>(text: &'a [u8], rest: &[u8]) -> &'a [u8] {
    text.split_at(text.len() - rest.len()).0
}
