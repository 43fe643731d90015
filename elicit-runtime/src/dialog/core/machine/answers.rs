//! How a question is asked, answered or stopped, and when its answer is released.

use super::{Dialog, HandlerState, MOMENT_MS};
use crate::approvals::decision::{Cause, Closure, Finding};
use crate::approvals::outcome::{ApprovalOutcome, PageUpdate};
use crate::dialog::core::answer::{Answer, QuestionKind, Stop};
use crate::dialog::core::decisions::{Channel, Decided};
use crate::dialog::core::events::Action;
use crate::dialog::core::question::{Link, LinkProgress, Prompt, Question, Way};
use crate::dialog::core::reply::{Earlier, Refusal};

/// How long a handler may clean up once its deadline has passed.
const GRACE_MS: u64 = 10_000;

const UNSIGNED: &str = "The approval did not come from anybody who may give it, so the call was stopped.";

impl Dialog {
    fn position(&self, key: &str) -> Option<usize> {
        self.questions.iter().position(|question| question.key == key)
    }

    pub(super) fn form_expiry(&self) -> u64 {
        self.now_ms.saturating_add(self.rules.timeout_ms).min(self.deadline_ms)
    }

    /// A dialog that was read from JSON may know the question already.
    pub(super) fn ask(&mut self, key: String, kind: QuestionKind, prompt: Prompt) {
        self.handler = HandlerState::Polling;
        let at = self.position(&key).unwrap_or_else(|| {
            self.questions.push(Question::new(key, kind, self.form_expiry()));
            self.questions.len() - 1
        });
        let question = &mut self.questions[at];
        question.evidence = self.rules.is_audited.then(|| Box::new(prompt.evidence()));
        question.prompt = Some(prompt);
        // An earlier call meant to put this form on a page, and this one's client can show it.
        if let (Some(Prompt::Form(_)), None) = (&question.prompt, question.staged())
            && let Some(link) = question.link.take()
        {
            self.update_page(link.page.record, PageUpdate::Withdraw(ApprovalOutcome::Unused));
        }
        if let Some(stop) = self.closed.clone() {
            self.stop(at, stop);
        }
    }

    pub(super) fn drop_question(&mut self, key: &str) {
        self.handler = HandlerState::Polling;
        if let Some(at) = self.position(key) {
            self.stop(at, Stop::Cancelled);
            self.questions.remove(at);
        }
    }

    pub(super) fn hear(&mut self, key: &str, answer: Answer) {
        if let Some(at) = self.position(key) {
            self.end_job(at);
            self.hear_at(at, answer);
        }
    }

    pub(super) fn hear_at(&mut self, at: usize, answer: Answer) {
        match &mut self.questions[at] {
            Question { answer: Some(_), .. } => {}
            Question { link: Some(link), .. } => link.hear(answer),
            _ => self.decide(at, answer, Channel::Client, None),
        }
    }

    pub(super) fn note_staged(&mut self, record: String, result: Result<(), Stop>) {
        let is_it =
            |question: &Question| question.link.as_ref().is_some_and(|link| link.page.record == record);
        let Some(at) = self.questions.iter().position(is_it) else {
            // Its question has ended meanwhile.
            return self.update_page(record, PageUpdate::Withdraw(ApprovalOutcome::Unused));
        };
        let question = &mut self.questions[at];
        question.under_way = None;
        match (result, &mut question.link) {
            (Ok(()), Some(link)) => (link.progress, link.is_approved) = (LinkProgress::Unsent, Some(false)),
            // A dialog with answers to lose tries again in its next call, unless approvers may have missed their link.
            (Err(Stop::StoreFault), Some(link)) if self.has_answers && !link.page.is_for_others => {
                question.under_way = self.attending.and(Some(Way::Wait))
            }
            (result, _) => self.stop(at, result.err().unwrap_or(Stop::StoreFault)),
        }
    }

    pub(super) fn note_finding(&mut self, key: &str, finding: Result<Finding, Stop>) {
        let Some(at) = self.position(key) else { return };
        let was_watched = self.questions[at].under_way != Some(Way::Look);
        self.end_job(at);
        let question = &mut self.questions[at];
        let Some(link) = &mut question.link else { return };
        match finding {
            Err(stop) => self.stop(at, stop),
            Ok(Finding::Open { is_approved, until_ms }) => match (self.closed.clone(), &link.progress) {
                (Some(_), _) if is_approved => self.stop(at, Stop::Uncollected),
                (Some(stop), _) => self.stop(at, stop),
                (None, LinkProgress::Unconfirmed(Some(stop))) if !is_approved => {
                    let refusal = Answer::Stopped(stop.clone());
                    self.decide(at, refusal, Channel::Client, None)
                }
                (None, progress) => {
                    if let LinkProgress::Unconfirmed(_) = progress {
                        link.progress = LinkProgress::Unsent;
                    }
                    link.is_approved = Some(is_approved);
                    // The store's clock may lag behind ours.
                    question.expires_ms =
                        if until_ms > self.now_ms { until_ms } else { self.now_ms + MOMENT_MS };
                }
            },
            Ok(Finding::Redeemed { sealed, signature }) => {
                let answer = Answer::Approved { record: link.page.record.clone(), sealed };
                question.evidence.get_or_insert_default().signature = signature;
                self.decide(at, answer, Channel::Page, None);
            }
            Ok(Finding::Closed(closure)) => {
                let Closure { cause, at_ms, reason, signature, is_by_approver } = *closure;
                if is_by_approver || reason.is_some() {
                    self.refusals.push(Refusal {
                        action: link.page.action.clone(),
                        is_by_approver,
                        reason: reason.clone(),
                    });
                }
                question.evidence.get_or_insert_default().signature = signature;
                // A record that has been swept no longer says when it expired.
                let ended_ms =
                    at_ms.or((cause == Cause::Expired).then_some(question.expires_ms.min(self.now_ms)));
                let stop = match cause {
                    Cause::Denied => Stop::Denied,
                    Cause::TakenBack => Stop::Cancelled,
                    Cause::Expired => Stop::Expired,
                    Cause::Uncollected => Stop::Uncollected,
                    Cause::Unsigned => Stop::failed(UNSIGNED),
                };
                self.decide(at, Answer::Stopped(stop), Channel::Page, reason);
                let earlier = Earlier { ended_ms };
                self.stopped_earlier = (!was_watched && self.is_before_the_call(earlier)).then_some(earlier);
            }
        }
    }

    /// Gives a question the answer that came from the person, and queues their decision for the audit trail.
    pub(super) fn decide(&mut self, at: usize, answer: Answer, channel: Channel, reason: Option<String>) {
        let question = &mut self.questions[at];
        let is_refused_on_its_page =
            channel == Channel::Page && matches!(answer.stop(), Some(Stop::Denied | Stop::Cancelled));
        let answer = question.meaning(answer);
        let is_own = question.link.as_ref().is_none_or(|link| !link.page.is_for_others);
        self.was_refused = is_own && matches!(answer.stop(), Some(Stop::Declined | Stop::Denied));
        let evidence = question.evidence.take();
        if let Some(verdict) = question.verdict(&answer).filter(|_| self.rules.is_audited) {
            let (key, evidence) = (question.key.clone(), *evidence.unwrap_or_default());
            self.decisions.push(Decided { number: 0, key, evidence, verdict, reason, channel });
        }
        if let Some(Link { page, holds_answer, progress, requests, .. }) = question.link.take() {
            let was_requested = requests > 0 && progress != LinkProgress::Shown;
            if channel == Channel::Page
                && was_requested
                && self.attending.is_some_and(|it| !it.call.support.has_rounds())
            {
                self.actions.push_back(Action::Complete(page.clone()));
            }
            match &answer {
                Answer::Approved { .. } if holds_answer => self.update_page(page.record, PageUpdate::Wipe),
                Answer::Stopped(stop) if !is_refused_on_its_page => {
                    self.update_page(page.record, PageUpdate::Withdraw(stop.outcome()))
                }
                _ => {}
            }
        }
        self.end_job(at);
        self.end_privacy();
        (self.questions[at].answer, self.questions[at].expires_ms) = (Some(answer), self.form_expiry());
    }

    /// Stops a question for a reason that is nobody's decision. A refusal stands, and a "yes" that is unread is void.
    pub(super) fn stop(&mut self, at: usize, stop: Stop) {
        if self.questions[at].answer.as_ref().is_some_and(|answer| answer.stop().is_some()) {
            return;
        }
        self.end_job(at);
        let outcome = stop.outcome();
        if let Some(Answer::Approved { record, .. }) =
            self.questions[at].answer.replace(Answer::Stopped(stop))
        {
            self.update_page(record, PageUpdate::Report(outcome));
        }
        if let Some(link) = self.questions[at].link.take() {
            self.update_page(link.page.record, PageUpdate::Withdraw(outcome));
        }
    }

    pub(super) fn close(&mut self, stop: &Stop) {
        (0..self.questions.len()).for_each(|at| self.stop(at, stop.clone()));
        self.closed.get_or_insert_with(|| stop.clone());
    }

    pub(super) fn note_audit(&mut self, is_recorded: bool) {
        let failed = self.decisions.end_audit().filter(|_| !is_recorded);
        if let Some(at) = failed.and_then(|decided| self.position(&decided.key)) {
            self.stop(at, Stop::Unrecorded);
        }
    }

    /// Stops the questions whose time is over. Only its page knows whether that of a link is, or whether it was denied before.
    pub(super) fn expire(&mut self) {
        let is_overdue = self.now_ms >= self.deadline_ms && self.drop_at_ms.is_none();
        if is_overdue {
            self.drop_at_ms = Some(self.now_ms + GRACE_MS);
            self.closed.get_or_insert(Stop::TimedOut);
            self.actions.push_back(Action::CancelHandler);
        } else if self.drop_at_ms.is_some_and(|drop_at_ms| self.now_ms >= drop_at_ms) {
            self.drop_at_ms = Some(u64::MAX);
            self.actions.push_back(Action::DropHandler);
        }
        for at in 0..self.questions.len() {
            let question = &mut self.questions[at];
            if !is_overdue && question.due_ms().is_none_or(|due_ms| self.now_ms < due_ms) {
                continue;
            }
            let earlier = Earlier { ended_ms: Some(question.expires_ms.min(self.now_ms)) };
            match (&mut question.link, &question.answer) {
                (Some(link), _) if link.progress != LinkProgress::Unstaged => link.is_approved = None,
                (_, Some(Answer::Approved { .. })) => self.stop(at, Stop::Uncollected),
                _ => self.stop(at, Stop::TimedOut),
            }
            self.stopped_earlier = self.is_before_the_call(earlier).then_some(earlier);
        }
    }

    /// The answer that the handler gets next. Refusals come first, and nothing comes before the host has heard every
    /// decision. A "yes" also needs a call to hear the result, and that no page beside it could hold a "no".
    pub(super) fn next_release(&self) -> Option<usize> {
        let first = |test: fn(&Answer) -> bool| {
            self.questions
                .iter()
                .position(|question| question.is_awaited && question.answer.as_ref().is_some_and(test))
        };
        let may_act = self.attending.is_some() && !self.questions.iter().any(Question::needs_a_look);
        let next = first(|answer| answer.stop().is_some()).or_else(|| first(|_| true).filter(|_| may_act));
        next.filter(|_| self.decisions.are_audited())
    }

    pub(super) fn release(&mut self, at: usize) {
        let Question { key, answer: Some(answer), .. } = self.questions.remove(at) else { return };
        if let Answer::Approved { record, .. } = &answer {
            self.redeemed.push(record.clone());
        }
        self.stopped_earlier = self.stopped_earlier.filter(|_| answer.stop().is_some());
        (self.has_answers, self.handler) = (true, HandlerState::Polling);
        self.actions.push_back(Action::Release { key, answer });
    }
}
