//! One server of a fleet, on stdio: `fleet-member DATABASE [ANYTHING]`, with its keys in `ELICIT_KEYS`. Its effect is a line on standard error.

use elicit_runtime::staging::{PostgresStore, SqliteStore, Staging};
use elicit_runtime::{Ask, Dialogs, Halt};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

struct Member;

#[tool_router]
impl Member {
    #[tool]
    async fn tool(&self, ask: Ask) -> Result<String, Halt> {
        for key in ["first", "second", "third"] {
            ask.confirm(key, "Go on?").await?;
        }
        eprintln!("effect");
        Ok("done".to_owned())
    }
}

#[tool_handler]
impl ServerHandler for Member {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, database, ..] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: fleet-member DATABASE".into());
    };
    let builder = if database.starts_with("sqlite:") {
        Staging::builder(SqliteStore::new(sqlx::SqlitePool::connect(database).await?).await?)
    } else {
        Staging::builder(PostgresStore::new(sqlx::PgPool::connect(database).await?).await?)
    };
    let staging = builder.store_timeout(std::time::Duration::from_mins(1)).build()?;
    let dialogs = Dialogs::local_user().restarted(std::env::var("ELICIT_KEYS")?.parse()?).staging(staging);
    dialogs.wrap(Member).serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
