//! What is wrong with an answer, for the person who gave it.

use fluent_bundle::FluentValue;

use super::limits::Limit;
use super::words::Words;
use crate::form::{Fault, Field, Format, Invalid, Kind, Rule};

impl Words {
    /// All that there is to correct, as a row of clauses.
    pub(crate) fn corrections(&self, fields: &[Field], invalid: &Invalid) -> String {
        let failures = invalid.failures().iter().filter_map(|failure| {
            let field = fields.iter().find(|field| field.name() == failure.field())?;
            Some(self.failure(field, failure.rule()))
        });
        let problems: Vec<_> =
            invalid.fault().map(|fault| self.fault(fault)).into_iter().chain(failures).collect();
        problems.join(&self.say("problem-separator"))
    }

    /// A clause about the answer as a whole.
    pub(crate) fn fault(&self, fault: Fault) -> String {
        match fault {
            Fault::Check(message) => self.phrase(message).to_owned(),
            Fault::Missing => self.say("answer-missing"),
            Fault::TooLarge(_) => self.say("answer-too-large"),
            _ => self.say("answer-unreadable"),
        }
    }

    /// A clause that names the field and the rule that it broke.
    pub(crate) fn failure(&self, field: &Field, rule: Rule) -> String {
        let limits = field.limits();
        let count = |name, count: Option<u32>| (name, Some(("count", FluentValue::from(count))));
        let limit = |inclusive, exclusive, limit: Option<Limit>| {
            let name = if limit.is_some_and(|limit| limit.exclusive) { exclusive } else { inclusive };
            (name, limit.map(|limit| ("limit", self.number(limit.value).into())))
        };
        let (name, variable) = match rule {
            Rule::Required => ("required", None),
            Rule::Type | Rule::Format | Rule::Option => (expected(field), None),
            Rule::Spaces => ("has-spaces", None),
            Rule::Zone => ("lacks-zone", None),
            Rule::MinLength => count("too-short", limits.min_length),
            Rule::MaxLength => count("too-long", limits.max_length),
            Rule::MinItems => count("too-few", limits.min_items),
            Rule::MaxItems => count("too-many", limits.max_items),
            Rule::Min => limit("too-small", "not-above", limits.min),
            Rule::Max => limit("too-large", "not-below", limits.max),
            Rule::NonZero => ("is-zero", None),
            Rule::Inexact => ("inexact", None),
            Rule::Repeated => return self.say("answer-unreadable"),
            Rule::Const(value) => {
                ("not-constant", Some(("value", self.say(if value { "yes" } else { "no" }).into())))
            }
            Rule::Check(message) => ("failed-check", Some(("message", self.phrase(message).into()))),
        };
        let title = field.title();
        self.fill(name, [("field", self.phrase(&title).into())].into_iter().chain(variable))
    }
}

fn expected(field: &Field) -> &'static str {
    match (field.kind(), field.format()) {
        (_, Some(Format::Email)) => "not-email",
        (_, Some(Format::Uri)) => "not-uri",
        (_, Some(Format::Date)) => "not-date",
        (_, Some(Format::DateTime)) => "not-date-time",
        (Kind::Text, None) => "not-text",
        (Kind::Integer, None) => "not-integer",
        (Kind::Number, None) => "not-number",
        (Kind::Boolean, None) => "not-boolean",
        (Kind::Select | Kind::MultiSelect, None) => "not-option",
    }
}
