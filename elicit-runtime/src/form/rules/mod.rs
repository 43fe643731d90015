//! What a field may ask for, and what a value must be. The checks are `const fn`s, so the compiler holds
//! a derived form to the very code that holds loaded forms and answers at run time.

mod constraints;
mod flaw;
mod format;
mod kind;
mod number;
mod rule;
mod secret;
mod words;

pub(crate) use constraints::{Constraint, Rules};
pub use flaw::{Flaw, FormError};
pub(super) use flaw::{MAX_FIELDS, MAX_OPTIONS, MAX_SCHEMA_BYTES, Quoted};
pub use format::Format;
pub(crate) use format::Uri;
pub use kind::Kind;
pub(super) use number::EXACT;
pub use number::{Bound, Number};
pub use rule::Rule;
pub(super) use secret::looks_secret;
pub(crate) use words::readable;
