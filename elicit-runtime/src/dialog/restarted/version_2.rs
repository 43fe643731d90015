//! Reads the note of a dialog that format version 2 saved, by rewriting its JSON as today's.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::staging::random;

/// `is_under_binding` says that identical calls could find the dialog.
pub(super) fn read<T: DeserializeOwned>(text: &[u8], is_under_binding: bool) -> Option<T> {
    let old: Value = serde_json::from_slice(text).ok()?;
    let header = json!({ "language": old["Resting"]["journal"]["language"], "newest_call": 0 });
    let new = if let Some(since_ms) = old["Running"].get("since_ms") {
        let running = json!({ "runner": 0, "alive_ms": since_ms, "is_shared": is_under_binding, "is_cancelled": false, "records": [] });
        json!({ "Running3": [header, running] })
    } else {
        let (journal, turns) = (&old["Resting"]["journal"], old["Resting"].get("turns")?);
        json!({ "Resting3": [header, dialog(journal, turns, is_under_binding)?, replay(journal)] })
    };
    serde_json::from_value(new).ok()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn entries(journal: &Value) -> impl Iterator<Item = (&String, &Value)> {
    journal["entries"].as_object().into_iter().flatten()
}

fn is_step(entry: &Value) -> bool {
    entry["subject"]["kind"] == "Step"
}

fn or(value: &Value, default: Value) -> Value {
    if value.is_null() { default } else { value.clone() }
}

/// The answers that the handler has read, and its steps.
fn replay(journal: &Value) -> Value {
    let last_step = entries(journal)
        .filter(|(_, entry)| is_step(entry))
        .filter_map(|(_, entry)| entry["after"].as_u64())
        .max();
    let entry = |old: &Value| {
        let read = items(&old["answers"]).filter(|it| is_step(old) || !it["read"].is_null());
        let answers: Vec<_> =
            read.map(|it| json!([or(&it["read"], u32::MAX.into()), it["answer"]])).collect();
        json!({
            "subject": (!is_step(old)).then_some(&old["subject"]),
            "is_acted_on": answers.last().is_some_and(|last| last[0].as_u64() < last_step),
            "answers": answers,
            "after": old["after"],
            "abandoned_after": old["abandoned_after"],
            "changes": old["changes"],
        })
    };
    let entries: Map<_, _> = entries(journal).map(|(key, old)| (key.clone(), entry(old))).collect();
    json!({ "entries": entries, "reads": or(&journal["reads"], 0.into()) })
}

/// The core's state. Version 2 has no journal once the dialog has ended.
fn dialog(journal: &Value, turns: &Value, is_shared: bool) -> Option<Value> {
    let mut questions: Vec<_> =
        entries(journal).filter_map(|(key, entry)| question(key, entry, journal)).collect();
    questions.sort_by_key(|question| items(&journal["awaited"]).position(|key| *key == question["key"]));
    let is_unread =
        |record: &&Value| questions.iter().any(|it| it["answer"]["Approved"]["record"] == **record);
    let has_refusal = !journal["reason"].is_null() || journal["is_refused_by_approver"] == true;
    let refusal = json!({ "action": "the request", "is_by_approver": journal["is_refused_by_approver"], "reason": journal["reason"] });
    let told = items(&turns["past"]).map(|turn| &turn["reply"]).last().unwrap_or(&Value::Null);
    let output = or(&turns["ending"]["Output"], told["Output"].clone());
    let ending = json!({ "output": output, "ended": {}, "is_heard": turns["ending"].is_null() });
    let past = items(&turns["past"])
        .map(|turn| Some(json!({ "secret": turn["secret"], "reply": reply(&turn["reply"])? })));
    let id = serde_json::from_value::<[u8; 16]>(journal["id"].clone()).unwrap_or_default();
    Some(json!({
        "seed": { "id": hex::encode(id), "name": turns["dialog"], "secret": hex::encode(random::<32>().ok()?) },
        "drawn": 0,
        "deadline_ms": or(&journal["deadline_ms"], 0.into()),
        "has_answers": true,
        "redeemed": items(&journal["redeemed"]).filter(|record| !is_unread(record)).collect::<Vec<_>>(),
        "questions": questions,
        "refusals": Vec::from_iter(has_refusal.then_some(refusal)),
        "decisions": { "count": or(&journal["decisions"], 0.into()), "unaudited": or(&journal["unaudited"], json!([])) },
        "turns": { "past": past.collect::<Option<Vec<_>>>()?, "open": turns["open"], "rounds": turns["rounds"] },
        "shared_from_ms": is_shared.then_some(0),
        "has_claim": is_shared,
        "ending": journal.is_null().then_some(ending),
        "updates": [],
    }))
}

/// An entry that is open, or has an answer that the handler has not read.
fn question(key: &str, entry: &Value, journal: &Value) -> Option<Value> {
    let (open, link) = (&entry["open"], &entry["open"]["link"]);
    let unread = items(&entry["answers"]).find(|it| !is_step(entry) && it["read"].is_null());
    let progress = link["standing"]
        .get("Doubted")
        .map_or_else(|| link["standing"].clone(), |stop| json!({ "Unconfirmed": stop }));
    let link = (!link.is_null()).then(|| json!({
        "page": { "record": link["record"], "action": link["action"], "is_for_others": link["is_for_others"] == true },
        "holds_answer": link["holds_answer"],
        "progress": progress,
        "requests": link["requests"],
        "attention": 0,
    }));
    (!open.is_null() || unread.is_some()).then(|| {
        json!({
            "key": key,
            "kind": entry["subject"]["kind"],
            "expires_ms": or(&open["expires_ms"], journal["deadline_ms"].clone()),
            "is_awaited": items(&journal["awaited"]).any(|awaited| awaited == key),
            "sent_as": open["sent_as"],
            "link": link,
            "answer": unread.map(|it| &it["answer"]),
            "evidence": entry["evidence"],
        })
    })
}

fn reply(old: &Value) -> Option<Value> {
    let page = |url: &Value, action: &Value| {
        Some(json!({ "record": url.as_str()?.rsplit('/').next()?, "action": action, "is_for_others": false }))
    };
    let request = |pair: &Value| match pair[1].get("Link") {
        Some(link) => Some(json!([pair[0], { "Link": page(&link["url"], &link["message"])? }])),
        None => Some(json!([pair[0], { "StoredForm": pair[1]["Form"] }])),
    };
    Some(if let Some(round) = old.get("Round") {
        let turn = hex::encode(crate::dialog::state::State::read(round["state"].as_str()?)?.turn);
        json!({ "Round": { "requests": items(&round["requests"]).map(request).collect::<Option<Vec<_>>>()?, "turn": turn } })
    } else if let Some(told) = old.get("CallAgain") {
        let links = items(&told["links"]).map(|pair| Some(json!([pair[0], page(&pair[1], &pair[0])?])));
        json!({ "CallAgain": links.collect::<Option<Vec<_>>>()? })
    } else if old == "MovedOn" {
        json!("Superseded")
    } else {
        json!({ "Ended": null })
    })
}
