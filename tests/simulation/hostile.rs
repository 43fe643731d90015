//! A client that misbehaves, processes that die and clocks that jump, and the promises that hold even so.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::Principal;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::adapter::{self, Message};
use crate::check;
use crate::fleet::{Fleet, Instance, Sabotage};

const MINUTE_MS: u64 = 60_000;
const PATIENCE: Duration = Duration::from_mins(1);

/// A call that the client could send.
#[derive(Clone, Default)]
struct Turn {
    retry: Message,
    asked: Vec<String>,
    links: Vec<String>,
}

/// What the client has said.
#[derive(Default)]
struct Said {
    /// The valid answers that were sent for questions that had been asked.
    ordered: BTreeSet<u64>,
    agreed: BTreeSet<String>,
}

struct Simulation {
    dice: fastrand::Rng,
    fleet: Arc<Fleet>,
    instances: [Instance; 2],
    /// Every reply that reached the client, oldest first.
    turns: Vec<Turn>,
    /// All that the client has said, also where it heard no reply.
    said: Said,
    /// The fields that the person saw and tried to approve.
    approved: Vec<Value>,
}

/// Gives whether the last effect was reached.
pub(crate) async fn run(seed: u64, sabotage: Sabotage) -> Result<bool, String> {
    let mut dice = fastrand::Rng::with_seed(seed);
    let fleet = Fleet::new(&mut dice, sabotage);
    fleet.audit.iter().for_each(|audit| audit.set_faulty());
    let first =
        Turn { retry: Message { forms_only: dice.u8(..3) == 0, ..Message::default() }, ..Turn::default() };
    let instances = fleet.start_instances();
    Simulation { dice, fleet, instances, turns: vec![first], said: Said::default(), approved: Vec::new() }
        .run()
        .await
}

impl Simulation {
    async fn run(mut self) -> Result<bool, String> {
        for _ in 0..self.dice.usize(..20) {
            let instance = self.dice.usize(..2);
            match self.dice.u8(..24) {
                0 if self.fleet.restarts => self.instances[instance] = self.fleet.start_instance(),
                0 => self.instances = self.fleet.start_instances(),
                1 => self.instances[instance].skew.store(self.dice.u64(..5 * MINUTE_MS), Ordering::SeqCst),
                2 => self.fleet.jump_clocks([1, 4, 12, 62][self.dice.usize(..4)]).await,
                3..9 => self.visit_page(true).await,
                _ => self.call(true).await?,
            }
        }

        // From wherever that left it, a client that behaves gets to an end.
        self.fleet.store.set_healthy(true);
        for round in 1.. {
            let replies = self.turns.len();
            self.call(false).await?;
            if self.turns.len() == replies {
                break;
            }
            check(round < 40, "a dialog did not end")?;
            if self.dice.u8(..4) > 0 {
                self.visit_page(false).await;
            }
        }

        // Old states stay dead, whatever has been swept.
        self.fleet.jump_clocks(66 + self.dice.u64(..10)).await;
        let effects = self.fleet.effects.lock().unwrap().len();
        for turn in self.turns.iter().filter(|turn| turn.retry.state.is_some()) {
            Arc::clone(&self.fleet).serve(self.instances[0].clone(), turn.retry.clone(), PATIENCE).await;
        }
        let after = self.fleet.effects.lock().unwrap();
        check(after.len() == effects, "a state outlived its deadline")?;
        Ok(after.iter().any(|effect| effect.approved.is_some()))
    }

    /// One time in `n`, while the client is faulty.
    fn rarely(&mut self, faulty: bool, n: u8) -> bool {
        faulty && self.dice.u8(..n) == 0
    }

    async fn visit_page(&mut self, faulty: bool) {
        let Some(link) = self.turns.last().and_then(|turn| turn.links.last()).cloned() else { return };
        let (staging, person) = (self.instances[self.dice.usize(..2)].staging.clone(), Principal::local());
        let Ok(content) = staging.resolve(&link, &person).await else { return };
        if self.rarely(faulty, 10) {
            drop(staging.deny(&link, &person).await);
        } else {
            drop(staging.approve(&link, &person).await);
            self.approved.push(content.fields.parse().unwrap());
        }
    }

    /// The newest turn or an older one, answered well or badly, and perhaps altered.
    fn answer(&mut self, faulty: bool) -> Turn {
        let at =
            if self.rarely(faulty, 5) { self.dice.usize(..self.turns.len()) } else { self.turns.len() - 1 };
        let mut turn = self.turns[at].clone();
        let mut responses = std::collections::BTreeMap::new();
        // Answers to questions that were not asked come too, and must not count.
        for key in ["order", "pay", "terms", "last"].map(String::from) {
            let (amount, asked) = (self.dice.u64(1..1000), turn.asked.contains(&key));
            if self.rarely(faulty, 10) {
                let bad = [
                    json!({}),
                    json!({ "action": "decline" }),
                    json!({ "action": "accept", "content": { "amount": 0, "confirm": "no" } }),
                ];
                responses.extend(bad.get(self.dice.usize(..5)).map(|result| (key, result.clone())));
                continue;
            }
            self.said.ordered.extend((asked && key == "order").then_some(amount));
            self.said.agreed.extend(asked.then(|| key.clone()));
            responses.insert(
                key,
                json!({ "action": "accept", "content": { "amount": amount, "confirm": "yes" } }),
            );
        }
        turn.retry.responses = Some(responses);
        if self.rarely(faulty, 25) {
            turn.retry.arguments.insert("altered".into(), self.dice.u8(..).into());
        }
        if self.rarely(faulty, 25)
            && let Some(state) = &mut turn.retry.state
        {
            state.remove(self.dice.usize(..state.len()));
        }
        turn
    }

    /// Sends up to three calls at once. Each may be cut, die with its process, or lose its reply.
    async fn call(&mut self, faulty: bool) -> Result<(), String> {
        let mut calls = Vec::new();
        for _ in 0..if self.rarely(faulty, 3) { 3 } else { 1 } {
            let (turn, instance) = (self.answer(faulty), self.instances[self.dice.usize(..2)].clone());
            let [cut_after, die_after] = [(); 2].map(|()| {
                if self.rarely(faulty, 25) { Duration::from_millis(self.dice.u64(..8)) } else { PATIENCE }
            });
            let served = Arc::clone(&self.fleet).serve(instance, turn.retry.clone(), cut_after * 2);
            calls.push((turn, die_after, tokio::spawn(timeout(die_after, served))));
        }

        for (turn, die_after, served) in calls {
            let outcome = served.await.map_err(|panic| panic.to_string())?;
            check(outcome.is_ok() || die_after < PATIENCE, "a call hung")?;
            let mut next = Turn { asked: Vec::new(), ..turn };
            match outcome {
                _ if self.rarely(faulty, 25) => continue,
                Ok(Some(Ok(Outcome::InputRequired { requests, state }))) => {
                    next.links.extend(
                        requests.iter().filter_map(|(_, request)| request.as_url().map(adapter::record)),
                    );
                    (next.asked, next.retry.state) =
                        (requests.iter().map(|(key, _)| adapter::key(key)).collect(), Some(state));
                }
                Ok(Some(Ok(Outcome::CallAgain(told)))) => {
                    next.links.extend(told.links.iter().map(|(_, url)| adapter::record(url)));
                    next.retry.state = None;
                }
                _ => continue,
            }
            self.turns.push(next);
        }
        self.explain_effects()
    }

    /// Each effect must follow from what the client and the person have said to questions that they were asked.
    fn explain_effects(&self) -> Result<(), String> {
        self.fleet.check_effects()?;
        let confirmations = if self.fleet.ends_on_the_page { &["terms"][..] } else { &["terms", "last"] };
        let (effects, mut approvals) = (self.fleet.effects.lock().unwrap(), self.approved.clone());
        for effect in effects.iter() {
            let is_approved = |fields: &Value| {
                let approval =
                    approvals.iter().position(|seen| seen == fields).map(|at| approvals.remove(at));
                approval.is_some()
                    && fields["amount"] == effect.ordered
                    && confirmations.iter().all(|key| self.said.agreed.contains(*key))
            };
            let is_explained = self.said.ordered.contains(&effect.ordered.into())
                && effect.approved.as_ref().is_none_or(is_approved);
            check(is_explained, "an effect ran without its answers")?;
        }
        Ok(())
    }
}
