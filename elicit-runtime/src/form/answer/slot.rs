//! What is known of one field while an answer is read.

use std::borrow::Cow;
use std::mem;
use std::rc::Rc;

use serde_json::Value;
use smallvec::SmallVec;

use crate::form::field::{Field, Literal};
use crate::form::rules::{Number, Rule};

/// Positions among a field's options, of which there are fewer than 65,536.
pub(crate) type Picks = SmallVec<u16, 16>;

/// One field's checked value, or why it has none.
#[expect(missing_docs, reason = "only generated code sees these")]
pub enum Slot<'a> {
    /// The answer has not named the field.
    Missing,
    /// The field was left blank.
    Blank,
    Failed(Rule),
    /// What was sent is not flat. The reader turns this into a fault at once.
    Nested,
    Boolean(bool),
    Number(Number),
    Text(Cow<'a, str>),
    Pick(usize),
    Picks(Picks),
    /// Behind an `Rc`, whose destructor keeps that of every other slot short.
    PicksAndOwnText(Rc<(Picks, String)>),
}

impl<'a> Slot<'a> {
    /// The slot for a default or a suggestion, which has been checked against its field.
    pub(crate) fn holding(value: &'a Literal, field: &Field) -> Self {
        match value {
            Literal::Boolean(value) => Self::Boolean(*value),
            Literal::Number(number) => Self::Number(*number),
            Literal::Text(text) => field.option(text).map_or(Self::Text(Cow::Borrowed(text)), Self::Pick),
            Literal::List(values) => {
                Self::Picks(values.iter().filter_map(|value| pick(field, value)).collect())
            }
        }
    }

    /// Notes why a value could not be taken, unless the field had failed before.
    #[cold]
    pub(crate) fn fail(&mut self, rule: Rule) {
        if !matches!(self, Self::Failed(_)) {
            *self = Self::Failed(rule);
        }
    }

    pub(crate) fn take_value(&mut self, field: &Field) -> Option<Value> {
        let option = |at: usize| Value::from(field.options[at].value());
        match self {
            Self::Missing | Self::Blank | Self::Failed(_) | Self::Nested => None,
            Self::Boolean(value) => Some((*value).into()),
            Self::Number(number) => number.to_json().map(Value::Number),
            Self::Text(text) => Some(mem::take(text).into()),
            Self::Pick(at) => Some(option(*at)),
            Self::Picks(picks) => Some(picks.iter().map(|&at| option(at.into())).collect()),
            Self::PicksAndOwnText(both) => {
                Some(both.0.iter().map(|&at| option(at.into())).chain([both.1.as_str().into()]).collect())
            }
        }
    }
}

/// The option with this value, as an item of [`Picks`].
#[inline]
pub(crate) fn pick(field: &Field, value: &str) -> Option<u16> {
    field.option(value)?.try_into().ok()
}
