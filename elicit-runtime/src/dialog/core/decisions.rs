//! The decisions that the host has yet to hear of.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::approvals::deciding::Signature;

/// What was decided. A question that runs out of time has no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// Yes, to an approval or a confirmation.
    Approved,
    /// A form was sent, or a visit finished. A form that has to be corrected is sent once more.
    Answered,
    /// The question was denied or declined.
    Refused,
    /// The question was dismissed, or its request or its approval taken back.
    Dismissed,
}

/// Where a decision was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// In the client, which could have done so without the person.
    Client,
    /// On a page.
    Page,
    /// Nobody was asked, since the person had allowed the tool for a while.
    Allowance,
}

/// What the person saw of a question, and who has decided on its page.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub message: String,
    /// An approval's fields, as JSON text.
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

/// The host hears of one decision at a time, in the order that they were made.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Decisions {
    count: u32,
    unaudited: VecDeque<Decided>,
    #[serde(skip)]
    is_auditing: bool,
}

impl Decisions {
    /// Queues a decision, and gives it its number.
    pub(super) fn push(&mut self, decided: Decided) {
        self.count += 1;
        self.unaudited.push_back(Decided { number: self.count, ..decided });
    }

    pub(super) fn begin_audit(&mut self) -> Option<Decided> {
        let next = self.unaudited.front().filter(|_| !self.is_auditing)?;
        self.is_auditing = true;
        Some(next.clone())
    }

    pub(super) fn end_audit(&mut self) -> Option<Decided> {
        self.is_auditing = false;
        self.unaudited.pop_front()
    }

    pub(super) fn are_audited(&self) -> bool {
        self.unaudited.is_empty()
    }
}
