//! The exported behaviour suite, on every store.

use elicit_runtime::testing::store::check;

use crate::support::{Database, with_setting};

on_stores!(a_store_passes_the_behaviour_suite: memory, sqlite, postgres);
async fn a_store_passes_the_behaviour_suite(database: &Database) {
    check(database.open().await.unwrap()).await;
}

on_stores!(a_serializable_pool_passes_the_behaviour_suite: postgres);
async fn a_serializable_pool_passes_the_behaviour_suite(database: &Database) {
    let url = with_setting(&database.url, "default_transaction_isolation", "serializable");
    check(Database::at(&url).await.open().await.unwrap()).await;
}
