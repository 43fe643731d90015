//! The decisions that the host has yet to hear of. In JSON, these types are part of a stored format.

use serde::{Deserialize, Serialize};

use super::{Answer, EntryKind, Journal, Recorded, Standing, Stop};
use crate::dialog::audit::{Channel, Verdict};
use crate::dialog::teams::Signature;

/// What the person saw of an open attempt, and who has decided on its page.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub message: String,
    /// An approval's, as JSON text.
    pub fields: Option<String>,
    pub signature: Option<Signature>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Decided {
    /// Its place among the decisions of its dialog.
    pub number: u32,
    pub key: String,
    pub evidence: Evidence,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub channel: Channel,
}

impl Journal {
    /// `None` unless the dialog is audited, and the question open.
    pub(crate) fn evidence(&mut self, key: &str) -> Option<&mut Evidence> {
        let entry = self.entries.get_mut(key).filter(|entry| self.is_audited && entry.open.is_some())?;
        Some(entry.evidence.get_or_insert_default())
    }

    pub(crate) fn number_decision(&mut self) -> u32 {
        self.decisions += 1;
        self.decisions
    }

    /// Queues the decision that an answer to an open attempt stands for, if it stands for one.
    pub(super) fn note_decision(&mut self, key: &str, answer: &Answer) {
        let Some(entry) = self.entries.get_mut(key).filter(|_| self.is_audited) else { return };
        let Some(attempt) = &entry.open else { return };
        let evidence = entry.evidence.take().map(|evidence| *evidence).unwrap_or_default();
        let verdict = match (answer, &attempt.link) {
            (Answer::Content(content), _) if entry.subject.kind == EntryKind::Confirmation => {
                match content["confirm"].as_str() {
                    Some("yes") => Verdict::Approved,
                    Some("no") => Verdict::Refused,
                    _ => return,
                }
            }
            (Answer::Approved { .. }, Some(link)) if !link.holds_answer => Verdict::Approved,
            (Answer::Approved { .. } | Answer::Content(_), _) => Verdict::Answered,
            (Answer::Stopped(Stop::Declined | Stop::Denied), _) => Verdict::Refused,
            (Answer::Stopped(Stop::Cancelled), _) => Verdict::Dismissed,
            _ => return,
        };
        let channel = match (attempt.link.as_ref().map(|link| &link.standing), answer) {
            (None, _) => Channel::Client,
            (Some(Standing::Doubted(Some(heard))), Answer::Stopped(stop)) if heard == stop => Channel::Client,
            _ => Channel::Page,
        };
        let reason = self.reason.clone().filter(|_| *answer == Answer::Stopped(Stop::Denied));
        let number = self.number_decision();
        self.unaudited.push_back(Decided { number, key: key.to_owned(), evidence, verdict, reason, channel });
    }

    /// The oldest decision has been told. If that failed, the handler gets `failure` in place of any "yes".
    pub(crate) fn audited(&mut self, failure: Option<Stop>) {
        let (Some(decided), Some(failure)) = (self.unaudited.pop_front(), failure) else { return };
        let last = self.entries.get_mut(&decided.key).and_then(|entry| entry.answers.last_mut());
        let Some(last) =
            last.filter(|last| last.read.is_none() && !matches!(last.answer, Answer::Stopped(_)))
        else {
            return;
        };
        let voided = std::mem::replace(last, Recorded { answer: Answer::Stopped(failure), read: None });
        self.discard([voided]);
    }
}
