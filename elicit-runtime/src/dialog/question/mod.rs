//! The futures behind `Ask`. They only leave word for the owner and wait for it, so a handler may drop one at any point.

mod approvers;
mod attempt;
mod form;
mod message;
mod page;
mod refill;
mod schema_cache;
mod shape;
mod step;

pub use approvers::Approvers;
pub(super) use attempt::Asker;
pub(super) use form::{ask_confirmation, ask_form, can_ask};
pub(super) use message::visible;
pub(super) use page::{ask_approval, ask_page, ask_visit};
pub(super) use step::run_once;
#[cfg(feature = "rmcp")]
pub(crate) use {page::fits, schema_cache::Memo};
