//! The `requestedSchema`. What is loaded may be in any SDK's dialect; what is rendered is only what MCP allows.

pub(crate) mod keywords;
pub(super) mod load;
pub(crate) mod render;
mod revision;

pub(crate) use keywords::parse_schema;
pub use revision::Revision;
