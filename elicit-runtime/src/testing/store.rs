//! The behaviour that every store must have.
