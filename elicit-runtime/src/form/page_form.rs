//! [`PageForm`], a form for the server's own page.

use std::fmt;

use serde::Serialize;

use super::answer::{Invalid, Objection};
use super::field::{Choice, Suggestion};
use super::form::Form;
use super::rules::FormError;
use crate::json::Input;

/// A form that may hold secrets. It has no schema to give, so it cannot be sent to a client.
#[must_use]
pub struct PageForm<T> {
    pub(crate) form: Form<T>,
    /// The JSON text of what its page shows above the inputs, or why there can be none.
    pub(crate) details: Option<Result<String, String>>,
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

    /// As [`Form::prefill`]. A secret field never shows its value.
    pub fn prefill(self, values: &(impl Serialize + ?Sized)) -> Self {
        Self { form: self.form.prefill(values), ..self }
    }

    /// As [`Form::options`].
    pub fn options(
        self,
        field: &str,
        options: impl IntoIterator<Item: Into<Choice>>,
    ) -> Result<Self, FormError> {
        Ok(Self { form: self.form.options(field, options)?, ..self })
    }

    /// As [`Form::check`].
    pub fn check<E: Into<Objection>>(self, rule: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static) -> Self
    where
        T: 'static,
    {
        Self { form: self.form.check(rule), ..self }
    }

    /// As [`Form::read_content`].
    pub fn read_content<'a>(&self, content: impl Into<Input<'a>>) -> Result<T, Invalid> {
        self.form.read_content(content)
    }
}
