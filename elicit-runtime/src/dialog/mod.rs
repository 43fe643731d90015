//! Dialogs: one straight-line handler that asks questions, on every client. No SDK's types appear here.
//!
//! An adapter, such as the `rmcp` module, passes each call to [`Dialogs::serve`], and the handler gets an [`Ask`].
//! Its questions touch only the dialog's journal. Two things vary, and each has one folder:
//!
//! - `delivery` decides how a question reaches the person, and puts what comes back into the journal.
//! - `life` decides how a handler lives between calls: suspended in this process, or restarted from its journal.

// What users and adapters see.
pub mod adapter;
mod ask;
mod budget;
mod halt;
mod settings;

// A handler's questions, the record of them, and the polling that joins the two.
mod journal;
mod question;
mod run;

// The two seams.
pub(crate) mod delivery;
mod life;

// What is kept in the store besides a record.
mod chores;
pub(crate) mod digest;
mod notes;
pub(crate) mod records;

// Layers on all that: guards, the audit trail, and other people.
mod audit;
#[cfg(feature = "rmcp")]
pub mod guard;
mod hook;
pub(crate) mod teams;

// What dialogs do with a form.
pub(crate) mod refill;
pub(crate) mod schema_cache;
mod stored_form;

pub use ask::{Ask, Needs};
pub use audit::{Channel, Decision, Verdict};
pub use budget::Budget;
pub use halt::{Halt, Unsupported};
pub use settings::{Dialogs, Identity};
pub use teams::Approvers;
