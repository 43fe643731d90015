//! A question that the handler has asked, until it has read the answer.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, QuestionKind, Stop};
use super::decisions::{Evidence, Verdict};
use super::reply::PageLink;
use crate::approvals::request::PageRequest;
use crate::protocol::Request;
use crate::staging::store::Fault;

/// What a question wants shown.
#[derive(Clone)]
pub(crate) enum Prompt {
    Form(Request<()>),
    Page { request: Arc<PageRequest>, referral: Option<Referral> },
}

/// What a page needs if somebody other than the caller decides it.
#[derive(Clone)]
pub(crate) struct Referral {
    /// How long they may take.
    pub within_ms: u64,
    /// The host's function that sends them the link.
    pub pass_on: Arc<dyn Fn(String) -> BoxFuture<'static, Result<(), Fault>> + Send + Sync>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Question {
    pub key: String,
    pub kind: QuestionKind,
    pub expires_ms: u64,
    /// The handler waits on it. The pinned loser of a `select!` is asked, but not awaited.
    pub is_awaited: bool,
    /// The key under which the last round sent it. Only such a question takes a response.
    pub sent_as: Option<String>,
    pub link: Option<Link>,
    pub answer: Option<Answer>,
    /// Kept only if the dialog is audited.
    pub evidence: Option<Box<Evidence>>,
    /// This is missing until the handler has asked in this process.
    #[serde(skip)]
    pub prompt: Option<Prompt>,
    /// What is being done for it.
    #[serde(skip)]
    pub under_way: Option<Way>,
}

/// The page on which the person answers.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    pub page: PageLink,
    /// The page is a form, and not an approval.
    pub holds_answer: bool,
    pub progress: LinkProgress,
    /// How often the client has been asked to open it.
    pub requests: u8,
    /// How often a call has left it, or come back to it.
    pub attention: u64,
    /// Whether it is approved, or `None` if the page has to be looked at again.
    #[serde(skip)]
    pub is_approved: Option<bool>,
}

/// How far a link has come on its way to the person. Only its page says what they decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum LinkProgress {
    Unstaged,
    Unsent,
    /// The client gave no consent. Unless the page has a decision, this stops the question, or else the link is sent again.
    Unconfirmed(Option<Stop>),
    Consented,
    /// It was in a reply, for the model to show.
    Shown,
}

/// What is done next about a question that has no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    /// It is sent to the client as a request of the server's. A link's page is watched meanwhile.
    Request,
    /// It goes into an `input_required` reply.
    InRound,
    /// Its link goes into a result, for the model to show.
    InResult,
    /// The client cannot show this form, so the handler is to put it on a page.
    Unshowable,
    Stage,
    /// Its page is looked at once.
    Look,
    /// The person has the link, and the call waits for their decision.
    Watch,
    /// Its approval is taken up.
    Redeem,
    /// Nothing can be done before the handler has asked it again.
    AskHandler,
    /// Nothing can be done before another call comes.
    Wait,
}

impl Prompt {
    /// What the person sees. A form's fields are left out, since a suggested value may be a secret.
    pub(super) fn evidence(&self) -> Evidence {
        let (message, fields) = match self {
            Self::Form(request) => (request.message(), None),
            Self::Page { request, .. } => (&*request.action, request.shown_values().map(str::to_owned)),
        };
        Evidence { message: message.to_owned(), fields, signature: None }
    }
}

impl Question {
    pub(super) fn new(key: String, kind: QuestionKind, expires_ms: u64) -> Self {
        let (sent_as, link, answer, evidence, prompt, under_way) = Default::default();
        Self { key, kind, expires_ms, is_awaited: false, sent_as, link, answer, evidence, prompt, under_way }
    }

    /// Whether the handler waits on it, and it has no answer yet.
    pub(super) fn is_open(&self) -> bool {
        self.is_awaited && self.answer.is_none()
    }

    pub(super) fn is_on_a_page(&self) -> bool {
        self.link.is_some() || matches!(self.prompt, Some(Prompt::Page { .. }))
    }

    /// Its link, if the page exists.
    pub(super) fn staged(&self) -> Option<&Link> {
        self.link.as_ref().filter(|link| link.progress != LinkProgress::Unstaged)
    }

    /// Whether its page could hold a "no" that the dialog has not heard of.
    pub(super) fn needs_a_look(&self) -> bool {
        self.is_open() && self.staged().is_some_and(|link| link.is_approved.is_none())
    }

    /// When its time is over, unless that is being found out or no longer matters.
    pub(super) fn due_ms(&self) -> Option<u64> {
        let is_stopped = self.answer.as_ref().is_some_and(|answer| answer.stop().is_some());
        let is_busy = self.needs_a_look() || matches!(self.under_way, Some(Way::Stage | Way::Redeem));
        (self.is_awaited && !is_stopped && !is_busy).then_some(self.expires_ms)
    }

    /// An answer as the handler gets it. A handler need not know that its form was on a page.
    pub(super) fn meaning(&self, answer: Answer) -> Answer {
        match (self.kind, &answer) {
            (QuestionKind::Confirmation, Answer::Content(content)) if content["confirm"] == "no" => {
                Answer::Stopped(Stop::Declined)
            }
            (QuestionKind::Form | QuestionKind::Confirmation, Answer::Stopped(Stop::Denied)) => {
                Answer::Stopped(Stop::Declined)
            }
            _ => answer,
        }
    }

    /// The decision that an answer stands for, if it stands for one.
    pub(super) fn verdict(&self, answer: &Answer) -> Option<Verdict> {
        match answer {
            Answer::Content(content) if self.kind == QuestionKind::Confirmation => {
                (content["confirm"] == "yes").then_some(Verdict::Approved)
            }
            Answer::Approved { .. } if self.link.as_ref().is_some_and(|link| !link.holds_answer) => {
                Some(Verdict::Approved)
            }
            Answer::Approved { .. } | Answer::Content(_) => Some(Verdict::Answered),
            Answer::Stopped(Stop::Declined | Stop::Denied) => Some(Verdict::Refused),
            Answer::Stopped(Stop::Cancelled) => Some(Verdict::Dismissed),
            _ => None,
        }
    }
}

impl Link {
    /// Whether a call has come back for each one that was lost while it waited.
    pub(super) fn is_attended(&self) -> bool {
        self.attention.is_multiple_of(2)
    }

    /// Takes what the client made of the request to open it. That says only whether to wait.
    pub(super) fn hear(&mut self, answer: Answer) {
        self.is_approved = None;
        self.progress = match answer {
            Answer::Content(_) => LinkProgress::Consented,
            Answer::Stopped(stop) => LinkProgress::Unconfirmed(Some(stop)),
            Answer::Unshown => {
                self.requests = u8::MAX;
                LinkProgress::Unconfirmed(None)
            }
            _ => LinkProgress::Unconfirmed(None),
        };
    }
}
