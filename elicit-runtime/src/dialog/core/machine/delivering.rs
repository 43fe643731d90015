//! Turns the plan of `delivery` into actions.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::{Dialog, HandlerState, MOMENT_MS};
use crate::approvals::terms::COLLECTED_WITHIN;
use crate::dialog::core::answer::{Answer, QuestionKind, Stop};
use crate::dialog::core::decisions::Channel;
use crate::dialog::core::delivery::{Pause, Plan, plan};
use crate::dialog::core::events::{Action, Job};
use crate::dialog::core::question::{Link, LinkProgress, Prompt, Way};
use crate::dialog::core::reply::{Outgoing, PageLink, Reply};
use crate::staging::{Kind, millis};

const OUT_OF_ROUNDS: &str = "The call has more questions than this client makes rounds for, so it was stopped. What it did before stays done. The person is not at fault: the server cannot go on in a new call, since it does not know its callers.";

impl Dialog {
    pub(super) fn deliver(&mut self) {
        if self.attending.is_some() && self.questions.iter().any(|it| it.is_open() && it.is_on_a_page()) {
            (0..self.questions.len()).for_each(|at| self.name_link(at));
            self.attending.iter_mut().for_each(|attending| attending.begin_hold(self.now_ms));
            if self.next_release().is_some() {
                return self.poll_handler();
            }
            if !self.claim() {
                return;
            }
        }
        let Plan { ways, pause } = plan(&self.questions, self.attending.as_ref(), &self.rules, self.now_ms);
        ways.iter().for_each(|&(at, way)| self.begin(at, way));
        if !self.decisions.are_audited() {
            return;
        }
        if ways.iter().any(|(_, way)| matches!(way, Way::AskHandler | Way::Unshowable)) {
            return self.poll_handler();
        }
        match pause.filter(|_| self.handler == HandlerState::Waiting && self.updates.is_empty()) {
            Some(Pause::Round) => self.send_round(&ways),
            Some(Pause::CallAgain) if self.claim() => self.say_call_again(),
            Some(Pause::OutOfRounds) => {
                self.close(&if self.rules.is_shutting_down {
                    Stop::ShuttingDown
                } else {
                    Stop::failed(OUT_OF_ROUNDS)
                });
                self.poll_handler();
            }
            _ => {}
        }
    }

    /// Gives a page its record's id before it is staged. Whoever goes on with the dialog then stages the same record.
    fn name_link(&mut self, at: usize) {
        let question = &self.questions[at];
        let (true, None, Some(Prompt::Page { request, referral })) =
            (question.is_open(), &question.link, question.prompt.clone())
        else {
            return;
        };
        let mut life_ms = self.rules.link_life_ms;
        if let Some(others_ms) = referral.as_ref().map(|referral| referral.within_ms) {
            // The time that others take is not the dialog's. The claim has to be renewed for as long.
            self.deadline_ms = self.deadline_ms.saturating_add(others_ms + millis(COLLECTED_WITHIN));
            (life_ms, self.has_claim) = (others_ms, false);
        } else if question.kind != QuestionKind::Link {
            life_ms = life_ms.min(self.rules.timeout_ms.max(MOMENT_MS));
        }
        let expires_ms = self.now_ms.saturating_add(life_ms).min(self.deadline_ms);
        if expires_ms < self.now_ms + MOMENT_MS {
            return self.stop(at, Stop::TimedOut);
        }
        let record = URL_SAFE_NO_PAD.encode(self.draw());
        let page = PageLink {
            record,
            action: request.action.clone(),
            is_for_others: referral.is_some(),
            open_for_ms: None,
        };
        let (holds_answer, progress) = (request.kind == Kind::Page, LinkProgress::Unstaged);
        let link = Link { page, holds_answer, progress, requests: 0, attention: 0, is_approved: None };
        (self.questions[at].link, self.questions[at].expires_ms) = (Some(link), expires_ms);
    }

    fn begin(&mut self, at: usize, way: Way) {
        let question = &mut self.questions[at];
        if question.under_way == Some(way) || question.under_way == Some(Way::Stage) {
            return;
        }
        let job = match (way, &mut question.link, &question.prompt) {
            (Way::Unshowable, ..) => return self.decide(at, Answer::Unshown, Channel::Client, None),
            (Way::Stage, Some(link), Some(Prompt::Page { request, referral })) => {
                let hold_ends_ms = self.attending.and_then(|it| it.hold_ends_ms).filter(|_| self.has_answers);
                let patience_ms = hold_ends_ms.unwrap_or(0).saturating_sub(self.now_ms).max(MOMENT_MS);
                let (request, referral, record) =
                    (request.clone(), referral.clone(), link.page.record.clone());
                question.under_way = Some(way);
                return self.actions.push_back(Action::Stage {
                    request,
                    referral,
                    record,
                    expires_ms: question.expires_ms,
                    patience_ms,
                });
            }
            (Way::Request, Some(link), _) => {
                link.requests += 1;
                Job::Request(Outgoing::Link(link.page.clone()))
            }
            (Way::Request, None, Some(Prompt::Form(request))) => {
                Job::Request(Outgoing::Form(request.clone()))
            }
            (Way::Look, Some(link), _) => Job::Look(link.page.clone()),
            (Way::Watch, Some(link), _) => Job::Watch(link.page.clone()),
            (Way::Redeem, Some(link), _) => Job::Redeem(link.page.clone()),
            (Way::InRound | Way::InResult | Way::Wait | Way::AskHandler, ..) => return self.end_job(at),
            // The plan gives these only to a question that has what they need.
            (Way::Stage | Way::Request | Way::Look | Way::Watch | Way::Redeem, ..) => return,
        };
        question.under_way = Some(way);
        self.actions.push_back(Action::Job { key: question.key.clone(), job: Some(job) });
        if way == Way::Request {
            self.begin_privacy(self.questions[at].expires_ms);
        }
    }

    /// Staging is never cut short, so it is no job.
    pub(super) fn end_job(&mut self, at: usize) {
        let question = &mut self.questions[at];
        if question.under_way.take_if(|way| *way != Way::Stage).is_some() {
            self.actions.push_back(Action::Job { key: question.key.clone(), job: None });
        }
    }

    fn send_round(&mut self, ways: &[(usize, Way)]) {
        let sent = || ways.iter().filter(|(_, way)| *way == Way::InRound).map(|(at, _)| *at);
        // An SDK may sort the requests by their keys, and a client shows them in that order.
        let is_sorted = sent().map(|at| &self.questions[at].key).is_sorted();
        let digits = (!is_sorted).then(|| sent().count().to_string().len());
        let (mut requests, expires_ms) = (Vec::new(), self.form_expiry());
        for (place, at) in sent().enumerate() {
            let question = &mut self.questions[at];
            let outgoing = match (&mut question.link, &question.prompt) {
                (Some(link), _) => {
                    link.requests += 1;
                    Outgoing::Link(link.page.clone())
                }
                (None, Some(Prompt::Form(request))) => {
                    question.expires_ms = expires_ms;
                    Outgoing::Form(request.clone())
                }
                _ => continue,
            };
            let key = &question.key;
            let sent_as = digits.map_or_else(|| key.clone(), |digits| format!("{place:0digits$}~{key}"));
            requests.push((question.sent_as.insert(sent_as).clone(), outgoing));
        }
        self.begin_privacy(expires_ms);
        let drawn = self.draw();
        let turn = std::array::from_fn(|at| drawn[at]);
        self.reply(Reply::Round { requests, turn });
    }

    fn say_call_again(&mut self) {
        let mut links = Vec::new();
        for question in self.questions.iter_mut().filter(|question| question.is_open()) {
            let can_be_shown = |link: &&mut Link| {
                !matches!(link.progress, LinkProgress::Unstaged | LinkProgress::Unconfirmed(_))
            };
            if let Some(link) = question.link.as_mut().filter(can_be_shown) {
                link.progress = LinkProgress::Shown;
                let open_for_ms = Some(question.expires_ms.saturating_sub(self.now_ms));
                links.push((question.key.clone(), PageLink { open_for_ms, ..link.page.clone() }));
            }
        }
        self.reply(Reply::CallAgain(links));
    }
}
