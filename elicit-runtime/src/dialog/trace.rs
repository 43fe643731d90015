//! The steps of a dialog, as `tracing` events. None holds an answer, a field or a link.

use super::core::{Action, Answer, Dialog, Event, Reply, Stop};
use super::run::Run;

macro_rules! step {
    ($run:expr, $dialog:expr, $($rest:tt)*) => {
        tracing::info!(
            target: "elicit_runtime::dialog",
            tool = $run.origin().target,
            dialog = hex::encode($dialog.seed().id),
            $($rest)*
        )
    };
}

pub(super) fn event(run: &Run, dialog: &Dialog, event: &Event) {
    match event {
        Event::Asked { key, kind, .. } => step!(run, dialog, key, ?kind, "the handler asks"),
        Event::Dropped(key) => step!(run, dialog, key, "the handler has given a question up"),
        Event::CallArrived(..) => step!(run, dialog, "a later call has arrived"),
        Event::CallCancelled => step!(run, dialog, "the client has cancelled the call"),
        Event::CallLost => step!(run, dialog, "the call's connection has closed"),
        Event::HandlerEnded { outcome, .. } => step!(run, dialog, ?outcome, "the dialog has ended"),
        _ => {}
    }
}

pub(super) fn action(run: &Run, dialog: &Dialog, action: &Action) {
    match action {
        Action::Stage { .. } => step!(run, dialog, "a question is put on a page"),
        Action::Release { key, answer } => {
            step!(run, dialog, key, answer = name(answer), "the handler gets an answer")
        }
        Action::CancelHandler => step!(run, dialog, "the handler's token fires"),
        Action::Reply { reply, .. } => match reply {
            Reply::Round { .. } => step!(run, dialog, "the call ends in an `input_required` round"),
            Reply::CallAgain(_) => step!(run, dialog, "the model is told to call again"),
            Reply::Superseded => step!(run, dialog, "an identical call has taken over"),
            Reply::Ended(_) => step!(run, dialog, "a call gets the outcome"),
            Reply::Lost | Reply::UnknownState | Reply::Elsewhere => {}
        },
        _ => {}
    }
}

fn name(answer: &Answer) -> &'static str {
    match answer {
        Answer::Content(_) | Answer::RunStep | Answer::Stepped(_) => "answered",
        Answer::Approved { .. } => "approved",
        Answer::Missing => "missing",
        Answer::Unshown => "not shown",
        Answer::Stopped(Stop::Declined) => "declined",
        Answer::Stopped(Stop::Cancelled) => "cancelled",
        Answer::Stopped(Stop::Denied) => "denied",
        Answer::Stopped(Stop::Expired) => "expired",
        Answer::Stopped(Stop::TimedOut) => "timed out",
        Answer::Stopped(_) => "stopped",
    }
}
