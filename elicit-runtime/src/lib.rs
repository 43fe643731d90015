//! Ask people things over MCP (Model Context Protocol): typed forms, checked answers and single-use approvals.
//!
//! ```
//! use elicit_runtime::Elicit;
//!
//! #[derive(Elicit)]
//! struct Booking {
//!     #[elicit(min = 1, max = 12)]
//!     guests: u8,
//! }
//!
//! assert_eq!(Booking::form().read_content(r#"{"guests": 4}"#)?.guests, 4);
//! # Ok::<(), elicit_runtime::form::Invalid>(())
//! ```
//!
//! Each module has its guide, and uses only the modules above it.
//!
//! | module | for | feature |
//! |---|---|---|
//! | [`form`] | schemas out and answers in | always; the derive needs `derive` (default) |
//! | [`protocol`] | requests and responses with no SDK and no state | always |
//! | `staging` | single-use approvals | `staging` (default); SQL stores with `sqlite` or `postgres` |
//! | `language` | the words that a person reads, in their language | `dialog` |
//! | `seal`, `dialog` | `Ask`, for any SDK | `dialog` |
//! | | dialogs that any instance of a fleet can go on with | `fleet`, which `sqlite`, `postgres` and `testing` turn on |
//! | `guard` | asking before a tool runs, without touching the tool | `rmcp` |
//! | `rmcp` | `Ask` in the official SDK. **Start here** | `rmcp` |
//! | | `Dialogs::http`, the whole service for a server on HTTP | `http` |
//! | `pages` | approval and secret pages, on axum | `pages` |
//! | | the same for a server on stdio, with no set-up | `local-pages` |
//! | `testing` | a scripted client, and a suite for your own store | `testing` |
//!
//! The features `chrono`, `jiff`, `time`, `url`, `uuid`, `secrecy` and `zeroize` make those crates' types fields.
//!
//! # In your build
//!
//! It needs Rust 1.100.
//!
//! Cargo gives a crate one set of features, so these change your own use of their crates too:
//!
//! | turned on | by | effect |
//! |---|---|---|
//! | `serde_json/float_roundtrip` | always | floats are parsed exactly, and somewhat more slowly |
//! | `serde_json/preserve_order` | `rmcp` | a `Value`'s keys keep their order, and are no longer sorted. Forms and approvals are shown in that order |
//! | `sqlx/sqlite-bundled` | `sqlite` | SQLite is compiled in, and the system's is not used |
#![cfg_attr(docsrs, feature(doc_cfg))]
#![expect(clippy::inline_always, reason = "each is measured, on the path that reads a form or an answer")]

#[cfg(feature = "dialog")]
mod approvals;
#[cfg(feature = "dialog")]
pub mod dialog;
#[cfg(feature = "dialog")]
mod digest;
#[cfg_attr(not(feature = "pages"), allow(dead_code, reason = "the modules above use the rest"))]
pub mod form;
#[cfg(feature = "rmcp")]
pub mod guard;
mod index;
mod json;
#[cfg(feature = "dialog")]
pub mod language;
#[cfg(feature = "pages")]
pub mod pages;
pub mod protocol;
#[cfg(feature = "rmcp")]
pub mod rmcp;
#[cfg(feature = "dialog")]
pub mod seal;
#[cfg(feature = "staging")]
pub mod staging;
#[cfg(feature = "testing")]
pub mod testing;

#[cfg(feature = "dialog")]
pub use approvals::Diff;
#[cfg(feature = "dialog")]
pub use dialog::{Ask, Dialogs, Halt};
/// Makes a struct a form, or an enum or a newtype a field's type.
///
#[doc = include_str!("../docs/attributes.md")]
#[cfg(feature = "derive")]
pub use elicit_derive::Elicit;
pub use form::{Elicit, ElicitPage, Form};

/// What generated code uses. It changes with any release.
#[doc(hidden)]
pub mod __private {
    pub use std::borrow::Cow;
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::str;
    pub use std::result::Result::{self, Err, Ok};

    pub use crate::form::answer::{Slot, Slots};
    pub use crate::form::derive::constant::{Constant, Readable, discard, pick, reader};
    pub use crate::form::derive::derived::{Cache, Derived, own_text};
    pub use crate::form::derive::shape::Shape;
    pub use crate::form::derive::steps::{Attribute, choice, field, named, newtype, typed, with};
    pub use crate::form::field::Textual;
    pub use crate::form::rules::Number;
    pub use crate::form::{Elicit, ElicitPage, Field, FieldType, Form, Invalid, PageForm, Rule};
}
