//! The kinds of field that MCP has.

/// What a field asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Text, perhaps in a [`Format`](crate::form::Format).
    Text,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// Yes or no.
    Boolean,
    /// One of the field's options.
    Select,
    /// Any number of the field's options.
    MultiSelect,
}
