//! Reading an answer. `read` finds each key's field, `judge` checks its value as it is parsed, and the
//! verdicts stand in `slots` until they become a struct, `Values` or an `Invalid`.

mod action;
mod invalid;
mod judge;
mod multi_select;
mod own_text;
mod prefill;
mod read;
mod slot;
mod slots;
mod values;

pub(crate) use action::Action;
pub use action::Answer;
pub use invalid::{Failure, Fault, Invalid, Objection};
pub(super) use prefill::valid_values;
pub use slot::Slot;
pub use slots::Slots;
pub(crate) use slots::{Build, Storage};
pub use values::Values;
