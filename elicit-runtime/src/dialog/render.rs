//! A reply of the core's as the client and the model get it.

use std::fmt::Write;

use super::core::{Dialog, Earlier, Outgoing, PageLink, Refusal, Reply};
use super::open_call::OpenCall;
use super::output::{CallAgain, Outcome, Output, Served};
use super::question::visible;
use super::state::{BAD_STATE, State, refuse};
use crate::approvals::Approvals;
use crate::digest::Hasher;
use crate::protocol::{Request, WireError};

/// How every reply starts that tells the model to call again.
pub(crate) const NOT_FINISHED: &str = "This call is not finished";

pub(super) const SUPERSEDED: &str = "An identical call has arrived, so this request has gone on in a later call. That later call will get the outcome, and this one has ended.";

pub(super) const LOST: WireError = WireError::internal(
    "The call was cut off. If its request still waits on a page, an identical call goes on with it",
);

const NOT_KEPT: WireError = WireError::invalid_params(
    "This call has ended, and its result was too large to keep. It may have run: check its outcome before calling again",
);

/// Gives `None` if the call is to look for another dialog. `output` is the handler's, if it has ended just now.
pub(super) fn render(
    reply: Reply,
    dialog: &Dialog,
    call: &OpenCall,
    language: Option<&str>,
    output: &mut Option<Box<dyn Output>>,
) -> Option<Served> {
    let approvals = &call.origin.settings.approvals;
    Some(match reply {
        Reply::Round { requests, turn } => {
            let requests =
                requests.into_iter().map(|(key, it)| Some((key, request(it, approvals, language)?)));
            let state = State { depth: call.origin.depth, dialog: dialog.seed().name, turn }.write();
            requests
                .collect::<Option<_>>()
                .map(|requests| Outcome::InputRequired { requests, state })
                .ok_or(BAD_STATE)
        }
        Reply::CallAgain(links) => Ok(Outcome::CallAgain(call_again(links, approvals))),
        Reply::Ended(earlier) => {
            output.take().or_else(|| (call.output.read)(dialog.output()?)).ok_or(NOT_KEPT).map(
                |mut output| {
                    if let Some(earlier) = earlier {
                        output.annotate(about_an_earlier_request(earlier, approvals.store().now()));
                    }
                    Outcome::Done { output, asked: true }
                },
            )
        }
        Reply::Superseded => Ok(call.output.stop_call(SUPERSEDED)),
        Reply::Lost => Err(LOST),
        Reply::UnknownState => Err(refuse(&"the dialog has no such turn")),
        Reply::Elsewhere => return None,
    })
}

pub(super) fn request(
    outgoing: Outgoing,
    approvals: &Approvals,
    language: Option<&str>,
) -> Option<Request<()>> {
    match outgoing {
        Outgoing::Form(request) => Some(request),
        Outgoing::StoredForm(form) => form.load(),
        Outgoing::Link(PageLink { record, action, .. }) => {
            // The id of the request must not give the record's away to a log.
            let id = hex::encode(&Hasher::new("elicit request id v1").bytes(&record).finish()[..16]);
            let message = visible(approvals.languages().choose(language).phrase(&action));
            Some(Request::url(message, approvals.link_to(&record)).ok()?.with_id(id).erased())
        }
    }
}

/// It reads as a status, since some clients tell their model to ignore any directive in a result.
fn call_again(links: Vec<(String, PageLink)>, approvals: &Approvals) -> CallAgain {
    let (what, when) = if links.is_empty() {
        ("it has more to ask the person.", "now")
    } else if links.iter().all(|(_, link)| link.is_for_others) {
        (
            "it waits for somebody else's approval, who has been asked and may take days. The person can follow the request or take it back at the link below, which is only for them to open.",
            "when the person asks how it stands",
        )
    } else if approvals.browser().is_some() {
        (
            "it waits for the person's answer on a page that their browser was told to open. If they cannot find the page, the link below brings it back. The link is only for them to open.",
            "now",
        )
    } else {
        (
            "it waits for the person's answer on a page. They need to be shown the link below, which is only for them to open.",
            "once they have the link",
        )
    };
    let mut text = format!(
        "{NOT_FINISHED}: {what} The next step is to call the tool again with exactly the same arguments, {when}. That goes on where this call left off, and repeats nothing."
    );
    let links = links.into_iter().map(|(key, link)| {
        let (url, time_left) = (approvals.link_to(&link.record), link.open_for_ms.map(span));
        let time_left = time_left.map_or_default(|span| format!(", open for another {span}"));
        _ = write!(text, "\n\n{:?}{time_left}\n{url}", visible(&link.action));
        (key, url)
    });
    CallAgain { links: links.collect(), text }
}

fn span(milliseconds: u64) -> String {
    match milliseconds.saturating_add(500) / 1000 {
        ..2 => "moment".to_owned(),
        seconds @ 2..120 => format!("{seconds} seconds"),
        seconds @ 120..7200 => format!("{} minutes", seconds / 60),
        seconds => format!("{} hours", seconds / 3600),
    }
}

fn about_an_earlier_request(Earlier { ended_ms }: Earlier, now_ms: u64) -> String {
    let when = match ended_ms.map(|ended_ms| now_ms.saturating_sub(ended_ms)) {
        None => "before this call was made".to_owned(),
        Some(..1500) => "a moment ago".to_owned(),
        Some(milliseconds) => format!("{} ago", span(milliseconds)),
    };
    format!(
        "This is the outcome of an earlier, identical request, which ended {when}. This call ran nothing. Calling again starts anew."
    )
}

/// What the model is told of a refusal, besides its halt.
pub(super) fn remark(Refusal { action, is_by_approver, reason }: &Refusal) -> String {
    let whose = is_by_approver.then(|| {
        format!(
            "The refusal of {:?} was the doing of the approver who had been asked, and not of the person.",
            visible(action)
        )
    });
    let who = if *is_by_approver { "approver" } else { "person" };
    let why = reason
        .iter()
        .map(|reason| format!("The reason that the {who} gave, in their words: {:?}", visible(reason)));
    whose.into_iter().chain(why).collect::<Vec<_>>().join("\n\n")
}
