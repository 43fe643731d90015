//! Building a validator is generic, and takes minutes to compile. In a crate of its own, a change to
//! elicit-runtime does not compile it again.
#![expect(clippy::missing_panics_doc, reason = "the benchmarks' schemas are valid")]

pub use jsonschema::json::JsonText;
pub use jsonschema::{ValidationError, Validator};
use serde_json::Value;

/// Checks a `Value`, formats included.
#[inline(never)]
pub fn validator(schema: &Value) -> Validator {
    jsonschema::options().should_validate_formats(true).build(schema).unwrap()
}

/// Checks text without building a `Value`, formats included.
#[inline(never)]
pub fn text_validator(schema: &Value) -> Validator<JsonText> {
    jsonschema::options_for::<JsonText>().should_validate_formats(true).build(schema).unwrap()
}
