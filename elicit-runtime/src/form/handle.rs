//! [`Form`], the handle that users hold, and the two traits that the derive implements.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::descriptor::Descriptor;
use super::field::{self, Choice, Field};
use super::flaw::{FormError, MAX_FIELDS};
use super::invalid::{Invalid, Objection};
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
    pub(crate) descriptor: Shared,
    pub(crate) build: Build<T>,
    /// Runs a derived struct's own checks and parsers, for code that does not know `T`.
    pub(crate) verify: Option<Build<()>>,
    pub(crate) added: Option<Added<T>>,
}

/// Runs all of a form's code on a sheet, and keeps no value.
pub(crate) type Verify = dyn Fn(&mut Sheet<'_, '_>) -> Result<(), Invalid> + Send + Sync;
type AddedBuild<T> = dyn Fn(&mut Sheet<'_, '_>) -> Result<T, Invalid> + Send + Sync;

/// What stands in for `build` and `verify` once [`Form::check`] has added a rule.
pub(crate) struct Added<T> {
    pub build: Arc<AddedBuild<T>>,
    pub verify: Arc<Verify>,
}

impl<T> Clone for Added<T> {
    fn clone(&self) -> Self {
        Self { build: self.build.clone(), verify: self.verify.clone() }
    }
}

#[derive(Clone)]
pub(crate) enum Shared {
    Derived(&'static Descriptor),
    Owned(Arc<Descriptor>),
}

impl Shared {
    pub(crate) fn to_mut(&mut self) -> &mut Descriptor {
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

    pub(crate) fn untyped(descriptor: Descriptor) -> Self {
        Self::with(Shared::Owned(Arc::new(descriptor)), Values::build)
    }
}

impl<T> Form<T> {
    pub(crate) fn derived(descriptor: &'static Descriptor, build: Build<T>) -> Self {
        Self::with(Shared::Derived(descriptor), build)
    }

    pub(crate) fn with(descriptor: Shared, build: Build<T>) -> Self {
        Self { descriptor, build, verify: None, added: None }
    }

    fn finish(&self, sheet: &mut Sheet<'_, '_>) -> Result<T, Invalid> {
        match &self.added {
            Some(added) => (added.build)(sheet),
            None => (self.build)(sheet),
        }
    }

    /// Adds a rule for this asking. It runs on the server, once every field and every earlier rule has passed.
    ///
    /// It refuses with a `&'static str`, or with an [`Objection`] that marks a field.
    pub fn check<E: Into<Objection>>(self, rule: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static) -> Self
    where
        T: 'static,
    {
        let earlier = self.added.map_or_else(|| Arc::new(self.build) as _, |added| added.build);
        let build: Arc<AddedBuild<T>> = Arc::new(move |sheet| {
            let value = earlier(sheet)?;
            rule(&value).map(|()| value).map_err(|objection| objection.into().against(sheet.fields))
        });
        let added = Added { build: build.clone(), verify: Arc::new(move |sheet| build(sheet).map(drop)) };
        Self { added: Some(added), ..self }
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
            Ok(Action::Accept) => self.finish(&mut sheet).map(Answer::Accepted),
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
            Ok(()) => self.finish(&mut sheet),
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
        self.added.as_ref().map_or(sheet.verdict(), |added| (added.verify)(&mut sheet))
    }
}

impl Form<()> {
    pub(crate) fn empty() -> Self {
        Self::with(Shared::Owned(Arc::new(Descriptor::derived(&[]))), |_| Ok(()))
    }
}

impl<T> Clone for Form<T> {
    fn clone(&self) -> Self {
        Self { descriptor: self.descriptor.clone(), added: self.added.clone(), ..*self }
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
    pub(crate) form: Form<T>,
}

impl<T> fmt::Debug for PageForm<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PageForm").field(&self.form.fields()).finish()
    }
}

impl<T> PageForm<T> {
    /// As [`Form::suggest`]. A secret field never shows its suggestion.
    pub fn suggest(self, field: &str, value: impl Into<Suggestion>) -> Result<Self, FormError> {
        Ok(Self { form: self.form.suggest(field, value)? })
    }

    /// As [`Form::options`].
    pub fn options(
        self,
        field: &str,
        options: impl IntoIterator<Item: Into<Choice>>,
    ) -> Result<Self, FormError> {
        Ok(Self { form: self.form.options(field, options)? })
    }

    /// As [`Form::check`].
    pub fn check<E: Into<Objection>>(self, rule: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static) -> Self
    where
        T: 'static,
    {
        Self { form: self.form.check(rule) }
    }

    /// As [`Form::read_content`].
    pub fn read_content<'a>(&self, content: impl Into<Input<'a>>) -> Result<T, Invalid> {
        self.form.read_content(content)
    }
}
