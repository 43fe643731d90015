//! A form as each client can draw it.

use elicit_runtime::form::{Field, Form};
use elicit_runtime::protocol::Revision;
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use serde_json::{Value, json};

use crate::server::{Server, local, this_way};
use crate::wire::{Dialog, MIDDLE, NEWEST, OLDEST, Wire, accept, action, text};

#[derive(Elicit, Debug)]
enum Day {
    Monday,
    #[elicit(title = "Fri")]
    Friday,
}

#[derive(Elicit, Debug)]
#[expect(dead_code, reason = "it is only printed")]
struct Plan {
    #[elicit(min = 1, max = 12, default = 2)]
    guests: u8,
    #[elicit(default = [Day::Friday])]
    days: Vec<Day>,
    first: Option<Day>,
    #[elicit(default = false)]
    indoors: bool,
}

async fn plan(dialogs: &Dialogs, revision: Revision, results: impl IntoIterator<Item = Value>) -> Dialog {
    let server = Server::new(dialogs, async |ask: Ask, _| {
        ask.form::<Plan>("plan", "m").await.map(|plan| format!("{plan:?}"))
    });
    Wire::to(server, revision).await.script(results).await
}

fn plain() -> Value {
    json!({
        "guests": { "type": "string", "title": "Guests", "description": "A whole number. From 1 to 12.", "default": "2" },
        "days.0": { "type": "boolean", "title": "Days: Monday", "default": false },
        "days.1": { "type": "boolean", "title": "Days: Fri", "default": true },
        "first": { "type": "string", "title": "First", "enum": ["Monday", "Friday"], "enumNames": ["Monday", "Fri"] },
        "indoors": { "type": "boolean", "title": "Indoors", "default": false },
    })
}

#[both_ways]
async fn an_accept_with_no_values_is_asked_once_more_in_plain_shape_before_defaults_count() {
    for revision in [MIDDLE, NEWEST] {
        let dialogs = local().0;
        let typed = json!({ "guests": " 4", "days.0": true, "days.1": "false", "indoors": "True" });
        let dialog = plan(&dialogs, revision, [action("accept"), accept(typed)]).await;
        assert_eq!(
            (&dialog.questions[1]["requestedSchema"]["properties"], &dialog.questions[1]["message"]),
            (&plain(), &json!("m"))
        );
        assert_eq!(text(&dialog.end), "Plan { guests: 4, days: [Monday], first: None, indoors: true }");

        let dialog = plan(&dialogs, revision, [accept(json!({})), accept(json!({}))]).await;
        assert_eq!(text(&dialog.end), "Plan { guests: 2, days: [Friday], first: None, indoors: false }");
        assert_eq!(plan(&dialogs, revision, [action("decline")]).await.questions.len(), 1);
    }
}

#[both_ways]
async fn a_revision_with_no_multi_select_gets_plain_shape_at_once_and_corrections_keep_it() {
    let results = [json!({ "guests": "1,000", "days.0": true }), json!({ "guests": "3.0", "days.1": true })]
        .map(accept);
    let dialog = plan(&local().0, OLDEST, results).await;
    let [first, second] = &dialog.questions[..] else { panic!() };
    assert_eq!(first["requestedSchema"]["properties"], plain());
    assert_eq!(second["message"], "m\n\nPlease correct this: Guests must be a whole number.");
    assert_eq!(second["requestedSchema"]["properties"]["days.0"]["default"], true);
    assert_eq!(text(&dialog.end), "Plan { guests: 3, days: [Monday, Friday], first: None, indoors: false }");
}

#[both_ways]
async fn a_long_multi_select_goes_to_a_page_or_is_unsupported() {
    let handler = async |ask: Ask, _| {
        let form = Form::new([Field::multi_select("many", (0..13).map(|number| number.to_string()))])?;
        ask.form_with("many", "m", &form).await.map(drop)
    };
    let on_a_page =
        Wire::to(Server::new(&local().0, handler), OLDEST).await.script([action("decline")]).await;
    assert_eq!(on_a_page.questions[0]["mode"], "url");
    let nowhere =
        Wire::to(Server::new(&this_way(Dialogs::local_user()), handler), OLDEST).await.script([]).await;
    assert!(text(&nowhere.end).starts_with("This client cannot show"));
}

#[both_ways]
async fn no_minimum_is_sent_that_a_client_would_fill_in_as_a_wrong_answer() {
    #[derive(Elicit)]
    struct Numbers {
        _signed: i32,
        _optional: Option<u8>,
        _count: u8,
        #[elicit(min = -5)]
        _stated: i32,
    }
    let server = Server::new(&local().0, async |ask: Ask, _| ask.form::<Numbers>("n", "m").await.map(drop));
    let results = [accept(json!({ "_signed": -3e10, "_count": 1, "_stated": 1 })), action("cancel")];
    let dialog = Wire::to(server, NEWEST).await.script(results).await;
    let fields = dialog.questions[0]["requestedSchema"]["properties"].as_object().unwrap();
    assert_eq!(
        json!(fields.values().map(|field| &field["minimum"]).collect::<Vec<_>>()),
        json!([null, null, 0, -5])
    );
    assert!(dialog.questions[1]["message"].as_str().unwrap().contains("at least -2147483648"));
}

#[tokio::test]
async fn what_could_deceive_is_made_visible_in_messages_and_options() {
    let server = Server::new(&local().0, async |ask: Ask, _| {
        let form = Form::new([Field::select("file", ["a\u{202e}txt.exe"])])?;
        let picked = ask.form_with("pick", "Open \u{202e}fdp.exe\r\nnow?\rNo 👩\u{200d}💻", &form).await?;
        ask.approve("open", "Open \u{2066}", json!({}))
            .await
            .or::<Halt>(Ok(json!(picked)))
            .map(|picked| picked.to_string())
    });
    let dialog = Wire::to(server, NEWEST)
        .await
        .script([accept(json!({ "file": "a\u{202e}txt.exe" })), action("cancel")])
        .await;
    assert_eq!(dialog.questions[0]["message"], "Open [U+202E]fdp.exe\nnow?[U+000D]No 👩\u{200d}💻");
    assert_eq!(
        dialog.questions[0]["requestedSchema"]["properties"]["file"]["enumNames"],
        json!(["a[U+202E]txt.exe"])
    );
    assert_eq!(dialog.questions[1]["message"], "Open [U+2066]");
    assert_eq!(text(&dialog.end), "{\"file\":\"a\u{202e}txt.exe\"}");
}
