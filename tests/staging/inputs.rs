//! What is refused before it reaches a store.

use std::{collections::HashSet, time::Duration};

use elicit_runtime::staging::{
    Caller, ConfigError, Error, Fields, FieldsError, Limits, MemoryStore, Nonce, Principal, RecordId,
    Staging, subject_hash,
};

use crate::support::{fields, host_record, owner};

#[test]
fn a_principal_needs_an_issuer_and_a_subject() {
    for (issuer, tenant, subject) in [("", "", ""), ("", "t", "s"), ("i", "t", "")] {
        let principal = Principal::new(issuer, tenant, subject);
        assert!(matches!(principal, Err(Error::EmptyPrincipal)));
    }
}

#[test]
fn principals_whose_parts_run_together_alike_still_differ() {
    let parts =
        [("ab", "c", "d"), ("a", "bc", "d"), ("a", "b", "cd"), ("abc", "", "d"), ("local", "", "local")];
    let principals = parts.map(|(issuer, tenant, subject)| Principal::new(issuer, tenant, subject).unwrap());
    let mut hashes: HashSet<_> = principals.iter().map(subject_hash).collect();
    hashes.insert(subject_hash(&Principal::local()));
    assert_eq!(hashes.len(), parts.len() + 1);
}

#[test]
fn the_subject_hash_is_stable_because_databases_hold_it() {
    assert_eq!(subject_hash(&owner()), "267df88b1c761f66a000bcb4c79c4e4d08c3ed02558beb1013277fd9dc89a5ec");
}

#[tokio::test]
async fn an_id_is_43_url_safe_characters_and_parses_back() {
    let staging = Staging::memory();
    let id = host_record(&staging).await;
    let text = id.to_string();
    assert_eq!(text.len(), 43);
    assert!(text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)));
    assert_eq!(text.parse::<RecordId>().unwrap(), id);
    staging.consume(text, &owner()).await.unwrap();
}

#[tokio::test]
async fn malformed_and_unknown_ids_are_not_found() {
    let staging = Staging::memory();
    let id = host_record(&staging).await.to_string();
    let malformed = [
        String::new(),
        id[..42].to_owned(),
        format!("{id}="),
        format!("{id}A"),
        format!(" {id}"),
        format!("{}B", &id[..42]),
        "é".repeat(22),
        "\0".repeat(43),
        "A".repeat(100_000),
    ];
    for text in &malformed {
        assert!(matches!(text.parse::<RecordId>(), Err(Error::NotFound)));
    }
    for text in malformed.iter().chain([&"A".repeat(43)]) {
        refuses!(staging.resolve(text, &owner()), Error::NotFound);
        refuses!(staging.consume(text, &owner()), Error::NotFound);
        refuses!(staging.wait(text, &owner()), Error::NotFound);
    }
}

#[tokio::test]
async fn an_action_is_1_to_256_bytes() {
    let (staging, owner) = (Staging::memory(), owner());
    for action in ["a".to_owned(), "é".repeat(128)] {
        staging.stage(&owner, &action, fields()).await.unwrap();
    }
    for action in [String::new(), "é".repeat(128) + "a"] {
        refuses!(staging.stage(&owner, &action, fields()), Error::InvalidAction);
    }
}

#[tokio::test]
async fn fields_and_answers_have_byte_budgets() {
    let mut limits = Limits::default();
    (limits.fields_bytes, limits.answer_bytes) = (3, 4);
    let staging = Staging::builder(MemoryStore::new()).limits(limits).build().unwrap();
    let owner = owner();
    let stage = |json| staging.stage_page(&owner, "log in", Fields::from_json(json).unwrap());
    refuses!(stage("{  }"), Error::InvalidFields(FieldsError::TooLarge { limit: 3 }));
    let id = stage("{ }").await.unwrap().id;
    refuses!(staging.submit(&id, &owner, "12345".into()), Error::AnswerTooLarge { limit: 4 });
    staging.submit(&id, &owner, "1234".into()).await.unwrap();
}

#[test]
fn settings_out_of_range_are_refused() {
    let builder = || Staging::builder(MemoryStore::new());
    let (second, day) = (Duration::from_secs(1), Duration::from_hours(24));
    let instant = Duration::from_nanos(1);
    let cases = [
        (builder().ttl(second), None),
        (builder().ttl(day), None),
        (builder().ttl(Duration::from_millis(999)), Some(ConfigError::InvalidTtl)),
        (builder().ttl(day + instant), Some(ConfigError::InvalidTtl)),
        (builder().namespace("n".repeat(64)), None),
        (builder().namespace("n".repeat(65)), Some(ConfigError::InvalidNamespace)),
        (builder().namespace(""), Some(ConfigError::InvalidNamespace)),
        (builder().namespace("a\0"), Some(ConfigError::InvalidNamespace)),
        (builder().store_timeout(Duration::ZERO), Some(ConfigError::InvalidStoreTimeout)),
        (builder().sweep_interval(Duration::ZERO), Some(ConfigError::InvalidSweepInterval)),
    ];
    for (builder, expected) in cases {
        assert_eq!(builder.build().err(), expected);
    }
}

#[tokio::test]
async fn the_ttl_is_ten_minutes_unless_a_clone_sets_another() {
    let staging = Staging::builder(MemoryStore::new()).clock(|| 5).build().unwrap();
    let brief = staging.with_ttl(Duration::from_secs(1)).unwrap();
    for (stager, expires_at_ms) in [(&staging, 600_005), (&brief, 1_005)] {
        let content = staging.resolve(host_record(stager).await, &owner()).await;
        assert_eq!(content.unwrap().expires_at_ms, expires_at_ms);
    }
    assert_eq!(staging.with_ttl(Duration::ZERO).err(), Some(ConfigError::InvalidTtl));
}

#[tokio::test]
async fn a_clock_at_the_end_of_time_lets_nothing_through() {
    let staging = Staging::builder(MemoryStore::new()).clock(|| u64::MAX).build().unwrap();
    refuses!(staging.consume(host_record(&staging).await, &owner()), Error::Expired);
    refuses!(staging.claim_nonce(Nonce::from([0; 16]), Caller::Known, u64::MAX), Error::Expired);
}
