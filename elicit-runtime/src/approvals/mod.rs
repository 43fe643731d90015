//! A request on a page, from its staging to its outcome. Nothing here knows of dialogs or of HTML.
//!
//! A request is a record in the store, and always belongs to the caller who made it. All else about it is in
//! encrypted notes beside the record: its terms, who decided it, whose list it is on, and its history.
#![cfg_attr(
    not(all(feature = "local-pages", feature = "rmcp")),
    allow(dead_code, unused_imports, reason = "pages and guards use the rest")
)]

pub(crate) mod allowance;
pub(crate) mod deciding;
pub(crate) mod decision;
mod diff;
pub(crate) mod history;
pub(crate) mod listing;
pub(crate) mod outcome;
pub(crate) mod request;
mod shared;
pub(crate) mod stored_form;
pub(crate) mod terms;

pub use diff::Diff;
pub(crate) use shared::{Approvals, Browser, PagesAddress, own_key, retry_while_unavailable};
