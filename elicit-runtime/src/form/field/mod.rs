//! One field of a form: its words, its rules, its options and its default.

mod check;
mod choice;
mod field;
mod literal;
mod text;

pub use choice::Choice;
pub(super) use choice::collect_options;
pub use field::Field;
pub(crate) use field::{Blank, OptionSource};
pub(crate) use literal::Literal;
pub use literal::{Suggestion, Textual};
pub(super) use text::Text;
