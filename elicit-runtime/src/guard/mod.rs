//! Asking before a tool runs, without touching the tool.
//!
#![doc = include_str!("../../docs/guards.md")]

mod gate;
mod pass;
mod rule;

pub(crate) use gate::{Admitted, Gate};
pub(crate) use pass::Passes;
pub use rule::{KEY, Ruling, ToolCall, destructive};
pub(crate) use rule::{Rules, UNUSED};
