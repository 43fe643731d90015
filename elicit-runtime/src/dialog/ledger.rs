//! The bookkeeping of one run of a handler: what has been answered, and what waits.

use std::collections::BTreeMap;

use super::digest::Digest;
use super::halt::Halt;
use super::state::{Entries, Entry, Link, Reply};
use crate::protocol::Request;

#[derive(Default)]
pub(super) struct Ledger {
    pub entries: Entries,
    /// The keys of this run.
    used: Vec<String>,
    /// The questions that wait for the next round, each with its request unless it waits only for a decision.
    pub parked: BTreeMap<String, Option<Request<()>>>,
    /// How many questions are busy with the store, and may yet park or resolve.
    pub in_flight: usize,
    /// The records of questions that no longer count.
    pub discarded: Vec<Link>,
    pub ended: bool,
}

impl Ledger {
    /// What is known of a question. If it has changed, that is nothing.
    pub(super) fn recall(&mut self, key: &str, digest: Digest, round: u32) -> Result<Entry, Halt> {
        if self.used.iter().any(|used| used == key) {
            return Err(Halt::misuse(
                "A handler used one key for two questions. Give each its own, also in a loop",
            ));
        }
        self.used.push(key.to_owned());
        match self.entries.get(key) {
            Some(entry) if entry.digest == digest => return Ok(entry.clone()),
            Some(_) => {
                tracing::warn!(key, "the question changed since it was asked, so it is asked again");
                self.discard_after(key, round);
                self.discarded.extend(self.entries.remove(key).and_then(|entry| entry.link));
            }
            None => {}
        }
        Ok(Entry::new(digest, round))
    }

    /// Forgets what earlier runs asked after this question, since that may have depended on its answer.
    pub(super) fn discard_after(&mut self, key: &str, round: u32) {
        let Some(asked) = self.entries.get(key).map(|entry| entry.round) else { return };
        let later = self.entries.extract_if(.., |_, entry| asked < entry.round && entry.round < round);
        self.discarded.extend(later.filter_map(|(_, entry)| entry.link));
    }

    pub(super) fn record(&mut self, key: &str, entry: &Entry) {
        self.entries.insert(key.to_owned(), entry.clone());
    }

    pub(super) fn has_asked(&self) -> bool {
        !self.used.is_empty()
    }

    /// Once every question in the handler is parked, gives the requests to send, and notes them as sent.
    pub(super) fn take_questions(&mut self) -> Option<Vec<(String, Request<()>)>> {
        if self.parked.is_empty() || self.in_flight > 0 {
            return None;
        }
        for (key, entry) in &mut self.entries {
            let parked = self.parked.get(key);
            if let Some(link) = &mut entry.link {
                link.awaited = parked.is_some();
            }
            if let Some(Some(_)) = parked {
                (entry.reply, entry.attempts) = (Reply::Due, entry.attempts.saturating_add(1));
            }
        }
        Some(
            std::mem::take(&mut self.parked)
                .into_iter()
                .filter_map(|(key, request)| Some((key, request?)))
                .collect(),
        )
    }
}
