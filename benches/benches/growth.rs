//! The operations of a store that holds a million records and nonces, beside one that holds a thousand.

use std::time::Duration;

use elicit_benches::databases::{Database, FIELDS, fields, principal, random, staging};
use elicit_benches::race::{Races, Side};
use elicit_runtime::staging::{Caller, DialogId, MemoryStore, Nonce, Staging};
use tokio::runtime::Runtime;

const COUNTS: [usize; 2] = [1_000_000, 1_000];
const HOUR_MS: u64 = 3_600_000;

async fn claim(staging: &Staging) {
    staging.claim_nonce(Nonce::random().unwrap(), Caller::Known, staging.now() + HOUR_MS).await.unwrap();
}

async fn filled_memory(count: usize) -> Staging {
    let staging = staging(MemoryStore::new());
    for number in 1..=count {
        staging.stage(&principal(number), "pay", fields()).await.unwrap();
        claim(&staging).await;
    }
    staging
}

/// SQL is far quicker at this than the API.
async fn filled(database: &Database, count: usize) -> Staging {
    let staging = database.staging().await;
    let (bytes, hash) = match database {
        Database::Sqlite(..) => ("randomblob(32)", "lower(hex(randomblob(32)))"),
        Database::Postgres(..) => ("sha256(int4send(n))", "encode(sha256(int4send(-n)), 'hex')"),
    };
    let numbers =
        format!("WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {count})");
    let expiry = staging.now() + HOUR_MS;
    let inserts = format!(
        "{numbers} INSERT INTO elicit_records
        (namespace, id_digest, subject_hash, kind, state, action, fields, expires_at_ms)
        SELECT 'default', {bytes}, {hash}, 1, 1, substr({bytes}, 1, 3), '{FIELDS}', {expiry} + n FROM s;
        {numbers} INSERT INTO elicit_nonces (namespace, nonce, budget, expires_at_ms)
        SELECT 'default', substr({bytes}, 1, 16), 1, {expiry} + n FROM s;"
    );
    database.execute(&inserts).await;
    if let Database::Postgres(..) = database {
        database.execute("CHECKPOINT").await;
    }
    staging
}

fn race(races: &mut Races, runtime: &Runtime, store: &str, [many, few]: &[Staging; 2]) {
    let owner = &principal(0);
    macro_rules! race {
        ($name:literal, |$staging:ident| $job:expr) => {
            let sides = [("a million", many), ("a thousand records", few)]
                .map(|(name, $staging)| Side::new(name, move || runtime.block_on(async { $job })));
            races.run(&format!("{store}, a million records: {}", $name), sides);
        };
    }
    race!("stage, resolve, consume", |staging| {
        let id = staging.stage(owner, "pay", fields()).await.unwrap().id;
        staging.resolve(&id, owner).await.unwrap();
        staging.consume(&id, owner).await.unwrap()
    });
    race!("stage, approve, redeem", |staging| {
        let id = staging.stage_approval(owner, "pay", fields()).await.unwrap().id;
        staging.approve(&id, owner).await.unwrap();
        staging.redeem(&id, owner, DialogId::from([0; 16]), 0).await.unwrap()
    });
    race!("unknown id", |staging| staging.resolve(format!("{:042}A", random()), owner).await.unwrap_err());
    race!("claim a nonce", |staging| claim(staging).await);
}

fn main() {
    // Short, since every turn adds to the small store as well. That is one turn a sample in SQL.
    let (races, runtime) = (&mut Races::lasting(Duration::from_millis(4)), &Runtime::new().unwrap());
    race(races, runtime, "memory", &COUNTS.map(|count| runtime.block_on(filled_memory(count))));

    let [many, few] = [(); 2].map(|()| runtime.block_on(Database::each()));
    for (many, few) in many.iter().zip(&few) {
        let stores = [(many, COUNTS[0]), (few, COUNTS[1])];
        race(
            races,
            runtime,
            many.name(),
            &stores.map(|(database, count)| runtime.block_on(filled(database, count))),
        );
        runtime.block_on(async { tokio::join!(many.remove(), few.remove()) });
    }
}
