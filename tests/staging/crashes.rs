//! `kill -9` under load: whatever was reported stays true, and nothing can be used twice.

use std::time::Duration;

use elicit_runtime::staging::{Error, Nonce, Staging};
use tokio::{process::Command, sync::mpsc};

use crate::{
    processes::{Process, obey},
    support::{Database, fields, owner, with_setting},
};

const REPORTS_BETWEEN_CRASHES: usize = 100;

/// Keeps four writers busy for good, and reports each transition once it has succeeded.
pub(crate) async fn load(staging: &Staging, report: impl Fn(String)) {
    let owner = owner();
    let round = async || {
        let host = staging.stage(&owner, "pay", fields()).await?.id;
        report(format!("stage {host}"));
        let approval = staging.stage_approval(&owner, "pay", fields()).await?.id;
        let nonce = u128::from_be_bytes(Nonce::random()?.into());
        for order in [format!("consume {host}"), format!("approve {approval}"), format!("claim {nonce}")] {
            obey(staging, &order).await?;
            report(order);
        }
        Ok::<_, Error>(())
    };
    let writer = async || {
        loop {
            if let Err(error) = round().await {
                assert!(matches!(error, Error::Unavailable(_)), "{error:?}");
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        }
    };
    tokio::join!(writer(), writer(), writer(), writer());
}

/// Repeats every reported transition, which must be refused because it has already happened.
async fn audit(database: &Database, staging: &Staging, reports: &[String]) {
    for report in reports {
        let (operation, id) = report.split_once(' ').unwrap();
        let again = match operation {
            "stage" => staging.resolve(id, &owner()).await.map(drop),
            _ => obey(staging, report).await,
        };
        match (operation, again) {
            ("stage", Ok(()))
            | ("stage" | "consume", Err(Error::Consumed))
            | ("approve", Err(Error::Approved))
            | ("claim", Err(Error::AlreadyClaimed)) => {}
            lost => panic!("a reported transition was lost: {lost:?}"),
        }
    }
    let uncounted = "sum(items) - (SELECT count(*) FROM elicit_records)
        - (SELECT count(*) FROM elicit_nonces) FROM elicit_usage";
    assert_eq!(database.count(uncounted).await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn killing_a_process_that_writes_to_sqlite_loses_nothing() {
    let database = Database::sqlite().await;
    let mut reports = Vec::new();
    for _ in 0..3 {
        let mut worker = Process::worker(&database);
        worker.tell("load").await;
        for _ in 0..REPORTS_BETWEEN_CRASHES {
            reports.push(worker.report().await.unwrap());
        }
        worker.child.kill().await.unwrap();
        while let Some(report) = worker.report().await {
            reports.push(report);
        }
    }
    audit(&database, &database.staging().await, &reports).await;
}

/// The pool asks for asynchronous commits, which a crash would lose if the store allowed them.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL's server programs: run scripts/test-postgres"]
async fn killing_the_postgres_server_loses_nothing_and_service_resumes() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/test-postgres");
    let mut server = Process::start(Command::new(script).arg("--serve"));
    let url = server.line().await.expect("the server starts");
    let database = Database::at(&with_setting(&url, "synchronous_commit", "off")).await;
    let staging = database.staging().await;

    let (sender, mut receiver) = mpsc::unbounded_channel();
    let mut reports = Vec::new();
    let crashes = async {
        for crashes_left in (0..=3).rev() {
            // Only reports from after the last restart count towards the next crash.
            reports.extend(std::iter::from_fn(|| receiver.try_recv().ok()));
            for _ in 0..REPORTS_BETWEEN_CRASHES {
                reports.push(receiver.recv().await.unwrap());
            }
            if crashes_left > 0 {
                server.tell("crash").await;
                assert_eq!(server.line().await.as_deref(), Some("restarted"));
            }
        }
    };
    tokio::select! {
        () = load(&staging, |report| sender.send(report).unwrap()) => unreachable!(),
        done = tokio::time::timeout(Duration::from_mins(3), crashes) => done.expect("service resumes"),
    }
    audit(&database, &staging, &reports).await;
    assert!(server.child.wait().await.unwrap().success());
}
