//! The pages on which a person approves an action or types a secret, as an axum router.
//!
#![doc = include_str!("../../docs/pages.md")]

mod decision;
mod details;
mod form;
mod list;
#[cfg(feature = "local-pages")]
mod local;
mod notice;
mod repeat;
mod settings;
mod text;
mod token;
mod view;
mod visit;

// The router joins the modules above.
mod routes;

pub use settings::{Pages, PagesError};
