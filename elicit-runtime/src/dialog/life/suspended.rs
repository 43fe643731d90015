//! A handler that runs once. Its first call polls it; if that call ends first, it moves into a task of its own.

use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;
use tracing::Instrument;

use super::handle::{Handle, Secret};
use super::handler::{Halted, Handler, Returned};
use super::registry::{Registry, Suspended};
use super::turns::Turns;
use super::{Reply, Responses, Serving, refuse};
use crate::dialog::adapter::Outcome;
use crate::dialog::delivery::{Arrival, Pause};
use crate::dialog::run::{Driver, Ending, Run};
use crate::staging::{lock, spawn};

impl Serving {
    pub(super) async fn suspended(mut self, handler: Handler) -> Reply {
        let registry = self.dialogs.registry();
        if let Some(state) = &self.state {
            let found = Handle::read(state)
                .and_then(|handle| Some((handle, registry.get(&handle.dialog, &self.binding)?)));
            let (handle, dialog) = found.ok_or_else(|| refuse(&"this process has no such dialog for this caller and call. A fleet needs `Dialogs::keys`"))?;
            let responses = std::mem::take(&mut self.responses);
            return Box::pin(self.retry(&dialog, handle, responses)).await;
        }
        if let Some((dialog, _attendance)) = self.may_join().then(|| registry.join(&self.binding)).flatten() {
            let arrival = dialog.turns().join();
            return Box::pin(self.resume(&dialog, arrival, Responses::new())).await;
        }

        let halted = handler.halted;
        let mut driver = self.start(self.new_run(None), handler);
        let run = Arc::clone(&driver.run);
        let (ending, pause) = match self.attend(&mut driver, Arrival::First).await {
            Ok(ending) if self.first_call_is_lost(&run) => (Some(ending), Pause::Lost),
            Ok(ending) => {
                let output = Returned::Now(run.conclude(ending, halted));
                run.do_chores().await;
                return Ok(Outcome::Done { output, asked: run.state().asked });
            }
            Err(pause) => (None, pause),
        };

        let turns = Turns::new()?;
        let secret = turns.dialog;
        let dialog = Arc::new(Suspended {
            binding: self.binding,
            run: Arc::downgrade(&run),
            attendance: Arc::default(),
            turns: Mutex::new(turns),
            listener: Mutex::default(),
        });
        registry.insert(secret, Arc::clone(&dialog));
        let reply = self.pause(&dialog, &run, pause);
        let listed = Listed { registry, secret, ended: false };
        spawn(live(driver, ending, halted, dialog, listed).in_current_span());
        reply
    }

    /// A retry that is sent twice waits for its twin, and then has the same reply or takes over.
    async fn retry(&self, dialog: &Suspended, handle: Handle, responses: Responses) -> Reply {
        if let Err(kept) = dialog.turns().enter(handle) {
            return kept;
        }
        let _attendance = self.meanwhile(dialog.attendance.lock()).await?;
        let entered = dialog.turns().enter(handle);
        match entered {
            Ok(arrival) => self.resume(dialog, arrival, responses).await,
            Err(kept) => kept,
        }
    }

    async fn resume(&self, dialog: &Suspended, arrival: Arrival, responses: Responses) -> Reply {
        let (listener, output) = oneshot::channel();
        *lock(&dialog.listener) = Some(listener);
        let run = dialog.run.upgrade().filter(|_| dialog.turns().ending.is_none());
        let mut heard = None;
        if let Some(run) = run {
            self.line.hold_ends();
            self.attach(&run);
            self.hand_over(&run, responses);
            tokio::select! {
                biased;
                output = output => heard = output.ok(),
                pause = self.delivery(&run, arrival).until_pause() => return self.pause(dialog, &run, pause),
            }
        }

        let mut turns = dialog.turns();
        let reply = match (heard, &turns.ending) {
            (Some(output), _) => Ok(Outcome::Done { output: Returned::Now(output), asked: true }),
            (None, Some(ending)) => ending.reply(),
            (None, None) => Err(refuse(&"the handler was dropped with its runtime")),
        };
        if !self.line.cancelled.is_cancelled() {
            turns.tell_ending();
        }
        reply
    }

    fn pause(&self, dialog: &Suspended, run: &Run, pause: Pause) -> Reply {
        run.state().line = None;
        lock(&dialog.listener).take();
        let on_a_page = run.has_been_on_a_page();
        let mut turns = dialog.turns();
        let reply = turns.pause(pause, self.depth, on_a_page, self.dialogs.0.budget.reply_bytes);
        let listed = turns.joinable.then_some(turns.dialog);
        drop(turns);
        if let Some(secret) = listed {
            self.dialogs.registry().list_as_joinable(secret, self.binding);
        }
        reply
    }
}

/// The handler's own task. It has an `ending` already if nobody was there to hear that.
async fn live(
    mut driver: Driver,
    ending: Option<Ending>,
    halted: Halted,
    dialog: Arc<Suspended>,
    mut listed: Listed,
) {
    let ending = match ending {
        Some(ending) => ending,
        None => driver.finish().await,
    };
    let run = Arc::clone(&driver.run);
    let output = run.conclude(ending, halted);
    drop(driver);
    run.do_chores().await;

    let weight = {
        let mut turns = dialog.turns();
        turns.end(&*output, run.dialogs.0.budget.reply_bytes);
        turns.weight()
    };
    listed.registry.retire(listed.secret, weight, &run);
    listed.ended = true;
    if let Some(listener) = lock(&dialog.listener).take() {
        drop(listener.send(output));
    }
}

/// Takes a dialog out of the registry if its task is dropped before the end.
struct Listed {
    registry: Arc<Registry>,
    secret: Secret,
    ended: bool,
}

impl Drop for Listed {
    fn drop(&mut self) {
        if !self.ended {
            self.registry.remove(&self.secret);
        }
    }
}
