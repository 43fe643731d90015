//! Asking a form again, with the valid part of the last answer filled in.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::field::Blank;
use super::handle::Form;
use super::read::Action;
use super::sheet::{Room, Sheet, Slot};
use super::{Fault, Invalid, load};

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

    pub(crate) fn erased(self) -> Form<()> {
        Form { descriptor: self.descriptor, build: |sheet| sheet.verdict() }
    }
}
