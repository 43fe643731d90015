//! Staging, on every store.

#[macro_use]
mod support;

mod background;
mod crashes;
mod databases;
mod exactness;
mod faults;
mod inputs;
mod limits;
mod logs;
mod model;
mod probe;
mod processes;
mod stores;
mod waiting;
