//! Each default limit: at it, just past it, and far past it.

use elicit_runtime::staging::{Caller, Error, Fields, FieldsError, Nonce, Staging};

use crate::support::{fields, owner, person};

const KIB: usize = 1 << 10;

fn fields_of(bytes: usize) -> Fields {
    Fields::from_json(format!(r#"{{"x":"{}"}}"#, "a".repeat(bytes - r#"{"x":""}"#.len()))).unwrap()
}

/// Succeeds `limit` times, and is then refused a thousand times over.
async fn fills_at(limit: usize, attempt: impl AsyncFn(usize) -> Result<(), Error>) {
    for number in 0..limit {
        attempt(number).await.unwrap();
    }
    for number in limit..limit + 1000 {
        refuses!(attempt(number), Error::Full);
    }
}

#[tokio::test]
async fn an_action_its_fields_and_an_answer_have_sizes() {
    let (staging, owner) = (Staging::memory(), owner());
    let id = staging.stage_page(&owner, &"a".repeat(256), fields_of(4096 * KIB)).await.unwrap().id;
    for extra in [1, 16 * KIB * KIB] {
        refuses!(staging.stage(&owner, &"a".repeat(256 + extra), fields()), Error::InvalidAction);
        refuses!(
            staging.stage(&owner, "a", fields_of(4096 * KIB + extra)),
            Error::InvalidFields(FieldsError::TooLarge { .. })
        );
        refuses!(staging.submit(&id, &owner, "a".repeat(128 * KIB + extra)), Error::AnswerTooLarge { .. });
    }
    staging.submit(&id, &owner, "a".repeat(128 * KIB)).await.unwrap();
}

#[tokio::test]
async fn a_principal_has_a_hundred_pending_records() {
    let (staging, owner) = (Staging::memory(), owner());
    for number in 0..10_000 {
        let staged = staging.stage(&owner, "a", fields()).await;
        assert!(if number < 100 { staged.is_ok() } else { matches!(staged, Err(Error::Quota)) });
    }
}

#[tokio::test]
#[ignore = "fills a store: run scripts/test-limits"]
async fn a_store_holds_so_many_records_and_bytes() {
    // With an action of one byte, the large records take 64 KiB each.
    for (limit, fields) in [(1_000_000, fields()), (256 * KIB / 64, fields_of(64 * KIB - 1))] {
        let staging = Staging::memory();
        fills_at(limit, async |number| {
            staging.stage(&person(&number.to_string()), "a", fields.clone()).await.map(drop)
        })
        .await;
    }
}

#[tokio::test]
#[ignore = "fills a store: run scripts/test-limits"]
async fn a_store_holds_so_many_nonces() {
    for (limit, caller) in [(1_000_000, Caller::Anonymous), (10_000_000, Caller::Known)] {
        let staging = Staging::memory();
        fills_at(limit, async |number| {
            staging.claim_nonce(Nonce::from((number as u128).to_be_bytes()), caller, u64::MAX).await
        })
        .await;
    }
}
