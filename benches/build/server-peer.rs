use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

struct Server;

#[tool_router]
impl Server {
    #[tool]
    async fn book(&self) -> String {
        "Booked".to_owned()
    }
}

#[tool_handler]
impl ServerHandler for Server {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
