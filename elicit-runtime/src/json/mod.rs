//! JSON that keeps the order of keys and shows a repeated one, read from text or from a `Value` alike.

mod input;
mod node;
mod parse;
pub(crate) mod size;
mod value_reader;

pub use input::Input;
pub use node::Json;
pub(crate) use node::{Member, Node, repeated_key};
pub(crate) use parse::{Keep, Key, Parse, Receiver, gather, marks_a_number};
