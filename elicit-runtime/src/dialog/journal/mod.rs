//! The journal: all that a dialog has asked, and what came of it.
//!
//! It does no I/O and reads no clock. What it wants done in the store, it leaves as a [`Chore`]. In JSON, it is
//! part of a stored format.

mod decisions;
mod entry;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};

pub(crate) use decisions::{Decided, Evidence};
pub(crate) use entry::{Answer, Attempt, Entry, EntryKind, Link, Recorded, Standing, Stop, Subject};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::records::Fate;
use crate::staging::{self, DialogId};

const MOST_CHANGES: u8 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    /// Drawn at its first use.
    pub id: Option<[u8; 16]>,
    pub deadline_ms: u64,
    /// The caller's language at the first call, if the host named it.
    #[serde(default)]
    pub language: Option<String>,
    pub entries: BTreeMap<String, Entry>,
    /// The questions that the handler really waits on, in the order asked.
    pub awaited: Vec<String>,
    /// How many answers the handler has read.
    pub reads: u32,
    /// The records that were redeemed. Their pages are told how the dialog ends.
    pub redeemed: Vec<String>,
    /// Why the person denied, if they said.
    pub reason: Option<String>,
    /// It was somebody else who denied, or took their approval back.
    pub is_refused_by_approver: bool,
    /// How many decisions there have been, and those that the host has yet to hear of.
    #[serde(default)]
    pub decisions: u32,
    #[serde(default)]
    pub unaudited: VecDeque<Decided>,
    #[serde(skip)]
    pub is_audited: bool,
    /// Once set, this ends every question at once.
    #[serde(skip)]
    pub closed: Option<Stop>,
    #[serde(skip)]
    pub chores: Vec<Chore>,
}

/// Work for the store, on the record with this id.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Chore {
    Withdraw(String),
    Wipe(String),
    Report(String, Fate),
}

/// A mistake in a handler.
#[derive(Debug, PartialEq)]
pub(crate) enum Misuse {
    RepeatedKey,
    EverChanging,
}

/// Which of several waiting questions and steps goes on first: the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// An earlier run read this, so a `select!` takes the branch that it took then.
    Replay(u32),
    /// No "yes" is acted on ahead of a "no" that came with it.
    Refusal,
    NewStep,
    Fresh,
    /// The step lost to something that may still be replayed.
    Interrupted,
}

/// The handler's side.
impl Journal {
    pub(crate) fn id(&mut self) -> Result<DialogId, staging::Error> {
        let id = self.id.map_or_else(DialogId::random, |id| Ok(id.into()))?;
        self.id = Some(id.into());
        Ok(id)
    }

    /// Notes that this run has come to a question or a step. If a question has changed, its answers are forgotten.
    pub(crate) fn meet(&mut self, key: &str, subject: Subject) -> Result<&Entry, Misuse> {
        let mut fresh = Entry::new(subject, self.reads);
        match self.entries.get(key) {
            Some(known)
                if known.cursor.is_some()
                    || (known.subject.kind == EntryKind::Step) != (subject.kind == EntryKind::Step) =>
            {
                return Err(Misuse::RepeatedKey);
            }
            // A "no" stands, however the question is worded now.
            Some(known) if known.subject.digest != subject.digest && known.refusal().is_none() => {
                fresh.changes = known.changes + 1;
                if fresh.changes > MOST_CHANGES {
                    return Err(Misuse::EverChanging);
                }
                tracing::warn!(key, "the question changed since it was asked, so it is asked again");
                let read = known.answers.first().and_then(|first| first.read);
                self.forget(|name, entry| name == key || read.is_some_and(|read| entry.after > read));
            }
            _ => {}
        }
        let entry = self.entries.entry(key.to_owned()).or_insert(fresh);
        (entry.subject, entry.cursor) = (subject, Some(0));
        Ok(entry)
    }

    /// Whether there is an answer that this run has not read.
    pub(crate) fn has_answer(&self, key: &str) -> bool {
        self.entries.get(key).and_then(Entry::next).is_some()
    }

    /// Starts an attempt, unless one is open already.
    pub(crate) fn open(&mut self, key: &str, expires_ms: u64) {
        let expires_ms = expires_ms.min(self.deadline_ms);
        if let Some(entry) = self.entries.get_mut(key) {
            entry.open.get_or_insert(Attempt { expires_ms, sent_as: None, link: None });
        }
        if let Some(stop) = self.closed.clone() {
            self.end_attempt(key, Answer::Stopped(stop));
        }
    }

    /// For each key, when the handler may go on from it, or `None` while it has to wait.
    pub(crate) fn ranks(&self) -> impl Fn(&str) -> Option<Rank> {
        let (is_checked, may_step) = (self.is_checked(), self.skipped_refusal().is_none());
        move |key| {
            let entry = self.entries.get(key)?;
            match entry.next() {
                Some(Recorded { read: Some(place), .. }) => Some(Rank::Replay(*place)),
                Some(Recorded { answer: Answer::Stopped(Stop::Interrupted), .. }) => Some(Rank::Interrupted),
                Some(Recorded { answer: Answer::Stopped(_), .. }) => Some(Rank::Refusal),
                Some(_) => is_checked.then_some(Rank::Fresh),
                None => (entry.subject.kind == EntryKind::Step && may_step).then_some(Rank::NewStep),
            }
        }
    }

    /// Gives the next answer. Unless the handler may be restarted, the journal keeps none of its content.
    pub(crate) fn read(&mut self, key: &str, restarts: bool) -> Option<Answer> {
        let entry = self.entries.get_mut(key)?;
        let cursor = entry.cursor.as_mut()?;
        let recorded = entry.answers.get_mut(*cursor)?;
        *cursor += 1;
        if recorded.read.is_none() {
            recorded.read = Some(self.reads);
            self.reads += 1;
        }
        Some(if restarts {
            recorded.answer.clone()
        } else {
            std::mem::replace(&mut recorded.answer, Answer::Missing)
        })
    }

    /// Notes what is known of a step: [`Stop::Interrupted`] when it begins, and then its value.
    pub(crate) fn step(&mut self, key: &str, answer: Answer) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.answers = vec![Recorded { answer, read: None }];
        }
    }

    /// The handler has stopped waiting for a question, as under a timeout. Nobody should answer it now.
    pub(crate) fn abandon(&mut self, key: &str) {
        self.retire(key);
        // A refusal is owed a reading, unless it lost to another that this run has read.
        let has_read_one = |entry: &Entry| entry.refusal().is_some() && entry.next().is_none();
        let is_owed = self.entries.get(key).and_then(Entry::refusal).is_some()
            && !self.entries.values().any(has_read_one);
        if let Some(entry) =
            self.entries.get_mut(key).filter(|entry| !is_owed && entry.subject.kind != EntryKind::Step)
        {
            entry.abandoned_after.get_or_insert(self.reads);
            let unread = entry.take_unread();
            self.discard(unread);
        }
    }

    /// Whether the handler waits on a question that an earlier run gave up on, and after which that run took a
    /// step that this one has not come to. An answer now would have both ways taken.
    pub(crate) fn has_turned_back(&self) -> bool {
        let given_up = self.awaited.iter().filter_map(|key| self.entries.get(key)?.abandoned_after).min();
        let mut unmet = self.entries.values().filter(|entry| entry.cursor.is_none());
        given_up.is_some_and(|reads| {
            unmet.any(|entry| entry.subject.kind == EntryKind::Step && entry.after >= reads)
        })
    }

    /// A refusal that this run has not read. No new step begins while there is one.
    pub(crate) fn skipped_refusal(&self) -> Option<&Stop> {
        self.entries.values().filter(|entry| entry.next().is_some()).find_map(Entry::refusal)
    }

    /// A refusal that ends the dialog with no further run, since that run might not come to its question.
    pub(crate) fn final_refusal(&self) -> Option<&Stop> {
        let is_new = |entry: &&Entry| entry.answers.last().is_some_and(|last| last.read.is_none());
        self.entries.values().filter(|entry| !entry.subject.optional).filter(is_new).find_map(Entry::refusal)
    }

    /// Forgets the questions that this run cannot come to before it has a new answer, since theirs must not cover that.
    pub(crate) fn forget_unreached(&mut self) {
        self.forget(|_, _| true);
    }

    /// Forgets some of the questions that this run has not met. Steps and refusals are never forgotten.
    fn forget(&mut self, unwanted: impl Fn(&str, &Entry) -> bool) {
        let may_go = |entry: &Entry| {
            entry.cursor.is_none() && entry.subject.kind != EntryKind::Step && entry.refusal().is_none()
        };
        let keys = self.entries.iter().filter(|(key, entry)| may_go(entry) && unwanted(key, entry));
        for key in keys.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            self.retire(&key);
            let answers = self.entries.remove(&key).map(|entry| entry.answers);
            self.discard(answers.unwrap_or_default());
        }
    }

    /// Has the pages of these answers say that nothing came of them.
    fn discard(&mut self, answers: impl IntoIterator<Item = Recorded>) {
        for recorded in answers {
            if let Answer::Approved { record, .. } = recorded.answer {
                self.redeemed.retain(|redeemed| *redeemed != record);
                self.chores.push(Chore::Report(record, Fate::Unused));
            }
        }
    }
}

/// The person's side.
impl Journal {
    pub(crate) fn attempt(&mut self, key: &str) -> Option<&mut Attempt> {
        self.entries.get_mut(key)?.open.as_mut()
    }

    pub(crate) fn link(&mut self, key: &str) -> Option<&mut Link> {
        self.attempt(key)?.link.as_mut()
    }

    /// The awaited questions that have no answer yet.
    pub(crate) fn unanswered(&self) -> impl Iterator<Item = (&str, &Attempt)> {
        self.awaited.iter().filter_map(|key| Some((&**key, self.entries.get(key)?.open.as_ref()?)))
    }

    /// Whether no page can hold a "no" that the journal has not heard of.
    fn is_checked(&self) -> bool {
        self.unanswered().flat_map(|(_, attempt)| &attempt.link).all(|link| link.checked)
    }

    /// Whether a run of the handler could do more than wait for decisions on pages.
    pub(crate) fn needs_a_run(&self) -> bool {
        let links = self.unanswered().filter(|(_, attempt)| attempt.link.is_some()).count();
        (links == 0 || links < self.awaited.len()) && self.is_checked()
    }

    /// Ends a question's open attempt. Without one, the answer is too late and is ignored.
    pub(crate) fn record(&mut self, key: &str, answer: Answer) {
        self.note_decision(key, &answer);
        self.end_attempt(key, answer);
    }

    fn end_attempt(&mut self, key: &str, mut answer: Answer) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        let Some(attempt) = &mut entry.open else { return };
        match (entry.subject.kind, &answer) {
            (EntryKind::Confirmation, Answer::Content(content)) if content["confirm"] == "no" => {
                answer = Answer::Stopped(Stop::Declined);
            }
            // A handler need not know that its form was on a page.
            (EntryKind::Form | EntryKind::Confirmation, Answer::Stopped(Stop::Denied)) => {
                answer = Answer::Stopped(Stop::Declined)
            }
            (EntryKind::Link, Answer::Stopped(Stop::Denied | Stop::Expired)) => attempt.link = None,
            (_, Answer::Approved { record, .. }) => {
                self.redeemed.push(record.clone());
                let link = attempt.link.take().filter(|link| link.holds_answer);
                self.chores.extend(link.map(|link| Chore::Wipe(link.record)));
            }
            _ => {}
        }
        entry.answers.push(Recorded { answer, read: None });
        self.retire(key);
    }

    /// Takes what the client made of a question. For a link, that says only whether to wait.
    pub(crate) fn hear(&mut self, key: &str, answer: Answer) {
        let Some(link) = self.link(key) else { return self.record(key, answer) };
        link.checked = false;
        link.standing = match answer {
            Answer::Content(_) => Standing::Consented,
            Answer::Stopped(stop) => Standing::Doubted(Some(stop)),
            Answer::Unshown => {
                link.requests = u8::MAX;
                Standing::Doubted(None)
            }
            _ => Standing::Doubted(None),
        };
    }

    /// Takes a later call's responses to the questions that the last round sent, and ignores every other.
    pub(crate) fn take_responses(&mut self, mut responses: BTreeMap<String, Value>) {
        for key in self.open_keys() {
            self.link(&key).into_iter().for_each(|link| link.checked = false);
            if let Some(sent_as) = self.attempt(&key).and_then(|attempt| attempt.sent_as.take()) {
                let result = responses.remove(&sent_as).or_else(|| responses.remove(&key));
                self.hear(&key, result.map_or(Answer::Missing, Answer::of));
            }
        }
    }

    /// Stops the forms whose time is over. A link's own record says when its time is.
    pub(crate) fn expire(&mut self, now_ms: u64) {
        if now_ms >= self.deadline_ms {
            return self.close(Stop::TimedOut);
        }
        let late =
            self.unanswered().filter(|(_, attempt)| attempt.link.is_none() && attempt.expires_ms <= now_ms);
        for key in late.map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
            self.record(&key, Answer::Stopped(Stop::TimedOut));
        }
    }

    /// Stops every question, also those still to come.
    pub(crate) fn close(&mut self, stop: Stop) {
        for key in self.open_keys() {
            self.end_attempt(&key, Answer::Stopped(stop.clone()));
        }
        self.closed.get_or_insert(stop);
    }

    /// The dialog is over. Nothing is left of it but chores.
    pub(crate) fn end(&mut self, fate: Fate) {
        self.close(Stop::Cancelled);
        for mut entry in std::mem::take(&mut self.entries).into_values() {
            self.discard(entry.take_unread());
        }
        self.chores.extend(self.redeemed.drain(..).map(|record| Chore::Report(record, fate)));
        self.awaited.clear();
    }

    fn open_keys(&self) -> Vec<String> {
        self.entries.iter().filter(|(_, entry)| entry.open.is_some()).map(|(key, _)| key.clone()).collect()
    }

    /// Closes a question's open attempt. This is the one place where a link is withdrawn.
    fn retire(&mut self, key: &str) {
        let link = self.entries.get_mut(key).and_then(|entry| entry.open.take()?.link);
        self.chores.extend(link.map(|link| Chore::Withdraw(link.record)));
    }
}
