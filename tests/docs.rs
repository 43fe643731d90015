//! Compiles the code samples of the pages that rustdoc does not include.
#![cfg(all(doctest, feature = "full"))]
#![doc = include_str!("../README.md")]
#![doc = include_str!("../docs/migrating.md")]
#![doc = include_str!("../elicit-runtime/docs/clients.md")]
#![doc = include_str!("../elicit-runtime/docs/fleets.md")]
#![doc = include_str!("../elicit-runtime/docs/teams.md")]
