//! How calls arrive and end, and how a dialog is shared with identical calls.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Dialog, KeptEnding, TWIN};
use crate::approvals::outcome::{ApprovalOutcome, PageUpdate};
use crate::dialog::core::answer::{Answer, Stop};
use crate::dialog::core::call::{ArrivedAs, Attending, Call, USUAL_PATIENCE_MS};
use crate::dialog::core::events::Action;
use crate::dialog::core::question::Way;
use crate::dialog::core::reply::{Earlier, Reply};

impl Dialog {
    pub(super) fn admit(&mut self, mut call: Call, mut responses: BTreeMap<String, Value>) {
        let arrived_as = match call.turn {
            Some(turn) => self.turns.enter(&turn).map(ArrivedAs::Retry).map_err(Reply::clone),
            None if self.is_shared(self.now_ms) => Ok(ArrivedAs::Identical),
            None => Err(Reply::Elsewhere),
        };
        let arrived_as = match arrived_as {
            Ok(arrived_as) => arrived_as,
            Err(reply) => {
                if let (Reply::Ended(_), Some(ending)) = (&reply, &mut self.ending) {
                    ending.is_heard = true;
                }
                return self.actions.push_back(Action::Reply { call, reply });
            }
        };
        if arrived_as == ArrivedAs::Identical {
            // The call before this one got no reply, so its client may be set to give up sooner than is usual for it.
            let mut links = self.questions.iter().filter_map(|question| question.link.as_ref());
            if self.attending.is_some() || links.any(|link| !link.is_attended()) {
                call.patience_ms = call.patience_ms.min(USUAL_PATIENCE_MS);
            }
            self.reply(Reply::Superseded);
            self.called_ms = call.arrived_ms;
        }
        self.attending.insert(Attending::new(call, arrived_as, self.called_ms)).begin_hold(self.now_ms);
        if let Some(ended) = self.ending.as_ref().map(|ending| ending.ended) {
            self.stopped_earlier = self.is_before_the_call(ended).then_some(ended);
            return;
        }

        self.end_privacy();
        self.note_attention(true);
        self.expire();
        for at in 0..self.questions.len() {
            let question = &mut self.questions[at];
            question.link.iter_mut().for_each(|link| link.is_approved = None);
            if let Some(sent_as) = question.sent_as.take().filter(|_| call.turn.is_some()) {
                let result = responses.remove(&sent_as).or_else(|| responses.remove(&question.key));
                self.hear_at(at, result.map_or(Answer::Missing, Answer::of));
            }
        }
    }

    /// Whether an identical call must be told that something at this time was not its own doing.
    pub(super) fn is_before_the_call(&self, Earlier { ended_ms }: Earlier) -> bool {
        self.attending.is_none_or(|Attending { call, arrived_as, .. }| {
            arrived_as == ArrivedAs::Identical && ended_ms.is_none_or(|ended_ms| ended_ms <= call.arrived_ms)
        })
    }

    /// Ends the open call, and the turn that it had. With no open call, it ends only the turn.
    pub(super) fn reply(&mut self, reply: Reply) {
        if !matches!(reply, Reply::Lost | Reply::Elsewhere) {
            self.turns.close(&reply);
            self.turns.trim(self.rules.reply_bytes.saturating_sub(self.output().map_or(0, str::len)));
        }
        let Some(Attending { call, .. }) = self.attending.take() else { return };
        self.stopped_earlier = None;
        (0..self.questions.len()).for_each(|at| self.end_job(at));
        self.actions.push_back(Action::Reply { call, reply });
    }

    /// Whether a cancellation can only mean that the person wants no more: the handler is at work, or the client shows
    /// its form. While the handler waits for anything else, the client may just have timed out, and will call again.
    fn is_cancellation_final(&self) -> bool {
        !self.questions.iter().any(|question| {
            let is_on_screen = question.under_way == Some(Way::Request) && !question.is_on_a_page();
            let is_yet_to_be_asked_again = question.prompt.is_none();
            is_yet_to_be_asked_again || question.is_awaited && !is_on_screen
        })
    }

    /// A dialog outlives its call if a later call could come to it.
    pub(super) fn lose_call(&mut self, is_cancelled: bool) {
        // The handler may be acting on a "yes", so an identical call must get its result and not do the same again.
        let is_acting = self.has_answers && self.ending.is_none() && self.questions.is_empty();
        if is_acting && self.shared_from_ms.is_none() && self.attending.is_some_and(|it| it.call.knows_caller)
        {
            self.claim();
        }
        let has_way_back = self.shared_from_ms.is_some() || self.turns.is_open();
        let can_go_on = has_way_back && !(is_cancelled && self.is_cancellation_final());
        self.reply(Reply::Lost);
        self.end_privacy();
        if can_go_on {
            self.note_attention(false);
        } else if self.ending.is_none() {
            self.actions.push_back(Action::CancelHandler);
            self.close(&Stop::Cancelled);
        }
    }

    pub(super) fn take_reply_back(&mut self, call: Call, was_saved: bool) {
        self.ending.iter_mut().for_each(|ending| ending.is_heard = false);
        self.end_privacy();
        if !was_saved {
            self.turns.reopen(call.turn);
        }
    }

    /// Has the pages say whether a call waits for them.
    fn note_attention(&mut self, is_attended: bool) {
        for at in 0..self.questions.len() {
            if let Some(link) = &mut self.questions[at].link
                && is_attended != link.is_attended()
            {
                link.attention += 1;
                let (record, update) = (link.page.record.clone(), PageUpdate::Attention(link.attention));
                self.update_page(record, update);
            }
        }
    }

    pub(super) fn end(&mut self, output: Option<String>, outcome: ApprovalOutcome) {
        self.close(&Stop::Cancelled);
        self.questions.clear();
        let is_refusal = outcome == ApprovalOutcome::Failed && self.was_refused;
        for record in std::mem::take(&mut self.redeemed) {
            self.update_page(
                record,
                PageUpdate::Report(if is_refusal { ApprovalOutcome::RefusedLater } else { outcome }),
            );
        }
        self.stopped_earlier = self.stopped_earlier.filter(|_| outcome == ApprovalOutcome::Failed);
        let output = output.filter(|output| output.len() <= self.rules.reply_bytes);
        let ended = self.stopped_earlier.unwrap_or(Earlier { ended_ms: Some(self.now_ms) });
        self.ending = Some(KeptEnding { output, ended, is_heard: false });
        self.end_privacy();
    }

    pub(super) fn tell_ending(&mut self) {
        if self.attending.is_some() && self.updates.is_empty() {
            self.ending.iter_mut().for_each(|ending| ending.is_heard = true);
            self.reply(Reply::Ended(self.stopped_earlier));
        }
    }

    /// Gives whether identical calls find this dialog, and sees to that if they do not.
    pub(super) fn claim(&mut self) -> bool {
        self.shared_from_ms = Some(0);
        if !self.has_claim && !std::mem::replace(&mut self.is_claiming, true) {
            self.actions.push_back(Action::Claim);
        }
        self.has_claim
    }

    /// Of two identical calls that need a page at once, the second gives way. If it has nothing to lose, it takes over the first.
    pub(super) fn note_claim(&mut self, has_claim: bool) {
        (self.has_claim, self.is_claiming) = (has_claim, false);
        if !has_claim {
            self.shared_from_ms = None;
            if !self.has_answers && self.turns.is_empty() {
                self.reply(Reply::Elsewhere);
            }
            self.close(&Stop::failed(TWIN));
        }
    }

    /// While only the client's own form waits, the dialog belongs to its call. Another may get the claim meanwhile.
    pub(super) fn begin_privacy(&mut self, until_ms: u64) {
        if !self.questions.iter().any(|question| question.is_open() && question.is_on_a_page()) {
            (self.shared_from_ms, self.has_claim) = (self.shared_from_ms.and(Some(until_ms)), false);
        }
    }

    pub(super) fn end_privacy(&mut self) {
        self.shared_from_ms = self.shared_from_ms.and(Some(0));
    }
}
