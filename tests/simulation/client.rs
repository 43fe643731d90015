//! The faulty client, the person, and the promises that are checked.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::Principal;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use crate::fleet::{Fleet, Instance, Retry};
use crate::store::Flaky;

const MINUTE_MS: u64 = 60_000;
const PATIENCE: Duration = Duration::from_mins(1);

/// A call that the client could send, and what it has said on the way there.
#[derive(Clone, Default)]
struct Turn {
    retry: Retry,
    asked: Vec<String>,
    links: Vec<String>,
    /// The valid answers that were sent for questions that had been asked.
    ordered: BTreeSet<u64>,
    agreed: BTreeSet<String>,
}

pub(crate) struct Simulation {
    dice: fastrand::Rng,
    fleet: Arc<Fleet>,
    instances: [Instance; 2],
    /// Every reply that reached the client, oldest first.
    turns: Vec<Turn>,
    /// The fields that the person saw and tried to approve, by link.
    approved: Vec<(String, Value)>,
    explained: usize,
}

impl Simulation {
    pub(crate) fn new(seed: u64, claims_nonces: bool) -> Self {
        let mut dice = fastrand::Rng::with_seed(seed);
        let store = Arc::new(Flaky::new(dice.fork(), claims_nonces));
        let fleet = Arc::new(Fleet {
            store,
            effects: Vec::new().into(),
            jump: Arc::default(),
            started: Instant::now(),
        });
        let instances = [fleet.start_instance(), fleet.start_instance()];
        Self { dice, fleet, instances, turns: vec![Turn::default()], approved: Vec::new(), explained: 0 }
    }

    /// Whether the effect was reached.
    pub(crate) async fn run(mut self) -> Result<bool, String> {
        for _ in 0..self.dice.usize(..20) {
            let instance = self.dice.usize(..2);
            match self.dice.u8(..24) {
                0 => self.instances[instance] = self.fleet.start_instance(),
                1 => self.instances[instance].skew.store(self.dice.u64(..5 * MINUTE_MS), Ordering::SeqCst),
                2 => self.fleet.jump_clocks([1, 4, 12, 62][self.dice.usize(..4)]).await,
                3..9 => self.visit_page(true).await,
                _ => self.call(true).await?,
            }
        }

        // From wherever that left it, a client that behaves gets to an end within its ten rounds.
        self.fleet.store.healthy.store(true, Ordering::SeqCst);
        for round in 1.. {
            let replies = self.turns.len();
            self.call(false).await?;
            if self.turns.len() == replies {
                break;
            }
            check(round < 10, "a dialog did not end")?;
            if self.dice.u8(..4) > 0 {
                self.visit_page(false).await;
            }
        }

        // Whether their nonces have been swept or not, old states stay dead.
        self.fleet.jump_clocks(66 + self.dice.u64(..10)).await;
        for turn in &self.turns[1..] {
            let outcome =
                self.fleet.serve(&self.instances[0], turn.retry.clone(), Instant::now() + PATIENCE).await;
            check(outcome.is_err(), "a state outlived its deadline")?;
        }
        Ok(self.explained > 0)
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
            self.approved.push((link, content.fields.parse().unwrap()));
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
            turn.ordered.extend((asked && key == "order").then_some(amount));
            turn.agreed.extend(asked.then(|| key.clone()));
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

    /// Sends up to three calls at once. Each may be cancelled, die with its process, or lose its reply.
    async fn call(&mut self, faulty: bool) -> Result<(), String> {
        let mut calls = Vec::new();
        for _ in 0..if self.rarely(faulty, 3) { 3 } else { 1 } {
            let (turn, fleet, instance) =
                (self.answer(faulty), Arc::clone(&self.fleet), self.instances[self.dice.usize(..2)].clone());
            let [cancel_after, die_after] = [(); 2].map(|()| {
                if self.rarely(faulty, 25) { Duration::from_millis(self.dice.u64(..8)) } else { PATIENCE }
            });
            let retry = turn.retry.clone();
            let served = async move {
                timeout(die_after, fleet.serve(&instance, retry, Instant::now() + cancel_after * 2)).await
            };
            calls.push((turn, die_after, tokio::spawn(served)));
        }

        let mut sent = Vec::new();
        for (turn, die_after, served) in calls {
            let outcome = served.await.map_err(|panic| panic.to_string())?;
            check(outcome.is_ok() || die_after < PATIENCE, "a call hung")?;
            if let Ok(Ok(Outcome::InputRequired { requests, state })) = outcome
                && !self.rarely(faulty, 25)
            {
                let mut next =
                    Turn { asked: requests.iter().map(|(key, _)| key.clone()).collect(), ..turn.clone() };
                next.links.extend(
                    requests
                        .iter()
                        .filter_map(|(_, request)| Some(request.as_url()?.rsplit('/').next()?.to_owned())),
                );
                next.retry.state = Some(state);
                self.turns.push(next);
            }
            sent.push(turn);
        }
        self.explain_effects(&sent)
    }

    /// Each new effect must follow from what one of these calls, and the person, had said.
    fn explain_effects(&mut self, sent: &[Turn]) -> Result<(), String> {
        let effects = self.fleet.effects.lock().unwrap();
        check(
            effects.iter().map(|effect| &effect.dialog).collect::<BTreeSet<_>>().len() == effects.len(),
            "an effect ran twice",
        )?;
        for effect in &effects[std::mem::replace(&mut self.explained, effects.len())..] {
            let explains = |turn: &Turn| {
                turn.ordered.contains(&effect.ordered.into())
                    && ["terms", "last"].iter().all(|key| turn.agreed.contains(*key))
                    && self
                        .approved
                        .iter()
                        .any(|(link, fields)| turn.links.contains(link) && *fields == effect.approved)
            };
            check(
                effect.approved["amount"] == effect.ordered && sent.iter().any(explains),
                "an effect ran without its answers",
            )?;
        }
        Ok(())
    }
}

fn check(holds: bool, broken: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(broken.to_owned()) }
}
