//! More questions in a row than a client makes rounds for.

use std::sync::atomic::{AtomicU32, Ordering};

use elicit_runtime::{Ask, Halt};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

#[derive(Default)]
pub(crate) struct Many {
    writes: AtomicU32,
}

#[tool_router]
impl Many {
    /// Confirms and writes each of 25 files, and counts all writes so far
    #[tool]
    async fn write_all(&self, ask: Ask) -> Result<String, Halt> {
        for file in 1..=25 {
            ask.confirm(&file.to_string(), format!("Write file {file}?")).await?;
            self.writes.fetch_add(1, Ordering::SeqCst);
        }
        Ok(format!("{} writes", self.writes.load(Ordering::SeqCst)))
    }
}

#[tool_handler(name = "many")]
impl ServerHandler for Many {}
