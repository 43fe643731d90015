//! Dialogs: one straight-line handler that asks questions, on every revision. No SDK's types appear here.
//!
//! An adapter, such as the `rmcp` module, turns a call into a [`Round`](adapter::Round) and gives the
//! handler an [`Ask`]. Before 2026-07-28 a question is sent and awaited. Since then it is parked: the round
//! drops the handler and seals its ledger into a state, and the client's retry runs the handler anew.
//!
//! Waits are boxed throughout, since every call allocates and moves a round's future and most never wait.

pub mod adapter;
mod ask;
mod digest;
mod exchange;
mod form_question;
mod halt;
mod ledger;
mod link_question;
pub(crate) mod refill;
mod round;
pub(crate) mod schema_cache;
mod settings;
mod state;
mod stored_form;

pub use ask::{Ask, Needs};
pub use halt::{Halt, Unsupported};
pub use settings::{Dialogs, Identity};
