//! The bookkeeping of one run of a handler: what has been answered, and what waits.

use super::digest::Digest;
use super::halt::Halt;
use super::refill::Filled;
use super::state::{Entries, Entry, Link, Reply};
use crate::protocol::Request;

const MOST_CHANGES: u8 = 2;

#[derive(Default)]
pub(super) struct Ledger {
    pub entries: Entries,
    /// The keys of this run.
    used: Vec<String>,
    /// The questions that wait for the next round, each with its request unless it waits only for a decision.
    pub parked: Vec<(String, Option<Request<()>>)>,
    /// How many questions are busy with the store, and may yet park or resolve.
    pub in_flight: usize,
    /// The records of questions that no longer count.
    pub discarded: Vec<Link>,
    pub ended: bool,
}

fn find<'a, T>(items: &'a mut [(String, T)], key: &str) -> Option<&'a mut T> {
    items.iter_mut().find_map(|(name, item)| (name == key).then_some(item))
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
        let changes = match find(&mut self.entries, key) {
            None => 0,
            Some(entry) if entry.digest == digest => return Ok(entry.clone()),
            Some(entry) => entry.changes + 1,
        };
        if changes > MOST_CHANGES {
            return Err(Halt::misuse(
                "A question changes in every round, so no answer can count. Keep the time and random values out of it",
            ));
        } else if changes > 0 {
            tracing::warn!(key, "the question changed since it was asked, so it is asked again");
            self.discard_after(key, round);
            self.discard(|name, _| name == key);
        }
        Ok(Entry {
            digest,
            round,
            changes,
            attempts: 0,
            reply: Reply::Unasked,
            filled: Filled::default(),
            link: None,
        })
    }

    /// Forgets what earlier runs asked after this question, since that may have depended on its answer.
    pub(super) fn discard_after(&mut self, key: &str, round: u32) {
        if let Some(asked) = find(&mut self.entries, key).map(|entry| entry.round) {
            self.discard(|_, entry| asked < entry.round && entry.round < round);
        }
    }

    /// Forgets some questions, and notes their records for withdrawal.
    fn discard(&mut self, unwanted: impl Fn(&str, &Entry) -> bool) {
        let gone = self.entries.extract_if(.., |(key, entry)| unwanted(key, entry));
        self.discarded.extend(gone.filter_map(|(_, entry)| entry.link));
    }

    pub(super) fn record(&mut self, key: &str, entry: &Entry) {
        match find(&mut self.entries, key) {
            Some(recorded) => recorded.clone_from(entry),
            None => self.entries.push((key.to_owned(), entry.clone())),
        }
    }

    pub(super) fn has_asked(&self) -> bool {
        !self.used.is_empty()
    }

    /// Whether the handler has questions, and all of them are parked.
    pub(super) fn is_stalled(&self) -> bool {
        !self.parked.is_empty() && self.in_flight == 0
    }

    /// Whether an earlier run asked something that this one has not come to.
    pub(super) fn has_unreached(&self) -> bool {
        self.entries.iter().any(|(key, _)| !self.used.contains(key))
    }

    /// Gives the requests to send, notes them as sent, and forgets the questions that were not reached.
    pub(super) fn take_questions(&mut self) -> Vec<(String, Request<()>)> {
        let unreached = self.entries.extract_if(.., |(key, _)| !self.used.contains(key));
        self.discarded.extend(unreached.filter_map(|(_, entry)| entry.link));
        for (key, entry) in &mut self.entries {
            let parked = find(&mut self.parked, key);
            if let Some(link) = &mut entry.link {
                link.awaited = parked.is_some();
            }
            if let Some(Some(_)) = parked {
                (entry.reply, entry.attempts) = (Reply::Due, entry.attempts.saturating_add(1));
            }
        }
        std::mem::take(&mut self.parked)
            .into_iter()
            .filter_map(|(key, request)| Some((key, request?)))
            .collect()
    }
}
