//! [`Dialog`], and which rule each event sets off. The rules themselves are in the modules beside this one.

mod answers;
mod calls;
mod delivering;
mod views;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::answer::Stop;
use super::call::{ArrivedAs, Attending, Call, Rules};
use super::decisions::Decisions;
use super::events::{Action, Event};
use super::question::Question;
use super::reply::{Earlier, Refusal, Reply, Secret};
use super::turns::Turns;
use crate::approvals::outcome::{ApprovalOutcome, PageUpdate};
use crate::digest::{Digest, Hasher};

/// A dialog with no answers to lose waits this long for a store that has failed. No link lives for less, either.
const MOMENT_MS: u64 = 1000;

pub(crate) const TWIN: &str = "An identical call already waits for an answer, so this one was stopped at its question. Call the tool again with exactly the same arguments to go on with that one.";

/// All the randomness of one dialog.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seed {
    /// What the host knows the dialog by.
    #[serde(with = "crate::digest::as_hex")]
    pub id: [u8; 16],
    /// What the client's states name it by.
    #[serde(with = "crate::digest::as_hex")]
    pub name: Secret,
    /// What the secrets of its turns and the ids of its records are made from.
    #[serde(with = "crate::digest::as_hex")]
    pub secret: [u8; 32],
}

#[derive(Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Dialog {
    seed: Seed,
    /// How many secrets have been made from the seed.
    drawn: u32,
    deadline_ms: u64,
    /// When the last call with no state arrived.
    #[serde(default)]
    called_ms: u64,
    /// In the order asked.
    questions: Vec<Question>,
    /// The handler has read an answer.
    has_answers: bool,
    /// The records whose approvals the handler has read. Their pages are told how the dialog ends.
    redeemed: Vec<String>,
    refusals: Vec<Refusal>,
    /// The last decision was a "no" of the caller's own.
    #[serde(default)]
    was_refused: bool,
    decisions: Decisions,
    turns: Turns,
    /// From this time on, an identical call may take over. It is `None` until the dialog is shared.
    shared_from_ms: Option<u64>,
    /// Identical calls are known to find this dialog, and no other.
    has_claim: bool,
    ending: Option<KeptEnding>,
    /// The updates of pages that are under way, by their records. A reply waits for them, so that no page contradicts it.
    updates: Vec<(String, PageUpdate)>,

    #[serde(skip)]
    rules: Rules,
    #[serde(skip)]
    now_ms: u64,
    #[serde(skip)]
    attending: Option<Attending>,
    #[serde(skip)]
    handler: HandlerState,
    #[serde(skip)]
    is_claiming: bool,
    /// Once this is set, it stops every question at once.
    #[serde(skip)]
    closed: Option<Stop>,
    /// When a handler that has passed its deadline is dropped.
    #[serde(skip)]
    drop_at_ms: Option<u64>,
    /// Set if the dialog had ended, or its last question had been stopped, before the open call arrived.
    #[serde(skip)]
    stopped_earlier: Option<Earlier>,
    #[serde(skip)]
    actions: VecDeque<Action>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum HandlerState {
    /// Nobody knows what it waits on, so nothing is delivered.
    Polling,
    #[default]
    Waiting,
    Stepping,
}

#[derive(Serialize, Deserialize)]
struct KeptEnding {
    /// This is missing if it was too large to keep.
    output: Option<String>,
    ended: Earlier,
    is_heard: bool,
}

impl Dialog {
    /// A dialog whose handler has just asked, in its first call.
    pub(crate) fn new(seed: Seed, rules: Rules, deadline_ms: u64, first: Call) -> Self {
        Self {
            seed,
            drawn: 0,
            deadline_ms,
            called_ms: first.arrived_ms,
            questions: Vec::new(),
            has_answers: false,
            redeemed: Vec::new(),
            refusals: Vec::new(),
            was_refused: false,
            decisions: Decisions::default(),
            turns: Turns::default(),
            shared_from_ms: None,
            has_claim: false,
            ending: None,
            updates: Vec::new(),
            rules,
            now_ms: first.arrived_ms,
            attending: Some(Attending::new(first, ArrivedAs::First, first.arrived_ms)),
            handler: HandlerState::Polling,
            is_claiming: false,
            closed: None,
            drop_at_ms: None,
            stopped_earlier: None,
            actions: VecDeque::new(),
        }
    }

    /// Goes on with a dialog that has been read from JSON. Whoever saved it may have died before updating its pages.
    #[cfg(any(feature = "fleet", test))]
    pub(crate) fn resume(mut self, rules: Rules) -> Self {
        for (record, update) in std::mem::take(&mut self.updates) {
            self.update_page(record, update);
        }
        Self { rules, ..self }
    }

    pub(crate) fn handle(&mut self, event: Event, now_ms: u64) {
        self.now_ms = now_ms;
        let may_release = matches!(event, Event::Awaiting { .. });
        match event {
            Event::CallArrived(call, responses) => self.admit(call, responses),
            Event::CallCancelled => self.lose_call(true),
            Event::CallLost => self.lose_call(false),
            Event::CallSuperseded => self.reply(Reply::Superseded),
            Event::ReplyLost { call, was_saved } => self.take_reply_back(call, was_saved),
            Event::Asked { key, kind, prompt } => self.ask(key, kind, prompt),
            Event::Dropped(key) => self.drop_question(&key),
            Event::Unused(record) => {
                self.redeemed.retain(|redeemed| *redeemed != record);
                self.update_page(record, PageUpdate::Report(ApprovalOutcome::Unused));
            }
            Event::Awaiting { keys, is_stepping } => {
                self.questions
                    .iter_mut()
                    .for_each(|question| question.is_awaited = keys.contains(&question.key));
                self.handler = if is_stepping { HandlerState::Stepping } else { HandlerState::Waiting };
            }
            Event::HandlerEnded { output, outcome } => self.end(output, outcome),
            Event::Claimed(has_claim) => self.note_claim(has_claim),
            Event::ClientAnswered { key, answer } => self.hear(&key, answer),
            Event::Staged { record, result } => self.note_staged(record, result),
            Event::PageRead { key, finding } => self.note_finding(&key, finding),
            Event::PageUpdated(record) => {
                let at = self.updates.iter().position(|(updated, _)| *updated == record);
                at.map(|at| self.updates.remove(at));
            }
            Event::Audited(is_recorded) => self.note_audit(is_recorded),
            Event::TimePassed => {}
            Event::Stop(stop) => self.close(&stop),
            Event::HandOver => self.rules.is_shutting_down = true,
            Event::NoRoom => {
                self.turns.trim(0);
                self.ending.iter_mut().for_each(|ending| ending.output = None);
            }
        }
        self.advance(may_release);
    }

    pub(crate) fn next_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    /// When [`Event::TimePassed`] is due.
    pub(crate) fn wake_at_ms(&self) -> Option<u64> {
        let hold = self.attending.and_then(|attending| attending.hold_ends_ms).filter(|&ms| ms > self.now_ms);
        let times = self.questions.iter().filter_map(Question::due_ms).chain(hold);
        times.chain([self.drop_at_ms.unwrap_or(self.deadline_ms)]).min().filter(|_| self.ending.is_none())
    }

    /// Does whatever has become possible. An answer is released only just after the handler has said what it waits on.
    fn advance(&mut self, may_release: bool) {
        self.actions.extend(self.decisions.begin_audit().map(|decided| Action::Audit(Box::new(decided))));
        if self.ending.is_some() {
            return self.tell_ending();
        }
        self.expire();
        if self.handler == HandlerState::Polling {
            return;
        }
        match self.next_release() {
            Some(at) if may_release => self.release(at),
            Some(_) => self.poll_handler(),
            None => self.deliver(),
        }
    }

    fn poll_handler(&mut self) {
        self.handler = HandlerState::Polling;
        self.actions.push_back(Action::PollHandler);
    }

    fn update_page(&mut self, record: String, update: PageUpdate) {
        self.updates.push((record.clone(), update));
        self.actions.push_back(Action::UpdatePage { record, update });
    }

    fn draw(&mut self) -> Digest {
        self.drawn += 1;
        Hasher::new("").bytes(self.seed.secret).bytes(self.drawn.to_le_bytes()).finish()
    }
}
