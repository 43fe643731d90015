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
    pub(crate) value: Text,
    pub(crate) title: Option<Text>,
    /// The variant's name in Rust.
    pub(crate) ident: Option<&'static str>,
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
pub(crate) enum Blank {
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
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Field {
    pub(crate) name: Text,
    /// The field's name in Rust, which makes the better title.
    pub(crate) ident: Option<Text>,
    pub(crate) title: Option<Text>,
    pub(crate) description: Option<Text>,
    pub(crate) rules: Rules,
    pub(crate) blank: Blank,
    /// Shown in advance. It stands in for a blank only under [`Blank::Default`].
    pub(crate) default: Option<Literal>,
    pub(crate) options: Cow<'static, [Choice]>,
    /// Finds an option. It is built with the form.
    pub(crate) index: Index,
    /// The options are offered at run time.
    pub(crate) live: bool,
    /// The options came with `enumNames`, and go out that way.
    pub(crate) enum_names: bool,
    /// The text becomes a value of another type, so it is not free text.
    pub(crate) parsed: bool,
    pub(crate) multiline: bool,
    pub(crate) keep_spaces: bool,
    /// The next field is a box for the person's own text, which stands in for an option.
    pub(crate) own_text: bool,
    /// `Some(true)` only on a page, and `None` until the names have been judged.
    pub(crate) secret: Option<bool>,
    pub(crate) flaw: Option<Flaw>,
}

impl Field {
    pub(crate) fn new(name: impl Into<String>, kind: Kind) -> Self {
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
            multiline: false,
            keep_spaces: false,
            own_text: false,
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

    /// Gives text a box of several lines on a page. MCP has no way to tell a client.
    pub fn multiline(self) -> Self {
        Self { multiline: true, ..self }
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
            None => readable(self.ident.as_ref().unwrap_or(&self.name)).into(),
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

    /// The bounds on the field's value.
    pub fn limits(&self) -> Limits {
        let rules = &self.rules;
        let fewest = |kind| (rules.kind == kind && rules.fewest > 0).then_some(rules.fewest);
        let most = |kind| (rules.kind == kind && rules.most < u32::MAX).then_some(rules.most);
        let limit = |value, stated, exclusive| {
            matches!(rules.kind, Kind::Integer | Kind::Number).then(|| Limit {
                value: Bound(rules.shown(value)),
                stated,
                exclusive,
            })
        };
        Limits {
            min_length: fewest(Kind::Text),
            max_length: most(Kind::Text),
            min_items: fewest(Kind::MultiSelect),
            max_items: most(Kind::MultiSelect),
            min: limit(rules.min, rules.min_stated, rules.min_exclusive),
            max: limit(rules.max, rules.max_stated, rules.max_exclusive),
        }
    }

    /// Whether there is anything to show. A select that was offered no options is left out.
    pub fn is_shown(&self) -> bool {
        !(self.has_options() && self.options.is_empty())
    }

    /// Whether the text may have several lines.
    pub fn is_multiline(&self) -> bool {
        self.multiline
    }

    /// Whether the spaces around a secret belong to it.
    pub fn keeps_spaces(&self) -> bool {
        self.keep_spaces
    }

    /// Whether the field holds a secret, which only a page form's can.
    pub(crate) fn is_secret(&self) -> bool {
        self.secret == Some(true)
    }

    /// Whether any text could be the answer, be it empty or with spaces at its ends.
    pub(crate) fn is_free_text(&self) -> bool {
        self.rules.kind == Kind::Text && self.rules.format.is_none() && !self.parsed
    }

    /// The position of the option with this value.
    #[inline(always)]
    pub(crate) fn option(&self, value: &str) -> Option<usize> {
        self.index.find(&self.options, Choice::value, value)
    }

    pub(crate) fn has_options(&self) -> bool {
        matches!(self.rules.kind, Kind::Select | Kind::MultiSelect)
    }
}

/// The bounds on a field's value. One that the field lacks is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The fewest code points of text.
    pub min_length: Option<u32>,
    /// The most code points of text.
    pub max_length: Option<u32>,
    /// The fewest picks of a multi-select.
    pub min_items: Option<u32>,
    /// The most picks of a multi-select.
    pub max_items: Option<u32>,
    /// The lower end of a number's range. Every number has one.
    pub min: Option<Limit>,
    /// The upper end of a number's range. Every number has one.
    pub max: Option<Limit>,
}

/// One end of a number's range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limit {
    /// The number at this end.
    pub value: Bound,
    /// Whether the form's author set it. Otherwise it is the type's own, such as 255 for `u8`.
    pub stated: bool,
    /// Whether the number itself is out of range.
    pub exclusive: bool,
}

/// Stops one past the limit, so that an endless source is refused too.
pub(crate) fn collect(options: impl IntoIterator<Item: Into<Choice>>) -> Cow<'static, [Choice]> {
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
