//! What a dialog's owner may know of it.

use super::{Dialog, HandlerState, Seed};
#[cfg(feature = "fleet")]
use crate::approvals::outcome::PageUpdate;
use crate::approvals::terms::COLLECTED_WITHIN;
use crate::dialog::core::call::ArrivedAs;
use crate::dialog::core::question::Way;
use crate::dialog::core::reply::{Refusal, Secret};
#[cfg(feature = "fleet")]
use crate::dialog::core::{answer::Answer, question::Link};
use crate::staging::millis;

impl Dialog {
    pub(crate) fn seed(&self) -> &Seed {
        &self.seed
    }

    pub(crate) fn deadline_ms(&self) -> u64 {
        self.deadline_ms
    }

    /// The id of the call that is open.
    pub(crate) fn open_call(&self) -> Option<u64> {
        self.attending.map(|attending| attending.call.id)
    }

    pub(crate) fn is_in_its_first_call(&self) -> bool {
        self.attending.is_some_and(|attending| attending.arrived_as == ArrivedAs::First)
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub(crate) fn output(&self) -> Option<&str> {
        self.ending.as_ref()?.output.as_deref()
    }

    pub(crate) fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    /// Whether any call but the first could come to this dialog.
    pub(crate) fn is_reachable(&self) -> bool {
        self.shared_from_ms.is_some() || !self.turns.is_empty()
    }

    /// Whether an identical call with no state would take over.
    pub(crate) fn is_shared(&self, now_ms: u64) -> bool {
        let is_heard = self.ending.as_ref().is_some_and(|ending| ending.is_heard);
        !is_heard && self.shared_from_ms.is_some_and(|from_ms| from_ms <= now_ms)
    }

    /// Whether a call repeats the one that is open. It should arrive when that has ended.
    pub(crate) fn is_duplicate(&self, turn: Option<Secret>) -> bool {
        self.attending.is_some() && turn.is_some_and(|turn| self.turns.enter(&turn).is_ok())
    }

    /// Whether the handler can go no further without the person.
    pub(crate) fn is_waiting(&self) -> bool {
        let is_redeeming = self.questions.iter().any(|question| question.under_way == Some(Way::Redeem));
        let is_idle = self.handler == HandlerState::Waiting && self.decisions.are_audited() && !is_redeeming;
        is_idle && self.questions.iter().any(|question| question.is_awaited)
    }

    /// How long after its end a late call is still told how the dialog ended.
    pub(crate) fn kept_for_ms(&self) -> u64 {
        self.rules.timeout_ms.max(if self.is_shared(u64::MAX) { millis(COLLECTED_WITHIN) } else { 0 })
    }

    /// About how many bytes the kept replies take.
    pub(crate) fn weight(&self) -> usize {
        self.turns.weight() + self.output().map_or(0, str::len)
    }
}

/// What it takes to save a dialog, and to replay its handler.
#[cfg(feature = "fleet")]
impl Dialog {
    /// The records whose approvals the handler has read, until it has ended.
    pub(crate) fn redeemed(&self) -> &[String] {
        &self.redeemed
    }

    pub(crate) fn is_auditing(&self) -> bool {
        !self.decisions.are_audited()
    }

    pub(crate) fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    /// The answers that the handler has yet to read, by their keys.
    pub(crate) fn unread(&self) -> impl Iterator<Item = (&str, &Answer)> {
        self.questions.iter().filter_map(|question| Some((&*question.key, question.answer.as_ref()?)))
    }

    /// The records of the pages that have no answer yet, or have yet to be withdrawn.
    pub(crate) fn open_records(&self) -> impl Iterator<Item = &str> {
        let asked = self.questions.iter().filter_map(|question| Some(&*question.link.as_ref()?.page.record));
        let given_up = self.updates.iter().filter(|(_, update)| matches!(update, PageUpdate::Withdraw(_)));
        asked.chain(given_up.map(|(record, _)| &**record))
    }

    /// When every question that waits now has run out of time. A link may be approved at its last second, and then lives on.
    pub(crate) fn open_until_ms(&self) -> u64 {
        let renewal_ms = |link: &Link| {
            if link.page.is_for_others { millis(COLLECTED_WITHIN) } else { self.rules.link_life_ms }
        };
        let ends = self
            .questions
            .iter()
            .map(|it| it.expires_ms.saturating_add(it.link.as_ref().map_or(0, renewal_ms)));
        ends.max().unwrap_or(0).min(self.deadline_ms).max(self.now_ms)
    }
}
