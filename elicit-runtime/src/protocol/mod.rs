//! `elicitation/create` as plain values: requests, responses, capabilities and errors. No SDK, no state.
//!
#![doc = include_str!("../../docs/protocol.md")]

mod capabilities;
pub(crate) mod link;
mod request;
mod response;
mod wire_error;

pub use crate::form::Revision;
pub use capabilities::{Capabilities, Mode};
pub use link::UrlFlaw;
pub use request::{Request, RequestError};
pub use response::{InputResponses, Response};
pub use wire_error::WireError;
