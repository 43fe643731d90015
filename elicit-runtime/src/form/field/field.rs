//! One field of a form.

use std::borrow::Cow;
use std::fmt;

use super::choice::{Choice, collect_options};
use super::literal::{Literal, Suggestion};
use super::text::Text;
use crate::form::rules::{Bound, Constraint, Flaw, Format, Kind, Rules, readable};
use crate::index::Index;
use crate::json::Node;

/// What becomes of a field that was left blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blank {
    Refused,
    Absent,
    Default,
    /// A multi-select with nothing picked.
    Empty,
}

/// Where a field's options come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OptionSource {
    /// An enum or a schema lists them.
    Fixed,
    /// The field is marked `options`, and has not been offered any yet.
    Awaited,
    /// They are data of the running program, which may hold repeats or nothing at all.
    Live,
}

/// One field of a form.
///
/// A field built in code is required unless made [`optional`](Self::optional). A constraint that does not
/// fit is reported by [`Form::new`](crate::Form::new).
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
    pub(crate) source: OptionSource,
    /// The options came with `enumNames`, and go out that way.
    pub(crate) enum_names: bool,
    /// The text becomes a value of another type, so it is not free text.
    pub(crate) parsed: bool,
    pub(crate) multiline: bool,
    pub(crate) keep_spaces: bool,
    /// The title of a box for the person's own text. In a form, that box is the next field.
    pub(crate) own_text: Option<Text>,
    /// The variant that holds own text, in a derived enum.
    pub(crate) own_variant: Option<&'static Choice>,
    /// `Some(true)` only on a page, and `None` until the names have been judged.
    pub(crate) secret: Option<bool>,
    /// The first mistake of the builder, which the form reports.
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
            source: OptionSource::Fixed,
            enum_names: false,
            parsed: false,
            multiline: false,
            keep_spaces: false,
            own_text: None,
            own_variant: None,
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
        Self {
            options: collect_options(options),
            source: OptionSource::Live,
            ..Self::new(name, Kind::Select)
        }
    }

    /// A field for any number of these options.
    pub fn multi_select(name: impl Into<String>, options: impl IntoIterator<Item: Into<Choice>>) -> Self {
        Self {
            options: collect_options(options),
            source: OptionSource::Live,
            ..Self::new(name, Kind::MultiSelect)
        }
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

    /// Lets the person write their own text besides the options, in a box with this title.
    pub fn own_text(self, title: impl Into<String>) -> Self {
        Self { own_text: Some(title.into().into()), ..self }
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

    /// Whether leaving the field blank is an error. It is not where own text can stand in.
    pub fn is_required(&self) -> bool {
        self.blank == Blank::Refused && self.own_text.is_none()
    }

    /// Whether the field has no value when it is left blank. One with a default is neither this nor required.
    pub fn is_optional(&self) -> bool {
        self.blank == Blank::Absent
    }

    /// What the field is filled with in advance.
    pub fn suggestion(&self) -> Option<serde_json::Value> {
        self.shown_default().map(Node::into_value)
    }

    pub(crate) fn shown_default(&self) -> Option<Node<'static>> {
        match &self.default {
            Some(Literal::Boolean(value)) => Some(Node::Boolean(*value)),
            Some(Literal::Number(value)) => self.rules.shown(*value).to_json().map(Node::Number),
            Some(Literal::Text(text)) => Some(Node::text(text.clone())),
            Some(Literal::List(picks)) => Some(Node::List(picks.iter().cloned().map(Node::Text).collect())),
            // Clients do not submit a required checkbox that was never touched.
            None => (self.kind() == Kind::Boolean && self.is_required()).then_some(Node::Boolean(false)),
        }
    }

    /// Whether there is anything to show. A select that was offered no options is left out.
    pub fn is_shown(&self) -> bool {
        !(self.has_options() && self.options.is_empty())
    }

    /// Whether the text may have several lines.
    pub(crate) fn is_multiline(&self) -> bool {
        self.multiline
    }

    /// Whether the spaces around a secret belong to it.
    pub(crate) fn keeps_spaces(&self) -> bool {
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

    /// With an index of its options, which are known to differ.
    pub(crate) fn indexed(self) -> Self {
        Self { index: Index::new(&self.options, Choice::value).unwrap_or(Index::NONE), ..self }
    }

    /// The position of the option with this value.
    pub(crate) fn option(&self, value: &str) -> Option<usize> {
        self.index.find(&self.options, Choice::value, value)
    }

    pub(crate) fn has_options(&self) -> bool {
        matches!(self.rules.kind, Kind::Select | Kind::MultiSelect)
    }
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
