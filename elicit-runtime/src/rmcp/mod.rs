//! Dialogs in [`rmcp`], the official SDK.
//!
#![doc = include_str!("../../docs/dialogs.md")]

mod client;
mod errors;
mod request;
mod routes;
mod schema;

#[cfg(feature = "testing")]
pub(crate) use client::QuestionKey;
pub use request::to_request;
