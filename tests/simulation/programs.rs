//! Random handlers, and random answers to their questions.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::dialog::adapter::BoxFuture;
use elicit_runtime::{Ask, Halt};
use serde_json::json;
use tokio::time::{Instant, sleep, timeout};

pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// One statement. Its place in the program is the key of its questions, reads and effects.
#[derive(Debug)]
pub(crate) enum Node {
    Effect,
    /// A refusal ends the handler.
    Require,
    IfAgreed(Block, Block),
    /// Branches on data that is different each time that it is read.
    IfData(Block, Block),
    Loop(u8, Block),
    Join(Block, Block),
    /// Two pinned questions, of which the person answers one.
    Select(Block, Block),
    Timeout(Block, Block),
}

type Block = Vec<Node>;

/// A round waits for its slowest question, so a timeout has no branch beside it.
pub(crate) fn block(dice: &mut fastrand::Rng, depth: u8, alone: bool) -> Block {
    let node = |dice: &mut fastrand::Rng| {
        let kind = dice.u8(..if depth == 0 { 2 } else { 8 + u8::from(alone) });
        let mut inner = |alone| block(dice, depth - 1, alone);
        match kind {
            0 | 2 => Node::Effect,
            1 => Node::Require,
            3 => Node::IfAgreed(inner(alone), inner(alone)),
            4 => Node::IfData(inner(alone), inner(alone)),
            5 => Node::Loop(2, inner(alone)),
            6 => Node::Join(inner(false), inner(false)),
            7 => Node::Select(inner(alone), inner(alone)),
            _ => Node::Timeout(inner(alone), inner(alone)),
        }
    };
    (0..dice.u8(1..4)).map(|_| node(dice)).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Effect(String),
    Refused(String),
    Read(String),
}

/// All that is outside the handler.
pub(crate) struct World {
    pub seed: u64,
    /// Whether reads and effects are in `ask.once`, the clock's among them.
    pub in_steps: bool,
    pub started: Instant,
    pub reads: Mutex<BTreeMap<String, u8>>,
    pub events: Mutex<Vec<Event>>,
}

impl World {
    /// A number below `n` that depends only on the seed and on `about`.
    pub(crate) fn draw(&self, about: impl Hash, n: u64) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.seed, about).hash(&mut hasher);
        hasher.finish() % n
    }

    pub(crate) fn log(&self, event: Event) {
        self.events.lock().unwrap().push(event);
    }

    async fn outside(&self, ask: &Ask, key: &str, step: impl Future<Output = u64>) -> Result<u64, Halt> {
        if self.in_steps { ask.once(key, async { Ok(step.await) }).await } else { Ok(step.await) }
    }

    async fn question(&self, ask: &Ask, key: &str) -> Result<(), Halt> {
        let answer = match self.draw((key, "kind"), 3) {
            0 => ask.approve(key, "Go on", json!({ "at": key })).await.map(drop),
            _ => ask.confirm(key, "Go on?").await,
        };
        self.log(Event::Read(key.to_owned()));
        answer
    }

    pub(crate) fn run<'a>(
        self: &'a Arc<Self>,
        ask: &'a Ask,
        block: &'a [Node],
        place: String,
    ) -> BoxFuture<'a, Result<(), Halt>> {
        Box::pin(async move {
            for (number, node) in block.iter().enumerate() {
                self.run_node(ask, node, &format!("{place}{number}")).await?;
            }
            Ok(())
        })
    }

    async fn run_node(self: &Arc<Self>, ask: &Ask, node: &Node, key: &str) -> Result<(), Halt> {
        let either = |first: bool, a, b| {
            if first { self.run(ask, a, format!("{key}a")) } else { self.run(ask, b, format!("{key}b")) }
        };
        match node {
            Node::Effect => {
                let effect = async {
                    self.log(Event::Effect(key.to_owned()));
                    sleep(Duration::from_millis(self.draw(key, 4))).await;
                    0
                };
                self.outside(ask, key, effect).await.map(drop)
            }
            Node::Require => self.question(ask, key).await,
            Node::IfAgreed(a, b) => either(self.question(&ask.optional(), key).await.is_ok(), a, b).await,
            Node::IfData(a, b) => {
                let read = async {
                    let times = *self
                        .reads
                        .lock()
                        .unwrap()
                        .entry(key.to_owned())
                        .and_modify(|times| *times += 1)
                        .or_default();
                    self.draw((key, times), 2)
                };
                either(self.outside(ask, key, read).await? == 0, a, b).await
            }
            Node::Loop(times, body) => {
                for time in 0..*times {
                    self.run(ask, body, format!("{key}x{time}")).await?;
                }
                Ok(())
            }
            Node::Join(a, b) => {
                let (a, b) = tokio::join!(either(true, a, b), either(false, a, b));
                a.and(b)
            }
            Node::Select(a, b) => {
                let keys = [0, 1].map(|side| {
                    format!("{key}{}", if self.draw(key, 2) == side { "-answered" } else { "-ignored" })
                });
                let (mut left, mut right) =
                    (Box::pin(self.question(ask, &keys[0])), Box::pin(self.question(ask, &keys[1])));
                let first = tokio::select! { answer = &mut left => answer.map(|()| true), answer = &mut right => answer.map(|()| false) };
                either(first?, a, b).await
            }
            Node::Timeout(a, b) => {
                let question = format!("{key}{}", if self.draw(key, 2) == 0 { "-late" } else { "-prompt" });
                let in_time = if self.in_steps {
                    let now = || async { self.started.elapsed().as_secs() };
                    let asked = self.outside(ask, &format!("{key}-asked"), now()).await?;
                    self.question(ask, &question).await?;
                    self.outside(ask, &format!("{key}-answered"), now()).await? - asked < PATIENCE.as_secs()
                } else {
                    timeout(PATIENCE, self.question(ask, &question))
                        .await
                        .map_or(Ok(false), |answer| answer.map(|()| true))?
                };
                either(in_time, a, b).await
            }
        }
    }
}
