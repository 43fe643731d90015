//! What can be wrong with a form itself, in words that serve the compiler and run time alike.

use std::fmt;

use super::rule::Rule;

/// The most fields that a form may have.
pub(crate) const MAX_FIELDS: usize = 2_000;
/// The most options that a field may have.
pub(crate) const MAX_OPTIONS: usize = 50_000;
/// The longest schema or request that is read from JSON text.
pub(crate) const MAX_SCHEMA_BYTES: usize = 8 << 20;

macro_rules! flaws {
    ($($name:ident: $message:literal,)*) => {
        /// Why a form was refused.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Flaw {
            $(#[doc = $message] $name,)*
            /// The default or suggestion breaks this rule of its own field.
            Default(Rule),
        }

        impl Flaw {
            pub(crate) const fn message(self) -> &'static str {
                match self {
                    $(Self::$name => $message,)*
                    Self::Default(rule) => broken_default(rule),
                }
            }
        }
    };
}

flaws! {
    LengthMisplaced: "only text has a length; use `min` and `max` for a number, or `min_items` and `max_items` for a multi-select",
    ItemsMisplaced: "only a multi-select has items; use `min_length` and `max_length` for text, or `min` and `max` for a number",
    RangeMisplaced: "`min` and `max` are for numbers; use `min_length` and `max_length` for text, or `min_items` and `max_items` for a multi-select",
    ConstrainedSelect: "a select's options are its only valid answers; remove this constraint",
    FormatMisplaced: "only text has a format; remove `format`",
    MultilineMisplaced: "only text with no format can have several lines; remove `multiline`",
    KeepSpacesMisplaced: "only text with no format can keep the spaces around it; remove `keep_spaces`",
    OptionsMisplaced: "only a plain `String` or `Vec<String>` marked `options` takes its options at run time",
    OwnTextMisplaced: "only a field with options takes own text beside them; mark a `String` with `options` too, or put `own_text` on an enum's variant",
    ConstrainedOwnText: "this does not apply to options, nor to the one-line box for own text; remove it, and limit the text with `check`",
    UnknownFormat: "unknown format; use \"email\", \"uri\", \"date\" or \"date-time\"",
    SecondFormat: "the field's type already has another format; remove `format`",
    FormatCannotFit: "no text in this format has such a length; widen or remove the length bounds",
    BadCount: "a length or a count of items is a whole number from 0 to 4,294,967,295",
    NotFinite: "a bound is a finite number",
    FractionalBound: "an integer's bound is a whole number; round it, or make the field a float",
    OutsideType: "this bound is outside what the field's type allows; a field can only narrow its type",
    MinAboveMax: "the minimum is above the maximum, so no answer could pass; swap or correct them",
    Unanswerable: "no value meets all of the field's keywords; remove one of them",
    TooFewOptions: "more picks are required than there are options; lower the minimum or add options",
    NoOptions: "there is nothing to choose from; offer at least one option",
    RepeatedOption: "two options have the same value; give each its own",
    TooManyOptions: "a field has at most 50,000 options; narrow them down with an earlier question",
    RepeatedField: "two fields have this name; give each its own",
    TooManyFields: "a form has at most 2,000 fields; split it",
    UnknownField: "the form has no such field",
    SecretName: "this looks like a secret, and a form passes through the client; ask on a page, or name the field as `not_secret` if it holds none",
    TooLarge: "the JSON text is longer than 8 MiB",
    Syntax: "this is not valid JSON",
    Nested: "a form is flat; a field's `type` is \"string\", \"integer\", \"number\", \"boolean\" or \"array\"",
    SeveralTypes: "a field has one `type`, and is never null; leave an optional field out of `required`, as zod does for `.optional()` in place of `.nullable()`",
    FreeList: "a list holds only options, which must be text; give `items` an `enum` or an `anyOf` of text",
    UnsupportedKeyword: "is not supported here, and is never ignored",
    MissingKeyword: "is missing",
    RepeatedKeyword: "is given twice",
    BadKeyword: "must be",
    NotAnObject: "expected a JSON object",
    NamesMismatch: "`enumNames` needs exactly one name for each value of `enum`",
    NoMultiSelect: "MCP 2025-06-18 has no multi-select",
}

const fn broken_default(rule: Rule) -> &'static str {
    match rule {
        Rule::MinLength => "the default is shorter than the field allows; lengthen it or lower the minimum",
        Rule::MaxLength => "the default is longer than the field allows; shorten it or raise the maximum",
        Rule::Format | Rule::Spaces | Rule::Zone => "the default is not in the field's format; correct it",
        Rule::Min => "the default is below the field's minimum; raise it or lower the minimum",
        Rule::Max => "the default is above the field's maximum; lower it or raise the maximum",
        Rule::NonZero => "the default is zero, which the field's type cannot hold; use another number",
        Rule::Const(_) => "the default is not the field's `const`; correct it",
        Rule::Inexact => "the default is too large to be exact as a float; write it as an integer",
        Rule::Option => "the default is not one of the field's options; use one that is offered",
        Rule::MinItems => "the default picks fewer options than the field requires; add some",
        Rule::MaxItems => "the default picks more options than the field allows; remove some",
        Rule::Repeated => "the default picks an option twice; remove one",
        Rule::Required | Rule::Type | Rule::Check(_) => {
            "the default is the wrong kind of value for this field; use text, a number, a bool, a variant or a list of variants to match it"
        }
    }
}

/// A form that cannot be asked. It names the field, the keyword and the flaw, and holds no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormError {
    flaw: Flaw,
    field: Option<String>,
    keyword: Option<String>,
    position: Option<(usize, usize)>,
}

impl FormError {
    /// What is wrong.
    pub fn flaw(&self) -> Flaw {
        self.flaw
    }

    /// The field that has the flaw, unless it lies in the form as a whole.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    pub(crate) fn keyword(flaw: Flaw, keyword: &str) -> Self {
        Self { keyword: Some(keyword.to_owned()), ..flaw.into() }
    }

    pub(crate) fn syntax(error: &serde_json::Error) -> Self {
        Self { position: Some((error.line(), error.column())), ..Flaw::Syntax.into() }
    }

    pub(crate) fn in_field(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }
}

impl Flaw {
    /// The flaw as it is told of a field that may have own text, for which "only text can" would mislead.
    pub(crate) const fn beside_own_text(self, own_text: bool) -> Self {
        use Flaw::{
            ConstrainedSelect, FormatMisplaced, KeepSpacesMisplaced, LengthMisplaced, MultilineMisplaced,
        };
        match self {
            ConstrainedSelect | LengthMisplaced | FormatMisplaced | MultilineMisplaced
            | KeepSpacesMisplaced
                if own_text =>
            {
                Self::ConstrainedOwnText
            }
            _ => self,
        }
    }

    pub(crate) fn in_field(self, field: &str) -> FormError {
        FormError::from(self).in_field(field)
    }
}

impl From<Flaw> for FormError {
    fn from(flaw: Flaw) -> Self {
        Self { flaw, field: None, keyword: None, position: None }
    }
}

impl fmt::Display for FormError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = &self.field {
            write!(f, "field {}: ", Quoted(field))?;
        }
        let message = self.flaw.message();
        match (self.flaw, self.keyword.as_deref()) {
            (_, None) => f.write_str(message),
            (Flaw::BadKeyword, Some(key)) => write!(f, "{} {message} {}", Quoted(key), expected(key)),
            (Flaw::UnsupportedKeyword, Some(key)) => write!(f, "{} {message}; {}", Quoted(key), remedy(key)),
            (Flaw::UnknownFormat, Some(name)) => {
                write!(f, "{} is an {message}, or remove `format`", Quoted(name))
            }
            (_, Some(key)) => write!(f, "{} {message}", Quoted(key)),
        }?;
        match self.position {
            Some((line, column)) => write!(f, " (line {line}, column {column})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for FormError {}

fn expected(keyword: &str) -> &'static str {
    match keyword {
        "method" => "\"elicitation/create\"",
        "mode" => "\"form\" or \"url\"",
        "type" => "\"object\"",
        "properties" => "an object",
        "required" | "enum" | "enumNames" => "a list of text",
        "oneOf" | "anyOf" => "a list of objects with a `const` of text",
        "const" => "a value of the field's type",
        "exclusiveMinimum" | "exclusiveMaximum" => "a number",
        _ if keyword.starts_with("min") || keyword.starts_with("max") => "a number",
        _ => "text",
    }
}

fn remedy(keyword: &str) -> &'static str {
    match keyword {
        "enum" => "options must be text, as in [\"1\", \"2\"], in a field of the type \"string\"",
        "anyOf" | "oneOf" => {
            "a union can only list options, which must be text; for an optional field write \
            `x: T = None` in pydantic, not `T | None`, or `.optional()` in zod, not `.nullable()`"
        }
        "$ref" => {
            "write the schema in place: `Literal[..]` in pydantic, not an `Enum`; no `id` in zod; \
            and a nested model's fields in the form itself"
        }
        _ => "remove it",
    }
}

/// A name in a message: short, and harmless to a terminal or a log.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.0.char_indices().nth(100).map_or(self.0, |(end, _)| &self.0[..end]);
        let cut = if shown.len() < self.0.len() { "…" } else { "" };
        write!(f, "`{}{cut}`", shown.escape_debug())
    }
}
