//! The rules of a dialog, as one state machine. A [`Dialog`] takes an [`Event`] and the time, and gives [`Action`]s.
//!
//! It does no I/O, reads no clock and draws no random numbers, so its tests need no runtime. In JSON, a [`Dialog`]
//! is part of a stored format.

mod answer;
mod call;
mod decisions;
mod delivery;
mod events;
mod machine;
mod question;
mod reply;
#[cfg(test)]
mod tests;
mod turns;

pub(crate) use answer::{Answer, QuestionKind, Stop};
pub(crate) use call::{ATTEMPTS, Call, ClientSupport, Rules, USUAL_PATIENCE_MS};
pub(crate) use decisions::Decided;
#[cfg(feature = "rmcp")]
pub(crate) use decisions::Evidence;
pub use decisions::{Channel, Verdict};
pub(crate) use events::{Action, Event, Job};
pub(crate) use machine::{Dialog, Seed, TWIN};
pub(crate) use question::{Prompt, Referral};
pub(crate) use reply::{Earlier, Outgoing, PageLink, Refusal, Reply, Secret};
