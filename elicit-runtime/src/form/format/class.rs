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

/// What is left of `text` after the bytes of `class` that it starts with. Four go in a turn, to spare
/// the tests of the length.
#[inline]
pub(super) const fn skip(text: &[u8], class: u8) -> &[u8] {
    const fn classes(byte: u8) -> u8 {
        CLASSES[byte as usize]
    }
    let mut at = 0;
    while let (_, [a, b, c, d, ..]) = text.split_at(at)
        && classes(*a) & classes(*b) & classes(*c) & classes(*d) & class != 0
    {
        at += 4;
    }
    while at < text.len() && classes(text[at]) & class != 0 {
        at += 1;
    }
    text.split_at(at).1
}

/// The start of `text`, up to where its tail `rest` begins.
#[inline]
pub(super) const fn before<'a>(text: &'a [u8], rest: &[u8]) -> &'a [u8] {
    text.split_at(text.len() - rest.len()).0
}
