//! The lifecycle as data: what each step expects of a record, and why a record refuses it.

use super::{
    DialogId, Error, Kind, Principal, Status,
    shared::storable,
    store::{Answer, Change, Record, State},
};

const ANY_KIND: &[Kind] = &[Kind::Host, Kind::Approval, Kind::Page];
const UNCONSUMED: &[State] = &[State::Pending, State::Approved, State::Denied, State::Withdrawn];
const ANY_STATE: &[State] =
    &[State::Pending, State::Approved, State::Denied, State::Withdrawn, State::Consumed];

/// Something that a principal does with a record.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Resolve,
    Consume,
    Approve,
    Submit(&'a str),
    Deny,
    Withdraw,
    Redeem(DialogId, u64),
    Wipe,
}

impl<'a> Step<'a> {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Resolve => "resolve",
            Self::Consume => "consume",
            Self::Approve => "approve",
            Self::Submit(_) => "submit",
            Self::Deny => "deny",
            Self::Withdraw => "withdraw",
            Self::Redeem(..) => "redeem",
            Self::Wipe => "wipe",
        }
    }

    /// The step as a compare-and-set. An approval keeps the record until `renewed_ms`.
    pub(super) fn change(self, principal: &Principal, now_ms: u64, renewed_ms: u64) -> Change<'a> {
        let mut change = Change {
            principal: *principal.digest(),
            kinds: ANY_KIND,
            from: &[State::Pending],
            live_at_ms: Some(now_ms),
            dialog: None,
            to: None,
            keep_until_ms: 0,
            answer: Answer::Keep,
        };
        match self {
            Self::Resolve => {}
            Self::Consume => {
                change.kinds = &[Kind::Host];
                change.to = Some(State::Consumed);
            }
            Self::Approve => {
                change.kinds = &[Kind::Approval];
                change.to = Some(State::Approved);
                change.keep_until_ms = renewed_ms;
            }
            Self::Submit(answer) => {
                change = Self::Approve.change(principal, now_ms, renewed_ms);
                change.kinds = &[Kind::Page];
                change.answer = Answer::Set(answer);
            }
            Self::Deny => change.to = Some(State::Denied),
            Self::Withdraw => {
                change.from = UNCONSUMED;
                change.to = Some(State::Withdrawn);
                change.answer = Answer::Erase;
            }
            Self::Redeem(dialog, keep_until_ms) => {
                change.kinds = &[Kind::Approval, Kind::Page];
                change.from = &[State::Approved, State::Consumed];
                change.dialog = Some(dialog);
                change.to = Some(State::Consumed);
                change.keep_until_ms = storable(keep_until_ms);
            }
            Self::Wipe => {
                change.from = ANY_STATE;
                change.live_at_ms = None;
                change.answer = Answer::Erase;
            }
        }
        change
    }
}

/// Names the first reason for which `change` does not admit the record, if there is one.
pub(super) fn check(change: &Change<'_>, record: &Record) -> Result<(), Error> {
    if change.admits(record) {
        return Ok(());
    }
    if change.principal != record.principal {
        return Err(Error::Foreign);
    }
    if !change.kinds.contains(&record.kind) {
        return Err(Error::WrongKind);
    }
    if change.admits_state(record) {
        return Err(Error::Expired);
    }
    Err(match record.state {
        State::Pending if change.live_at_ms.is_some_and(|now| record.is_live(now)) => Error::Pending,
        State::Pending => Error::Expired,
        State::Approved => Error::Approved,
        State::Denied => Error::Denied,
        State::Withdrawn => Error::Withdrawn,
        State::Consumed => Error::Consumed,
    })
}

/// Where a record stands for a principal who waits for its approval.
pub(super) fn status(record: &Record, principal: &Principal, now_ms: u64) -> Result<Status, Error> {
    let mut look = Step::Resolve.change(principal, now_ms, 0);
    if record.kind != Kind::Host {
        look.from = &[State::Pending, State::Approved, State::Consumed];
    }
    check(&look, record)?;
    Ok(match record.state {
        State::Pending => Status::Pending,
        _ => Status::Approved,
    })
}
