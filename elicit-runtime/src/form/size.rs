//! The fewest bytes that a value takes as JSON text, by which a `Value` is held to a limit on text.

/// `null`, `true` or `false`.
pub(super) const WORD: usize = 4;
pub(super) const NUMBER: usize = 1;

#[inline]
pub(super) fn text(text: &str) -> usize {
    text.len() + 2
}

/// An item of a list, with its comma.
#[inline]
pub(super) fn item(value: usize) -> usize {
    value + 1
}

/// A member of an object, with its colon and comma.
#[inline]
pub(super) fn member(key: &str, value: usize) -> usize {
    text(key) + value + 2
}
