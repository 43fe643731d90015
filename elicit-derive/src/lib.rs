//! The derive macro of [`elicit-runtime`](https://docs.rs/elicit-runtime). Depend on that crate, which
//! re-exports and documents it.
//!
//! The macro judges only spelling. Types, bounds, defaults and secrets are judged by `const fn`s of the
//! runtime, which the generated code has the compiler evaluate.

mod ast;
mod attr;
mod check;
mod doc;
mod errors;
mod expand;
mod spec;
mod value;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::ast::Item;
use crate::errors::Errors;

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Elicit, attributes(elicit))]
pub fn derive_elicit(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let item = Item::parse(&input, &mut errors);
    check::check(&item, &mut errors);
    let mut output = errors.into_tokens();
    output.extend(expand::expand(&item));
    output.into()
}
