//! [`Form`], the handle that users hold, and the two traits that the derive implements.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::descriptor::Descriptor;
use super::field::{self, Choice, Field};
use super::flaw::{FormError, MAX_FIELDS};
use super::invalid::Invalid;
use super::json::{Input, Json, Node};
use super::literal::Suggestion;
use super::read::Action;
use super::revision::Revision;
use super::sheet::{Build, Room, Sheet};
use super::values::Values;
use super::{load, render};

/// A struct that can be asked for through the client. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a form that can go through the client",
    note = "add `#[derive(Elicit)]` to a struct with named fields",
    note = "a struct marked `#[elicit(page)]` may hold secrets, so only `ask.page` takes it"
)]
pub trait Elicit: Sized {
    /// The form for this struct.
    fn form() -> Form<Self>;
}

/// A struct that is asked for on the server's own page, and so may hold secrets.
/// Derive it with `#[derive(Elicit)]` and `#[elicit(page)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a page form",
    note = "add `#[derive(Elicit)]` and `#[elicit(page)]` to a struct with named fields"
)]
pub trait ElicitPage: Sized {
    /// The page form for this struct.
    fn page() -> PageForm<Self>;
}

/// What the person did with a form. Only an accept holds data.
#[derive(Clone, PartialEq, Eq)]
pub enum Answer<T> {
    /// They filled it in, and it passed every check.
    Accepted(T),
    /// They said no.
    Declined,
    /// They dismissed it without choosing.
    Cancelled,
}

/// Leaves out what was answered.
impl<T> fmt::Debug for Answer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Accepted(_) => "Accepted(..)",
            Self::Declined => "Declined",
            Self::Cancelled => "Cancelled",
        })
    }
}

/// A form whose answers become a `T`: a derived struct, or [`Values`]. Cloning it is cheap.
#[must_use]
pub struct Form<T = Values> {
    pub(super) descriptor: Shared,
    pub(super) build: Build<T>,
}

#[derive(Clone)]
pub(super) enum Shared {
    Derived(&'static Descriptor),
    Owned(Arc<Descriptor>),
}

impl Shared {
    pub(super) fn to_mut(&mut self) -> &mut Descriptor {
        match self {
            Self::Owned(descriptor) => Arc::make_mut(descriptor),
            Self::Derived(descriptor) => {
                *self = Self::Owned(Arc::new(descriptor.clone()));
                self.to_mut()
            }
        }
    }
}

impl Deref for Shared {
    type Target = Descriptor;

    #[inline]
    fn deref(&self) -> &Descriptor {
        match self {
            Self::Derived(descriptor) => descriptor,
            Self::Owned(descriptor) => descriptor,
        }
    }
}

impl Form {
    /// A form of fields built in code.
    pub fn new(fields: impl IntoIterator<Item = Field>) -> Result<Self, FormError> {
        Descriptor::checked(fields.into_iter().take(MAX_FIELDS + 1).collect()).map(Self::untyped)
    }

    /// Loads a `requestedSchema`, refusing whatever the derive would and every keyword that MCP lacks.
    pub fn from_json<'a>(schema: impl Into<Input<'a>>) -> Result<Self, FormError> {
        Self::from_json_not_secret(schema, &[])
    }

    /// Like [`from_json`](Self::from_json), with your word that these fields hold no secret.
    pub fn from_json_not_secret<'a>(
        schema: impl Into<Input<'a>>,
        fields: &[&str],
    ) -> Result<Self, FormError> {
        Self::load(load::parse(schema.into())?, &|name| fields.contains(&name).then_some(false))
    }

    pub(crate) fn load(schema: Node<'_>, secret: &dyn Fn(&str) -> Option<bool>) -> Result<Self, FormError> {
        load::descriptor(schema, secret).map(Self::untyped)
    }

    fn untyped(descriptor: Descriptor) -> Self {
        Self { descriptor: Shared::Owned(Arc::new(descriptor)), build: Values::build }
    }
}

impl<T> Form<T> {
    pub(super) fn derived(descriptor: &'static Descriptor, build: Build<T>) -> Self {
        Self { descriptor: Shared::Derived(descriptor), build }
    }

    /// The fields, in order.
    pub fn fields(&self) -> &[Field] {
        &self.descriptor.fields
    }

    /// The `requestedSchema` for a revision, rendered once.
    ///
    /// Fails if a field has not been offered its options, or is a multi-select on 2025-06-18.
    pub fn schema(&self, revision: Revision) -> Result<&Json, FormError> {
        self.descriptor.schema(revision)
    }

    /// Fails where [`schema`](Self::schema) does, and renders nothing.
    pub(crate) fn check_schema(&self, revision: Revision) -> Result<(), FormError> {
        render::check(self.fields(), revision)
    }

    /// Reads a client's result: `{"action": .., "content": ..}`.
    pub fn read<'a>(&self, result: impl Into<Input<'a>>) -> Result<Answer<T>, Invalid> {
        let mut room = Room::default();
        let mut sheet = Sheet::new(&self.descriptor, &mut room);
        match sheet.read_result(result.into()) {
            Ok(Action::Accept) => (self.build)(&mut sheet).map(Answer::Accepted),
            Ok(Action::Decline) => Ok(Answer::Declined),
            Ok(Action::Cancel) => Ok(Answer::Cancelled),
            Err(invalid) => Err(invalid),
        }
    }

    /// Reads the `content` of a result that you know to be an accept.
    pub fn read_content<'a>(&self, content: impl Into<Input<'a>>) -> Result<T, Invalid> {
        let mut room = Room::default();
        let mut sheet = Sheet::new(&self.descriptor, &mut room);
        match sheet.read_content(content.into()) {
            Ok(()) => (self.build)(&mut sheet),
            Err(invalid) => Err(invalid),
        }
    }

    /// Fills a field in advance, by its name on the wire.
    ///
    /// A suggestion never stands in for a missing answer. So one that differs from the field's default
    /// makes the field required.
    pub fn suggest(mut self, field: &str, value: impl Into<Suggestion>) -> Result<Self, FormError> {
        self.descriptor.to_mut().suggest(field, value.into().0).map(|()| self)
    }

    /// Offers the options of a field marked `options`. Answers are checked against these.
    pub fn options(
        mut self,
        field: &str,
        options: impl IntoIterator<Item: Into<Choice>>,
    ) -> Result<Self, FormError> {
        self.descriptor.to_mut().offer(field, field::collect(options)).map(|()| self)
    }

    /// Sets the size of the largest answer, 1 MiB by default.
    pub fn answer_limit(mut self, bytes: usize) -> Self {
        self.descriptor.to_mut().answer_limit = bytes;
        self
    }
}

impl Form {
    /// Checks the `content` of an accept, and builds no values.
    pub fn check_content<'a>(&self, content: impl Into<Input<'a>>) -> Result<(), Invalid> {
        let mut room = Room::default();
        let mut sheet = Sheet::new(&self.descriptor, &mut room);
        sheet.read_content(content.into())?;
        sheet.verdict()
    }
}

impl Form<()> {
    pub(crate) fn empty() -> Self {
        Self { descriptor: Shared::Owned(Arc::new(Descriptor::derived(&[]))), build: |_| Ok(()) }
    }
}

impl<T> Clone for Form<T> {
    fn clone(&self) -> Self {
        Self { descriptor: self.descriptor.clone(), build: self.build }
    }
}

impl<T> fmt::Debug for Form<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Form").field(&self.fields()).finish()
    }
}

/// A form that may hold secrets. It has no schema to give, so it cannot be sent to a client.
#[must_use]
pub struct PageForm<T> {
    pub(super) form: Form<T>,
    /// Runs the struct's own checks, for a page that does not know `T`.
    #[cfg_attr(not(feature = "dialog"), expect(dead_code))]
    pub(super) check: Build<()>,
}

impl<T> fmt::Debug for PageForm<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PageForm").field(&self.form.fields()).finish()
    }
}

impl<T> PageForm<T> {
    /// As [`Form::suggest`]. A secret field never shows its suggestion.
    pub fn suggest(self, field: &str, value: impl Into<Suggestion>) -> Result<Self, FormError> {
        Ok(Self { form: self.form.suggest(field, value)?, ..self })
    }

    /// As [`Form::options`].
    pub fn options(
        self,
        field: &str,
        options: impl IntoIterator<Item: Into<Choice>>,
    ) -> Result<Self, FormError> {
        Ok(Self { form: self.form.options(field, options)?, ..self })
    }

    /// As [`Form::read_content`].
    pub fn read_content<'a>(&self, content: impl Into<Input<'a>>) -> Result<T, Invalid> {
        self.form.read_content(content)
    }
}
