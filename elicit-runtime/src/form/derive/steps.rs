//! What the derive has the compiler run: the steps from a field's type and attributes to a [`Field`].
//!
//! Each step is called with the span of the tokens that it judges, and panics there. That panic is the
//! compile error, so none of this can run in a finished program.
#![expect(missing_docs, reason = "only generated code sees these")]

use std::borrow::Cow;

use super::constant::Constant;
use super::shape::{Secrecy, Shape};
use crate::form::field::{Blank, Choice, Field, Literal, OptionSource, Text};
use crate::form::rules::{Constraint, Flaw, Format, Kind, Rules, looks_secret};
use crate::index::Index;

const SECRET_TYPE: &str =
    "a secret cannot go through the client; mark the struct `#[elicit(page)]` and ask with `ask.page`";
const SECRET_NAME: &str = "this name looks like a secret, which cannot go through the client; \
    mark the struct `#[elicit(page)]` and ask with `ask.page`, or mark the field `#[elicit(not_secret)]` if it holds none";
const SECRET_NEWTYPE: &str = "this type's name looks like a secret, which cannot go through the client; \
    mark the struct `#[elicit(page)]` and ask with `ask.page`, or mark the field `#[elicit(not_secret)]` if it holds none";
const FREE_LIST: &str = "a form has no list of free text; list a derived enum, \
    or mark the field `#[elicit(options)]` and offer its options at run time";
const UNCHECKABLE_DEFAULT: &str = "the compiler cannot check a default against `check`, `options` or a type that parses itself; \
    remove `default` and call `Form::suggest` at run time";
const SECRET_DEFAULT: &str = "a secret has no default, since a page never shows one; remove `default`";

#[derive(Clone, Copy)]
pub enum Attribute {
    Title(&'static str),
    Description(&'static str),
    Format(&'static str),
    MinLength(Constant),
    MaxLength(Constant),
    MinItems(Constant),
    MaxItems(Constant),
    Min(Constant),
    Max(Constant),
    Default(Constant),
    Multiline,
    KeepSpaces,
    Options,
    OwnText(&'static str),
    Check,
    NotSecret,
}

#[track_caller]
const fn refuse(shape: &Shape, message: &str) {
    // A type whose own derive failed has had its error.
    assert!(shape.broken, "{}", message);
}

#[track_caller]
const fn require(shape: &Shape, verdict: Result<(), Flaw>) {
    if let Err(flaw) = verdict {
        refuse(shape, flaw.beside_own_text(shape.own_text.is_some()).message());
    }
}

/// Applies an attribute.
#[track_caller]
pub const fn with(mut shape: Shape, attribute: Attribute) -> Shape {
    use Constant::Number as N;
    let constraint = match attribute {
        Attribute::Title(title) => return Shape { title: Some(title), ..shape },
        Attribute::Description(text) => return Shape { description: Some(text), ..shape },
        Attribute::Default(value) => return Shape { default: Some(value), ..shape },
        Attribute::Multiline | Attribute::KeepSpaces => {
            shape.multiline |= matches!(attribute, Attribute::Multiline);
            shape.keep_spaces |= matches!(attribute, Attribute::KeepSpaces);
            require(&shape, shape.rules.check_layout(shape.multiline, shape.keep_spaces));
            return shape;
        }
        Attribute::Check => return Shape { uncheckable: true, ..shape },
        Attribute::NotSecret if matches!(shape.secrecy, Secrecy::Type) => return shape,
        Attribute::NotSecret => return Shape { secrecy: Secrecy::None, ..shape },
        Attribute::Options => return live(shape),
        Attribute::OwnText(title) => {
            // An enum has nowhere to put the text, unless one of its variants is marked.
            if !shape.live {
                refuse(&shape, Flaw::OwnTextMisplaced.message());
            }
            return Shape { own_text: Some(title), ..shape };
        }
        Attribute::Format(name) => match Format::named(name) {
            Some(format) => Ok(Constraint::Format(format)),
            None => Err(Flaw::UnknownFormat),
        },
        Attribute::MinLength(N(n)) => Ok(Constraint::MinLength(n)),
        Attribute::MaxLength(N(n)) => Ok(Constraint::MaxLength(n)),
        Attribute::MinItems(N(n)) => Ok(Constraint::MinItems(n)),
        Attribute::MaxItems(N(n)) => Ok(Constraint::MaxItems(n)),
        Attribute::Min(N(n)) => Ok(Constraint::Min(n)),
        Attribute::Max(N(n)) => Ok(Constraint::Max(n)),
        _ => Err(Flaw::NotFinite),
    };
    let verdict = match constraint {
        Ok(constraint) => shape.rules.narrow(constraint),
        Err(flaw) => Err(flaw),
    };
    require(&shape, verdict);
    require(&shape, shape.rules.check_layout(shape.multiline, shape.keep_spaces));
    if !shape.options.is_empty() {
        require(&shape, shape.rules.check_option_count(shape.options.len(), shape.own_text.is_some()));
    }
    shape
}

#[track_caller]
const fn live(shape: Shape) -> Shape {
    let kind = match shape.rules.kind {
        Kind::Text if shape.is_plain_text() => Kind::Select,
        Kind::MultiSelect if shape.options.is_empty() => Kind::MultiSelect,
        kind => {
            refuse(&shape, Flaw::OptionsMisplaced.message());
            kind
        }
    };
    Shape { rules: Rules { kind, ..shape.rules }, live: true, uncheckable: true, ..shape }
}

/// Judges a field's type. A secret passes only on a page.
#[track_caller]
pub const fn typed(mut shape: Shape, page: bool) -> Shape {
    if let Some(message) = shape.refusal {
        refuse(&shape, message);
    }
    match shape.secrecy {
        Secrecy::Type if !page => refuse(&shape, SECRET_TYPE),
        // Where the server names every answer, a secret-looking name does not matter.
        Secrecy::Name if shape.live && shape.own_text.is_none() => shape.secrecy = Secrecy::None,
        Secrecy::Name if !page => refuse(&shape, SECRET_NEWTYPE),
        _ => {}
    }
    if matches!(shape.rules.kind, Kind::MultiSelect) && shape.options.is_empty() && !shape.live {
        refuse(&shape, FREE_LIST);
    }
    shape
}

/// Judges one of a field's names. A secret-looking one passes only on a page, which then hides the input.
#[track_caller]
pub const fn named(mut shape: Shape, name: &str, page: bool) -> Shape {
    let kind = if shape.own_text.is_some() { Kind::Text } else { shape.rules.kind };
    if matches!(shape.secrecy, Secrecy::None) && looks_secret(name, kind) {
        if !page {
            refuse(&shape, SECRET_NAME);
        }
        shape.secrecy = Secrecy::Name;
    }
    shape
}

/// Judges the default, now that every rule is known, and gives the field.
#[track_caller]
pub const fn field(shape: Shape, name: &'static str, ident: &'static str) -> Field {
    let has_options = matches!(shape.rules.kind, Kind::Select | Kind::MultiSelect);
    let secret = !matches!(shape.secrecy, Secrecy::None);
    let field = Field {
        name: Cow::Borrowed(name),
        ident: Some(Cow::Borrowed(ident)),
        title: borrowed(shape.title),
        description: borrowed(shape.description),
        rules: shape.rules,
        blank: match shape.rules.kind {
            _ if shape.optional => Blank::Absent,
            _ if shape.default.is_some() => Blank::Default,
            Kind::MultiSelect if shape.rules.fewest == 0 => Blank::Empty,
            _ => Blank::Refused,
        },
        default: match shape.default {
            Some(Constant::Boolean(value)) => Some(Literal::Boolean(value)),
            Some(Constant::Number(number)) => Some(Literal::Number(number)),
            Some(Constant::Text(text)) => Some(Literal::Text(Cow::Borrowed(text))),
            Some(Constant::List(picks)) => Some(Literal::List(Cow::Borrowed(picks))),
            None => None,
        },
        options: Cow::Borrowed(shape.options),
        index: Index::NONE,
        source: if shape.live { OptionSource::Awaited } else { OptionSource::Fixed },
        enum_names: false,
        parsed: shape.parsed,
        multiline: shape.multiline,
        keep_spaces: shape.keep_spaces,
        own_text: borrowed(shape.own_text),
        own_variant: shape.own_variant,
        secret: Some(secret),
        flaw: None,
    };
    if let Some(default) = &field.default {
        if secret || shape.uncheckable {
            refuse(&shape, if secret { SECRET_DEFAULT } else { UNCHECKABLE_DEFAULT });
        }
        require(&shape, default.check(&shape.rules));
        if has_options {
            require(&shape, default.check_offered(shape.options));
        }
    }
    field
}

/// Judges a newtype's default, and gives the shape that its fields start from.
#[track_caller]
pub const fn newtype(shape: Shape) -> Shape {
    std::mem::forget(field(shape, "", ""));
    shape
}

const fn borrowed(text: Option<&'static str>) -> Option<Text> {
    match text {
        Some(text) => Some(Cow::Borrowed(text)),
        None => None,
    }
}

pub const fn choice(value: &'static str, ident: &'static str, title: Option<&'static str>) -> Choice {
    Choice { value: Cow::Borrowed(value), title: borrowed(title), ident: Some(ident) }
}
