//! Staging, on every store.

#[macro_use]
mod support;

mod stores;
