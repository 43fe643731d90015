//! The pages on which a person approves an action or types a secret, as an axum router.
//!
#![doc = include_str!("../../docs/pages.md")]

// What every page needs.
mod assets;
mod notice;
mod query;
mod settings;
mod token;
mod view;

// Other people's values, and forms.
mod details;
mod form;
mod text;

// A request's page, and the list.
mod decision;
mod draft;
mod follow;
mod list;
mod prompt;
mod repeat;
mod status;
mod visit;

// The pages of a server on stdio.
#[cfg(feature = "local-pages")]
mod local;
mod local_tabs;

// The router joins the modules above.
mod routes;

pub use settings::{Pages, PagesError};
