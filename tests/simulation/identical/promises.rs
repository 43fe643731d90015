//! What has to hold whenever all calls have ended.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::Principal;
use serde_json::Value;
use tokio::time::Instant;

use super::shop::{Process, Shop};
use crate::adapter::Ended;
use crate::check;

/// A reply that reached the client.
pub(super) struct Heard {
    pub outcome: Outcome<Ended>,
    pub links: Vec<String>,
    pub sent: Instant,
    pub has_state: bool,
}

pub(super) struct Promises {
    shop: Arc<Shop>,
    /// The dialogs whose ending a call has heard, and whether that was a call with no state.
    finished: BTreeMap<String, bool>,
}

impl Promises {
    pub(super) fn new(shop: &Arc<Shop>) -> Self {
        Self { shop: Arc::clone(shop), finished: BTreeMap::new() }
    }

    /// `heard` has the replies to the last `calls` calls, which were open at about the same time.
    pub(super) async fn check(
        &mut self,
        heard: &[Heard],
        calls: usize,
        process: &Process,
    ) -> Result<(), String> {
        self.check_effects()?;
        for heard in heard {
            self.note_links(&heard.links).await;
            self.check_reply(heard, calls)?;
        }
        let (links, mut open) = (self.shop.links.lock().unwrap().clone(), BTreeSet::new());
        for (record, dialog) in &links {
            let is_armed = self.check_page(&process.page(record).await, dialog)?
                || self.shop.staging().resolve(record, &Principal::local()).await.is_ok();
            let is_finished = self.finished.contains_key(dialog);
            check(!(is_armed && is_finished), "an approval was left armed behind a finished call")?;
            open.extend(is_armed.then_some(dialog));
        }
        check(open.len() < 2, "identical calls had two open requests")
    }

    async fn note_links(&self, records: &[String]) {
        for record in records {
            if let Ok(content) = self.shop.staging().resolve(record, &Principal::local()).await {
                let dialog = content.fields.parse::<Value>().unwrap()["dialog"].as_str().unwrap().to_owned();
                self.shop.links.lock().unwrap().insert(record.clone(), dialog);
            }
        }
    }

    fn check_effects(&self) -> Result<(), String> {
        let effects = self.shop.effects.lock().unwrap();
        let dialogs: BTreeSet<_> = effects.iter().map(|effect| &effect.dialog).collect();
        check(dialogs.len() == effects.len(), "an effect ran twice")?;
        check(effects.iter().all(|effect| effect.had_a_listener), "an effect began with no call to hear it")
    }

    /// Whether the dialog's effect has begun, and when it has ended.
    fn effect(&self, dialog: &str) -> (bool, Option<Instant>) {
        let effects = self.shop.effects.lock().unwrap();
        let effect = effects.iter().find(|effect| effect.dialog == dialog);
        (effect.is_some(), effect.and_then(|effect| effect.ended))
    }

    fn check_reply(&mut self, heard: &Heard, calls: usize) -> Result<(), String> {
        let Outcome::Done { output: Ended(Ok(text) | Err(text)), .. } = &heard.outcome else { return Ok(()) };
        check(
            calls > 1 || heard.has_state || !text.contains("a later call"),
            "a reply told of a call that there was not",
        )?;
        let (word, dialog) = text.lines().next().unwrap().split_once(' ').unwrap();
        let (has_begun, ended) = self.effect(dialog);
        match word {
            "paid" => check(ended.is_some(), "a reply told of an effect that there was not")?,
            "refused" => check(!has_begun, "a reply denied an effect")?,
            _ => return Ok(()),
        }
        // A call with a state is the earlier request itself.
        let was_told = self.finished.entry(dialog.to_owned()).or_default();
        if !heard.has_state {
            check(!std::mem::replace(was_told, true), "two calls were told of one ending")?;
            let is_marked = text.contains("This call ran nothing");
            let is_earlier = ended.is_some_and(|ended| ended < heard.sent);
            check(is_marked || !is_earlier, "a reply passed an earlier outcome off as its own")?;
        }
        Ok(())
    }

    /// Gives whether the page is open, or is approved and waits for a call.
    fn check_page(&self, html: &str, dialog: &str) -> Result<bool, String> {
        let heading = html.split("<h1>").nth(1).unwrap().split("</h1>").next().unwrap();
        let (has_begun, ended) = self.effect(dialog);
        match heading {
            "Carried out" => check(ended.is_some(), "a page told of an effect that there was not")?,
            "In progress" => check(!self.finished.contains_key(dialog), "a page kept an ending back")?,
            "This did not finish" => check(ended.is_none(), "a page denied an effect")?,
            "The outcome is not known" | "This link is not known" => {}
            _ => check(!has_begun, "a page denied an effect")?,
        }
        Ok(heading == "Waiting for your assistant" || html.contains("name=\"token\""))
    }
}
