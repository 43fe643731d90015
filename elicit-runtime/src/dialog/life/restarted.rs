//! A handler that starts anew in each call, on any instance: load the journal, wait for something new to read,
//! claim the dialog, run, and save.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::future::BoxFuture;

use super::handle::Handle;
use super::handler::{Halted, Handler, Returned};
use super::joining::Unsought;
use super::saved::{NotSaved, Place, Resting, Saved};
use super::turns::{Kept, Turns};
use super::{LOST, Reply, Serving, refuse};
use crate::dialog::adapter::Outcome;
use crate::dialog::delivery::{Arrival, Pause};
use crate::dialog::halt::STORE_FAULT;
use crate::dialog::journal::Stop;
use crate::dialog::run::{Ending, Run};
use crate::protocol::WireError;

/// How often a call looks whether its twin has finished.
pub(super) const LOOK_EVERY: Duration = Duration::from_millis(50);

const STILL_RUNNING: WireError = WireError::internal(
    "This request was already received, and its handler has not finished or its server has stopped. It may have run: send the same request again, or check its outcome",
);

/// A dialog that a call has been let into.
pub(super) struct Entered {
    pub place: Place,
    pub resting: Box<Resting>,
    pub arrival: Arrival,
}

/// What a call that has been let in does next.
enum Next {
    Reply(Reply),
    Run(Arc<Run>),
    /// Another call has changed the dialog meanwhile.
    Reload,
}

/// The type of [`restart`].
pub(in crate::dialog) type Restart = fn(Serving, Handler) -> BoxFuture<'static, Reply>;

/// Serves one call. Only [`Dialogs::keys`](crate::Dialogs::keys) names this, and both are `inline`. The compiler
/// generates such a function only where it is used, so a program without keys is spared these futures and their JSON.
#[inline]
pub(in crate::dialog) fn restart(call: Serving, handler: Handler) -> BoxFuture<'static, Reply> {
    Box::pin(call.restarted(handler))
}

impl Serving {
    async fn restarted(mut self, handler: Handler) -> Reply {
        let handle = match &self.state {
            Some(state) => Some(match Handle::read(state) {
                Some(handle) => handle,
                None => self.import_version_1(state).await?,
            }),
            None => None,
        };
        loop {
            let entered = match handle {
                Some(handle) => self.meanwhile(self.enter(handle)).await?.map(Some),
                // A new dialog must not stand in for one that could not be looked for.
                None => Ok(self.join().await.unwrap_or_else(|refusal| {
                    self.refusal = Some(refusal);
                    None
                })),
            };
            let mut entered = match entered {
                Ok(Some(entered)) => entered,
                Ok(None) => return self.first_call(handler).await,
                Err(reply) => return reply,
            };
            match self.wait_for_news(&mut entered).await {
                Next::Reply(reply) => return reply,
                Next::Run(run) => return self.run_again(run, entered, handler).await,
                Next::Reload => {}
            }
        }
    }

    async fn enter(&self, handle: Handle) -> Result<Entered, Reply> {
        let mut place = self.place(&handle.dialog);
        self.line.hold_ends();
        loop {
            match self.load(&mut place).await.map_err(|_| Err(NotSaved::Fault.send_again()))? {
                None => return Err(Err(refuse(&"the store has no such dialog for this caller and call"))),
                Some(Saved::Running { .. }) if self.line.hold_is_over() => return Err(Err(STILL_RUNNING)),
                Some(Saved::Running { .. }) => tokio::time::sleep(LOOK_EVERY).await,
                Some(Saved::Resting(mut resting)) => {
                    let arrival = resting.turns.enter(handle)?;
                    return Ok(Entered { place, resting, arrival });
                }
            }
        }
    }

    /// Holds the call with no handler, until there is something for one to read.
    async fn wait_for_news(&self, Entered { place, resting, arrival }: &mut Entered) -> Next {
        let Some(journal) = resting.journal.clone() else {
            return self.collect(place, resting, *arrival).await;
        };
        let run = self.new_run(Some(journal));
        self.hand_over(&run, self.responses.clone());
        run.state().stalled = true;
        let pause = tokio::select! {
            biased;
            () = run.until(|state| state.journal.needs_a_run()) => None,
            pause = self.delivery(&run, *arrival).until_pause() => Some(pause),
        };
        // An answer that came with nobody to hear its result is not saved, so its record has to stay whole.
        let is_in_the_note = pause.is_some();
        let reply = match pause {
            None if self.line.cancelled.is_cancelled() => {
                resting.turns.pause(Pause::Lost, self.depth, run.has_been_on_a_page(), 0)
            }
            None => {
                return match self.claim(place, resting, run.has_been_on_a_page()).await {
                    Ok(()) => Next::Run(run),
                    Err(NotSaved::Conflict) => Next::Reload,
                    Err(why) => Next::Reply(Err(why.send_again())),
                };
            }
            Some(pause) => self.rest(&run, resting, pause),
        };
        match self.save_pause(place, resting, *arrival).await {
            Ok(()) => {
                if is_in_the_note {
                    run.do_chores().await;
                }
                Next::Reply(reply)
            }
            Err(NotSaved::Conflict) if !self.line.cancelled.is_cancelled() => Next::Reload,
            Err(why) => Next::Reply(Err(why.send_again())),
        }
    }

    /// Tells the outcome of a dialog that ended with nobody to hear it. A store that fails does not keep that back.
    async fn collect(&self, place: &mut Place, resting: &mut Resting, arrival: Arrival) -> Next {
        let reply = resting.turns.ending.as_ref().map_or(Err(LOST), Kept::reply);
        let untold = (arrival == Arrival::Join).then(|| resting.clone());
        if !self.line.cancelled.is_cancelled() {
            resting.turns.tell_ending();
        }
        match (self.save_ending(place, resting, untold.as_ref()).await, untold) {
            (Err(NotSaved::Conflict), _) if !self.line.cancelled.is_cancelled() => return Next::Reload,
            (Ok(()), Some(untold)) if !resting.turns.joinable => self.reopen_if_cut(place, &untold).await,
            _ => {}
        }
        Next::Reply(reply)
    }

    async fn first_call(&self, handler: Handler) -> Reply {
        let (run, halted) = (self.new_run(None), handler.halted);
        run.state().unsought = self.is_spared_the_store().then(|| Unsought::under(self.binding));
        let ended = self.drive(&run, Arrival::First, handler).await;
        let asks = run.taken.load(Ordering::Relaxed);
        // Arguments that do not parse end a call before it could take its `Ask`.
        if asks || matches!(&ended, Ok(Ending::Returned(output)) if !output.is_error()) {
            self.dialogs.registry().note_whether_it_asks(self.tool, asks);
        }
        match ended {
            Ok(ending) if !self.first_call_is_lost(&run) => {
                let output = Returned::Now(run.conclude(ending, halted));
                run.do_chores().await;
                Ok(Outcome::Done { output, asked: run.state().asked })
            }
            ended => {
                let turns = Turns::new()?;
                let (place, resting) = (
                    self.place(&turns.dialog),
                    Box::new(Resting { journal: None, turns, joined_until_ms: 0 }),
                );
                self.finish(&run, Entered { place, resting, arrival: Arrival::First }, ended, halted).await
            }
        }
    }

    async fn run_again(&self, run: Arc<Run>, entered: Entered, handler: Handler) -> Reply {
        let (refusal, halted) = (run.state().journal.final_refusal().cloned(), handler.halted);
        let ended = match refusal {
            Some(stop) => Ok(Ending::Refused(stop)),
            None => self.drive(&run, entered.arrival, handler).await,
        };
        self.finish(&run, entered, ended, halted).await
    }

    /// Runs the handler to its end, or until it waits on a question that this call cannot get answered.
    async fn drive(&self, run: &Arc<Run>, arrival: Arrival, handler: Handler) -> Result<Ending, Pause> {
        let mut driver = self.start(Arc::clone(run), handler);
        let mut ended = self.attend(&mut driver, arrival).await;
        if let Err(Pause::Lost) = ended {
            ended = tokio::select! {
                biased;
                ending = driver.finish() => Ok(ending),
                () = run.until(|state| state.stalled) => Err(Pause::Lost),
            };
        }
        driver.park();
        ended
    }

    /// Saves what a run has come to.
    async fn finish(
        &self,
        run: &Arc<Run>,
        entered: Entered,
        ended: Result<Ending, Pause>,
        halted: Halted,
    ) -> Reply {
        let Entered { mut place, mut resting, arrival } = entered;
        let ending = match ended {
            Ok(ending) => ending,
            Err(pause) => {
                let before = resting.turns.clone();
                let reply = self.rest(run, &mut resting, pause);
                let stop = match self.save_pause(&mut place, &resting, arrival).await {
                    Ok(()) => Err(reply),
                    Err(NotSaved::Fault) if arrival != Arrival::First => {
                        Err(Err(NotSaved::Fault.send_again()))
                    }
                    Err(NotSaved::NoRoom(why)) => Ok(Stop::Failed(why.to_owned())),
                    Err(NotSaved::Conflict) => Err(Err(STORE_FAULT)),
                    Err(NotSaved::Fault) => Ok(Stop::StoreFault),
                };
                resting.turns = before;
                match stop {
                    Ok(stop) => Ending::Refused(stop),
                    Err(reply) => {
                        run.do_chores().await;
                        return reply;
                    }
                }
            }
        };

        let on_a_page = run.has_been_on_a_page();
        let output = run.conclude(ending, halted);
        resting.journal = None;
        resting.turns.end(&*output, self.dialogs.0.budget.reply_bytes);
        let untold = (arrival == Arrival::Join).then(|| resting.clone());
        if self.line.cancelled.is_cancelled() {
            resting.turns.joinable |= on_a_page;
        } else {
            resting.turns.tell_ending();
        }
        let saving = async {
            if (arrival != Arrival::First || resting.turns.joinable)
                && let Err(NotSaved::NoRoom(_)) =
                    self.save_ending(&mut place, &resting, untold.as_deref()).await
            {
                resting.turns.shed();
                let _logged = self.save(&mut place, &resting).await;
            }
        };
        tokio::join!(saving, run.do_chores());
        if let Some(untold) = untold.filter(|_| !resting.turns.joinable) {
            self.reopen_if_cut(&mut place, &untold).await;
        }
        Ok(Outcome::Done { output: Returned::Now(output), asked: true })
    }

    fn rest(&self, run: &Run, resting: &mut Resting, pause: Pause) -> Reply {
        let mut state = run.state();
        // Every instance must know the dialog by one id.
        state.journal.id().map_err(|_| STORE_FAULT)?;
        resting.journal = Some(state.journal.clone());
        drop(state);
        resting.turns.pause(pause, self.depth, run.has_been_on_a_page(), self.dialogs.0.budget.reply_bytes)
    }
}
