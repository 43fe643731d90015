//! Helpers for your own tests.

pub mod store;
