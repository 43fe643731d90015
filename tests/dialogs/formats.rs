//! What each format version stored must open in every later release. See `tests/fixtures/README.md`.

use std::path::{Path, PathBuf};

use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{Error, Fields, Principal, Staging, subject_hash};
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::browser::Browser;
use crate::server::{PAGES, Server, Table, by_name, me, record, table};
use crate::support::{Database, eventually, host_record, owner, with_setting};
use crate::team_formats;
use crate::wire::{NEWEST, Wire, action, again, text, yes};

const FIELDS: &str = r#"{"amount": 0.10, "id": 18446744073709551616, "to": "Zoë\u0000"}"#;

#[derive(Elicit)]
#[elicit(page)]
struct Key {
    api_key: String,
}

fn stranger() -> Principal {
    Principal::new("https://issuer.example", "tenant", "Zoë").unwrap()
}

fn first_call() -> Value {
    json!({ "name": "tool", "arguments": { "b": [1.5, null], "a": true } })
}

fn dialogs_on(staging: &Staging) -> Dialogs {
    let dialogs = Dialogs::authenticated(|request| Some(by_name(request)?.named("Ada")));
    dialogs.restarted(Keys::new(&[1; 32])).staging(staging.clone()).pages_at(PAGES).unwrap()
}

/// An instance at the moment when the fixtures were written.
async fn instance(database: &Database) -> (Staging, Browser, Wire) {
    let staging = database.builder().await.clock(|| 1_800_000_000_000).build().unwrap();
    let dialogs = Dialogs::local_user()
        .restarted(Keys::new(&[1; 32]))
        .staging(staging.clone())
        .pages_at(PAGES)
        .unwrap();
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        let table: Table = ask.form("table", "Who?").await?;
        let paid = ask.approve("pay", "Pay", json!({ "amounts": [2, 1.5] })).await?;
        let first: Key = ask.page("first", "Connect").await?;
        let (second, ()) =
            tokio::try_join!(ask.page::<Key>("second", "Connect"), ask.confirm("sure", "Sure?"))?;
        Ok::<_, Halt>(format!("{} {} {paid} {} {}", table.name, table.guests, first.api_key, second.api_key))
    });
    (staging, Browser::new(&dialogs), Wire::to(server, NEWEST).await)
}

fn fixture(version: u8, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/v{version}")).join(name)
}

async fn opens_whole(database: &Database, version: u8, clients: &str) {
    let held: Value = std::fs::read_to_string(fixture(version, clients)).unwrap().parse().unwrap();
    let id = |name: &str| held[name].as_str().unwrap();
    let mut starting = tokio::task::JoinSet::new();
    for _ in 0..6 {
        let own_pool = Database::at(&database.url).await;
        starting.spawn(async move { own_pool.open().await.map(drop) });
    }
    assert!(starting.join_all().await.iter().all(Result::is_ok), "instances migrate side by side");
    assert_eq!(database.count("version FROM elicit_meta").await, 2);
    assert_shares_add_up(database).await;

    let (staging, browser, mut wire) = instance(database).await;
    assert_eq!(subject_hash(&stranger()), held["subject_hash"]);

    refuses!(staging.resolve(id("consumed"), &stranger()), Error::Consumed);
    refuses!(staging.resolve(id("denied"), &stranger()), Error::Denied);
    refuses!(staging.resolve(id("withdrawn"), &stranger()), Error::Withdrawn);
    refuses!(staging.resolve(id("approved"), &stranger()), Error::Approved);
    refuses!(staging.resolve(id("pending"), &me()), Error::Foreign);
    let content = staging.consume(id("pending"), &stranger()).await.unwrap();
    assert_eq!((&*content.action, content.fields.as_json()), ("Pay", FIELDS));

    let sent_again = wire.call(held["spent_call"].clone()).await;
    assert_eq!(browser.submit(id("page"), "decision=approve&field.api_key=two").await.status, 200);
    if version == 1 {
        // A client's state has to work across only one upgrade.
        for reply in [sent_again, wire.call(held["last_call"].clone()).await] {
            assert!(text(&reply).starts_with("Invalid or expired requestState"));
        }
        return assert_shares_add_up(database).await;
    }
    assert_eq!(sent_again["result"], held["kept_reply"]);
    team_formats::go_on(&dialogs_on(&staging), &held["team"]).await;
    for _sent_again in [false, true] {
        assert_eq!(text(&wire.call(held["last_call"].clone()).await), r#"Ada 5 {"amounts":[2,1.5]} one two"#);
    }
    eventually(async || database.count("count(answer) FROM elicit_records").await == 0).await;
    assert_shares_add_up(database).await;
}

async fn assert_shares_add_up(database: &Database) {
    let records =
        "sum(256 + length(action) + octet_length(fields) + coalesce(length(answer), 0)) FROM elicit_records";
    let weight =
        database.count(records).await + database.count("coalesce(sum(weight), 0) FROM elicit_notes").await;
    assert_eq!(database.count("sum(bytes) FROM elicit_shares").await, weight);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_version_opens_in_sqlite() {
    for version in 1..=2 {
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join("copy");
        std::fs::copy(fixture(version, "database.sqlite"), &copy).unwrap();
        opens_whole(&Database::at(&format!("sqlite://{}", copy.display())).await, version, "sqlite.json")
            .await;
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn every_version_opens_in_postgres() {
    for version in 1..=2 {
        let database = restored_in_postgres(version).await;
        opens_whole(&database, version, "postgres.json").await;
        database.remove().await;
    }
}

async fn restored_in_postgres(version: u8) -> Database {
    let database = Database::postgres().await;
    let schema = &database.texts("SELECT current_schema()::text").await[0];
    let dump = std::fs::read_to_string(fixture(version, "postgres.sql")).unwrap();
    let dump = dump.replace("CREATE SCHEMA fixture;", "").replace("fixture", schema);
    // A dump changes its connection's settings, so it gets one outside the pool.
    let mut connection = PgConnection::connect(&database.url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(dump)).execute(&mut connection).await.unwrap();
    database
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_role_keeps_its_rights_when_the_owner_migrates() {
    let database = restored_in_postgres(1).await;
    let name = &database.texts("SELECT current_schema()::text").await[0];
    database.execute(&format!("CREATE ROLE {name}")).await;
    database.execute(&format!("GRANT USAGE ON SCHEMA {name} TO {name}")).await;
    database
        .execute(&format!("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {name} TO {name}"))
        .await;
    database.open().await.unwrap();

    let staging = Database::at(&with_setting(&database.url, "role", name)).await.staging().await;
    staging.consume(host_record(&staging).await, &owner()).await.unwrap();
    database.execute(&format!("DROP OWNED BY {name}")).await;
    database.execute(&format!("DROP ROLE {name}")).await;
    database.remove().await;
}

#[tokio::test]
#[ignore = "writes the fixtures of a new format: scripts/write-fixtures"]
async fn write_fixture() {
    let [url, clients] = ["FIXTURE_DATABASE", "FIXTURE_CLIENTS"].map(|name| std::env::var(name).unwrap());
    let (staging, browser, mut wire) = instance(&Database::at(&url).await).await;
    let (person, fields) = (stranger(), || Fields::from_json(FIELDS).unwrap());
    let host = async || staging.stage(&person, "Pay", fields()).await.unwrap().id.to_string();
    let [pending, consumed, denied, withdrawn] = [host().await, host().await, host().await, host().await];
    let approved = staging.stage_approval(&person, "Pay", fields()).await.unwrap().id.to_string();
    staging.consume(&consumed, &person).await.unwrap();
    staging.deny(&denied, &person).await.unwrap();
    staging.withdraw(&withdrawn, &person).await.unwrap();
    staging.approve(&approved, &person).await.unwrap();

    let link = |reply: &Value, key: &str| {
        let requests = reply["result"]["inputRequests"].as_object().unwrap();
        record(&requests.iter().find(|(sent_as, _)| sent_as.ends_with(key)).unwrap().1["params"]).to_owned()
    };
    let mut reply = wire.call(first_call()).await;
    for result in [json!({ "action": "accept", "content": { "guests": 5 } }), table("Ada", 5)] {
        reply = wire.call(again(first_call(), &reply, json!({ "table": result }))).await;
    }
    staging.approve(link(&reply, "pay"), &me()).await.unwrap();
    reply = wire.call(again(first_call(), &reply, json!({ "pay": action("accept") }))).await;
    assert_eq!(
        browser.submit(&link(&reply, "first"), "decision=approve&field.api_key=one").await.status,
        200
    );
    let spent_call = again(first_call(), &reply, json!({ "first": action("accept") }));
    reply = wire.call(spent_call.clone()).await;

    let held = json!({
        "subject_hash": subject_hash(&person),
        "pending": pending, "consumed": consumed, "denied": denied, "withdrawn": withdrawn, "approved": approved,
        "page": link(&reply, "second"),
        "spent_call": spent_call,
        "kept_reply": reply["result"],
        "team": team_formats::begin(&dialogs_on(&staging)).await,
        "last_call": again(first_call(), &reply, json!({ "second": action("accept"), "sure": yes() })),
    });
    std::fs::write(clients, format!("{held:#}\n")).unwrap();
}
