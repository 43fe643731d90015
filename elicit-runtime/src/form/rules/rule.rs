//! The rules that a value can break.

/// The rule that an answer broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// The field was left blank.
    Required,
    /// The value has the wrong JSON type, or a fraction where a whole number is due.
    Type,
    /// The text is too short.
    MinLength,
    /// The text is too long.
    MaxLength,
    /// The text is not in the field's format.
    Format,
    /// The text would be in the field's format without the white space around it.
    Spaces,
    /// The timestamp has no time zone.
    Zone,
    /// The number is too small.
    Min,
    /// The number is too large.
    Max,
    /// The number is zero, and the field's type is `NonZero`.
    NonZero,
    /// The field takes only this one of `true` and `false`.
    Const(bool),
    /// An integer came as a float too large to be exact.
    Inexact,
    /// The value is not among the options.
    Option,
    /// Too few options were picked.
    MinItems,
    /// Too many options were picked.
    MaxItems,
    /// The JSON text names the field twice.
    Repeated,
    /// A `check` function or the field's own type refused the value, with this message.
    Check(&'static str),
}
