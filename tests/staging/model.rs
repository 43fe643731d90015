//! Random histories, run on a store and on a plain model of the lifecycle, must agree at every step.

use std::time::Duration;

use elicit_runtime::staging::{DialogId, Error, Fields, Kind, RecordId, Staging};
use proptest::{collection::vec, prelude::*, sample::select};
use tokio::{runtime::Handle, task::block_in_place};

use crate::support::{Clock, Database, person, seeded};

const TTL_MS: u64 = 1_000;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Operation {
    Resolve,
    Status,
    Consume,
    Approve,
    Submit,
    Deny,
    Withdraw,
    Wipe,
    Redeem { dialog: u8, keep_ms: u64 },
}

#[derive(Debug, Clone)]
struct Step {
    elapsed_ms: u64,
    record: usize,
    by_owner: bool,
    operation: Operation,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    Pending,
    Approved,
    Denied,
    Withdrawn,
    Consumed,
}

struct Model {
    kind: Kind,
    state: State,
    expires_at_ms: u64,
    answer: Option<&'static str>,
    dialog: Option<u8>,
}

impl Model {
    /// What the step should give: a summary of its result, or the name of its error.
    fn step(&mut self, step: &Step, now: u64) -> Result<String, String> {
        use Operation::*;
        let host = self.kind == Kind::Host;
        let (right_kind, right_state) = match (step.operation, self.state) {
            (Consume, state) => (host, state == State::Pending),
            (Approve, state) => (self.kind == Kind::Approval, state == State::Pending),
            (Submit, state) => (self.kind == Kind::Page, state == State::Pending),
            (Resolve | Deny, state) => (true, state == State::Pending),
            (Withdraw, state) => (true, state != State::Consumed),
            (Wipe, _) => (true, true),
            (Status, State::Consumed) => (true, !host),
            (Status, state) => (true, matches!(state, State::Pending | State::Approved)),
            (Redeem { dialog, .. }, State::Consumed) => (!host, self.dialog == Some(dialog)),
            (Redeem { .. }, state) => (!host, state == State::Approved),
        };
        let expired = now >= self.expires_at_ms && step.operation != Wipe;
        if !step.by_owner {
            Err("Foreign".into())
        } else if !right_kind {
            Err("WrongKind".into())
        } else if expired && (right_state || self.state == State::Pending) {
            Err("Expired".into())
        } else if !right_state {
            Err(format!("{:?}", self.state))
        } else {
            Ok(self.apply(step.operation, now))
        }
    }

    fn apply(&mut self, operation: Operation, now: u64) -> String {
        match operation {
            Operation::Resolve => return self.expires_at_ms.to_string(),
            Operation::Status if self.state == State::Pending => return "Pending".into(),
            Operation::Status => return "Approved".into(),
            Operation::Consume => self.state = State::Consumed,
            Operation::Approve | Operation::Submit => {
                (self.state, self.expires_at_ms) = (State::Approved, now + TTL_MS);
                self.answer = (operation == Operation::Submit).then_some("sealed");
            }
            Operation::Deny => self.state = State::Denied,
            Operation::Withdraw => self.state = State::Withdrawn,
            Operation::Wipe => self.answer = None,
            Operation::Redeem { dialog, keep_ms } => {
                (self.state, self.dialog) = (State::Consumed, Some(dialog));
                self.expires_at_ms = self.expires_at_ms.max(now + keep_ms);
                return format!("{} {:?}", self.expires_at_ms, self.answer);
            }
        }
        String::new()
    }
}

async fn perform(staging: &Staging, id: &RecordId, step: &Step) -> Result<String, Error> {
    let who = &person(if step.by_owner { "owner" } else { "stranger" });
    match step.operation {
        Operation::Resolve => return Ok(staging.resolve(id, who).await?.expires_at_ms.to_string()),
        Operation::Status => return Ok(format!("{:?}", staging.status(id, who).await?)),
        Operation::Consume => drop(staging.consume(id, who).await?),
        Operation::Approve => staging.approve(id, who).await?,
        Operation::Submit => staging.submit(id, who, "sealed".into()).await?,
        Operation::Deny => staging.deny(id, who).await?,
        Operation::Withdraw => staging.withdraw(id, who).await?,
        Operation::Wipe => staging.wipe(id, who).await?,
        Operation::Redeem { dialog, keep_ms } => {
            let (dialog, until) = (DialogId::from([dialog; 16]), staging.now() + keep_ms);
            let got = staging.redeem(id, who, dialog, until).await?;
            return Ok(format!("{} {:?}", got.content.expires_at_ms, got.answer));
        }
    }
    Ok(String::new())
}

fn step() -> impl Strategy<Value = Step> {
    use Operation::*;
    let operation = prop_oneof![
        4 => select(vec![Consume, Approve, Submit]),
        3 => (0..2_u8, select(vec![0, 2 * TTL_MS])).prop_map(|(dialog, keep_ms)| Redeem { dialog, keep_ms }),
        3 => select(vec![Resolve, Status, Status, Deny, Withdraw, Wipe]),
    ];
    let elapsed_ms = prop_oneof![7 => Just(0), 1 => select(vec![1, TTL_MS / 2 - 1, TTL_MS / 2])];
    (elapsed_ms, 0..3_usize, prop::bool::weighted(0.9), operation).prop_map(
        |(elapsed_ms, record, by_owner, operation)| Step { elapsed_ms, record, by_owner, operation },
    )
}

async fn run(staging: &Staging, clock: &Clock, steps: &[Step]) -> Result<(), TestCaseError> {
    let (owner, fields) = (&person("owner"), || Fields::from_json("{}").unwrap());
    let mut records = [
        (Kind::Host, staging.stage(owner, "act", fields()).await?),
        (Kind::Approval, staging.stage_approval(owner, "act", fields()).await?),
        (Kind::Page, staging.stage_page(owner, "act", fields()).await?),
    ]
    .map(|(kind, staged)| {
        let expires_at_ms = staging.now() + TTL_MS;
        (staged.id, Model { kind, state: State::Pending, expires_at_ms, answer: None, dialog: None })
    });
    for step in steps {
        clock.advance(Duration::from_millis(step.elapsed_ms));
        let (id, model) = &mut records[step.record];
        let actual = perform(staging, id, step).await;
        let actual = actual.map_err(|error| format!("{error:?}"));
        prop_assert_eq!(actual, model.step(step, staging.now()), "{:?}", step);
    }
    Ok(())
}

on_stores!(every_history_agrees_with_the_model: memory, sqlite, postgres);
async fn every_history_agrees_with_the_model(database: &Database) {
    let clock = Clock::default();
    let builder = database.builder().await.clock(clock.reader());
    let builder = builder.ttl(Duration::from_millis(TTL_MS));
    let staging = builder.sweep_interval(Duration::MAX).build().unwrap();
    let cases = if database.url == "memory" { 400 } else { 50 };
    let check = |steps: Vec<Step>| Handle::current().block_on(run(&staging, &clock, &steps));
    block_in_place(|| seeded(cases).run(&vec(step(), 1..50), check)).unwrap();
}
