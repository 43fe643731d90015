//! The runtime's half of `#[derive(Elicit)]`. A type gives a `shape`, the attributes take it through `steps`
//! to a field, and `field_type` turns the field's slot into a value of the type.

pub(crate) mod constant;
pub(crate) mod derived;
mod field_type;
mod other_crates;
pub(crate) mod shape;
pub(crate) mod steps;

pub use derived::{Elicit, ElicitPage};
pub use field_type::{FieldType, TextField};
