//! Ask people things over MCP.

#[cfg(feature = "staging")]
pub mod staging;
#[cfg(feature = "testing")]
pub mod testing;
