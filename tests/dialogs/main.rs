//! Dialogs and pages. The tests read the bytes that rmcp writes.
//!
//! A test has `#[both_ways]`, and so runs suspended and restarted. One with `#[tokio::test]` chooses its ways itself.

#[macro_use]
extern crate elicit_both_ways;

// The stores, the databases and their macros are those of the staging tests.
#[path = "../staging/probe.rs"]
mod probe;
#[expect(dead_code)]
#[macro_use]
#[path = "../staging/support.rs"]
mod support;

mod audit;
mod awaited;
mod calling_again;
mod cancelling;
mod dead_calls;
mod distinct_pages;
mod every_revision;
mod fleet;
mod formats;
mod guards;
mod handlers;
mod joining;
mod languages;
mod links;
mod live_pages;
mod mishaps;
mod monitoring;
mod page_forms;
mod pages;
mod patience;
mod restarted;
mod reviews;
mod rulings;
mod scripted;
mod sealing;
mod servers;
mod shapes;
mod shutdown;
mod standing;
mod states;
mod suspended;
mod teams;
mod wiring;

mod browser;
mod http;
mod server;
mod team_formats;
mod unused_approvals;
mod wire;
