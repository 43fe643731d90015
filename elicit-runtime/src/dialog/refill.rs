//! Asking a form again, with the valid part of the last answer filled in.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::form::field::Blank;
use crate::form::read::Action;
use crate::form::sheet::{Room, Sheet, Slot};
use crate::form::{Fault, Form, Invalid, load};

/// What a further attempt fills in: for each field, by its name, JSON text. `null` clears the field.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Filled(std::collections::BTreeMap<String, String>);

impl<T> Form<T> {
    /// Adds to `filled` what was valid in a result that this form refused.
    pub(crate) fn keep_valid(&self, result: &str, invalid: &Invalid, filled: &mut Filled) {
        let mut room = Room::default();
        let mut sheet = Sheet::new(&self.descriptor, &mut room);
        let well_formed = matches!(invalid.fault(), None | Some(Fault::Check(_)));
        if !well_formed || sheet.read_result(result.into()) != Ok(Action::Accept) {
            return;
        }
        let mut failed = invalid.failures().iter().peekable();
        for (slot, field) in sheet.slots.iter_mut().zip(self.fields()) {
            let passed = failed.next_if(|failure| failure.field() == field.name()).is_none();
            let nothing_to_clear = field.default.is_none()
                && (matches!(slot, Slot::Blank) || matches!(slot, Slot::Picks(picks) if picks.is_empty()));
            if passed && !nothing_to_clear {
                let value = slot.take_value(field).unwrap_or(Value::Null);
                filled.0.insert(field.name().to_owned(), value.to_string());
            }
        }
    }

    pub(crate) fn filled(&self, filled: &Filled) -> Self {
        let mut form = self.clone();
        for (name, value) in &filled.0 {
            if let Some(at) = form.descriptor.position(name) {
                let value = load::parse(value.into()).ok().and_then(load::literal);
                if value.is_some() || form.fields()[at].blank == Blank::Absent {
                    form.descriptor.to_mut().show(at, value);
                }
            }
        }
        form
    }

    /// What a person should correct, in the words that they saw.
    pub(crate) fn corrections(&self, invalid: &Invalid) -> String {
        let title =
            |name| self.descriptor.position(name).map(|at| self.fields()[at].title()).unwrap_or_default();
        let failures =
            invalid.failures().iter().map(|failure| format!("{} {failure}", title(failure.field())));
        invalid
            .fault()
            .map(|fault| fault.to_string())
            .into_iter()
            .chain(failures)
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// The form with each title and description that `words` has another text for replaced.
    #[allow(dead_code)]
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

    /// The same fields with none of the code, for what only sends or shows them.
    pub(crate) fn erased(self) -> Form<()> {
        Form::with(self.descriptor, |sheet| sheet.verdict())
    }
}
