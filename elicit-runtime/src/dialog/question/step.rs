//! A step of a restarted handler, which runs once and is replayed from then on.

use std::future::poll_fn;
use std::pin::pin;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::attempt::{STEPPING, Waiter};
use crate::dialog::core::{Answer, Stop};
use crate::dialog::halt::Halt;
use crate::dialog::run::{Change, Run};
use crate::staging::lossless;

const UNRECORDABLE: &str =
    "A step of this call has run, but its value cannot be recorded as JSON, so the call was stopped.";

pub(in crate::dialog) async fn run_once<T: Serialize + DeserializeOwned>(
    run: &Run,
    key: &str,
    step: impl Future<Output = Result<T, Halt>>,
) -> Result<T, Halt> {
    run.take_key(key)?;
    let waiter = Waiter::enter(run, key, Change::StepWanted(key.to_owned()));
    let text = match waiter.answer().await?? {
        Answer::Stepped(recorded) => recorded.map_err(Halt::from),
        Answer::RunStep => {
            let mut step = pin!(STEPPING.scope((), step));
            let result = poll_fn(|context| {
                // This tells the owner that the step is still awaited.
                let _ = run.waiters.poll_answer(key, context);
                step.as_mut().poll(context)
            });
            let text = result.await.and_then(|value| {
                let text = lossless::check(&value).ok().and_then(|()| serde_json::to_string(&value).ok());
                text.ok_or_else(|| UNRECORDABLE.into())
            });
            run.report(Change::StepEnded(key.to_owned(), text.as_ref().cloned().map_err(Halt::to_string)));
            text
        }
        _ => Err(Stop::Interrupted.into()),
    };
    waiter.finish();
    // The first run too gets the value as it was recorded, so that all runs have the same.
    serde_json::from_str(&text?).map_err(|_| UNRECORDABLE.into())
}
