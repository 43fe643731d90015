//! The exported behaviour suite, on every store.

use elicit_runtime::testing::store::check;

use crate::support::{Database, approval, owner, with_setting};

on_stores!(a_store_passes_the_behaviour_suite: memory, sqlite, postgres);
async fn a_store_passes_the_behaviour_suite(database: &Database) {
    check(database.open().await.unwrap()).await;
}

on_stores!(a_serializable_pool_passes_the_behaviour_suite: postgres);
async fn a_serializable_pool_passes_the_behaviour_suite(database: &Database) {
    let url = with_setting(&database.url, "default_transaction_isolation", "serializable");
    check(Database::at(&url).await.open().await.unwrap()).await;
}

/// Sets nothing on its connections, so `DATABASE_URL` may name a pooler such as PgBouncer.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_plain_postgres_url_passes_the_suite_and_wakes_another_instance() {
    let database = Database::at(&std::env::var("DATABASE_URL").unwrap()).await;
    let (here, there, owner) = (database.staging().await, database.staging().await, owner());
    let decisions = async {
        for _ in 0..20 {
            let id = approval(&here).await;
            tokio::try_join!(here.wait(&id, &owner), there.approve(&id, &owner)).unwrap();
        }
    };
    tokio::join!(decisions, check(database.open().await.unwrap()));
}
