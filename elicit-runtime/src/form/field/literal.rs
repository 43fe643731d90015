//! Values that a form carries: defaults and suggestions.

use std::borrow::Cow;
use std::fmt;

use super::choice::Choice;
use super::text::{Text, as_str, equal};
use crate::form::rules::{Bound, Flaw, Kind, Number, Rule, Rules};
use crate::json::Node;

#[derive(Clone, PartialEq)]
pub(crate) enum Literal {
    Boolean(bool),
    Number(Number),
    Text(Text),
    List(Cow<'static, [Text]>),
}

impl Literal {
    /// `None` for null, an object, or a list of anything but text.
    pub(crate) fn from_json(node: Node<'_>) -> Option<Self> {
        let text = |node| if let Node::Text(text) = node { Some(Cow::into_owned(text).into()) } else { None };
        match node {
            Node::Boolean(value) => Some(Self::Boolean(value)),
            Node::Number(number) => Some(Self::Number(Number::from_json(&number))),
            Node::List(items) => items.into_iter().map(text).collect::<Option<_>>().map(Self::List),
            _ => text(node).map(Self::Text),
        }
    }

    /// Holds the value to the rules of an answer. Whether it is among the options is a separate check.
    pub(crate) const fn check(&self, rules: &Rules) -> Result<(), Flaw> {
        let verdict = match (self, rules.kind) {
            (Self::Boolean(value), Kind::Boolean) => rules.check_boolean(*value),
            (Self::Text(_), Kind::Select) => Ok(()),
            (Self::Number(number), Kind::Integer | Kind::Number) if number.float().is_finite() => {
                match rules.check_number(*number) {
                    Ok(_) => Ok(()),
                    Err(rule) => Err(rule),
                }
            }
            (Self::Text(value), Kind::Text) => rules.check_text(as_str(value)),
            (Self::List(_), Kind::MultiSelect) => rules.check_picks(self.picks().len()),
            _ => Err(Rule::Type),
        };
        match verdict {
            Ok(()) => Ok(()),
            Err(rule) => Err(Flaw::Default(rule)),
        }
    }

    /// The options that this value picks, if it belongs to a select or a multi-select.
    pub(crate) const fn picks(&self) -> &[Text] {
        match self {
            Self::Text(value) => std::slice::from_ref(value),
            Self::List(Cow::Borrowed(values)) => values,
            Self::List(Cow::Owned(values)) => values.as_slice(),
            Self::Boolean(_) | Self::Number(_) => &[],
        }
    }

    /// Looks the picks up one by one, for const code. At run time the field's index does it.
    pub(crate) const fn check_offered(&self, options: &[Choice]) -> Result<(), Flaw> {
        let mut picks = self.picks();
        while let [pick, later @ ..] = picks {
            let (mut offered, mut others) = (options, later);
            while let [option, rest @ ..] = offered
                && !equal(&option.value, pick)
            {
                offered = rest;
            }
            while let [other, rest @ ..] = others
                && !equal(other, pick)
            {
                others = rest;
            }
            match (offered, others) {
                ([], _) => return Err(Flaw::Default(Rule::Option)),
                (_, [_, ..]) => return Err(Flaw::Default(Rule::Repeated)),
                _ => picks = later,
            }
        }
        Ok(())
    }
}

/// A value to fill a field with in advance.
///
/// Text, numbers, `bool`, the variants of a derived enum, and arrays or vectors of text or variants convert to it.
#[derive(Clone)]
pub struct Suggestion(pub(crate) Literal);

impl fmt::Debug for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Suggestion").finish_non_exhaustive()
    }
}

impl From<bool> for Suggestion {
    fn from(value: bool) -> Self {
        Self(Literal::Boolean(value))
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl From<$number> for Suggestion {
            fn from(number: $number) -> Self {
                Self(Literal::Number(Bound::from(number).0))
            }
        }
    )*};
}
numbers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

/// Text, or a derived enum's variant.
pub trait Textual {
    /// The text, or the variant's name on the wire.
    fn into_text(self) -> Text;
}

impl Textual for &str {
    fn into_text(self) -> Text {
        self.to_owned().into()
    }
}

impl Textual for &String {
    fn into_text(self) -> Text {
        self.clone().into()
    }
}

impl Textual for String {
    fn into_text(self) -> Text {
        self.into()
    }
}

impl<T: Textual> From<T> for Suggestion {
    fn from(value: T) -> Self {
        Self(Literal::Text(value.into_text()))
    }
}

impl<T: Textual> From<Vec<T>> for Suggestion {
    fn from(values: Vec<T>) -> Self {
        Self(Literal::List(values.into_iter().map(T::into_text).collect()))
    }
}

impl<T: Textual, const N: usize> From<[T; N]> for Suggestion {
    fn from(values: [T; N]) -> Self {
        Vec::from(values).into()
    }
}
