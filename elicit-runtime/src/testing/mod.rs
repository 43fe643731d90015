//! Helpers for your own tests: a scripted [`Client`] for handlers (with the `rmcp` feature), and a behaviour suite
//! for stores.
#![cfg_attr(not(feature = "rmcp"), allow(rustdoc::broken_intra_doc_links))]

#[cfg(feature = "rmcp")]
mod client;
#[cfg(feature = "rmcp")]
mod person;
#[cfg(feature = "rmcp")]
mod session;
pub mod store;
#[cfg(feature = "rmcp")]
mod way;

#[cfg(feature = "rmcp")]
pub use {
    client::{Client, Transcript},
    way::{ClientKind, Way},
};
