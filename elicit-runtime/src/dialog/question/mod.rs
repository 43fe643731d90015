//! The futures behind [`Ask`]. They touch only the journal, so a handler may drop one at any point.

mod approval;
mod form;
pub(crate) mod message;
mod shape;
mod step;

use std::future::poll_fn;
use std::task::{Context, Poll};

#[cfg(feature = "rmcp")]
pub(super) use approval::fits;

use super::ask::Ask;
use super::delivery::{Prompt, Reach};
use super::digest::Digest;
use super::halt::Halt;
use super::journal::{Answer, EntryKind, Misuse, Subject};
use super::refill::Filled;
use super::run::{Phase, Run, RunState, Waiter};

/// How often a question is asked before its answer counts as invalid.
pub(super) const ATTEMPTS: u8 = 3;

/// A question or a step that the handler has come to, through all of its attempts.
struct Question<'a> {
    run: &'a Run,
    key: &'a str,
    /// What the first attempt fills in.
    filled: Filled,
}

impl Ask {
    fn begin<'a>(
        &'a self,
        key: &'a str,
        kind: EntryKind,
        digest: impl FnOnce() -> Result<Digest, Halt>,
    ) -> Result<Question<'a>, Halt> {
        let run = &*self.run;
        run.check_place()?;
        let restarts = run.dialogs.restarts();
        if restarts && kind != EntryKind::Step && step::is_running() {
            return Err(Halt::misuse(
                "A question was asked inside `ask.once`. Ask it before the step, or after",
            ));
        }
        let digest = if restarts { digest()? } else { Digest::default() };

        let mut state = run.state();
        if !restarts && state.seat.is_none() {
            state.seat = Some(run.dialogs.seat(run.principal.as_ref(), state.weight)?);
        }
        if std::mem::take(&mut state.stray_responses) {
            tracing::warn!(
                key,
                "the client sent `inputResponses` without the `requestState`, so they count for nothing and the question is asked anew"
            );
        }
        state.asked |= kind != EntryKind::Step;
        match state.journal.meet(key, Subject { kind, digest, optional: self.optional }) {
            Ok(entry) => Ok(Question { run, key, filled: entry.filled.clone() }),
            Err(Misuse::RepeatedKey) => Err(Halt::misuse(
                "A handler used one key for two questions or steps. Give each its own, also in a loop",
            )),
            Err(Misuse::EverChanging) => Err(Halt::misuse(
                "A question changes in every round, so no answer can count. Read what it depends on in `ask.once`",
            )),
        }
    }
}

impl Run {
    fn check_place(&self) -> Result<(), Halt> {
        if self.is_being_driven() {
            return Ok(());
        }
        Err(Halt::misuse(
            "A question was asked outside its handler's task. Await it in the handler, and use `try_join!` for several",
        ))
    }
}

impl Question<'_> {
    /// The answer to one more attempt. `prompt` is called only if the person has to be asked for it.
    async fn attempt(&self, prompt: impl FnOnce(Reach) -> Result<Prompt, Halt>) -> Result<Answer, Halt> {
        self.run.make_sure_it_is_new().await?;
        let (replays, reach) = {
            let state = self.run.state();
            (state.journal.has_answer(self.key), state.reach)
        };
        if replays {
            self.enter(Phase::Queued);
        } else {
            let prompt = prompt(reach)?;
            let evidence = self.run.dialogs.audits().then(|| prompt.evidence());
            self.enter(Phase::Asking(prompt));
            let journal = &mut self.run.state().journal;
            journal.open(self.key, self.run.form_expiry());
            if let Some((kept, evidence)) = journal.evidence(self.key).zip(evidence) {
                *kept = evidence;
            }
        }
        match self.released().await? {
            Some(Answer::Stopped(stop)) => Err(stop.into()),
            answer => Ok(answer.unwrap_or(Answer::Missing)),
        }
    }

    fn enter(&self, phase: Phase) {
        let mut state = self.run.state();
        state.waiters.push(Waiter { key: self.key.to_owned(), phase, waker: None, live: true });
        state.stirred = true;
    }

    /// Waits for the driver to let it go on, and reads the next answer if there is one.
    async fn released(&self) -> Result<Option<Answer>, Halt> {
        poll_fn(|context| {
            self.run.check_place()?;
            let mut state = self.run.state();
            if !matches!(self.show_life(&mut state, context), Some(Phase::Released)) {
                return Poll::Pending;
            }
            self.leave(&mut state);
            Poll::Ready(Ok(state.journal.read(self.key, self.run.dialogs.restarts())))
        })
        .await
    }

    fn show_life<'s>(&self, state: &'s mut RunState, context: &Context<'_>) -> Option<&'s Phase> {
        let waiter = state.waiter(self.key)?;
        (waiter.live, waiter.waker) = (true, Some(context.waker().clone()));
        Some(&waiter.phase)
    }

    /// Gives whether it was waiting.
    fn leave(&self, state: &mut RunState) -> bool {
        let place = state.waiters.iter().position(|waiter| waiter.key == self.key);
        state.stirred |= place.is_some();
        place.map(|place| state.waiters.remove(place)).is_some()
    }
}

impl Drop for Question<'_> {
    fn drop(&mut self) {
        let mut state = self.run.state();
        if self.leave(&mut state) && !state.over {
            state.journal.abandon(self.key);
        }
    }
}
