//! How long a call is held for the clients whose limits are known. `scripts/test-interop --slow` runs each of them.

use std::time::Duration;

/// The name in a client's `clientInfo`, and the seconds that it bears at its default settings, less a margin.
const KNOWN: [(&str, u64); 4] =
    [("claude-code", 540), ("codex-mcp-client", 240), ("gemini-cli-mcp-client", 540), ("opencode", 540)];

pub(super) fn patience_of(client: &str) -> Option<Duration> {
    KNOWN.iter().find(|(name, _)| *name == client).map(|(_, seconds)| Duration::from_secs(*seconds))
}
