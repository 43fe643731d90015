//! What happens to a dialog, and what it wants done.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::answer::{Answer, QuestionKind, Stop};
use super::call::Call;
use super::decisions::Decided;
use super::question::{Prompt, Referral};
use super::reply::{Outgoing, PageLink, Reply};
use crate::approvals::decision::Finding;
use crate::approvals::outcome::{ApprovalOutcome, PageUpdate};
use crate::approvals::request::PageRequest;

#[cfg_attr(
    not(feature = "fleet"),
    expect(dead_code, reason = "only restarts save a reply before they give it")
)]
pub(crate) enum Event {
    /// A call has arrived, with its `inputResponses`.
    CallArrived(Call, BTreeMap<String, Value>),
    /// The client has cancelled the open call.
    CallCancelled,
    /// Nobody can hear the open call's reply any more: its stream has closed, or stdin has ended.
    CallLost,
    /// An identical call has taken over in another process.
    CallSuperseded,
    /// This call did not get its reply after all. If the reply `was_saved`, a duplicate of the call may have got it.
    ReplyLost {
        call: Call,
        was_saved: bool,
    },

    Asked {
        key: String,
        kind: QuestionKind,
        prompt: Prompt,
    },
    /// The handler has given a question up, as under a timeout.
    Dropped(String),
    /// The approval of this record was released, but the handler will never act on it.
    Unused(String),
    /// The handler can go no further for now, and waits on these questions. A call does not end during a step.
    Awaiting {
        keys: Vec<String>,
        is_stepping: bool,
    },
    /// The handler has ended. Its output is given as text, if that is needed for a later call.
    HandlerEnded {
        output: Option<String>,
        outcome: ApprovalOutcome,
    },

    /// Whether [`Action::Claim`] has succeeded.
    Claimed(bool),
    /// The client has answered a [`Job::Request`].
    ClientAnswered {
        key: String,
        answer: Answer,
    },
    /// [`Action::Stage`] has ended.
    Staged {
        record: String,
        result: Result<(), Stop>,
    },
    /// A job has found this on a question's page.
    PageRead {
        key: String,
        finding: Result<Finding, Stop>,
    },
    /// An [`Action::UpdatePage`] of this record is done, or takes too long to wait for.
    PageUpdated(String),
    /// Whether the host has taken the decision of [`Action::Audit`].
    Audited(bool),
    TimePassed,
    /// Every question is to be stopped, also those still to come.
    Stop(Stop),
    /// This process is about to exit, and another will go on with the dialog.
    HandOver,
    /// The store has no room for the output and the replies that are kept.
    NoRoom,
}

pub(crate) enum Action {
    /// End a call.
    Reply {
        call: Call,
        reply: Reply,
    },
    /// Say what the handler waits on now, with [`Event::Awaiting`].
    PollHandler,
    /// Give the handler this answer, and then say what it waits on.
    Release {
        key: String,
        answer: Answer,
    },
    /// Fire the handler's token.
    CancelHandler,
    DropHandler,

    /// Become the dialog that identical calls find, unless another one is that already.
    Claim,
    /// Put a request on a page, and wait an outage out for this long. This is never cut short.
    Stage {
        request: Arc<PageRequest>,
        referral: Option<Referral>,
        record: String,
        expires_ms: u64,
        patience_ms: u64,
    },
    /// Do this for a question, in place of whatever was being done for it.
    Job {
        key: String,
        job: Option<Job>,
    },
    /// Tell a client that was asked to open this link that the person is done with it.
    Complete(PageLink),
    UpdatePage {
        record: String,
        update: PageUpdate,
    },
    Audit(Box<Decided>),
}

pub(crate) enum Job {
    /// Send the question to the client. If it is a link, also watch its page.
    Request(Outgoing),
    Look(PageLink),
    /// Open the local browser if there is one, and wait until the page is decided.
    Watch(PageLink),
    Redeem(PageLink),
}
