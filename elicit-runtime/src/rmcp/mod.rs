//! Dialogs in [`rmcp`], the official SDK.
//!
#![doc = include_str!("../../docs/dialogs.md")]

mod client;
mod errors;
mod forward;
mod guard;
#[cfg(feature = "testing")]
mod rehearsal;
mod request;
mod response;
mod schema;
mod sessions;
mod wrap;

#[cfg(feature = "testing")]
pub(crate) use {client::QuestionKey, rehearsal::Rehearsal, response::CALL_AGAIN};

pub use request::to_request;
pub use sessions::BoundSessions;
pub use wrap::Wrapped;
