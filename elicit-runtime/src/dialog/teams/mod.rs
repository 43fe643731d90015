//! Records that are more than a question to the caller: for somebody else, to a third party, or with an allowance.
//!
//! A record always belongs to its caller. What else holds for it is in sealed notes beside it: its [`Terms`], the
//! [`Signature`] of whoever decided, and its place on each person's list.
#![cfg_attr(
    not(all(feature = "pages", feature = "rmcp")),
    allow(dead_code, unused_imports, reason = "pages and guards use the rest")
)]

pub(crate) mod allowance;
mod approvers;
pub(crate) mod deciding;
pub(crate) mod listing;
mod terms;
mod third_party;

pub use approvers::Approvers;
pub(crate) use approvers::COLLECTED_WITHIN;
pub(crate) use terms::{Rider, Signature, Terms};
