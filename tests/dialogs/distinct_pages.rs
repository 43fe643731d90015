//! Two different values never give the same page.

use std::collections::HashMap;

use elicit_runtime::Diff;
use elicit_runtime::staging::Fields;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::server::{local, me};

/// Few enough that values often differ in one piece, and each easy to mistake for another or for a word of the page.
const PIECES: [&str; 24] = [
    "a", "1", " ", "\n", "\r", "\t", "\u{A0}", "\u{2003}", "\u{200B}", "\u{202E}", "\u{FEFF}", "\0", "é",
    "e\u{301}", "א", "␣", "↵", "U+200B", "\"", "“", "true", "Yes", "no value", ";",
];

fn text(dice: &mut Rng) -> String {
    (0..dice.usize(..4)).map(|_| PIECES[dice.usize(..PIECES.len())]).collect()
}

fn value(dice: &mut Rng, depth: u8) -> Value {
    match dice.u8(..if depth == 0 { 5 } else { 8 }) {
        0 => dice.choice([json!(null), json!(true), json!(false), json!(1), json!(1.0), json!(11)]).unwrap(),
        1..5 => text(dice).into(),
        5 => json!(Diff::new(text(dice), text(dice))),
        6 => (0..dice.usize(..3)).map(|_| value(dice, depth - 1)).collect(),
        _ => (0..dice.usize(..3))
            .map(|_| (dice.choice(["", "1", "a", "a "]).unwrap(), value(dice, depth - 1)))
            .collect(),
    }
}

/// The markup without what the eye misses. Only a mark can tell those characters apart.
fn as_seen(html: &str) -> String {
    let html = html.replace(['\n', '\r', '\0', '\u{200B}', '\u{202E}', '\u{FEFF}'], "");
    let html = html.replace(['\t', '\u{A0}', '\u{2003}'], " ").replace("e\u{301}", "é");
    html.split("</bdi>").map(str::trim_end).collect::<Vec<_>>().join("</bdi>")
}

#[tokio::test]
async fn two_different_values_never_give_the_same_page() {
    let (mut dice, mut pages) = (Rng::with_seed(7), HashMap::new());
    for _ in 0..60 {
        let (dialogs, staging) = local();
        let browser = Browser::new(&dialogs);
        for value in (0..100).map(|_| value(&mut dice, 2)) {
            let fields = Fields::new(&json!({ "value": value })).unwrap();
            let page =
                browser.get(staging.stage_approval(&me(), "Store", fields).await.unwrap().id.as_str()).await;
            let seen = as_seen(page.between("</h1>", "<p class=\"note\">")[0]);
            assert_eq!(*pages.entry(seen).or_insert_with(|| value.clone()), value);
        }
    }
    assert!(pages.len() > 2000, "only {} values differed", pages.len());
}
