//! Forms: what may be asked, the schema that goes out, and the answer that comes in.
//!
//! A derived form, one loaded from JSON and one built in code are all a list of [`Field`]s.
//! One rule checker, one renderer and one reader serve the three.
//!
#![doc = include_str!("../../docs/forms.md")]
#![expect(clippy::inline_always, reason = "what the reader does for every field is merged into its loop")]

// What a form is, and the rules that hold at compile time and at run time.
pub(crate) mod field;
mod flaw;
mod format;
mod literal;
pub(crate) mod number;
pub(crate) mod rules;
mod secret;
mod words;

// The three ways to get one.
pub(crate) mod declare;
mod derived;
pub(crate) mod descriptor;
mod handle;
mod index;
pub(crate) mod load;

// Schemas out.
pub(crate) mod json;
pub(crate) mod render;
mod revision;

// Answers in.
mod entry;
mod invalid;
mod parse;
mod picker;
pub(crate) mod read;
pub(crate) mod sheet;
mod size;
pub(crate) mod types;
mod values;
mod walk;

pub use field::{Choice, Field, Limit, Limits};
pub use flaw::{Flaw, FormError, MAX_FIELDS, MAX_OPTIONS, MAX_SCHEMA_BYTES};
pub use format::Format;
pub(crate) use format::Uri;
#[allow(unused_imports)]
pub(crate) use handle::{Added, Verify};
pub use handle::{Answer, Elicit, ElicitPage, Form, PageForm};
pub use invalid::{Failure, Fault, Invalid, Objection};
pub use json::{Input, Json};
pub use literal::Suggestion;
pub use number::Bound;
pub use revision::Revision;
pub use rules::{Kind, Rule};
pub use types::{FieldType, TextField};
pub use values::Values;
#[allow(unused_imports)]
pub(crate) use words::readable;
