//! Prefilled forms, added rules and own text, asked by a tool on every revision.

use elicit_runtime::form::{Objection, Revision};
use elicit_runtime::testing::Client;
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::JsonObject;
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use serde_json::{Value, json};

#[derive(Elicit, Debug)]
struct Note {
    title: String,
    #[elicit(options, own_text = "A new folder")]
    folder: String,
    #[elicit(options)]
    label: Option<String>,
}

struct Notes;

#[tool_router]
impl Notes {
    #[tool]
    async fn save(&self, ask: Ask, Parameters(given): Parameters<JsonObject>) -> Result<String, Halt> {
        let form = Note::form().options("folder", ["Inbox"])?.options("label", [""; 0])?.prefill(&given);
        let form = form
            .check(|note| if note.title == "Old" { Err(Objection::to("title", "is taken")) } else { Ok(()) });
        let Note { title, folder, label } = ask.form_with("note", "Save it", &form).await?;
        Ok(format!("{title} in {folder}, {label:?}"))
    }
}

#[tool_handler]
impl ServerHandler for Notes {}

fn defaults(params: &Value) -> Value {
    let fields = params["requestedSchema"]["properties"].as_object().unwrap().iter();
    fields.map(|(name, field)| (name, field["default"].clone())).collect()
}

#[tokio::test]
async fn the_person_finishes_and_corrects_what_the_model_began() {
    for &revision in Revision::ALL {
        let mut client = Client::new(Dialogs::local_user().wrap(Notes), revision)
            .accept("note", json!({ "title": "Old", "folder_other": "Ideas" }))
            .accept("note", json!({ "title": "New", "folder_other": "Ideas" }));
        let call = client.call_tool("save", json!({ "title": 7, "folder": "Drafts" })).await;
        assert_eq!(call.text(), "New in Ideas, None");

        let [(_, first), (_, second)] = &*call.questions else { panic!("{:?}", call.questions) };
        assert_eq!(defaults(first), json!({ "title": null, "folder": null, "folder_other": "Drafts" }));
        assert_eq!(defaults(second), json!({ "title": null, "folder": null, "folder_other": "Ideas" }));
        assert!(second["message"].as_str().unwrap().contains("is taken"), "{second}");
    }
}
