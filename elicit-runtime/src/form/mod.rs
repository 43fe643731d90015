//! Forms: what may be asked, the schema that goes out, and the answer that comes in.
//!
//! A derived form, one loaded from JSON and one built in code are all a list of [`Field`]s.
//! One rule checker, one renderer and one reader serve the three.
//!
#![doc = include_str!("../../docs/forms.md")]
#![expect(clippy::module_inception, reason = "a type's file has its name")]

// Each group uses only the groups above it.

// What a value must be, at compile time and at run time.
pub(crate) mod rules;

// One field.
pub(crate) mod field;

// Fields to a `requestedSchema`, and back.
pub(crate) mod schema;

// All the fields of a form.
pub(crate) mod descriptor;

// Reading what the person sent.
pub(crate) mod answer;

// What users hold.
pub(crate) mod form;
mod page_form;

// What the derive's code calls.
pub(crate) mod derive;

pub use crate::json::{Input, Json};
pub use answer::{Answer, Failure, Fault, Invalid, Objection, Values};
pub use derive::{Elicit, ElicitPage, FieldType, TextField};
pub use field::{Choice, Field, Suggestion};
pub use form::Form;
pub use page_form::PageForm;
pub use rules::{Bound, Flaw, FormError, Format, Kind, Rule};
pub use schema::Revision;
