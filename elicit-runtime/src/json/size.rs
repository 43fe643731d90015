//! The fewest bytes that a value takes as JSON text, so that one limit holds for text and for a `Value`.

/// `null`, `true` or `false`.
pub(crate) const WORD: usize = 4;
pub(crate) const NUMBER: usize = 1;

pub(crate) fn text(text: &str) -> usize {
    text.len() + 2
}

/// An item of a list, with its comma.
pub(crate) fn item(value: usize) -> usize {
    value + 1
}

/// A member of an object, with its colon and comma.
pub(crate) fn member(key: &str, value: usize) -> usize {
    text(key) + value + 2
}
