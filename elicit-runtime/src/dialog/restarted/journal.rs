//! What earlier runs of a handler have read, and its replay. In JSON, [`Journal`] is part of a stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dialog::core::{Answer, Event, QuestionKind, Stop};
use crate::dialog::halt::Halt;
use crate::dialog::handler::Ending;
use crate::dialog::owner::Owner;
use crate::dialog::run::{Change, Subject};

const MOST_CHANGES: u8 = 2;

const TURNED_BACK: &str = "The handler was restarted and came back to a question that it had given up on, so the call was stopped. Its steps so far stay done. This is the server's fault.";
const CHANGED_AFTER_A_STEP: &str = "A request has changed since it was approved, and a step has already run after that approval, so the call was stopped. Its steps so far stay done. This is the server's fault.";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal {
    entries: BTreeMap<String, Entry>,
    /// How many answers the handler has read.
    reads: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    /// A step has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<Subject>,
    /// One for each attempt that is over, with its place among all the answers that the handler has read.
    answers: Vec<(u32, Answer)>,
    /// How many answers the handler had read when it first came to this.
    after: u32,
    /// The same, when it first stopped waiting for the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    abandoned_after: Option<u32>,
    /// How often the question under this key has been another.
    #[serde(skip_serializing_if = "is_default")]
    changes: u8,
    /// A step has begun since its answer was read, and may have acted on that.
    #[serde(skip_serializing_if = "is_default")]
    is_acted_on: bool,
    /// How many of `answers` this run has read, once it has come to the entry.
    #[serde(skip)]
    cursor: Option<usize>,
    /// No earlier run has asked this.
    #[serde(skip)]
    is_new: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The place of a step that has begun and has no value. It lost to something else, which is replayed first.
const INTERRUPTED: u32 = u32::MAX;

impl Entry {
    fn next(&self) -> Option<&(u32, Answer)> {
        self.answers.get(self.cursor.unwrap_or(0))
    }

    fn is_step(&self) -> bool {
        self.subject.is_none()
    }

    /// What ended the question, if it was anything but an answer.
    fn refusal(&self) -> Option<&Stop> {
        self.answers.last()?.1.stop().filter(|_| !self.is_step())
    }
}

/// How a run has come to its end.
pub(super) enum RunEnding {
    Returned(Ending),
    /// The handler must not go on.
    Stopped(Stop),
}

impl Journal {
    /// A refusal that ends the dialog with no further run, since that run might not come to its question.
    pub(super) fn final_refusal(&self, owner: &Owner) -> Option<Stop> {
        let is_optional =
            |key| self.entries.get(key).and_then(|entry| entry.subject).is_some_and(|it| it.optional);
        owner
            .dialog()
            .unread()
            .filter(|(key, _)| !is_optional(*key))
            .find_map(|(_, answer)| answer.stop().cloned())
    }

    /// Keeps an answer that the handler is about to read for the first time.
    pub(super) fn record(&mut self, key: &str, answer: Answer) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.answers.push((self.reads, answer));
            entry.cursor = Some(entry.answers.len());
            self.reads += 1;
        }
    }

    /// Polls the handler and replays what it asks, until it has ended or waits on something that only the core can give.
    pub(super) fn replay(&mut self, owner: &mut Owner) -> Option<RunEnding> {
        loop {
            if let Some(ending) = owner.settle() {
                // An approval that lost a `select!` just now was never acted on.
                for change in owner.run.take_changes() {
                    if let Change::Dropped { unread: Some(_), .. } = change {
                        owner.pass_on(change);
                    }
                }
                return Some(RunEnding::Returned(ending));
            }
            let mut is_settled = true;
            for change in owner.run.take_changes() {
                match self.follow(change, owner) {
                    Ok(was_waiting) => is_settled &= was_waiting,
                    Err(stop) => return Some(RunEnding::Stopped(stop)),
                }
            }
            let awaited = owner.run.waiters.awaited();
            if is_settled && !self.release_next(&awaited, owner) {
                return self.report_waiting(awaited, owner).err().map(RunEnding::Stopped);
            }
        }
    }

    /// Takes one change of the handler's. Gives false if the handler has been given an error, and has to be polled again.
    fn follow(&mut self, change: Change, owner: &mut Owner) -> Result<bool, Stop> {
        let (key, subject) = match &change {
            Change::Asked { key, subject, .. } => (key, Some(*subject)),
            Change::StepWanted(key) => (key, None),
            Change::StepEnded(key, result) => {
                self.entries.get_mut(key).into_iter().for_each(|entry| entry.answers.clear());
                self.record(key, Answer::Stepped(result.clone()));
                return Ok(true);
            }
            Change::Dropped { key, unread } => {
                return Ok(!self.abandon(key, unread.is_some(), owner) || owner.pass_on(change));
            }
        };
        if let Err(misuse) = self.meet(key, subject, owner)? {
            owner.run.waiters.release(key, Err(misuse));
            return Ok(false);
        }
        let is_replayed = self.entries.get(key).and_then(Entry::next).is_some();
        let needs_no_prompt =
            matches!(change, Change::Asked { prompt: Err(_), .. }) && has_unread(owner, key);
        Ok(is_replayed || needs_no_prompt || owner.pass_on(change))
    }

    /// Notes that this run has come to a question or a step. If a question has changed, its answers are void.
    fn meet(
        &mut self,
        key: &str,
        subject: Option<Subject>,
        owner: &mut Owner,
    ) -> Result<Result<(), Halt>, Stop> {
        let mut changes = 0;
        if let Some(known) = self.entries.get_mut(key) {
            let is_refused =
                known.refusal().is_some() || unread_refusals(owner).any(|(refused, _)| refused == key);
            match (known.subject, subject) {
                (Some(_), None) | (None, Some(_)) => return Ok(Err(Halt::repeated_key(key))),
                // A "no" stands, however the question is worded now.
                (Some(old), Some(new)) if old.digest != new.digest && !is_refused => {
                    if known.is_acted_on && old.kind == QuestionKind::Link {
                        return Err(Stop::failed(CHANGED_AFTER_A_STEP));
                    }
                    changes = known.changes + 1;
                }
                _ => {
                    (known.subject, known.cursor) = (subject, known.cursor.or(Some(0)));
                    return Ok(Ok(()));
                }
            }
            if changes > MOST_CHANGES {
                return Ok(Err(Halt::misuse(
                    "A question changes in every round, so no answer can count. Read what it depends on in `ask.once`",
                )));
            }
            tracing::warn!(key, "the question changed since it was asked, so it is asked again");
            self.void(key, owner);
        }
        let entry =
            Entry { subject, changes, after: self.reads, cursor: Some(0), is_new: true, ..Entry::default() };
        self.entries.insert(key.to_owned(), entry);
        Ok(Ok(()))
    }

    /// Forgets a question. Its page then says that nothing came of it, unless a step may have acted on it.
    fn void(&mut self, key: &str, owner: &mut Owner) {
        for (_, answer) in
            self.entries.remove(key).filter(|entry| !entry.is_acted_on).unwrap_or_default().answers
        {
            if let Answer::Approved { record, .. } = answer {
                owner.tell(Event::Unused(record));
            }
        }
        owner.tell(Event::Dropped(key.to_owned()));
    }

    /// Notes that the handler has given a question up, and gives whether the core is to know.
    fn abandon(&mut self, key: &str, was_released: bool, owner: &Owner) -> bool {
        // A refusal is owed a reading, unless it lost to another that this run has read.
        let has_read_one =
            self.entries.values().any(|entry| entry.refusal().is_some() && entry.next().is_none());
        let is_owed = !has_read_one && unread_refusals(owner).any(|(refused, _)| refused == key);
        let Some(entry) = self.entries.get_mut(key).filter(|entry| !is_owed && !entry.is_step()) else {
            return false;
        };
        if was_released {
            entry.answers.pop();
        }
        entry.abandoned_after.get_or_insert(self.reads);
        true
    }

    /// Lets one of the awaited go on, and gives whether there was one. Answers are replayed in the order that they were
    /// read, so a `select!` takes the branch that it took before. No new step begins while a refusal is unread.
    fn release_next(&mut self, awaited: &[String], owner: &Owner) -> bool {
        let entries = || awaited.iter().filter_map(|key| Some((key, self.entries.get(key)?)));
        let replayed = entries().filter_map(|(key, entry)| Some((entry.next()?.0, key))).min();
        let step = entries().find(|(_, entry)| entry.is_step() && entry.answers.is_empty());
        let step = step.map(|(key, _)| key).filter(|_| self.skipped_refusal(owner).is_none());
        let (key, answer) = match (replayed, step) {
            (Some((INTERRUPTED, _)) | None, Some(key)) => {
                self.entries
                    .values_mut()
                    .for_each(|it| it.is_acted_on |= !it.is_step() && it.cursor > Some(0));
                (key, None)
            }
            (Some((INTERRUPTED, _)), None) if awaited.iter().any(|key| has_unread(owner, key)) => {
                return false;
            }
            (Some((_, key)), _) => (key, self.entries.get(key).and_then(Entry::next).cloned()),
            (None, None) => return false,
        };
        if let Some(entry) = self.entries.get_mut(key) {
            entry
                .answers
                .extend(answer.is_none().then_some((INTERRUPTED, Answer::Stopped(Stop::Interrupted))));
            entry.cursor = entry.cursor.map(|cursor| cursor + 1);
        }
        owner.run.waiters.release(key, Ok(answer.map_or(Answer::RunStep, |(_, answer)| answer)));
        true
    }

    /// A refusal that this run has not read.
    fn skipped_refusal<'a>(&'a self, owner: &'a Owner) -> Option<(&'a str, &'a Stop)> {
        let unread = self.entries.iter().filter(|(_, entry)| entry.next().is_some());
        unread
            .filter_map(|(key, entry)| Some((&**key, entry.refusal()?)))
            .chain(unread_refusals(owner))
            .next()
    }

    /// Tells the core what the handler waits on, unless it must not go on.
    fn report_waiting(&mut self, awaited: Vec<String>, owner: &mut Owner) -> Result<(), Stop> {
        let entries = || awaited.iter().filter_map(|key| self.entries.get(key));
        let is_stepping = entries().any(|entry| entry.is_step() && entry.cursor > Some(0));
        let waits_on_news = entries().any(|entry| entry.is_new);
        if !is_stepping {
            // An earlier run gave this question up and took a step. An answer now would have both ways taken.
            let given_up = entries().filter_map(|entry| entry.abandoned_after).min();
            let is_skipped_step = |entry: &Entry| entry.is_step() && entry.cursor.is_none();
            if given_up
                .is_some_and(|reads| self.entries.values().any(|it| is_skipped_step(it) && it.after >= reads))
            {
                return Err(Stop::failed(TURNED_BACK));
            }
            let is_barred = entries().any(|entry| entry.is_step() && entry.answers.is_empty());
            let is_about_to_read_one =
                unread_refusals(owner).any(|(key, _)| awaited.iter().any(|it| it == key));
            if let Some((key, stop)) = self.skipped_refusal(owner).filter(|_| !is_about_to_read_one)
                && (is_barred
                    || waits_on_news && self.entries.get(key).is_some_and(|entry| entry.cursor.is_none()))
            {
                return Err(stop.clone());
            }
            if waits_on_news {
                self.void_unreached(owner);
            }
        }
        // Until the handler has come to its dialog, the core keeps to what an earlier run awaited.
        if owner.run.has_asked() {
            owner.tell(Event::Awaiting { keys: awaited, is_stepping });
        }
        Ok(())
    }

    /// An answer from before a new question must not cover what follows from that. Steps and refusals always stand.
    fn void_unreached(&mut self, owner: &mut Owner) {
        let is_void = |entry: &Entry| {
            entry.cursor.is_none() && !entry.is_step() && !entry.is_acted_on && entry.refusal().is_none()
        };
        let keys: Vec<_> =
            self.entries.iter().filter(|(_, entry)| is_void(entry)).map(|(key, _)| key.clone()).collect();
        for key in keys {
            self.void(&key, owner);
        }
    }
}

fn has_unread(owner: &Owner, key: &str) -> bool {
    owner.dialog().unread().any(|(unread, _)| unread == key)
}

fn unread_refusals(owner: &Owner) -> impl Iterator<Item = (&str, &Stop)> {
    owner.dialog().unread().filter_map(|(key, answer)| Some((key, answer.stop()?)))
}
