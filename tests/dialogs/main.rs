//! Dialogs and pages. The tests read the bytes that rmcp writes.

// The stores, the databases and their macros are those of the staging tests.
#[expect(dead_code)]
#[path = "../staging/probe.rs"]
mod probe;
#[expect(dead_code)]
#[macro_use]
#[path = "../staging/support.rs"]
mod support;

mod awaited;
mod every_revision;
mod fleet;
mod formats;
mod handlers;
mod links;
mod page_forms;
mod pages;
mod rounds;
mod scripted;
mod sealing;
mod states;

mod browser;
mod server;
mod wire;
