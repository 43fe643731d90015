//! What `tracing` and `Debug` give away.

use std::{
    io::{Read, Seek},
    sync::Arc,
};

use elicit_runtime::staging::{DialogId, Fields, Staging, subject_hash};

use crate::support::person;

#[tokio::test]
async fn transitions_and_refusals_are_logged_without_values_ids_or_principals() {
    let file = Arc::new(tempfile::tempfile().unwrap());
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    let _default = tracing::subscriber::set_default(subscriber.with_writer(Arc::clone(&file)).finish());
    // While there is only one subscriber, another test's thread could cache "no interest" for ours.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());

    let (staging, owner) = (Staging::memory(), person("secret-subject"));
    let fields = Fields::from_json(r#"{"secret-key":"secret-value"}"#).unwrap();
    let staged = staging.stage_page(&owner, "act", fields).await.unwrap();
    let (id, dialog) = (&staged.id, DialogId::random().unwrap());
    staging.deny(id, &person("secret-stranger")).await.unwrap_err();
    staging.resolve("secret-malformed-id", &owner).await.unwrap_err();
    staging.submit(id, &owner, "secret-answer".into()).await.unwrap();
    let redeemed = staging.redeem(id, &owner, dialog, 0).await.unwrap();
    staging.withdraw(id, &owner).await.unwrap_err();

    let mut log = String::new();
    (&*file).rewind().unwrap();
    (&*file).read_to_string(&mut log).unwrap();
    let expected = [
        ["transition", "stage", "Pending"],
        ["refused", "deny", "another principal"],
        ["refused", "resolve", "not found"],
        ["transition", "submit", "Approved"],
        ["transition", "redeem", "Consumed"],
        ["refused", "withdraw", "already consumed"],
    ];
    assert_eq!(log.lines().count(), expected.len(), "{log}");
    for (line, words) in log.lines().zip(expected) {
        assert!(words.iter().all(|word| line.contains(word)), "{line}");
    }
    let shown = format!("{log} {staging:?} {staged:?} {owner:?} {redeemed:?}");
    for secret in ["secret", id.as_str(), &subject_hash(&owner)] {
        assert!(!shown.contains(secret), "{shown}");
    }
}
