//! The catalogue, in clients and on pages.

use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::Request;
use elicit_runtime::language::{Catalogue, CatalogueError};
use elicit_runtime::{Ask, Dialogs};
use serde_json::{Value, json};

use crate::browser::{Browser, Page};
use crate::server::{Count, Server, link, local, table};
use crate::wire::{NEWEST, Wire, accept, text, tool, yes};

async fn page_for(dialogs: &Dialogs, languages: &str) -> Page {
    // An identical call would take over an earlier case's dialog, which keeps its language.
    let dialogs = &dialogs.clone().staging(local().1);
    let mut wire = Wire::to(Server::payment(dialogs), NEWEST).await;
    let request = Request::get("/").header("cookie", "me").header("accept-language", languages);
    Browser::new(dialogs).send(request, link(&wire.call(tool()).await), String::new()).await
}

fn approve_button(page: &Page) -> &str {
    page.between("class=\"primary\">", "<")[0]
}

#[test]
fn no_language_lacks_a_message() {
    let catalogue = Catalogue::default();
    assert_eq!(catalogue.languages().collect::<Vec<_>>(), ["en", "de", "es", "fr", "ja", "zh"]);
    for language in catalogue.languages() {
        assert_eq!(catalogue.missing(&language).unwrap(), [""; 0], "{language}");
    }
    let begun = catalogue.messages("nl", "approve = Goedkeuren").unwrap().missing("nl").unwrap();
    assert!(begun.contains(&"deny") && !begun.contains(&"approve"));
}

#[both_ways]
async fn a_page_follows_the_browser_unless_the_host_names_the_callers_language() {
    let dialogs = local().0;
    let (french, unknown) = ("fr-CA".to_owned(), "tlh".to_owned());
    let in_french = dialogs.clone().language(move |_| Some(french.clone()));
    let in_unknown = dialogs.clone().language(move |_| Some(unknown.clone()));
    let german_only = dialogs.clone().catalogue(Catalogue::default().only(["de"]).unwrap());
    for (dialogs, languages, button) in [
        (&dialogs, "de-AT,de;q=0.9,en;q=0.8", "Genehmigen"),
        (&dialogs, "nl, es-419;q=0.5", "Aprobar"),
        (&dialogs, "ja", "承認"),
        (&dialogs, "zh-Hans-CN", "批准"),
        (&dialogs, "*;;, <b>", "Approve"),
        (&in_french, "de", "Approuver"),
        (&in_unknown, "de", "Genehmigen"),
        (&german_only, "en", "Genehmigen"),
    ] {
        assert_eq!(approve_button(&page_for(dialogs, languages).await), button, "{languages}");
    }
}

#[both_ways]
async fn a_host_adds_and_replaces_messages_which_stay_text() {
    let catalogue = Catalogue::default()
        .phrases("de", [("Pay the bill", "<b>Zahlen"), ("Amount", "Betrag"), ("120.5", "0")])
        .and_then(|catalogue| catalogue.messages("de-CH", "approve = <b>Bewilligen"))
        .and_then(|catalogue| catalogue.messages("he", "approve = אישור"))
        .unwrap();
    let dialogs = local().0.catalogue(catalogue);
    let swiss = page_for(&dialogs, "de-CH").await;
    assert!(approve_button(&swiss) == "&#60;b&#62;Bewilligen" && swiss.html.contains(">Ablehnen<"));
    let hebrew = page_for(&dialogs, "he").await;
    assert!(hebrew.html.contains("lang=\"he\" dir=\"rtl\"") && hebrew.html.contains(">Deny<"));
    for page in [page_for(&dialogs, "de").await, swiss] {
        assert_eq!(page.texts("<h1>", "</h1>"), ["&#60;b&#62;Zahlen"]);
        assert_eq!(page.texts("<dl>", "</dl>"), ["Betrag120.5"]);
    }
}

#[test]
fn a_translation_that_cannot_work_is_refused_at_the_start() {
    let refusal = |language, messages| Catalogue::default().messages(language, messages).unwrap_err();
    assert_eq!(refusal("not a tag", ""), CatalogueError::BadTag("not a tag".into()));
    for broken in ["yes = Ja\nno = {", "yes = Já\nno = { \"\\u0é\" }", "yes = 是\nno = { \"\\U是\" }"] {
        assert!(matches!(refusal("nl", broken), CatalogueError::Syntax { line: 2, .. }), "{broken}");
    }
    assert_eq!(refusal("nl", "aprove = Ja"), CatalogueError::UnknownMessage("aprove".into()));
    for broken in ["required = { $veld } is verplicht", "yes = { yes }", "yes = { -missing }"] {
        assert!(matches!(refusal("nl", broken), CatalogueError::BadMessage { .. }), "{broken}");
    }
    assert_eq!(Catalogue::default().only(["nl"]).unwrap_err(), CatalogueError::UnknownLanguage("nl".into()));
}

#[both_ways]
async fn a_clients_forms_are_in_the_language_of_the_dialogs_first_call() {
    let phrases = [("Who is coming?", "Wer kommt?"), ("Guests", "Gäste")];
    let dialogs = local().0;
    let called = AtomicBool::new(false);
    let dialogs = dialogs
        .catalogue(Catalogue::default().phrases("de", phrases).unwrap())
        .language(move |_| Some(if called.swap(true, Ordering::SeqCst) { "fr" } else { "de" }.to_owned()));
    let answers = [table("A", 13), table("A", 2), accept(json!({ "confirm": "maybe" })), yes()];
    let dialog = Wire::to(Server::booking(&dialogs), NEWEST).await.script(answers).await;
    let [first, again, confirmation, confirmation_again]: [Value; 4] = dialog.questions.try_into().unwrap();
    assert_eq!(first["requestedSchema"]["properties"]["guests"]["title"], "Gäste");
    assert_eq!(
        again["message"],
        "Wer kommt?\n\nBitte korrigieren Sie Folgendes: „Gäste“ darf höchstens 12 sein."
    );
    assert_eq!(
        confirmation["requestedSchema"]["properties"]["confirm"],
        json!({ "type": "string", "title": "Fortfahren?", "enum": ["no", "yes"], "enumNames": ["Nein", "Ja"] })
    );
    assert_eq!(confirmation_again["message"], "Book it?\n\nBitte wählen Sie Ja oder Nein.");
    assert_eq!(text(&dialog.end), "A for 2");
}

#[both_ways]
async fn a_correction_in_a_right_to_left_language_has_no_marks_spelled_out() {
    let messages = "please-correct = נא לתקן: { $problems }.\ntoo-large = { $field } לכל היותר { $limit }";
    let catalogue = Catalogue::default().messages("he", messages).unwrap().only(["he"]).unwrap();
    let mut wire = Wire::to(Server::booking(&local().0.catalogue(catalogue)), NEWEST).await;
    let dialog = wire.script([table("A", 13), table("A", 2), yes()]).await;
    assert_eq!(dialog.questions[1]["message"], "Who is coming?\n\nנא לתקן: Guests לכל היותר 12.");
}

#[both_ways]
async fn a_handler_can_ask_for_the_language_and_the_model_still_reads_english() {
    let dialogs = local().0.language(|_| Some("ja-JP".to_owned()));
    let server = Server::new(&dialogs, async |ask: Ask, _: Count| ask.language());
    assert_eq!(text(&Wire::to(server, NEWEST).await.call(tool()).await), "ja");
    let dialog = Wire::to(Server::booking(&dialogs), NEWEST).await.script(vec![table("A", 13); 3]).await;
    assert!(text(&dialog.end).ends_with("`guests` must be at most 12."));
}
