//! What a journal holds of one question or step. In JSON, these types are part of a stored format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Evidence;
use crate::dialog::digest::Digest;
use crate::dialog::refill::Filled;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum EntryKind {
    Form,
    Confirmation,
    /// An approval or a page form, which only a page can answer.
    Link,
    Step,
}

/// What a run says of a question or a step when it comes to it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub kind: EntryKind,
    /// An answer counts only for the question with this digest. A handler that runs once needs none.
    #[serde(with = "hex")]
    pub digest: Digest,
    /// A restarted handler is run again to read a refusal.
    pub optional: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub subject: Subject,
    /// One for each attempt that is over.
    pub answers: Vec<Recorded>,
    /// The attempt that has no answer yet.
    pub open: Option<Attempt>,
    /// What was filled in before the first of `answers`. Only a dialog of format version 1 has any.
    pub filled: Filled,
    /// How often the question under this key has been another.
    pub changes: u8,
    /// How many answers the handler had read when it first asked this.
    pub after: u32,
    /// The same, when it first stopped waiting for the answer.
    pub abandoned_after: Option<u32>,
    /// Kept for the open attempt, if the dialog is audited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// How many of `answers` this run has read, once it has come to the entry.
    #[serde(skip)]
    pub cursor: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recorded {
    pub answer: Answer,
    /// Its place among all the answers that the handler has read. A restarted one reads them in that order.
    pub read: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub expires_ms: u64,
    /// The key under which the last round sent it. Only such a question takes a response.
    pub sent_as: Option<String>,
    pub link: Option<Link>,
}

/// The record on whose page the person answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub record: String,
    pub action: String,
    pub holds_answer: bool,
    /// Somebody other than the caller decides.
    #[serde(default)]
    pub is_for_others: bool,
    pub standing: Standing,
    /// How often the client has been asked to open it.
    pub requests: u8,
    /// Its record has been looked at since the client was last heard from.
    #[serde(skip)]
    pub checked: bool,
}

/// How far a link has come on its way to the person. Only its record says what they decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Standing {
    Unsent,
    /// The client gave no consent. Unless the page has a decision, this stops the question, or else the link is sent again.
    Doubted(Option<Stop>),
    Consented,
    /// It was in a result, for the model to show.
    Shown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Answer {
    /// The content of an accept in the client.
    Content(Value),
    /// The retry had no response for the question.
    Missing,
    /// The client cannot show the form.
    Unshown,
    /// The person said yes on a page. `sealed` is what they typed there.
    Approved {
        record: String,
        sealed: Option<String>,
    },
    /// A step's value as JSON text, or the text of its error.
    Stepped(Result<String, String>),
    Stopped(Stop),
}

/// Why a question has no answer, or a step no value. Each becomes a halt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stop {
    Declined,
    Cancelled,
    Denied,
    Expired,
    TimedOut,
    /// The step began, and left no record.
    Interrupted,
    StoreFault,
    /// Anything else, in words for the model.
    Failed(String),
}

impl Answer {
    /// Reads a client's result. What is wrong with its content is left to the form, since the person can correct that.
    pub(crate) fn of(mut result: Value) -> Self {
        let content = result.get_mut("content").map(Value::take).unwrap_or_default();
        let is_flat = |value: &Value| match value {
            Value::Array(items) => items.iter().all(Value::is_string),
            other => !other.is_object(),
        };
        let fault = match (result["action"].as_str(), content) {
            (Some("decline"), _) => return Self::Stopped(Stop::Declined),
            (Some("cancel"), _) => return Self::Stopped(Stop::Cancelled),
            (Some("accept"), Value::Null) => return Self::Content(serde_json::Map::new().into()),
            (Some("accept"), Value::Object(content)) if content.values().all(is_flat) => {
                return Self::Content(content.into());
            }
            (Some("accept"), _) => crate::form::Fault::Nested,
            _ => crate::form::Fault::Action,
        };
        Self::Stopped(Stop::malformed(fault))
    }
}

impl Stop {
    /// For a result that only the client can correct.
    pub(crate) fn malformed(fault: impl std::fmt::Display) -> Self {
        Self::Failed(format!("The client sent a malformed answer, so the call was stopped: {fault}."))
    }
}

impl Entry {
    pub(crate) fn new(subject: Subject, after: u32) -> Self {
        Self {
            subject,
            answers: Vec::new(),
            open: None,
            filled: Filled::default(),
            changes: 0,
            after,
            abandoned_after: None,
            evidence: None,
            cursor: None,
        }
    }

    /// The answer that this run would read next.
    pub(super) fn next(&self) -> Option<&Recorded> {
        self.answers.get(self.cursor.unwrap_or(0))
    }

    pub(super) fn take_unread(&mut self) -> Vec<Recorded> {
        self.answers.extract_if(.., |recorded| recorded.read.is_none()).collect()
    }

    /// What ended the question, if it was anything but an answer. That is always the last to be recorded.
    pub(super) fn refusal(&self) -> Option<&Stop> {
        match &self.answers.last()?.answer {
            Answer::Stopped(stop) if self.subject.kind != EntryKind::Step => Some(stop),
            _ => None,
        }
    }
}
