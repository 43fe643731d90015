//! The behaviour that every store must have. Run it on a [`Store`] of your own:
//!
//! ```
//! # #[tokio::main(flavor = "current_thread")] async fn main() {
//! # use elicit_runtime::staging::MemoryStore as MyStore;
//! elicit_runtime::testing::store::check(MyStore::new()).await;
//! elicit_runtime::testing::store::check_apart(MyStore::new(), MyStore::new()).await;
//! # }
//! ```

/// Asserts that an operation is refused with this error.
macro_rules! refuses {
    ($operation:expr, $error:pat) => {
        let result = $operation.await;
        assert!(matches!(result, Err($error)), "expected {}, got {result:?}", stringify!($error));
    };
}

mod budgets;
mod lifecycle;
mod notes;
mod primitives;
mod races;
mod rig;

use std::sync::Arc;

use crate::staging::Store;
use rig::Rig;

/// Runs every case of the suite on `store`. Each case has a new namespace and its own clock, so
/// the store need not be empty. The races are only real on a runtime with several threads.
///
/// # Panics
///
/// At the first case that fails, with the case's name.
pub async fn check(store: impl Store) {
    let store: Arc<dyn Store> = Arc::new(store);
    macro_rules! run {
        ($($module:ident::$case:ident,)*) => {$(
            let shared = Arc::clone(&store);
            let case = tokio::spawn(async { $module::$case(Rig::new(shared)?).await });
            let outcome = case.await;
            assert!(matches!(outcome, Ok(Ok(()))), "{}: {outcome:?}", stringify!($case));
        )*};
    }
    run! {
        primitives::the_id_is_random_and_stays_the_same,
        primitives::an_insert_never_overwrites,
        primitives::settled_names_every_key_that_is_not_pending_and_live,
        primitives::a_sweep_takes_a_batch_of_only_what_has_expired,
        lifecycle::content_comes_back_exactly,
        lifecycle::a_stranger_learns_nothing_and_changes_nothing,
        lifecycle::kinds_cannot_be_mixed,
        lifecycle::a_decision_is_final_and_is_named_before_expiry,
        lifecycle::a_record_expires_at_its_time_without_a_sweep,
        lifecycle::only_one_dialog_redeems_and_it_may_do_so_again,
        lifecycle::approving_and_redeeming_move_the_expiry_out_but_never_back,
        lifecycle::wiping_and_withdrawing_erase_the_answer,
        lifecycle::namespaces_share_nothing,
        budgets::a_full_store_evicts_nothing_and_recovers_when_records_expire,
        budgets::fields_and_answers_count_against_the_bytes,
        budgets::the_quota_counts_only_live_pending_records_of_one_principal,
        budgets::nonces_have_budgets_of_their_own,
        notes::a_note_takes_only_its_next_version_from_its_own_principal,
        notes::a_topic_lists_the_live_notes_that_are_under_it_now,
        notes::records_and_notes_count_against_their_principals_share_alone,
        notes::a_note_that_does_not_grow_always_fits,
        notes::one_of_a_hundred_writers_of_a_version_wins,
        races::one_of_a_hundred_consumers_wins,
        races::approval_and_denial_never_both_win,
        races::one_of_a_hundred_dialogs_redeems,
        races::one_of_a_hundred_claims_of_a_nonce_wins,
    }
}

/// Checks what one store alone cannot show: that two which share no data have different ids.
///
/// # Panics
///
/// If their ids are the same, or cannot be had.
pub async fn check_apart(one: impl Store, other: impl Store) {
    let ids = (one.id().await, other.id().await);
    assert!(
        matches!(ids, (Ok(one), Ok(other)) if one != other),
        "separate stores need separate ids: {ids:?}"
    );
}
