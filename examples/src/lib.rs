//! An MCP server that books a table: a form, a confirmation, and then the booking, on every client.

use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};

#[derive(Elicit, Debug)]
#[expect(dead_code, reason = "the example only prints some of these")]
struct Booking {
    /// Name for the reservation
    #[elicit(min_length = 1, max_length = 80)]
    name: String,
    #[elicit(format = "email")]
    email: String,
    #[elicit(min = 1, max = 12, default = 2)]
    guests: u8,
    seating: Seating,
    note: Option<String>,
}

#[derive(Elicit, Debug)]
enum Seating {
    Indoor,
    #[elicit(title = "On the terrace")]
    Terrace,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Book {
    /// Where to book
    restaurant: String,
}

/// The booking server, for any transport.
pub struct Server;

#[tool_router]
impl Server {
    /// Books a table at a restaurant
    #[tool]
    async fn book(
        &self,
        ask: Ask,
        Parameters(Book { restaurant }): Parameters<Book>,
    ) -> Result<String, Halt> {
        let booking: Booking =
            ask.form("booking", format!("Tell us about your visit to {restaurant}")).await?;
        ask.confirm("confirm", format!("Book a table for {} at {restaurant}?", booking.guests)).await?;
        // This is where the booking would be made.
        Ok(format!("Booked at {restaurant}: {booking:#?}"))
    }
}

#[tool_handler(name = "booking-server")]
impl ServerHandler for Server {}

/// Serves on stdio until the client goes away.
pub async fn serve() -> anyhow::Result<()> {
    Dialogs::local_user()
        .local_pages("Table booking")
        .wrap(Server)
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(())
}
