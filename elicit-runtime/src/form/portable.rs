//! A page form as text, so that any process of a fleet can show it and check its answers.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::field::{Blank, Field};
use super::handle::{Form, PageForm};
use super::rules::Rules;
use super::sheet::Build;
use super::{Flaw, FormError, Revision};

/// The `check` functions and parsers of the page forms that this process has asked. Code cannot travel
/// with a record, so a process that lacks a form's code leaves those checks to the waiting handler.
static CHECKS: Mutex<BTreeMap<String, Build<()>>> = Mutex::new(BTreeMap::new());

#[derive(Serialize, Deserialize)]
struct Portable {
    /// The Rust type with its fields' names and kinds, which is all that its code relies on.
    code: String,
    schema: Box<RawValue>,
    fields: Vec<Unsent>,
    /// What was wrong with the last answer.
    corrections: Option<String>,
}

/// What a schema does not say of a field, or only in part.
#[derive(Serialize, Deserialize)]
struct Unsent {
    blank: Blank,
    rules: Rules,
    parsed: bool,
    secret: bool,
}

impl Field {
    pub(crate) fn is_secret(&self) -> bool {
        self.secret == Some(true)
    }
}

impl<T> PageForm<T> {
    /// The form as its page shows it, which is without a suggestion for any secret.
    pub(crate) fn shown(&self) -> Form<T> {
        let mut form = self.form.clone();
        for at in 0..form.fields().len() {
            if form.fields()[at].is_secret() && form.fields()[at].default.is_some() {
                form.descriptor.to_mut().show(at, None);
            }
        }
        form
    }

    pub(crate) fn to_text(&self, corrections: Option<&super::Invalid>) -> Result<String, FormError> {
        let form = self.shown();
        let shape: Vec<_> = form.fields().iter().map(|field| (field.name(), field.kind())).collect();
        let portable = Portable {
            code: format!("{} {shape:?}", std::any::type_name::<T>()),
            schema: RawValue::from_string(form.schema(Revision::V2026_07_28)?.to_string())
                .map_err(|_| Flaw::Syntax)?,
            fields: form
                .fields()
                .iter()
                .map(|field| Unsent {
                    blank: field.blank,
                    rules: field.rules,
                    parsed: field.parsed,
                    secret: field.is_secret(),
                })
                .collect(),
            corrections: corrections.map(|invalid| form.corrections(invalid)),
        };
        CHECKS.lock().unwrap_or_else(PoisonError::into_inner).insert(portable.code.clone(), self.check);
        Ok(serde_json::to_string(&portable).map_err(|_| Flaw::Syntax)?)
    }
}

#[cfg(feature = "pages")]
impl Form<()> {
    /// The form that [`PageForm::to_text`] wrote, and its corrections.
    pub(crate) fn from_text(text: &str) -> Option<(Self, Option<String>)> {
        let portable: Portable = serde_json::from_str(text).ok()?;
        let schema = super::load::parse(portable.schema.get().into()).ok()?;
        let mut form = Form::load(schema, &|_| Some(false)).ok()?.erased();
        for (field, unsent) in form.descriptor.to_mut().fields.iter_mut().zip(portable.fields) {
            (field.blank, field.rules) = (unsent.blank, unsent.rules);
            (field.parsed, field.secret) = (unsent.parsed, Some(unsent.secret));
        }
        if let Some(check) = CHECKS.lock().unwrap_or_else(PoisonError::into_inner).get(&portable.code) {
            form.build = *check;
        }
        Some((form, portable.corrections))
    }
}
