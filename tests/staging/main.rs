//! Staging, on every store.
