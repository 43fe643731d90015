//! Measurements on request, for the figures in the docs. Both sides of a ratio take turns, so that
//! they meet the same noise.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use elicit_runtime::staging::{Caller, DialogId, Nonce, Staging};
use tokio::task::JoinSet;

use crate::support::{Backend, Database, approval, fields, owner, person};

/// Times of named operations.
#[derive(Default)]
struct Times(BTreeMap<&'static str, Vec<Duration>>);

impl Times {
    async fn of<T>(&mut self, name: &'static str, work: impl Future<Output = T>) -> T {
        let started = Instant::now();
        let output = work.await;
        self.0.entry(name).or_default().push(started.elapsed());
        output
    }

    fn median_us(&self, name: &str) -> f64 {
        let mut times = self.0[name].clone();
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e6
    }
}

fn nonce() -> Nonce {
    Nonce::random().unwrap()
}

/// Adds pending records of many principals, and as many nonces. SQL is far quicker than the API here.
async fn fill(database: &Database, staging: &Staging, count: u32) {
    let (bytes, hash) = match database.backend {
        Backend::Memory(_) => {
            for number in 0..count {
                let who = person(&number.to_string());
                staging.stage(&who, "pay", fields()).await.unwrap();
            }
            return;
        }
        Backend::Sqlite(_) => ("randomblob(32)", "lower(hex(randomblob(32)))"),
        Backend::Postgres(_) => ("sha256(int4send(n))", "encode(sha256(int4send(-n)), 'hex')"),
    };
    let numbers =
        format!("WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {count})");
    let (expiry, json) = (staging.now() + 3_600_000, fields().into_json());
    let mut statements = vec![
        format!(
            "{numbers} INSERT INTO elicit_records
            (namespace, id_digest, subject_hash, kind, state, action, fields, expires_at_ms)
            SELECT 'default', {bytes}, {hash}, 1, 1, substr({bytes}, 1, 3), '{json}', {expiry} + n FROM s"
        ),
        format!(
            "{numbers} INSERT INTO elicit_nonces (namespace, nonce, budget, expires_at_ms)
            SELECT 'default', substr({bytes}, 1, 16), 1, {expiry} + n FROM s"
        ),
    ];
    if !database.is_sqlite() {
        // The totals are not measured, and a million updates of one row in one transaction crawl.
        for table in ["elicit_records", "elicit_nonces"] {
            statements.insert(0, format!("ALTER TABLE {table} DISABLE TRIGGER USER"));
            statements.push(format!("ALTER TABLE {table} ENABLE TRIGGER USER"));
        }
        statements.push("CHECKPOINT".into());
    }
    for statement in statements {
        database.execute(&statement).await;
    }
}

async fn use_once(staging: &Staging, times: &mut Times) {
    let (owner, dialog) = (&owner(), DialogId::random().unwrap());
    let id = times.of("stage", staging.stage(owner, "pay", fields())).await.unwrap().id;
    times.of("resolve", staging.resolve(&id, owner)).await.unwrap();
    times.of("consume", staging.consume(&id, owner)).await.unwrap();
    let id = approval(staging).await;
    times.of("approve", staging.approve(&id, owner)).await.unwrap();
    times.of("redeem", staging.redeem(&id, owner, dialog, 0)).await.unwrap();
    let unknown = format!("{:042}A", u128::from_be_bytes(nonce().into()));
    times.of("unknown id", staging.resolve(unknown, owner)).await.unwrap_err();
    let claim = staging.claim_nonce(nonce(), Caller::Known, staging.now() + 3_600_000);
    times.of("claim_nonce", claim).await.unwrap();
}

fn resident_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    line.unwrap().trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
}

/// The slowest ratio of an operation's time with a million records to its time with a thousand.
async fn growth(name: &str, open: impl AsyncFn() -> Database) -> f64 {
    let mut sides = Vec::new();
    for count in [1_000, 1_000_000] {
        let database = open().await;
        let (staging, before) = (database.staging().await, resident_bytes());
        fill(&database, &staging, count).await;
        if let (Backend::Memory(_), 1_000_000) = (&database.backend, count) {
            println!("memory: {} bytes a record", (resident_bytes() - before) / 1_000_000);
        }
        sides.push((database, staging, Times::default()));
    }
    for _ in 0..200 {
        for (_, staging, times) in &mut sides {
            use_once(staging, times).await;
        }
    }
    let mut worst = 0.0_f64;
    for operation in sides[0].2.0.keys() {
        let [few, many] = [0, 1].map(|side| sides[side].2.median_us(operation));
        println!("{name} {operation}: {few:.1} us, then {many:.1} us: {:.2}x", many / few);
        worst = worst.max(many / few);
    }
    for (database, ..) in sides {
        database.remove().await;
    }
    worst
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: run scripts/measure-staging"]
async fn a_million_records_cost_at_most_twice_what_a_thousand_do() {
    growth("memory", Database::memory).await;
    let sqlite = growth("sqlite", Database::sqlite).await;
    let postgres = growth("postgres", Database::postgres).await;
    assert!(sqlite <= 2.0 && postgres <= 2.0);
}

/// What one would write by hand: no limits, no sweeping, and no index but the key.
async fn bare(database: &Database) {
    macro_rules! on {
        ($pool:expr) => {{
            let id = format!("{:043}", u128::from_be_bytes(nonce().into()));
            let (principal, fields) = ("0".repeat(64), fields().into_json());
            sqlx::query("INSERT INTO bare VALUES ($1, $2, 'pay', $3, 0, $4)")
                .bind(&id)
                .bind(&principal)
                .bind(&fields)
                .bind(i64::MAX)
                .execute($pool)
                .await
                .unwrap();
            let sql = "UPDATE bare SET used = 1
                WHERE id = $1 AND principal = $2 AND used = 0 AND expires > $3 RETURNING fields";
            let rows: Vec<String> = sqlx::query_scalar(sql)
                .bind(&id)
                .bind(&principal)
                .bind(1_i64)
                .fetch_all($pool)
                .await
                .unwrap();
            assert_eq!(rows, [fields]);
        }};
    }
    match &database.backend {
        Backend::Memory(_) => unreachable!(),
        Backend::Sqlite(pool) => on!(pool),
        Backend::Postgres(pool) => on!(pool),
    }
}

async fn ours(staging: &Staging) {
    let owner = owner();
    let id = staging.stage(&owner, "pay", fields()).await.unwrap().id;
    assert_eq!(staging.consume(id, &owner).await.unwrap().fields, fields());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: run scripts/measure-staging"]
async fn staging_and_consuming_give_what_bare_statements_give_and_are_timed_beside_them() {
    const PAIRS: u32 = 20;
    for (name, database) in [("sqlite", Database::sqlite().await), ("postgres", Database::postgres().await)] {
        let table = "CREATE TABLE bare
            (id TEXT PRIMARY KEY, principal TEXT, action TEXT, fields TEXT, used INTEGER, expires BIGINT)";
        database.execute(table).await;
        let (staging, database) = (database.staging().await, Arc::new(database));
        for callers in [1, 8] {
            let mut times = Times::default();
            for side in ["bare", "ours"].into_iter().cycle().take(160 / callers.min(4)) {
                let mut tasks = JoinSet::new();
                for _ in 0..callers {
                    let (staging, database) = (staging.clone(), Arc::clone(&database));
                    tasks.spawn(async move {
                        for _ in 0..PAIRS {
                            if side == "bare" {
                                bare(&database).await;
                            } else {
                                ours(&staging).await;
                            }
                        }
                    });
                }
                times.of(side, tasks.join_all()).await;
            }
            let [bare, ours] = ["bare", "ours"].map(|side| times.median_us(side) / f64::from(PAIRS));
            println!("{name}, {callers} at once: bare {bare:.0} us, ours {ours:.0} us: {:.2}x", bare / ours);
        }
        Arc::into_inner(database).unwrap().remove().await;
    }
}
