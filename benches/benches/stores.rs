//! Staging and consuming, beside the two statements that one would write by hand.

use std::sync::Arc;
use std::time::Duration;

use elicit_benches::databases::{Database, FIELDS, fields, principal, random};
use elicit_benches::race::{Races, Side};
use elicit_benches::with_pool;
use elicit_runtime::staging::{Principal, Staging, subject_hash};
use tokio::runtime::Runtime;
use tokio::task::JoinSet;

/// No limits, no sweeping, and no index but the key.
const TABLE: &str = "CREATE TABLE bare (id TEXT PRIMARY KEY, principal TEXT, action TEXT, fields TEXT, used INTEGER, expires BIGINT)";
const INSERT: &str = "INSERT INTO bare VALUES ($1, $2, $3, $4, 0, $5)";
const UPDATE: &str = "UPDATE bare SET used = 1
    WHERE id = $1 AND principal = $2 AND used = 0 AND expires > $3 RETURNING action, fields";

struct Rig {
    database: Database,
    staging: Staging,
    owner: Principal,
    owner_hash: String,
}

impl Rig {
    async fn ours(self: Arc<Self>) {
        let id = self.staging.stage(&self.owner, "pay", fields()).await.unwrap().id;
        let content = self.staging.consume(id, &self.owner).await.unwrap();
        assert_eq!((&*content.action, content.fields.as_json()), ("pay", FIELDS));
    }

    async fn bare(self: Arc<Self>) {
        let (id, now) = (format!("{:043}", random()), self.staging.now().cast_signed());
        let rows: Vec<(String, String)> = with_pool!(&self.database, |pool| {
            let insert = sqlx::query(INSERT).bind(&id).bind(&self.owner_hash).bind("pay").bind(FIELDS);
            insert.bind(now + 600_000).execute(pool).await.unwrap();
            sqlx::query_as(UPDATE).bind(&id).bind(&self.owner_hash).bind(now).fetch_all(pool).await.unwrap()
        });
        assert_eq!((&*rows[0].0, &*rows[0].1), ("pay", FIELDS));
    }
}

/// Each of the callers does the job as often as criterion asks.
fn side<'a, F: Future<Output = ()> + Send + 'static>(
    name: &'static str,
    (runtime, rig, callers): (&'a Runtime, &'a Arc<Rig>, usize),
    job: fn(Arc<Rig>) -> F,
) -> Side<'a> {
    Side::repeating(name, move |times| {
        let mut tasks = JoinSet::new();
        for rig in vec![Arc::clone(rig); callers] {
            let work = async move {
                for _ in 0..times {
                    job(Arc::clone(&rig)).await;
                }
            };
            tasks.spawn_on(work, runtime.handle());
        }
        runtime.block_on(tasks.join_all());
    })
}

fn main() {
    let (races, runtime) = (&mut Races::lasting(Duration::from_secs(15)), &Runtime::new().unwrap());
    let _inside = runtime.enter();
    for database in runtime.block_on(Database::each()) {
        runtime.block_on(database.execute(TABLE));
        let (staging, owner) = (runtime.block_on(database.staging()), principal(0));
        let rig = &Arc::new(Rig { database, staging, owner_hash: subject_hash(&owner), owner });
        for (shape, callers) in [("", 1), (", 8 callers", 8)] {
            let on = (runtime, rig, callers);
            let sides = [side("ours", on, Rig::ours), side("bare statements", on, Rig::bare)];
            races.run(&format!("{}{shape}", rig.database.name()), sides);
        }
        runtime.block_on(rig.database.remove());
    }
}
