//! Text that is a constant in a derived form, and owned in any other.

use std::borrow::Cow;

pub(crate) type Text = Cow<'static, str>;

/// `Deref` for const code.
#[expect(clippy::ptr_arg)]
pub(crate) const fn as_str<'a>(text: &'a Cow<'_, str>) -> &'a str {
    match text {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => text.as_str(),
    }
}

/// `==` for const code.
pub(crate) const fn equal(a: &Text, b: &Text) -> bool {
    let (mut a, mut b) = (as_str(a).as_bytes(), as_str(b).as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
