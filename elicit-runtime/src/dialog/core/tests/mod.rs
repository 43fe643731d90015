//! The rules as tables. Each row is a time in seconds, an event, and the actions that follow.

mod calling_again;
mod delivery;
mod questions;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::answer::{Answer, QuestionKind, Stop};
use super::call::{Call, ClientSupport, Rules};
use super::events::{Action, Event, Job};
use super::machine::{Dialog, Seed};
use super::question::Prompt;
use super::reply::{Reply, Secret};
use crate::approvals::decision::{Cause, Closure, Finding};
use crate::approvals::outcome::ApprovalOutcome;
use crate::approvals::request::PageRequest;
use crate::form::{Field, Form};
use crate::protocol::{Capabilities, Request, Revision};
use crate::staging::{Fields, Kind};

const RULES: Rules = Rules {
    timeout_ms: 300_000,
    link_life_ms: 600_000,
    rounds: 8,
    reply_bytes: 1 << 20,
    has_browser: false,
    is_audited: false,
    is_shutting_down: false,
};
const DEADLINE_MS: u64 = 3_600_000;

const NOTHING: Capabilities = Capabilities { form: false, url: false };
const FORMS: Capabilities = Capabilities { form: true, url: false };
const LINKS: Capabilities = Capabilities { form: true, url: true };

/// Stands for the turn of the newest round.
const NEWEST_TURN: Secret = [0; 16];

type Row = (u64, Event, &'static [&'static str]);

/// A dialog, and what its tables need to call its records by their actions.
struct Table {
    dialog: Dialog,
    records: BTreeMap<String, String>,
    turn: Secret,
}

impl Table {
    fn new(first: Call) -> Self {
        Self::under(RULES, first)
    }

    fn under(rules: Rules, first: Call) -> Self {
        let seed = Seed { id: [1; 16], name: [2; 16], secret: [3; 32] };
        Self {
            dialog: Dialog::new(seed, rules, DEADLINE_MS, first),
            records: BTreeMap::new(),
            turn: NEWEST_TURN,
        }
    }

    /// A client with no capabilities has been given the link of the approval "pay", and its first call has ended.
    fn with_a_link_shown() -> Self {
        Self::new(call(1, NOTHING)).play([
            (0, approval("pay"), &[]),
            (0, awaiting(&["pay"]), &["claim"]),
            (0, Event::Claimed(true), &["stage pay"]),
            (0, staged("pay"), &["1: call again, pay"]),
        ])
    }

    /// The same, and the client's second call is held.
    fn with_a_call_held() -> Self {
        Self::with_a_link_shown()
            .play([(5, again(2), &["pay: look"]), (5, pending("pay"), &["pay: no job", "pay: watch"])])
    }

    #[track_caller]
    fn play<const N: usize>(mut self, rows: [Row; N]) -> Self {
        for (row, (seconds, mut event, expected)) in rows.into_iter().enumerate() {
            match &mut event {
                Event::Staged { record, .. } | Event::PageUpdated(record) => {
                    record.clone_from(&self.records[record])
                }
                Event::CallArrived(call, _) => {
                    call.arrived_ms = seconds * 1000;
                    call.turn = call.turn.map(|turn| if turn == NEWEST_TURN { self.turn } else { turn });
                }
                _ => {}
            }
            self.dialog.handle(event, seconds * 1000);
            assert_eq!(self.actions(), expected, "in row {row}");
        }
        self
    }

    /// The dialog as another process reads it from the store.
    fn reloaded(self) -> Self {
        let dialog: Dialog = serde_json::from_str(&serde_json::to_string(&self.dialog).unwrap()).unwrap();
        Self { dialog: dialog.resume(RULES), ..self }
    }

    fn actions(&mut self) -> Vec<String> {
        let actions: Vec<_> = std::iter::from_fn(|| self.dialog.next_action()).collect();
        actions.into_iter().map(|action| self.describe(action)).collect()
    }

    fn describe(&mut self, action: Action) -> String {
        match action {
            Action::Reply { call, reply } => format!("{}: {}", call.id, self.describe_reply(reply)),
            Action::PollHandler => "poll".to_owned(),
            Action::Release { key, answer: Answer::Stopped(Stop::Failed(_)) } => {
                format!("release {key}: failed")
            }
            Action::Release { key, answer: Answer::Stopped(stop) } => format!("release {key}: {stop:?}"),
            Action::Release { key, answer: Answer::Approved { .. } } => format!("release {key}: approved"),
            Action::Release { key, answer: Answer::Content(_) } => format!("release {key}: content"),
            Action::Release { key, answer } => format!("release {key}: {answer:?}"),
            Action::CancelHandler => "cancel the handler".to_owned(),
            Action::DropHandler => "drop the handler".to_owned(),
            Action::Claim => "claim".to_owned(),
            Action::Stage { request, record, .. } => {
                self.records.insert(request.action.clone(), record);
                format!("stage {}", request.action)
            }
            Action::Job { key, job: None } => format!("{key}: no job"),
            Action::Job { key, job: Some(Job::Request(_)) } => format!("{key}: request"),
            Action::Job { key, job: Some(Job::Look(_)) } => format!("{key}: look"),
            Action::Job { key, job: Some(Job::Watch(_)) } => format!("{key}: watch"),
            Action::Job { key, job: Some(Job::Redeem(_)) } => format!("{key}: redeem"),
            Action::Complete(link) => format!("complete {}", link.action),
            Action::UpdatePage { record, update } => {
                let action =
                    self.records.iter().find(|(_, known)| **known == record).map(|(action, _)| action);
                format!("page of {}: {update:?}", action.map_or("nothing staged", String::as_str))
            }
            Action::Audit(decided) => format!("audit {}: {:?}", decided.key, decided.verdict),
        }
    }

    fn describe_reply(&mut self, reply: Reply) -> String {
        let list = |what: &str, keys: Vec<String>| [vec![what.to_owned()], keys].concat().join(", ");
        match reply {
            Reply::Round { requests, turn } => {
                self.turn = turn;
                list("round", requests.into_iter().map(|(key, _)| key).collect())
            }
            Reply::CallAgain(links) => list("call again", links.into_iter().map(|(key, _)| key).collect()),
            Reply::Ended(None) => "ended".to_owned(),
            Reply::Ended(Some(earlier)) => format!("ended earlier, at {}", earlier.ended_ms.unwrap() / 1000),
            Reply::Superseded => "superseded".to_owned(),
            Reply::Lost => "lost".to_owned(),
            Reply::UnknownState => "unknown state".to_owned(),
            Reply::Elsewhere => "elsewhere".to_owned(),
        }
    }
}

/// A call of 2026-07-28 with no state.
fn call(id: u64, capabilities: Capabilities) -> Call {
    let support = ClientSupport { revision: Some(Revision::V2026_07_28), capabilities };
    Call { id, turn: None, support, knows_caller: true, arrived_ms: 0, hold_ms: 25_000, patience_ms: 60_000 }
}

/// A call of 2025-11-25.
fn older_call(id: u64, capabilities: Capabilities) -> Call {
    Call {
        support: ClientSupport { revision: Some(Revision::V2025_11_25), capabilities },
        ..call(id, capabilities)
    }
}

fn again(id: u64) -> Event {
    Event::CallArrived(call(id, NOTHING), BTreeMap::new())
}

fn retry_in(turn: Secret, id: u64, actions: &[(&str, &str)]) -> Event {
    let responses = actions.iter().map(|(key, action)| ((*key).to_owned(), json!({ "action": action })));
    Event::CallArrived(Call { turn: Some(turn), ..call(id, LINKS) }, responses.collect())
}

fn retry(id: u64, actions: &[(&str, &str)]) -> Event {
    retry_in(NEWEST_TURN, id, actions)
}

fn form_prompt() -> Prompt {
    let form = Form::new([Field::text("name")]).unwrap();
    Prompt::Form(Request::form("Who?", form).unwrap().erased())
}

fn page_prompt(action: &str) -> Prompt {
    let fields = Fields::new(&json!({})).unwrap();
    let request = PageRequest::new(Kind::Approval, action, fields);
    Prompt::Page { request: Arc::new(request), referral: None }
}

fn form(key: &str) -> Event {
    Event::Asked { key: key.to_owned(), kind: QuestionKind::Form, prompt: form_prompt() }
}

fn approval(key: &str) -> Event {
    Event::Asked { key: key.to_owned(), kind: QuestionKind::Link, prompt: page_prompt(key) }
}

fn awaiting(keys: &[&str]) -> Event {
    Event::Awaiting { keys: keys.iter().map(|&key| key.to_owned()).collect(), is_stepping: false }
}

fn answered(key: &str) -> Event {
    Event::ClientAnswered { key: key.to_owned(), answer: Answer::Content(Value::Null) }
}

fn staged(action: &str) -> Event {
    Event::Staged { record: action.to_owned(), result: Ok(()) }
}

fn updated(action: &str) -> Event {
    Event::PageUpdated(action.to_owned())
}

fn found(key: &str, finding: Finding) -> Event {
    Event::PageRead { key: key.to_owned(), finding: Ok(finding) }
}

fn pending(key: &str) -> Event {
    found(key, Finding::Open { is_approved: false, until_ms: RULES.link_life_ms })
}

fn approved(key: &str) -> Event {
    found(key, Finding::Open { is_approved: true, until_ms: RULES.link_life_ms })
}

fn redeemed(key: &str) -> Event {
    found(key, Finding::Redeemed { sealed: None, signature: None })
}

fn closed(key: &str, cause: Cause, seconds: u64) -> Event {
    let closure =
        Closure { cause, at_ms: Some(seconds * 1000), reason: None, signature: None, is_by_approver: false };
    found(key, Finding::Closed(Box::new(closure)))
}

fn ended(outcome: ApprovalOutcome) -> Event {
    Event::HandlerEnded { output: Some("output".to_owned()), outcome }
}
