//! Why an answer was refused. Nothing here holds anything that was submitted.

use std::fmt;

use crate::form::field::{Field, Text};
use crate::form::rules::{Format, Kind, Quoted, Rule, Rules};

/// An answer that was refused: every failing field in the form's order, and any fault of the whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    pub(crate) fault: Option<Fault>,
    pub(crate) failures: Vec<Failure>,
    /// The name in an [`Objection`] that could mark no field. The fault holds its message.
    pub(crate) unmarked: Option<Box<str>>,
}

impl Invalid {
    /// What is wrong with the answer as a whole.
    pub fn fault(&self) -> Option<Fault> {
        self.fault
    }

    /// The fields that failed.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }
}

impl From<Fault> for Invalid {
    fn from(fault: Fault) -> Self {
        Self { fault: Some(fault), failures: Vec::new(), unmarked: None }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        if let Some(name) = &self.unmarked {
            write!(f, "{} ", Quoted(name))?;
        }
        if let Some(fault) = self.fault {
            write!(f, "{fault}")?;
            separator = "; ";
        }
        for failure in &self.failures {
            write!(f, "{separator}{} {failure}", Quoted(&failure.field))?;
            separator = "; ";
        }
        Ok(())
    }
}

impl std::error::Error for Invalid {}

/// What is wrong with an answer as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The client sent no result for the question.
    #[error("no answer came")]
    Missing,
    /// The answer is past the form's limit, in bytes.
    #[error("the answer is larger than {0} bytes")]
    TooLarge(usize),
    /// The text is not JSON.
    #[error("the answer is not valid JSON (line {line}, column {column})")]
    Syntax {
        /// From 1.
        line: usize,
        /// From 1, in bytes.
        column: usize,
    },
    /// The result or its content is not an object.
    #[error("the answer and its `content` must be JSON objects")]
    NotAnObject,
    /// The action is missing or unknown.
    #[error("`action` must be \"accept\", \"decline\" or \"cancel\"")]
    Action,
    /// The content holds an object, or a list of anything but text.
    #[error("`content` must be flat: text, numbers, booleans and lists of text")]
    Nested,
    /// The JSON text repeats a key.
    #[error("the answer repeats a key")]
    RepeatedKey,
    /// The content holds a key that is no field, and the form has `additionalProperties: false`.
    #[error("the answer holds a field that the form does not have")]
    UnknownField,
    /// A rule across fields refused the answer, with this message.
    #[error("{0}")]
    Check(&'static str),
}

/// Why a rule across fields refuses an answer. A `&'static str` converts to one that marks no field.
///
/// The message is static, so that it cannot quote the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    pub(super) field: Option<String>,
    pub(super) message: &'static str,
}

impl Objection {
    /// Marks a field, by its name in Rust or on the wire. The message follows the field's title, as in
    /// "must not come before the first page". A name that is no shown field's still refuses the answer, as a whole.
    pub fn to(field: impl Into<String>, message: &'static str) -> Self {
        Self { field: Some(field.into()), message }
    }
}

impl From<&'static str> for Objection {
    fn from(message: &'static str) -> Self {
        Self { field: None, message }
    }
}

/// A field and the rule that it broke. It displays as the words after the field's name: "must be at most 12".
#[derive(Clone, PartialEq)]
pub struct Failure {
    field: Text,
    rule: Rule,
    rules: Rules,
}

impl Failure {
    pub(crate) fn new(field: &Field, rule: Rule) -> Self {
        Self { field: field.name.clone(), rule, rules: field.rules }
    }

    /// The field's name on the wire.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// The rule that it broke.
    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Failure")
            .field("field", &self.field)
            .field("rule", &self.rule)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = &self.rules;
        let count = |count: u32, thing| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
        match self.rule {
            Rule::Required => f.write_str("is required"),
            Rule::Type => f.write_str(match rules.kind {
                Kind::Text => "must be text",
                Kind::Integer => "must be a whole number",
                Kind::Number => "must be a number",
                Kind::Boolean => "must be true or false",
                Kind::Select => "must be one of the options, as text",
                Kind::MultiSelect => "must be a list of options",
            }),
            Rule::MinLength => write!(f, "must have at least {}", count(rules.fewest, "character")),
            Rule::MaxLength => write!(f, "must have at most {}", count(rules.most, "character")),
            Rule::Format => write!(f, "must be {}", rules.format.map_or("valid", Format::expected)),
            Rule::Spaces => f.write_str("must have no spaces before or after it"),
            Rule::Zone => {
                f.write_str("needs a time zone, as in 2027-03-14T18:30:00+01:00 or 2027-03-14T17:30:00Z")
            }
            Rule::Min | Rule::Max if rules.min == rules.max => {
                write!(f, "must be {}", rules.shown(rules.min))
            }
            Rule::Min if rules.min_exclusive => write!(f, "must be more than {}", rules.shown(rules.min)),
            Rule::Max if rules.max_exclusive => write!(f, "must be less than {}", rules.shown(rules.max)),
            Rule::Min => write!(f, "must be at least {}", rules.shown(rules.min)),
            Rule::Max => write!(f, "must be at most {}", rules.shown(rules.max)),
            Rule::NonZero => f.write_str("must not be zero"),
            Rule::Const(value) => write!(f, "must be {value}"),
            Rule::Inexact => f.write_str("is too large to be exact; write it in plain digits"),
            Rule::Option => f.write_str("must be among the options offered"),
            Rule::MinItems => write!(f, "needs at least {}", count(rules.fewest, "option")),
            Rule::MaxItems => write!(f, "takes at most {}", count(rules.most, "option")),
            Rule::Repeated => f.write_str("is given twice"),
            Rule::Check(message) => f.write_str(message),
        }
    }
}
