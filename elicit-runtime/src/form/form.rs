//! [`Form`], which users hold: a descriptor, and the code that makes a value of its answers.

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;

use super::answer::{Action, Answer, Build, Invalid, Objection, Slots, Storage, Values, valid_values};
use super::descriptor::Descriptor;
use super::field::{Choice, Field, Suggestion, collect_options};
use super::rules::{Flaw, FormError, MAX_FIELDS};
use super::schema::{Revision, load, parse_schema, render};
use crate::json::{Input, Json, Node};

/// A form whose answers become a `T`: a derived struct, or [`Values`]. Cloning it is cheap.
#[must_use]
pub struct Form<T = Values> {
    pub(crate) descriptor: Shared,
    pub(crate) build: Build<T>,
    /// Runs a derived struct's own checks and parsers, for code that does not know `T`.
    pub(crate) verify: Option<Build<()>>,
    pub(crate) added: Option<Added<T>>,
}

/// Runs all of a form's code on an answer. The value is boxed, so that this type is not compiled for each form.
pub(crate) type Checked = dyn Fn(&mut Slots<'_, '_>) -> Result<Box<dyn Any>, Invalid> + Send + Sync;

/// What stands in for `build` once [`Form::check`] has added a rule, and the way to get a `T` from it.
type Added<T> = (Arc<Checked>, fn(&Checked, &mut Slots<'_, '_>) -> Result<T, Invalid>);

/// A descriptor that is copied when a form changes it.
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

    /// Loads a `requestedSchema`, as other SDKs write it. A constraint that cannot be enforced is refused.
    pub fn from_json<'a>(schema: impl Into<Input<'a>>) -> Result<Self, FormError> {
        Self::from_json_not_secret(schema, &[])
    }

    /// Like [`from_json`](Self::from_json), with your word that these fields hold no secret.
    pub fn from_json_not_secret<'a>(
        schema: impl Into<Input<'a>>,
        fields: &[&str],
    ) -> Result<Self, FormError> {
        Self::load(parse_schema(schema.into())?, &|name| fields.contains(&name))
    }

    pub(crate) fn load(schema: Node<'_>, not_secret: &dyn Fn(&str) -> bool) -> Result<Self, FormError> {
        let (fields, closed) = load::fields(schema, not_secret)?;
        let mut descriptor = Descriptor::checked(fields)?;
        descriptor.closed = closed;
        Ok(Self::untyped(descriptor))
    }

    pub(crate) fn untyped(descriptor: Descriptor) -> Self {
        Self::with(Shared::Owned(Arc::new(descriptor)), Values::build)
    }

    /// Checks the `content` of an accept, and builds no values.
    pub fn check_content<'a>(&self, content: impl Into<Input<'a>>) -> Result<(), Invalid> {
        let mut storage = Storage::new();
        let mut slots = Slots::new(&self.descriptor, &mut storage);
        slots.read_content(content.into())?;
        match &self.added {
            Some((checked, _)) => checked(&mut slots).map(drop),
            None => slots.verdict(),
        }
    }
}

impl<T> Form<T> {
    pub(crate) fn with(descriptor: Shared, build: Build<T>) -> Self {
        Self { descriptor, build, verify: None, added: None }
    }

    fn finish(&self, slots: &mut Slots<'_, '_>) -> Result<T, Invalid> {
        match &self.added {
            Some((checked, unbox)) => unbox(&**checked, slots),
            None => (self.build)(slots),
        }
    }

    /// Adds a rule for this asking. It runs on the server, once every field and every earlier rule has passed.
    ///
    /// It refuses with a `&'static str`, or with an [`Objection`] that marks a field.
    pub fn check<E: Into<Objection>>(self, rule: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static) -> Self
    where
        T: 'static,
    {
        let earlier = self.clone();
        let checked: Arc<Checked> = Arc::new(move |slots| {
            let value = earlier.finish(slots)?;
            Ok(Box::new(slots.check_whole(value, &rule)?))
        });
        let unbox = |checked: &Checked, slots: &mut Slots<'_, '_>| {
            checked(slots)?.downcast().map(|value| *value).map_err(|_| slots.invalid())
        };
        Self { added: Some((checked, unbox)), ..self }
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
        let mut storage = Storage::new();
        let mut slots = Slots::new(&self.descriptor, &mut storage);
        match slots.read_result(result.into())? {
            Action::Accept => self.finish(&mut slots).map(Answer::Accepted),
            Action::Decline => Ok(Answer::Declined),
            Action::Cancel => Ok(Answer::Cancelled),
        }
    }

    /// Reads the `content` of a result that you know to be an accept.
    pub fn read_content<'a>(&self, content: impl Into<Input<'a>>) -> Result<T, Invalid> {
        let mut storage = Storage::new();
        let mut slots = Slots::new(&self.descriptor, &mut storage);
        slots.read_content(content.into())?;
        self.finish(&mut slots)
    }

    /// Fills a field in advance, by its name on the wire.
    ///
    /// A suggestion never stands in for a missing answer. So one that differs from the field's default
    /// makes the field required, unless it is optional.
    pub fn suggest(self, field: &str, value: impl Into<Suggestion>) -> Result<Self, FormError> {
        self.change(field, |form, at| form.suggest(at, value.into().0))
    }

    /// Fills the form with what is already known, such as the arguments that a model gave.
    ///
    /// `values` is a struct or a map, whose keys are the fields' names on the wire or in Rust. Each valid value
    /// becomes a [suggestion](Self::suggest). What is absent or invalid is left for the person, and is no error.
    /// Offer live [options](Self::options) first.
    pub fn prefill(mut self, values: &(impl Serialize + ?Sized)) -> Self {
        for (at, value) in valid_values(&self.descriptor, values, self.verify) {
            // The value is valid, so this cannot fail.
            let _ = self.descriptor.to_mut().suggest(at, value);
        }
        self
    }

    fn change(
        mut self,
        field: &str,
        change: impl FnOnce(&mut Descriptor, usize) -> Result<(), Flaw>,
    ) -> Result<Self, FormError> {
        let at = self.descriptor.position(field).ok_or_else(|| Flaw::UnknownField.in_field(field))?;
        change(self.descriptor.to_mut(), at).map(|()| self).map_err(|flaw| flaw.in_field(field))
    }

    /// Offers the options of a field marked `options`. Answers are checked against these.
    ///
    /// A repeated value counts once. A field that may be left blank can be offered none, and is then not shown.
    pub fn options(
        self,
        field: &str,
        options: impl IntoIterator<Item: Into<Choice>>,
    ) -> Result<Self, FormError> {
        self.change(field, |form, at| form.offer(at, collect_options(options)))
    }

    /// Sets the size of the largest answer, 1 MiB by default.
    pub fn answer_limit(mut self, bytes: usize) -> Self {
        self.descriptor.to_mut().answer_limit = bytes;
        self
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
