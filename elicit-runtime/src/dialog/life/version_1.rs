//! Reads the state of a dialog that format version 1 began, which carried the whole journal through the client.
//!
//! These types, in postcard's encoding, are that format. Their order never changes.

use std::time::Duration;

use serde::Deserialize;

use super::handle::Handle;
use super::saved::Resting;
use super::turns::Turns;
use super::{Serving, refuse};
use crate::dialog::chores::persist;
use crate::dialog::digest::{self, Digest};
use crate::dialog::halt::STORE_FAULT;
use crate::dialog::journal::{self, Answer, Attempt, Chore, EntryKind, Journal, Recorded, Stop, Subject};
use crate::dialog::refill::Filled;
use crate::dialog::run::Run;
use crate::protocol::WireError;
use crate::staging::{self, Caller, Content, Nonce, RecordId, millis};

/// How far the clocks of a fleet may differ. A spent nonce is remembered this much longer than its state can live.
const CLOCK_SKEW: Duration = Duration::from_secs(5 * 60);

const SPENT: WireError = WireError::invalid_params(
    "This requestState was already used, and the call may have completed. Check its outcome before calling again",
);

#[derive(Deserialize)]
struct State {
    dialog: [u8; 16],
    nonce: [u8; 16],
    deadline_ms: u64,
    expires_ms: u64,
    round: u32,
    entries: Vec<(String, Entry)>,
}

#[derive(Deserialize)]
struct Entry {
    digest: Digest,
    round: u32,
    changes: u8,
    attempts: u8,
    reply: Heard,
    filled: Filled,
    link: Option<Link>,
}

#[derive(Deserialize)]
enum Heard {
    Unasked,
    Due,
    Missing,
    Result(String),
}

#[derive(Deserialize)]
struct Link {
    record: String,
    holds_answer: bool,
    awaited: bool,
    standing: Standing,
}

#[derive(Deserialize)]
enum Standing {
    Open,
    Redeemed,
    Declined,
    Cancelled,
    Denied,
    Expired,
    TimedOut,
    Unanswered,
}

impl Serving {
    /// Spends the state as version 1 does, which may still run beside us, and moves its dialog into the store.
    pub(super) async fn import_version_1(&self, sealed: &str) -> Result<Handle, WireError> {
        let store = self.dialogs.store();
        let context = [self.call, store.store_id().await.map_err(|_| STORE_FAULT)?].concat();
        let bytes = self
            .dialogs
            .key_ring()
            .and_then(|keys| keys.open(&context, sealed))
            .map_err(|error| refuse(&error))?;
        let state: State = postcard::from_bytes(&bytes).map_err(|error| refuse(&error))?;

        let handle = Handle { depth: self.depth, dialog: state.nonce, turn: state.nonce };
        let mut place = self.place(&handle.dialog);
        if self.load(&mut place).await.map_err(|_| STORE_FAULT)?.is_some() {
            return Ok(handle);
        }
        if store.now() >= state.expires_ms {
            return Err(refuse(&"it has expired"));
        }
        let turns = Turns::of(handle.dialog, Some(handle.turn), state.round);
        let journal = self.journal_of(state).await.map_err(|_| STORE_FAULT)?;

        let caller = if self.principal.is_some() { Caller::Known } else { Caller::Anonymous };
        let until_ms = journal.deadline_ms.saturating_add(millis(CLOCK_SKEW));
        store.claim_nonce(Nonce::from(handle.turn), caller, until_ms).await.map_err(|error| match error {
            staging::Error::AlreadyClaimed => SPENT,
            _ => STORE_FAULT,
        })?;
        let resting = Resting { journal: Some(journal), turns, joined_until_ms: 0 };
        self.save(&mut place, &resting).await.map_err(|_| STORE_FAULT)?;
        // The pages' answers are in the journal now, and are wiped from their records.
        Run::new(self.dialogs.clone(), self.principal.clone(), resting.journal, None).do_chores().await;
        Ok(handle)
    }

    async fn journal_of(&self, mut state: State) -> Result<Journal, staging::Error> {
        let mut journal =
            Journal { id: Some(state.dialog), deadline_ms: state.deadline_ms, ..Journal::default() };
        state.entries.sort_by_key(|(_, entry)| entry.round);
        for (key, old) in state.entries {
            // Only the handler knows a form from a confirmation. Until it says, a "no" counts as one.
            let kind = if old.link.is_some() { EntryKind::Link } else { EntryKind::Confirmation };
            let mut entry =
                journal::Entry::new(Subject { kind, digest: old.digest, optional: false }, journal.reads);
            (entry.filled, entry.changes) = (old.filled, old.changes);
            let is_due = matches!(old.reply, Heard::Due);
            let mut attempt =
                Attempt { expires_ms: state.expires_ms, sent_as: is_due.then(|| key.clone()), link: None };

            let answer = match (old.link, old.reply) {
                (None, Heard::Result(result)) => {
                    Some(Answer::of(serde_json::from_str(&result).unwrap_or_default()))
                }
                (None, _) => None,
                (Some(link), _) => {
                    let (content, sealed) = self.stored(&link.record).await?.unzip();
                    // Version 1 took an approval's fields in any order, and what was shown is what counts.
                    if let Some(content) = content.as_ref().filter(|_| !link.holds_answer) {
                        entry.subject.digest = digest::of_approval(&content.action, &content.fields);
                    }
                    match link.standing {
                        Standing::Open => {
                            attempt.link = Some(journal::Link {
                                record: link.record,
                                action: content.map(|content| content.action).unwrap_or_default(),
                                holds_answer: link.holds_answer,
                                is_for_others: false,
                                standing: if is_due || !link.awaited {
                                    journal::Standing::Unsent
                                } else {
                                    journal::Standing::Consented
                                },
                                requests: old.attempts,
                                checked: false,
                            });
                            None
                        }
                        Standing::Redeemed => {
                            journal.redeemed.push(link.record.clone());
                            journal
                                .chores
                                .extend(link.holds_answer.then(|| Chore::Wipe(link.record.clone())));
                            Some(Answer::Approved { record: link.record, sealed: sealed.flatten() })
                        }
                        Standing::Declined => Some(Answer::Stopped(Stop::Declined)),
                        Standing::Cancelled | Standing::Unanswered => Some(Answer::Stopped(Stop::Cancelled)),
                        Standing::Denied => Some(Answer::Stopped(Stop::Denied)),
                        Standing::Expired => Some(Answer::Stopped(Stop::Expired)),
                        Standing::TimedOut => Some(Answer::Stopped(Stop::TimedOut)),
                    }
                }
            };
            match answer {
                Some(answer) => {
                    entry.answers.push(Recorded { answer, read: Some(journal.reads) });
                    journal.reads += 1;
                }
                None => {
                    entry.open = Some(attempt);
                    journal.awaited.push(key.clone());
                }
            }
            journal.entries.insert(key, entry);
        }
        Ok(journal)
    }

    /// What a record shows, and the sealed answer that version 1 left in it.
    async fn stored(&self, record: &str) -> Result<Option<(Content, Option<String>)>, staging::Error> {
        let key = RecordId::key_of(record)?;
        match persist(|| self.dialogs.store().read(key), || self.line.hold_is_over()).await {
            Ok(mut record) => {
                let sealed = record.answer.take();
                Ok(Some((record.into(), sealed)))
            }
            Err(staging::Error::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
