//! One field of a form, and its options.

use std::borrow::Cow;
use std::fmt;

use super::flaw::Flaw;
use super::format::Format;
use super::index::Index;
use super::literal::{Literal, Suggestion, Text};
use super::number::Bound;
use super::rules::{Constraint, Kind, Rules};
use super::words::readable;

/// One option of a select or a multi-select. A value converts to it, and so does a `(value, title)` pair.
#[derive(Clone, Debug)]
pub struct Choice {
    pub(super) value: Text,
    pub(super) title: Option<Text>,
    /// The variant's name in Rust.
    pub(super) ident: Option<&'static str>,
}

impl Choice {
    /// What an answer holds.
    #[inline]
    pub fn value(&self) -> &str {
        &self.value
    }

    /// What a person sees.
    pub fn title(&self) -> Cow<'_, str> {
        match (&self.title, self.ident) {
            (Some(title), _) => Cow::Borrowed(title),
            (None, Some(ident)) => readable(ident).into(),
            (None, None) => Cow::Borrowed(&self.value),
        }
    }
}

impl From<String> for Choice {
    fn from(value: String) -> Self {
        Self { value: value.into(), title: None, ident: None }
    }
}

impl From<&str> for Choice {
    fn from(value: &str) -> Self {
        value.to_owned().into()
    }
}

impl From<&String> for Choice {
    fn from(value: &String) -> Self {
        value.clone().into()
    }
}

impl<V: Into<String>, T: Into<String>> From<(V, T)> for Choice {
    fn from((value, title): (V, T)) -> Self {
        Self { title: Some(title.into().into()), ..value.into().into() }
    }
}

/// What becomes of a field that was left blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "dialog", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Blank {
    Refused,
    Absent,
    Default,
    /// A multi-select with nothing picked.
    Empty,
}

/// One field of a form.
///
/// A field built in code is required unless made [`optional`](Self::optional). A constraint that does not
/// fit is reported by [`Form::new`](super::Form::new).
#[derive(Clone)]
#[must_use]
pub struct Field {
    pub(super) name: Text,
    /// The field's name in Rust, which makes the better title.
    pub(super) ident: Option<&'static str>,
    pub(super) title: Option<Text>,
    pub(super) description: Option<Text>,
    pub(super) rules: Rules,
    pub(super) blank: Blank,
    /// Shown in advance. It stands in for a blank only under [`Blank::Default`].
    pub(super) default: Option<Literal>,
    pub(super) options: Cow<'static, [Choice]>,
    /// Finds an option. It is built with the form.
    pub(super) index: Index,
    /// The options are offered at run time.
    pub(super) live: bool,
    /// The options came with `enumNames`, and go out that way.
    pub(super) enum_names: bool,
    /// The text becomes a value of another type, so it is not free text.
    pub(super) parsed: bool,
    /// `Some(true)` only on a page, and `None` until the names have been judged.
    pub(super) secret: Option<bool>,
    pub(super) flaw: Option<Flaw>,
}

impl Field {
    pub(super) fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into().into(),
            ident: None,
            title: None,
            description: None,
            rules: Rules::of(kind),
            blank: Blank::Refused,
            default: None,
            options: Cow::Borrowed(&[]),
            index: Index::NONE,
            live: false,
            enum_names: false,
            parsed: false,
            secret: None,
            flaw: None,
        }
    }

    /// A field for text.
    pub fn text(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Text)
    }

    /// A field for a whole number that fits `i64` or `u64`.
    pub fn integer(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Integer)
    }

    /// A field for any number.
    pub fn number(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Number)
    }

    /// A field for yes or no.
    pub fn boolean(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Boolean)
    }

    /// A field for one of these options.
    pub fn select(name: impl Into<String>, options: impl IntoIterator<Item: Into<Choice>>) -> Self {
        Self { options: collect(options), ..Self::new(name, Kind::Select) }
    }

    /// A field for any number of these options.
    pub fn multi_select(name: impl Into<String>, options: impl IntoIterator<Item: Into<Choice>>) -> Self {
        Self { options: collect(options), ..Self::new(name, Kind::MultiSelect) }
    }

    /// Sets the label, which is otherwise made from the name.
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into().into()), ..self }
    }

    /// Sets the help text.
    pub fn described(self, description: impl Into<String>) -> Self {
        Self { description: Some(description.into().into()), ..self }
    }

    /// Lets the person leave the field blank.
    pub fn optional(self) -> Self {
        Self { blank: Blank::Absent, ..self }
    }

    /// Fills the field in advance. The value never stands in for a missing answer.
    pub fn suggest(self, value: impl Into<Suggestion>) -> Self {
        Self { default: Some(value.into().0), ..self }
    }

    /// States that the field holds no secret, whatever its name suggests.
    pub fn not_secret(self) -> Self {
        Self { secret: Some(false), ..self }
    }

    /// Sets the format of text.
    pub fn formatted(self, format: Format) -> Self {
        self.narrow(Constraint::Format(format))
    }

    /// Sets the fewest code points of text.
    pub fn min_length(self, length: u32) -> Self {
        self.narrow(Constraint::MinLength(Bound::from(length).0))
    }

    /// Sets the most code points of text.
    pub fn max_length(self, length: u32) -> Self {
        self.narrow(Constraint::MaxLength(Bound::from(length).0))
    }

    /// Sets the smallest number.
    pub fn min(self, bound: impl Into<Bound>) -> Self {
        self.narrow(Constraint::Min(bound.into().0))
    }

    /// Sets the largest number.
    pub fn max(self, bound: impl Into<Bound>) -> Self {
        self.narrow(Constraint::Max(bound.into().0))
    }

    /// Sets the fewest picks of a multi-select.
    pub fn min_items(self, count: u32) -> Self {
        self.narrow(Constraint::MinItems(Bound::from(count).0))
    }

    /// Sets the most picks of a multi-select.
    pub fn max_items(self, count: u32) -> Self {
        self.narrow(Constraint::MaxItems(Bound::from(count).0))
    }

    fn narrow(mut self, constraint: Constraint) -> Self {
        self.flaw = self.flaw.or(self.rules.narrow(constraint).err());
        self
    }
}

/// What a client or a page needs to show a field.
impl Field {
    /// The key in the schema and in an answer.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The label.
    pub fn title(&self) -> Cow<'_, str> {
        match &self.title {
            Some(title) => Cow::Borrowed(title),
            None => readable(self.ident.unwrap_or(&self.name)).into(),
        }
    }

    /// The help text.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// What the field asks for.
    pub fn kind(&self) -> Kind {
        self.rules.kind
    }

    /// The format of a text field.
    pub fn format(&self) -> Option<Format> {
        self.rules.format
    }

    /// The options of a select or a multi-select.
    pub fn options(&self) -> &[Choice] {
        &self.options
    }

    /// Whether leaving the field blank is an error.
    pub fn is_required(&self) -> bool {
        self.blank == Blank::Refused
    }

    /// Whether the field has no value when it is left blank. One with a default is neither this nor required.
    pub fn is_optional(&self) -> bool {
        self.blank == Blank::Absent
    }

    /// What the field is filled with in advance.
    pub fn suggestion(&self) -> Option<serde_json::Value> {
        super::render::default(self).map(super::json::Node::into_value)
    }

    /// Whether any text could be the answer, be it empty or with spaces at its ends.
    pub(crate) fn is_free_text(&self) -> bool {
        self.rules.kind == Kind::Text && self.rules.format.is_none() && !self.parsed
    }

    /// The position of the option with this value.
    #[inline(always)]
    pub(super) fn option(&self, value: &str) -> Option<usize> {
        self.index.find(&self.options, Choice::value, value)
    }

    pub(super) fn has_options(&self) -> bool {
        matches!(self.rules.kind, Kind::Select | Kind::MultiSelect)
    }
}

/// Stops one past the limit, so that an endless source is refused too.
pub(super) fn collect(options: impl IntoIterator<Item: Into<Choice>>) -> Cow<'static, [Choice]> {
    options.into_iter().take(super::MAX_OPTIONS + 1).map(Into::into).collect()
}

/// Leaves out the suggestion, which may be an earlier answer.
impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("name", &self.name)
            .field("kind", &self.rules.kind)
            .finish_non_exhaustive()
    }
}
