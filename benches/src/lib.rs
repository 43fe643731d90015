//! What the benchmarks share. `docs/benchmarks.md` has the method and the figures.
#![expect(missing_docs, clippy::missing_panics_doc, reason = "fixtures, which panic on any surprise")]

pub mod by_hand;
pub mod databases;
pub mod loaded;
pub mod peers;
pub mod profile;
pub mod race;
pub mod requests;
pub mod tools;
pub mod wire;
