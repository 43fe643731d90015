//! A handler that starts anew in each call, on any instance of a fleet.
//!
//! Each call loads its dialog from the store (`note`), makes an owner for it (`driver`), and saves it again. The
//! core and the owner are the same as for a suspended handler. What is added is the `journal`, which answers the
//! questions and steps that earlier runs have been through, so that the core never sees them again.

mod arrival;
mod driver;
mod journal;
mod note;
mod version_2;

pub(super) use arrival::serve;
