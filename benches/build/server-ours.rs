use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

#[derive(Elicit)]
struct Booking {
    #[elicit(min = 1, max = 12)]
    guests: u8,
}

struct Server;

#[tool_router]
impl Server {
    #[tool]
    async fn book(&self, ask: Ask) -> Result<String, Halt> {
        let booking: Booking = ask.form("booking", "Tell us about your visit").await?;
        Ok(format!("Booked for {}", booking.guests))
    }
}

#[tool_handler]
impl ServerHandler for Server {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Dialogs::local_user().wrap(Server).serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
