//! Ask people things over MCP.
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "dialog")]
pub mod dialog;
pub mod form;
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
    pub use std::primitive::{f64, i128, str};
    pub use std::result::Result::{self, Err, Ok};

    pub use crate::form::declare::*;
    pub use crate::form::sheet::{Sheet, Slot};
    pub use crate::form::{Elicit, ElicitPage, Field, FieldType, Form, PageForm, Rule};
}
