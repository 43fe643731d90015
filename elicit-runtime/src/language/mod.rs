//! The words that a person reads from us, in their language.
//!
#![doc = include_str!("../../docs/languages.md")]

mod catalogue;
mod corrections;
mod error;
mod limits;
mod words;

pub use catalogue::Catalogue;
pub use error::CatalogueError;
pub(crate) use words::Words;
