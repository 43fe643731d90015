//! Asking a form again, with the valid part of the last answer filled in.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use crate::form::answer::{Action, Slot, Slots, Storage};
use crate::form::field::{Blank, Literal};
use crate::form::form::Shared;
use crate::form::schema::parse_schema;
use crate::form::{Failure, Fault, Form, Invalid};

/// What a further attempt fills in: for each field, by its name, JSON text. `null` clears the field.
#[derive(Default)]
pub(crate) struct Filled(BTreeMap<String, String>);

impl Form<()> {
    /// Adds to `filled` what was valid in a result that this form refused.
    pub(crate) fn keep_valid(&self, result: &str, invalid: &Invalid, filled: &mut Filled) {
        let mut storage = Storage::new();
        let mut slots = Slots::new(&self.descriptor, &mut storage);
        let well_formed = matches!(invalid.fault(), None | Some(Fault::Check(_) | Fault::UnknownField));
        if !well_formed || slots.parse_result(result.into()) != Ok(Some(Action::Accept)) {
            return;
        }
        let failed: HashSet<_> = invalid.failures().iter().map(Failure::field).collect();
        for (slot, field) in slots.all.iter_mut().zip(self.fields()) {
            let value = match (slot.take_value(field), field.blank) {
                _ if failed.contains(field.name()) || matches!(slot, Slot::Failed(_)) => continue,
                (None, Blank::Default | Blank::Refused) => continue,
                (None, Blank::Empty) => Value::Array(Vec::new()),
                (value, _) => value.unwrap_or_default(),
            };
            let is_blank = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
            if !is_blank || field.default.is_some() {
                filled.0.insert(field.name().to_owned(), value.to_string());
            }
        }
    }

    /// The form with each title and description that `words` has another text for replaced.
    pub(crate) fn reworded<'w>(&self, words: impl Fn(&str) -> Option<&'w str>) -> Self {
        let reword = |text: &str| words(text).map(|text| text.to_owned().into());
        let mut form = self.clone();
        for field in form.descriptor.to_mut().fields_mut() {
            field.title = reword(&field.title()).or(field.title.take());
            field.description = field.description().and_then(reword).or(field.description.take());
            for option in field.options.to_mut() {
                option.title = reword(&option.title()).or(option.title.take());
            }
        }
        form
    }
}

impl<T> Form<T> {
    /// The form with these values as its suggestions.
    pub(crate) fn filled(&self, filled: &Filled) -> Self {
        let mut form = self.clone();
        filled.show_in(&mut form.descriptor);
        form
    }
}

impl Filled {
    fn show_in(&self, form: &mut Shared) {
        for (name, value) in &self.0 {
            if let Some(at) = form.position(name) {
                let value = parse_schema(value.into()).ok().and_then(Literal::from_json);
                if value.is_some() || form.fields[at].blank == Blank::Absent {
                    form.to_mut().show(at, value);
                }
            }
        }
    }
}
