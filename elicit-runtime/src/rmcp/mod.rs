//! Dialogs in [`rmcp`], the official SDK.
//!
#![doc = include_str!("../../docs/dialogs.md")]
//!
#![doc = include_str!("../../docs/serving.md")]

mod client;
mod connection;
mod errors;
mod forward;
mod guard;
mod http;
mod patience;
#[cfg(feature = "testing")]
mod rehearsal;
mod request;
mod response;
mod schema;
mod sessions;
mod transport;
mod wrap;

#[cfg(feature = "testing")]
pub(crate) use {client::QuestionKey, rehearsal::Rehearsal, response::CALL_AGAIN};

pub use self::http::{BoundSessions, WatchedBody};
pub use request::to_request;
pub use wrap::Wrapped;
