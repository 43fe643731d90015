//! Races between processes. Each worker is this test program, started again.

use std::{env, process::Stdio};

use elicit_runtime::staging::{Caller, Error, Nonce, Staging, Status};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    task::JoinSet,
};

use crate::{
    crashes,
    support::{Database, approval, host_record, owner},
};

const WORKER_URL: &str = "ELICIT_TEST_WORKER_URL";
/// The test that turns into a worker when that variable is set.
const ENTRY: &str = "processes::one_of_a_hundred_racers_in_four_processes_wins_on_sqlite";
/// Sets a worker's lines apart from those of the test harness.
const MARK: &str = "worker: ";

/// A process of ours that takes and gives lines.
pub(crate) struct Process {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines }
    }

    pub(crate) fn worker(database: &Database) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([ENTRY, "--exact", "--nocapture"]);
        Self::start(command.env(WORKER_URL, &database.url).kill_on_drop(true))
    }

    pub(crate) async fn tell(&mut self, line: &str) {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    pub(crate) async fn line(&mut self) -> Option<String> {
        self.lines.next_line().await.unwrap()
    }

    /// A worker's next report.
    pub(crate) async fn report(&mut self) -> Option<String> {
        loop {
            if let Some((_, report)) = self.line().await?.split_once(MARK) {
                return Some(report.to_owned());
            }
        }
    }
}

/// Does what a line says: an operation, and the id or nonce to do it with.
pub(crate) async fn obey(staging: &Staging, order: &str) -> Result<(), Error> {
    match order.split_once(' ').unwrap() {
        ("consume", id) => staging.consume(id, &owner()).await.map(drop),
        ("approve", id) => staging.approve(id, &owner()).await,
        ("deny", id) => staging.deny(id, &owner()).await,
        ("claim", number) => {
            let nonce = Nonce::from(number.parse::<u128>().unwrap().to_be_bytes());
            staging.claim_nonce(nonce, Caller::Known, u64::MAX).await
        }
        other => panic!("unknown order {other:?}"),
    }
}

/// Obeys each order 25 times at once, and reports how many of them succeeded.
async fn work(url: &str) {
    let staging = Database::at(url).await.staging().await;
    let mut orders = BufReader::new(tokio::io::stdin()).lines();
    while let Some(order) = orders.next_line().await.unwrap() {
        if order == "load" {
            crashes::load(&staging, |report| println!("{MARK}{report}")).await;
        }
        let mut racers = JoinSet::new();
        for _ in 0..25 {
            let (staging, order) = (staging.clone(), order.clone());
            racers.spawn(async move { obey(&staging, &order).await });
        }
        let results = racers.join_all().await;
        let is_fault = |result: &_| matches!(result, Err(Error::Unavailable(_)));
        assert!(!results.iter().any(is_fault), "{results:?}");
        println!("{MARK}{}", results.iter().flatten().count());
    }
}

/// Gives each worker its order, and returns the order of the only racer that won.
async fn race<'a>(workers: &mut [Process; 4], orders: [&'a str; 4]) -> &'a str {
    for (worker, order) in workers.iter_mut().zip(orders) {
        worker.tell(order).await;
    }
    let mut winners = Vec::new();
    for (worker, order) in workers.iter_mut().zip(orders) {
        let wins = worker.report().await.unwrap().parse().unwrap();
        winners.extend(std::iter::repeat_n(order, wins));
    }
    assert_eq!(winners.len(), 1, "{winners:?}");
    winners[0]
}

async fn race_in_rounds(database: Database, rounds: usize) {
    let mut workers = [(); 4].map(|()| Process::worker(&database));
    let staging = database.staging().await;
    for round in 0..rounds {
        race(&mut workers, [format!("consume {}", host_record(&staging).await).as_str(); 4]).await;
        race(&mut workers, [format!("claim {round}").as_str(); 4]).await;

        let id = approval(&staging).await;
        let (approve, deny) = (format!("approve {id}"), format!("deny {id}"));
        let mut orders = [&*approve, &deny, &approve, &deny];
        orders.rotate_left(round % 2);
        let winner = race(&mut workers, orders).await;
        match staging.status(&id, &owner()).await {
            Ok(Status::Approved) => assert_eq!(winner, approve),
            Err(Error::Denied) => assert_eq!(winner, deny),
            other => panic!("{other:?}"),
        }
    }
    database.remove().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_of_a_hundred_racers_in_four_processes_wins_on_sqlite() {
    match env::var(WORKER_URL) {
        Ok(url) => work(&url).await,
        Err(_) => race_in_rounds(Database::sqlite().await, 6).await,
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn one_of_a_hundred_racers_in_four_processes_wins_on_postgres() {
    race_in_rounds(Database::postgres().await, 20).await;
}
