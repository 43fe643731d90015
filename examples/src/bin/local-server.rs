//! A server on stdio to copy from: SQL on `notes.db` in the working folder. Reading is free, writing needs an
//! approval, a draft is reviewed as a diff, and a secret is typed into a page. It works on every client, and has no login.

use elicit_runtime::{Ask, Dialogs, Diff, Elicit, ElicitPage, Halt};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, ErrorCode, OptionalExtension};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::task::block_in_place;

const DATABASE: &str = "notes.db";
const MOST_ROWS: usize = 1000;

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Sql {
    /// SQLite statements
    sql: String,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Draft {
    name: String,
    /// The whole new text
    text: String,
    /// What has changed, in a few words
    summary: String,
}

#[derive(Elicit)]
#[elicit(page)]
struct Review {
    /// Kept in the draft's history
    #[elicit(min_length = 1)]
    summary: String,
}

#[derive(Elicit)]
#[elicit(page)]
struct Account {
    /// From your backup service's settings
    api_key: SecretString,
}

#[derive(Default)]
struct Notes {
    api_key: Mutex<Option<SecretString>>,
}

#[tool_router]
impl Notes {
    /// Runs SQL on the notes. One query runs at once; anything else waits for the person's approval
    #[tool]
    async fn run_sql(&self, ask: Ask, Parameters(wanted): Parameters<Sql>) -> Result<String, Halt> {
        if let Some(rows) = block_in_place(|| read(&wanted.sql)).map_err(Halt::failed)? {
            return Ok(rows);
        }
        let approved = ask.approve("write", "Change the notes database", wanted).await?;
        let changed = block_in_place(|| write(&approved.sql));
        let changed = changed
            .map_err(|error| format!("A statement failed, and those before it may have run: {error}"))?;
        Ok(format!("Done. Rows changed: {changed}"))
    }

    /// Saves a new version of a draft. The person sees what changes, and may correct the summary
    #[tool]
    async fn save_draft(&self, ask: Ask, Parameters(draft): Parameters<Draft>) -> Result<String, Halt> {
        let (version, before) = block_in_place(|| latest_draft(&draft.name)).map_err(Halt::failed)?;
        let details = json!({ "draft": draft.name, "change": Diff::new(before, &draft.text) });
        let form = Review::page().prefill(&draft).showing(details);
        let Review { summary } = ask.page_with("review", "Save a draft", &form).await?;
        // If another version has been saved meanwhile, the diff is out of date, and the table's key refuses this one.
        let row = (&draft.name, version + 1, &draft.text, &summary);
        block_in_place(|| Connection::open(DATABASE)?.execute("INSERT INTO drafts VALUES (?, ?, ?, ?)", row))
            .map_err(|error| {
                format!("Nothing was saved. The draft may have changed since it was shown: {error}")
            })?;
        Ok(format!("Saved version {}: {summary}", version + 1))
    }

    /// Takes the key of a backup service, which the assistant never sees
    #[tool]
    async fn connect(&self, ask: Ask) -> Result<String, Halt> {
        let account: Account = ask.page("account", "Connect a backup service").await?;
        *self.api_key.lock().await = Some(account.api_key);
        Ok("Connected. The key is kept until the server stops.".to_owned())
    }
}

#[tool_handler(name = "local-server")]
impl ServerHandler for Notes {}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let server = Dialogs::local_user().local_pages("Notes").wrap(Notes::default());
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

/// The result of one query, or `None` for anything else. SQLite itself judges that, before anything runs.
fn read(sql: &str) -> Result<Option<String>, Error> {
    let mut database = Connection::open(DATABASE)?;
    database.authorizer(Some(|context: AuthContext<'_>| match context.action {
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Function { .. }
        | AuthAction::Recursive
        | AuthAction::Pragma { pragma_name: "table_info" | "table_list", .. } => Authorization::Allow,
        _ => Authorization::Deny,
    }))?;
    let mut query = match database.prepare(sql) {
        Ok(query) if query.readonly() => query,
        Ok(_) | Err(Error::MultipleStatement) => return Ok(None),
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::AuthorizationForStatementDenied) => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    let columns: Vec<_> = query.column_names().map(str::to_owned).collect();
    let rows = query.query_map([], |row| {
        (0..columns.len()).map(|column| row.get_ref(column).map(to_json)).collect::<Result<Value, _>>()
    })?;
    let rows: Vec<_> = rows.take(MOST_ROWS + 1).collect::<Result<_, _>>()?;
    Ok(Some(json!({ "columns": columns, "rows": rows[..rows.len().min(MOST_ROWS)], "more": rows.len() > MOST_ROWS }).to_string()))
}

/// The number and the text of a draft's last version, which are 0 and empty for a new draft.
fn latest_draft(name: &str) -> Result<(i64, String), Error> {
    let database = Connection::open(DATABASE)?;
    database.execute_batch(
        "CREATE TABLE IF NOT EXISTS drafts (name, version, text, summary, PRIMARY KEY (name, version))",
    )?;
    let query = "SELECT version, text FROM drafts WHERE name = ? ORDER BY version DESC";
    Ok(database.query_row(query, [name], |row| row.try_into()).optional()?.unwrap_or_default())
}

/// Gives how many rows have changed.
fn write(sql: &str) -> anyhow::Result<u64> {
    let database = Connection::open(DATABASE)?;
    database.execute_batch(sql)?;
    anyhow::ensure!(database.is_autocommit(), "the transaction was never committed, and is rolled back");
    Ok(database.total_changes())
}

fn to_json(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => format!("({} bytes)", bytes.len()).into(),
    }
}
