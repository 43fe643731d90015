//! A page that shows a diff and takes a correction, as the test client plays it.

use elicit_runtime::testing::Client;
use elicit_runtime::{Ask, Diff, Elicit, ElicitPage, Halt};
use serde_json::json;

use crate::browser::Browser;
use crate::server::{Server, link, local};
use crate::wire::{NEWEST, Wire, tool};

#[derive(Elicit)]
#[elicit(page)]
struct Review {
    summary: String,
    branch: String,
}

fn details() -> serde_json::Value {
    json!({ "change": Diff::new("port = 80\nhost = a\n", "port = 8080\nhost = a\n") })
}

fn commit(dialogs: &elicit_runtime::Dialogs) -> Server {
    Server::new(dialogs, async |ask: Ask, _| {
        let form = Review::page().prefill(&json!({ "summary": "Tidy", "branch": "main" })).showing(details());
        let Review { summary, branch } = ask.page_with("pay", "Commit", &form).await?;
        Ok::<_, Halt>(format!("{summary} on {branch}"))
    })
}

#[both_ways]
async fn the_test_client_sees_the_diff_and_approves_or_corrects_what_was_proposed() {
    let mut client = Client::new(commit(&local().0), NEWEST)
        .approve("pay")
        .correct("pay", json!({ "summary": "Change the port" }));
    let approved = client.call_tool("tool", json!({})).await;
    assert_eq!((approved.text(), &approved.questions[0].1["fields"]), ("Tidy on main", &details()));
    assert_eq!(client.call_tool("tool", json!({})).await.text(), "Change the port on main");
}

#[both_ways(start_paused = true)]
async fn the_page_of_a_review_marks_the_changed_words_above_its_inputs() {
    let dialogs = local().0;
    let mut wire = Wire::to(commit(&dialogs), NEWEST).await;
    let page = Browser::new(&dialogs).get(link(&wire.call(tool()).await)).await;
    assert_eq!((page.between("<del>", "<"), page.between("<ins>", "<")), (vec!["80"], vec!["8080"]));
    assert!(page.html.find("<ins>") < page.html.find("value=\"Tidy\""));
}
