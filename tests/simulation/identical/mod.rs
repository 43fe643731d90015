//! Identical calls at once, retries that race their cancellation, and processes that die while they hold a call.

mod promises;
mod shop;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use elicit_runtime::dialog::adapter::{CancellationToken, Outcome};
use elicit_runtime::staging::Principal;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::adapter::{self, Ended, Message, serve};
use crate::fleet::Sabotage;
use promises::{Heard, Promises};
use shop::{Process, Shop};

/// What happens to a call while it is open.
#[derive(Clone, Copy, PartialEq)]
enum Mishap {
    Cancelled,
    StreamCloses,
    ProcessDies,
}

/// One call, and when it is sent and meets its mishap.
struct Play {
    message: Message,
    process: Process,
    sent_after: Duration,
    mishap: Option<(Mishap, Duration)>,
}

/// Gives whether an effect was reached.
pub(crate) async fn run(seed: u64, sabotage: Sabotage) -> Result<bool, String> {
    let mut dice = fastrand::Rng::with_seed(seed);
    let shop = Shop::new(dice.bool(), sabotage);
    let mut processes: Vec<_> =
        (0..=usize::from(shop.restarts)).map(|_| shop.start_process(dice.fork())).collect();
    let first_call = Message { forms_only: dice.bool(), is_single_use: dice.bool(), ..Message::default() };
    let (mut promises, mut retry) = (Promises::new(&shop), None::<Message>);

    for _ in 0..8 {
        let mut plays = Vec::new();
        for _ in 0..dice.usize(1..4) {
            // A client that has cancelled a call sends it again at just that moment.
            let cancelled = plays.last().and_then(|play: &Play| match play.mishap {
                Some((Mishap::Cancelled, after)) => Some((play.message.clone(), play.sent_after + after)),
                _ => None,
            });
            let (message, sent_after) = match cancelled {
                Some((message, at)) => (message, (at + millis(dice.u64(..4))).saturating_sub(millis(2))),
                None => {
                    (retry.clone().filter(|_| dice.bool()).unwrap_or(first_call.clone()), moment(&mut dice))
                }
            };
            let mishaps = [Mishap::Cancelled, Mishap::Cancelled, Mishap::StreamCloses, Mishap::ProcessDies];
            let mishap = mishaps.get(dice.usize(..9)).map(|&mishap| (mishap, moment(&mut dice)));
            plays.push(Play {
                message,
                process: dice.choice(&processes).unwrap().clone(),
                sent_after,
                mishap,
            });
        }
        let person = tokio::spawn(decide(Arc::clone(&shop), dice.fork()));
        let calls: Vec<_> =
            plays.into_iter().map(|play| tokio::spawn(play.call(Arc::clone(&shop)))).collect();
        let (count, mut heard) = (calls.len(), Vec::new());
        for call in calls {
            heard.extend(call.await.unwrap());
        }
        person.await.unwrap();

        sleep(Duration::from_secs(dice.choice([1, 1, 25]).unwrap())).await;
        for process in processes.iter_mut().filter(|process| process.connection.is_cut()) {
            *process = shop.start_process(dice.fork());
        }
        promises.check(&heard, count, &processes[0]).await?;
        retry = heard.iter().rev().find_map(|heard| retry_of(&heard.outcome, &first_call)).or(retry);
    }
    let has_effects = !shop.effects.lock().unwrap().is_empty();
    Ok(has_effects)
}

fn millis(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A time within a call, most often while it is still busy with the store.
fn moment(dice: &mut fastrand::Rng) -> Duration {
    let most = dice.choice([1, 10, 40, 80, 500]).unwrap();
    millis(dice.u64(..most))
}

fn retry_of(outcome: &Outcome<Ended>, first_call: &Message) -> Option<Message> {
    let Outcome::InputRequired { requests, state } = outcome else { return None };
    let consents = requests.iter().map(|(key, _)| (key.clone(), json!({ "action": "accept" }))).collect();
    Some(Message { state: Some(state.clone()), responses: Some(consents), ..first_call.clone() })
}

/// The person answers some of the links that they have been given.
async fn decide(shop: Arc<Shop>, mut dice: fastrand::Rng) {
    let (staging, person) = (shop.staging(), Principal::local());
    let links = shop.links.lock().unwrap().clone();
    // The records' ids are random, so each gets the same dice.
    let (wait, choice) = (moment(&mut dice), [dice.u8(..8), dice.u8(..8)]);
    sleep(wait).await;
    for record in links.keys() {
        let Ok(content) = staging.resolve(record, &person).await else { continue };
        match choice[usize::from(content.action == "pay")] {
            0 => drop(staging.deny(record, &person).await),
            1 | 2 => {}
            _ => drop(staging.approve(record, &person).await),
        }
    }
}

impl Play {
    /// Gives the call's reply, if it heard one that is no protocol error.
    async fn call(self, shop: Arc<Shop>) -> Option<Heard> {
        let Self { mut message, process, sent_after, mishap } = self;
        sleep(sent_after).await;
        let (sent, has_state) = (Instant::now(), message.state.is_some());
        let (cancelled, gone) = (CancellationToken::new(), CancellationToken::new());
        message.gone = gone.clone();
        let (dialogs, token) = (process.dialogs.clone(), cancelled.clone());
        let handler = {
            let (shop, process) = (Arc::clone(&shop), process.clone());
            move |ask| shop.handler(process, ask)
        };

        shop.listeners.fetch_add(1, Ordering::SeqCst);
        let served = tokio::spawn(async move { serve(&dialogs, message, token, handler).await });
        let reply =
            tokio::time::timeout(mishap.map_or(Duration::from_mins(1), |(_, after)| after), served).await;
        shop.listeners.fetch_sub(1, Ordering::SeqCst);
        match (&reply, mishap) {
            (Ok(_), _) => {}
            (Err(_), Some((Mishap::Cancelled, _))) => cancelled.cancel(),
            (Err(_), Some((Mishap::StreamCloses, _)))
                if shop.sabotage == Sabotage::ClosedStreamsGoUnnoticed => {}
            (Err(_), Some((Mishap::StreamCloses, _))) => gone.cancel(),
            (Err(_), Some((Mishap::ProcessDies, _))) => process.connection.cut(),
            (Err(_), None) => assert!(process.connection.is_cut(), "a call hung"),
        }

        let mut outcome = reply.ok()?.unwrap().ok().filter(|_| !process.connection.is_cut())?;
        let links = match &mut outcome {
            Outcome::InputRequired { requests, .. } => {
                requests.iter().filter_map(|(_, request)| request.as_url().map(adapter::record)).collect()
            }
            Outcome::CallAgain(told) => told.links.iter().map(|(_, url)| adapter::record(url)).collect(),
            Outcome::Done { output: Ended(Ok(text) | Err(text)), .. } => {
                if shop.sabotage == Sabotage::NotesAreLeftOut {
                    text.truncate(text.find('\n').unwrap_or(text.len()));
                }
                Vec::new()
            }
        };
        Some(Heard { outcome, links, sent, has_state })
    }
}
