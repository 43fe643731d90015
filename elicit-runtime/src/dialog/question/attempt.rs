//! One question or step, through all of its attempts.

use std::future::poll_fn;

use crate::dialog::core::{Answer, Prompt, QuestionKind};
use crate::dialog::halt::Halt;
use crate::dialog::run::{Change, Run, Subject};
use crate::digest::Digest;

tokio::task_local! {
    /// This is set while a step is being polled.
    pub(super) static STEPPING: ();
}

/// Who asks, and whether a restarted handler is to read a refusal.
#[derive(Clone, Copy)]
pub(in crate::dialog) struct Asker<'a> {
    pub run: &'a Run,
    pub optional: bool,
}

pub(super) struct Question<'a> {
    pub run: &'a Run,
    key: &'a str,
    subject: Subject,
}

impl<'a> Question<'a> {
    /// `digest` is called only if the handler may be restarted.
    pub(super) fn begin(
        Asker { run, optional }: Asker<'a>,
        key: &'a str,
        kind: QuestionKind,
        digest: impl FnOnce() -> Result<Digest, Halt>,
    ) -> Result<Self, Halt> {
        run.take_key(key)?;
        let restarts = run.origin().settings.restarts;
        if restarts && STEPPING.try_with(|()| ()).is_ok() {
            return Err(Halt::misuse(
                "A question was asked inside `ask.once`. Ask it before the step, or after",
            ));
        }
        let digest = if restarts { digest()? } else { Digest::default() };
        Ok(Self { run, key, subject: Subject { kind, digest, optional } })
    }

    /// The answer to one more attempt. An error in place of the prompt counts only if the person has to be asked.
    pub(super) async fn attempt(&self, prompt: Result<Prompt, Halt>) -> Result<Answer, Halt> {
        let asked = Change::Asked { key: self.key.to_owned(), subject: self.subject, prompt };
        let waiter = Waiter::enter(self.run, self.key, asked);
        let answer = waiter.answer().await?;
        waiter.finish();
        match answer? {
            Answer::Stopped(stop) => Err(stop.into()),
            answer => Ok(answer),
        }
    }
}

/// A place among the futures that wait for the owner. Dropping it gives the question up.
pub(super) struct Waiter<'a> {
    run: &'a Run,
    key: &'a str,
}

impl<'a> Waiter<'a> {
    pub(super) fn enter(run: &'a Run, key: &'a str, change: Change) -> Self {
        run.waiters.enter(key);
        run.report(change);
        Self { run, key }
    }

    /// What the owner releases. This fails if the future has been moved to another task.
    pub(super) async fn answer(&self) -> Result<Result<Answer, Halt>, Halt> {
        poll_fn(|context| {
            self.run.check_task()?;
            self.run.waiters.poll_answer(self.key, context).map(Ok)
        })
        .await
    }

    pub(super) fn finish(self) {
        self.run.waiters.leave(self.key);
        std::mem::forget(self);
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let unread = self.run.waiters.leave(self.key);
        self.run.report(Change::Dropped { key: self.key.to_owned(), unread });
    }
}
