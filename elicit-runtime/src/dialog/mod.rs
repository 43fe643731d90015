//! Dialogs: one straight-line handler that asks questions, on every client. No SDK's types appear here.
//!
//! The rules are in `core`, a state machine with no I/O. One `Owner` holds a dialog's machine: it polls the handler,
//! tells the machine what has happened, and carries out what the machine wants. Between two calls, the owner either
//! stays in this process (`suspended`), or is saved in the store and made anew (`restarted`).

// What a host sets up.
mod activity;
mod audit;
mod budget;
mod dialogs;
pub(crate) mod hook;
mod settings;

// A call, from its adapter to its reply.
pub mod adapter;
mod client;
mod open_call;
mod origin;
mod output;
mod render;
mod serving;
mod state;

// The handler's side.
mod ask;
mod awaiting;
mod halt;
mod handler;
mod question;
mod run;

// The dialog itself.
mod clock;
mod core;
mod jobs;
mod owner;
mod trace;

// The two ways to keep a dialog between its calls.
#[cfg(feature = "fleet")]
mod restarted;
mod suspended;

pub use activity::Stats;
pub use ask::{Ask, Needs};
pub use audit::Decision;
pub use budget::Budget;
pub use dialogs::Dialogs;
pub use halt::{Halt, Unsupported};
pub use question::Approvers;
pub use settings::Identity;

pub use self::core::{Channel, Verdict};

// What guards and the rmcp adapter use besides.
#[cfg(feature = "rmcp")]
pub(crate) use {
    activity::Share,
    halt::RepeatedKey,
    origin::{Origin, Supervision},
    question::{Memo, fits},
    render::NOT_FINISHED,
    settings::{Callers, of_caller},
    state::is_state_at,
};
