//! A step of a restarted handler: run once, and replayed from then on.

use std::future::poll_fn;
use std::pin::pin;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::dialog::ask::Ask;
use crate::dialog::digest::Digest;
use crate::dialog::halt::Halt;
use crate::dialog::journal::{Answer, EntryKind, Stop};
use crate::dialog::run::Phase;
use crate::staging::lossless;

const UNRECORDABLE: &str =
    "A step of this call has run, but its value cannot be recorded as JSON, so the call was stopped.";

tokio::task_local! {
    static STEPPING: ();
}

pub(super) fn is_running() -> bool {
    STEPPING.try_with(|()| ()).is_ok()
}

impl Ask {
    pub(in crate::dialog) async fn step<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        step: impl Future<Output = Result<T, Halt>>,
    ) -> Result<T, Halt> {
        let question = self.begin(key, EntryKind::Step, || Ok(Digest::default()))?;
        self.run.make_sure_it_is_new().await?;
        question.enter(Phase::Queued);
        match question.released().await? {
            Some(Answer::Stepped(recorded)) => return parse(&recorded?),
            Some(_) => return Err(Stop::Interrupted.into()),
            None => {}
        }

        self.run.state().journal.step(key, Answer::Stopped(Stop::Interrupted));
        question.enter(Phase::Stepping);
        let mut step = pin!(STEPPING.scope((), step));
        let result = poll_fn(|context| {
            question.show_life(&mut self.run.state(), context);
            step.as_mut().poll(context)
        });
        let text = result.await.and_then(|value| {
            let text = lossless::check(&value).ok().and_then(|()| serde_json::to_string(&value).ok());
            text.ok_or_else(|| UNRECORDABLE.into())
        });

        let mut state = self.run.state();
        question.leave(&mut state);
        state.journal.step(key, Answer::Stepped(text.as_ref().cloned().map_err(Halt::to_string)));
        state.journal.read(key, true);
        // The first run too gets the value as it was recorded, so that all runs have the same.
        parse(&text?)
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Halt> {
    serde_json::from_str(text).map_err(|_| UNRECORDABLE.into())
}
