//! The booking server on stdio, for any MCP client.

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    elicit_examples::serve().await
}
