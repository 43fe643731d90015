//! `ask.page`: forms that never pass through the client.

use elicit_runtime::staging::{Limits, MemoryStore, Staging};
use elicit_runtime::testing::Client;
use elicit_runtime::{Ask, Dialogs, Elicit, ElicitPage, Halt};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::server::{PAGES, Server, local, me, record};
use crate::support::Database;
use crate::wire::{MIDDLE, NEWEST, Wire, action, text, tool, yes};

#[derive(Elicit)]
#[elicit(page)]
struct Connect {
    #[elicit(check = starts_right)]
    api_key: SecretString,
    password: Option<String>,
    region: String,
}

fn starts_right(key: &SecretString) -> Result<(), &'static str> {
    if key.expose_secret().starts_with("sk-") { Ok(()) } else { Err("must start with sk-") }
}

fn connect(dialogs: &Dialogs) -> Server {
    Server::new(dialogs, async |ask: Ask, _| {
        let connect =
            ask.page_with("key", "Connect", &Connect::page().suggest("password", "SECRET")?).await?;
        ask.confirm("keep", "Keep it?").await?;
        Ok::<_, Halt>(format!(
            "{} {} {}",
            connect.api_key.expose_secret() == "sk-SECRET",
            connect.password.map_or(0, |password| password.len()),
            connect.region
        ))
    })
}

on_stores!(a_secret_reaches_the_handler_and_nothing_else: sqlite, postgres);
async fn a_secret_reaches_the_handler_and_nothing_else(database: &Database) {
    let dialogs = Dialogs::local_user().staging(database.staging().await).pages_at(PAGES).unwrap();
    let browser = Browser::new(&dialogs);
    let answer = if database.is_sqlite() { "CAST(answer AS TEXT)" } else { "convert_from(answer, 'UTF8')" };
    let stored = async || {
        database.texts(&format!("SELECT fields || COALESCE({answer}, '') FROM elicit_records")).await.concat()
    };
    let notes = async || database.texts("SELECT body FROM elicit_notes").await.concat();
    for revision in [MIDDLE, NEWEST] {
        let mut wire = Wire::to(connect(&dialogs), revision).await;
        let person = async |question: &Value| {
            if question["mode"] == "form" {
                assert!(!stored().await.contains("SECRET") && !stored().await.contains("north"));
                // It is wiped as soon as the dialog has it.
                crate::support::eventually(async || !stored().await.contains("elicit.1.")).await;
                return yes();
            }
            let refused = browser
                .submit(
                    record(question),
                    "decision=approve&field.api_key=SECRET&field.password=SECRET&field.region=north",
                )
                .await;
            assert_eq!(
                (refused.status, refused.between("<p class=\"error\">", "<")),
                (200, vec!["API key must start with sk-."])
            );
            assert!(!refused.html.contains("SECRET") && refused.html.contains("value=\"north\""));
            assert_eq!(refused.html.matches("<input type=\"password\"").count(), 2);
            assert_eq!(refused.between("name=\"kept.", "\""), ["password"]);
            assert!(!notes().await.is_empty() && !notes().await.contains("SECRET"));
            let corrected = "decision=approve&field.api_key=sk-SECRET&field.password=&kept.password=on&field.region=north";
            assert!(!browser.submit(record(question), corrected).await.html.contains("class=\"error\""));
            action("accept")
        };
        assert_eq!(text(&wire.dialog(person).await.end), "true 6 north");
        assert!(
            !wire.heard.contains("SECRET") && !stored().await.contains("elicit.1."),
            "the answer is wiped when the dialog ends"
        );
    }
}

#[both_ways]
async fn an_answer_that_only_the_handler_can_refuse_gets_a_new_link_three_times_in_all() {
    for revision in [MIDDLE, NEWEST] {
        let dialogs = local().0;
        let (bad, good) =
            (json!({ "api_key": "x", "region": "r" }), json!({ "api_key": "sk-SECRET", "region": "r" }));
        let client = Client::new(connect(&dialogs), revision).person(&dialogs, me()).confirm("keep");
        let mut client = [&bad, &bad, &good, &bad, &bad, &bad]
            .into_iter()
            .fold(client, |client, content| client.submit("key", content.clone()));
        let call = client.call_tool("tool", json!({})).await;
        assert!(call.text() == "true 0 r" && call.questions[0].1["url"] != call.questions[1].1["url"]);
        assert!(client.call_tool("tool", json!({})).await.text().ends_with("`api_key` must start with sk-."));
    }
}

#[tokio::test]
async fn with_no_room_for_a_draft_a_refused_form_still_comes_back_but_for_its_secrets() {
    let mut limits = Limits::default();
    limits.note_bytes = 0;
    let staging = Staging::builder(MemoryStore::new()).limits(limits).build().unwrap();
    let dialogs = Dialogs::local_user().staging(staging).pages_at(PAGES).unwrap();
    let mut wire = Wire::to(connect(&dialogs), MIDDLE).await;
    let question = wire.call(tool()).await;
    let inputs = "decision=approve&field.api_key=wrong&field.password=SECRET&field.region=north";
    let page = Browser::new(&dialogs).submit(record(&question["params"]), inputs).await;
    assert!(page.status == 422 && page.html.contains("value=\"north\""));
    assert!(!page.html.contains("SECRET") && !page.html.contains("name=\"kept."));
}

#[derive(Elicit, Debug, serde::Serialize)]
enum Day {
    Monday,
    Friday,
}

#[derive(Elicit, serde::Serialize)]
#[elicit(page)]
struct Everything {
    name: String,
    #[elicit(format = "email")]
    email: Option<String>,
    #[elicit(format = "uri")]
    site: Option<String>,
    #[elicit(multiline)]
    note: Option<String>,
    #[elicit(default = 1.125)]
    rate: f64,
    #[elicit(default = 2)]
    count: i32,
    price: Option<f32>,
    #[elicit(default = true)]
    alerts: bool,
    #[elicit(format = "date")]
    day: Option<String>,
    #[elicit(format = "date-time")]
    moment: Option<String>,
    first: Option<Day>,
    #[elicit(default = [Day::Friday])]
    days: Vec<Day>,
}

/// The field's value as the handler got it, or else the errors on the page.
async fn posted(field: &str, inputs: &str) -> Value {
    let dialogs = local().0;
    let server = Server::new(&dialogs, async |ask: Ask, _| {
        ask.page::<Everything>("all", "Fill in").await.map(|all| json!(all).to_string())
    });
    let name = if field == "name" { "" } else { "field.name=n" };
    let mut errors = Value::Null;
    let person = async |question: &Value| {
        let page = Browser::new(&dialogs)
            .submit(record(question), &format!("decision=approve&{name}&{inputs}"))
            .await;
        errors = page.between("<p class=\"error\">", "<").concat().into();
        action(if errors == "" { "accept" } else { "cancel" })
    };
    let end = Wire::to(server, NEWEST).await.dialog(person).await.end;
    serde_json::from_str::<Value>(text(&end)).map_or(errors, |all| all[field].clone())
}

#[both_ways(start_paused = true)]
async fn a_page_takes_input_as_browsers_send_it() {
    let cases = [
        ("name", "field.name=+Z%C3%B6e+", json!("Zöe")),
        ("name", "field.name=", json!("Name is required.")),
        ("name", "field.name=a&field.name=b", json!("Name must be text.")),
        ("email", "field.email=+a%40example.com%C2%A0", json!("a@example.com")),
        ("email", "field.email=++", json!(null)),
        ("count", "field.count=+%2B007+", json!(7)),
        ("count", "field.count=", json!(2)),
        ("count", "field.count=1,000&meant.count=1000", json!(1000)),
        ("price", "field.price=2.500&meant.price=2.5", json!(2.5)),
        ("price", "field.price=3.500&meant.price=2.5", json!(TWO_WAYS)),
        ("rate", "field.rate=1.125", json!(1.125)),
        ("note", "field.note=a%0D%0Ab", json!("a\nb")),
        ("price", "field.price=1e39", json!("Price must be at most 3.4028235e38.")),
        ("alerts", "", json!(false)),
        ("alerts", "field.alerts=on", json!(true)),
        ("day", "field.day=2027-03-14", json!("2027-03-14")),
        ("moment", "field.moment=2027-03-14T18:30&zone.moment=%2B05:30", json!("2027-03-14T18:30:00+05:30")),
        (
            "moment",
            "field.moment=2027-07-14T18:30&zone.moment=Europe/Berlin",
            json!("2027-07-14T18:30:00+02:00"),
        ),
        ("moment", "field.moment=1850-01-01T12:00&zone.moment=Europe/Berlin", json!("1850-01-01T11:06:32Z")),
        (
            "moment",
            "field.moment=2027-03-28T02:30&zone.moment=Europe/Berlin",
            json!("“Moment” does not exist there, because the clocks go forward."),
        ),
        (
            "moment",
            "field.moment=2027-03-14T18:30&zone.moment=",
            json!("Moment needs a time zone. Choose a city that has your time."),
        ),
        (
            "moment",
            "field.moment=0027-03-14T18:30&zone.moment=UTC",
            json!("Moment needs a year of four digits, such as 2027."),
        ),
        ("moment", "field.moment=&zone.moment=%2B05:30", json!(null)),
        ("first", "field.first=1", json!("Friday")),
        ("first", "field.first=", json!(null)),
        ("first", "field.first=2", json!("First must be among the options offered.")),
        ("days", "field.days=0&field.days=1", json!(["Monday", "Friday"])),
        ("days", "", json!([])),
    ];
    for (field, inputs, expected) in cases {
        assert_eq!(posted(field, inputs).await, expected, "{inputs}");
    }
}

const TWO_WAYS: &str = "“Price” can be read in two ways. Choose the one that you mean.";

#[both_ways(start_paused = true)]
async fn what_people_type_gives_the_value_that_they_meant_or_else_the_cause() {
    let (no_number, no_scheme) = ("Price must be a number.", "Site must start with https:// or the like.");
    let no_host = "Site needs a host name after the two slashes, as in https://example.com.";
    let cases: [(&str, &[&str], Value); 20] = [
        ("name", &["   ", "\u{200B}"], json!("Name is required.")),
        (
            "count",
            &["1234567", "1,234,567", "1.234.567", "1 234 567", "1’234’567", "12,34,567"],
            json!(1_234_567),
        ),
        ("count", &["−42", "－４２", "-٤٢", "-४२", "\u{200E}-42\u{A0}", "-42.0"], json!(-42)),
        ("count", &["1,5", "1 2", "4 EUR"], json!("Count must be a whole number.")),
        (
            "price",
            &["1,234.5", "1.234,5", "1\u{202F}234,50", "1234,500", "١٬٢٣٤٫٥", "1.2345e3"],
            json!(1234.5),
        ),
        ("price", &[".125", "0.125", "0,125", "０．１２５"], json!(0.125)),
        ("price", &["2.500", "2,500", "-12.345"], json!(TWO_WAYS)),
        ("price", &["NaN", "inf", "1.2.3", "1,23.4", "1,2,3", "10.10.100", "-", "1,234,5"], json!(no_number)),
        (
            "email",
            &[
                "a@example.com\u{200B}",
                "mailto:a@example.com",
                "A B <a@example.com>",
                "ａ＠ｅｘａｍｐｌｅ。ｃｏｍ",
            ],
            json!("a@example.com"),
        ),
        (
            "email",
            &["b@example.com, A <a@example.com>"],
            json!("Email must be an email address, such as name@example.com."),
        ),
        (
            "site",
            &["example.com:8443/hook", "localhost:3000", "example.com", "127.0.0.1:80", "https:example.com"],
            json!(no_scheme),
        ),
        ("site", &["example.com/?to=https://example.org", "//example.com"], json!(no_scheme)),
        ("site", &["https://", "https:///path", "HTTP://:80"], json!(no_host)),
        ("site", &["https://example.com/a b"], json!("Site must have no spaces in it.")),
        (
            "site",
            &[" https://exam\u{200B}ple.com\n", "ｈｔｔｐｓ：／／example.com"],
            json!("https://example.com"),
        ),
        ("site", &["https://bücher.example/Köln"], json!("https://xn--bcher-kva.example/K%C3%B6ln")),
        ("site", &["tel:112"], json!("tel:112")),
        ("site", &["urn:isbn:0451450523"], json!("urn:isbn:0451450523")),
        ("site", &["postgres://localhost:5432/shop"], json!("postgres://localhost:5432/shop")),
        ("day", &["0027-03-14"], json!("Day needs a year of four digits, such as 2027.")),
    ];
    for (field, spellings, expected) in cases {
        for typed in spellings {
            let encoded: String = url::form_urlencoded::byte_serialize(typed.as_bytes()).collect();
            assert_eq!(posted(field, &format!("field.{field}={encoded}")).await, expected, "{typed:?}");
        }
    }
}
