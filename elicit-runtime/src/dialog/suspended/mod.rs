//! A handler that runs once. Its owner works in the first call's task, and moves into a task of its own if that call
//! ends first. Later calls are sent to it there.

mod registry;

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

pub(super) use registry::Registry;
use registry::{Found, QueuedCall, Registration};

use super::budget::BudgetPermit;
use super::core::{Action, Event, Stop, TWIN};
use super::handler::Handler;
use super::open_call::OpenCall;
use super::output::{Outcome, Served};
use super::owner::{Owner, Responses};
use super::render::LOST;
use super::run::{Run, RunKind};
use super::state::refuse;

const DROPPED: &str = "The server dropped this call before it had ended. It may have done part of its work: check before calling again.";

pub(super) async fn serve(call: Arc<OpenCall>, mut responses: Responses, mut handler: Handler) -> Served {
    let registry = Registry::of(&call.origin);
    loop {
        let served = match registry.deliver(&call, &mut responses) {
            Found::Sent => Box::pin(call.attend(None)).await,
            Found::Ended(served) => served,
            Found::Nothing if call.state.is_some() => {
                return Err(refuse(
                    &"this process has no such dialog for this caller and call. A fleet needs `Dialogs::restarted`",
                ));
            }
            Found::Nothing => {
                // The dialog that this call gave way to may have ended since.
                let Some(mut running) = handler.start(Arc::new(Run::new(&call, RunKind::First))) else {
                    return Ok(call.output.stop_call(TWIN));
                };
                if let Some(output) = running.until_it_asks().await {
                    running.run.cancelled.cancel();
                    return Ok(Outcome::Done { output, asked: false });
                }
                let owner =
                    Owner::begin(running, BudgetPermit::new(&registry.budget, call.origin.budget_holder()))?;
                let kept = Kept {
                    registration: Registration::new(registry, &owner),
                    owner: Some(owner),
                    duplicates: VecDeque::new(),
                };
                Box::pin(call.attend(Some(Box::pin(kept.live())))).await
            }
        };
        match served {
            Some(served) => return served,
            None => call.reopen(),
        }
    }
}

/// A dialog in this process.
struct Kept {
    /// This is taken when the dialog has ended.
    owner: Option<Owner>,
    registration: Registration,
    /// A retry that is sent twice waits for its twin, and then has the same reply or takes its place.
    duplicates: VecDeque<QueuedCall>,
}

impl Kept {
    async fn live(mut self) {
        let Self { owner: Some(owner), registration, duplicates } = &mut self else { return };
        poll_handler(owner);
        loop {
            while let Some(action) = owner.next_action() {
                carry_out(owner, registration, action);
            }
            registration.update(owner);
            if owner.open_call().is_none()
                && let Some(arrival) = duplicates.pop_front()
            {
                admit(owner, arrival);
                continue;
            }
            if owner.dialog().has_ended() && owner.is_idle() {
                break;
            }
            let news = poll_fn(|context| match registration.poll_arrival(context) {
                Poll::Ready(arrival) => Poll::Ready(Ok(arrival)),
                Poll::Pending => owner.poll_news(context).map(Err),
            });
            match news.await {
                Ok(arrival) if owner.dialog().is_duplicate(arrival.0.state.map(|state| state.turn)) => {
                    duplicates.push_back(arrival)
                }
                Ok(arrival) => admit(owner, arrival),
                Err(true) => {
                    poll_handler(owner);
                    tokio::task::coop::consume_budget().await;
                }
                Err(false) => {}
            }
        }
        if let Some(owner) = self.owner.take() {
            self.registration.retire(owner);
        }
    }
}

fn admit(owner: &mut Owner, (call, responses): QueuedCall) {
    // A call that has gone already takes nothing over, and hears no ending.
    if call.departure().is_some() {
        return call.reply(Some(Err(LOST)));
    }
    let began_under = owner.run.origin().supervision.as_ref().map_or(0, |supervision| supervision.strictness);
    if let Some(stricter) = call.origin.supervision.as_ref().filter(|now| now.strictness > began_under) {
        owner.tell(Event::Stop(Stop::failed(&stricter.why)));
    }
    owner.admit(call, responses, Duration::ZERO);
}

fn carry_out(owner: &mut Owner, registration: &mut Registration, action: Action) {
    match action {
        Action::PollHandler => poll_handler(owner),
        Action::Release { .. } => {
            owner.carry_out(action);
            poll_handler(owner);
        }
        Action::Claim => {
            let has_claim = registration.update(owner);
            owner.tell(Event::Claimed(has_claim));
        }
        // A client may call again as soon as it has its reply.
        Action::Reply { .. } => {
            registration.update(owner);
            owner.carry_out(action);
        }
        action => owner.carry_out(action),
    }
}

/// Tells the core what the handler has asked, and what it waits on now.
fn poll_handler(owner: &mut Owner) {
    while owner.handler.is_some() {
        let ending = owner.settle();
        let mut is_settled = true;
        for change in owner.run.take_changes() {
            is_settled &= owner.pass_on(change);
        }
        match ending {
            Some(ending) => owner.end(ending),
            None if is_settled => {
                return owner.tell(Event::Awaiting { keys: owner.run.waiters.awaited(), is_stepping: false });
            }
            None => {}
        }
    }
}

/// A handler that is dropped before its end, as with its runtime, leaves no link, secret or waiting call behind.
impl Drop for Kept {
    fn drop(&mut self) {
        self.duplicates.drain(..).for_each(|(call, _)| call.reply(None));
        if let Some(owner) = self.owner.as_mut().filter(|owner| !owner.dialog().has_ended()) {
            owner.run.cancelled.cancel();
            owner.halt(DROPPED.into());
            while let Some(action) = owner.next_action() {
                if let Action::UpdatePage { record, .. } = &action {
                    owner.tell(Event::PageUpdated(record.clone()));
                }
                if let Action::UpdatePage { .. } | Action::Reply { .. } = action {
                    owner.carry_out(action);
                }
            }
        }
    }
}
