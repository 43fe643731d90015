//! Notes: their versions, their topics and their room.

use std::sync::Arc;

use super::races::race;
use super::rig::{ACTION, FIELDS, Rig, START_MS, TTL_MS, TestResult};
use crate::staging::store::{Digest, Note, StoreError};
use crate::staging::{Error, Fields, Kind, Limits};

fn digest(byte: u8) -> Digest {
    [byte; 32].into()
}

impl Rig {
    fn note(&self, version: u64, body: &str) -> Note {
        let (principal, expires_at_ms) = (*self.owner.digest(), self.staging.now() + TTL_MS);
        Note { principal, topic: None, version, body: body.to_owned(), expires_at_ms }
    }

    async fn write(&self, key: u8, note: Note) -> Result<(), StoreError> {
        self.store.write_note(self.staging.scope(), digest(key), &note).await
    }
}

pub(super) async fn a_note_takes_only_its_next_version_from_its_own_principal(rig: Rig) -> TestResult {
    refuses!(rig.write(1, rig.note(2, "early")), StoreError::Duplicate);
    rig.write(1, rig.note(1, "first")).await?;
    let foreign = Note { principal: *rig.stranger.digest(), ..rig.note(2, "foreign") };
    for refused in [rig.note(1, "again"), rig.note(3, "ahead"), foreign] {
        refuses!(rig.write(1, refused), StoreError::Duplicate);
    }
    let second = Note { topic: Some(digest(9)), expires_at_ms: START_MS + 1, ..rig.note(2, "second ' $1") };
    rig.write(1, second.clone()).await?;
    rig.advance(1);
    assert_eq!(rig.store.note(rig.staging.scope(), digest(1)).await?, Some(second));

    let neighbour = Rig::new(Arc::clone(&rig.store))?;
    assert_eq!(rig.store.note(neighbour.staging.scope(), digest(1)).await?, None);
    assert_eq!(rig.store.sweep(rig.staging.scope(), 10).await?, 1);
    refuses!(rig.write(1, rig.note(3, "swept")), StoreError::Duplicate);
    Ok(())
}

pub(super) async fn a_topic_lists_the_live_notes_that_are_under_it_now(rig: Rig) -> TestResult {
    let under = |topic, version| Note { topic: Some(digest(topic)), ..rig.note(version, "text") };
    rig.write(1, Note { expires_at_ms: START_MS + 1, ..under(9, 1) }).await?;
    for (key, note) in [(2, under(9, 1)), (3, under(9, 1)), (3, under(8, 2)), (4, rig.note(1, "text"))] {
        rig.write(key, note).await?;
    }
    let expected = [(digest(2), under(9, 1))];
    rig.advance(1);
    assert_eq!(rig.store.notes(rig.staging.scope(), digest(9)).await?, expected);
    Ok(())
}

pub(super) async fn records_and_notes_count_against_their_principals_share_alone(rig: Rig) -> TestResult {
    let body = "n".repeat(ACTION.len() + FIELDS.len());
    let bytes_per_principal = 2 * rig.note(1, &body).weight();
    let rig = rig.limited(Limits { bytes_per_principal, ..Limits::default() })?;
    for key in [1, 2] {
        let denied = rig.stage(Kind::Approval).await?;
        rig.staging.deny(&denied, &rig.owner).await?;
        refuses!(rig.write(key, rig.note(1, &format!("{body}!"))), StoreError::Quota);
        rig.write(key, rig.note(1, "")).await?;
        rig.write(key, rig.note(2, &body)).await?;
        refuses!(rig.write(key, rig.note(3, &format!("{body}!"))), StoreError::Quota);
        refuses!(rig.stage(Kind::Approval), Error::Quota);
        rig.staging.stage(&rig.stranger, ACTION, Fields::from_json(FIELDS)?).await?;
        rig.advance(TTL_MS);
    }
    Ok(())
}

pub(super) async fn a_note_that_does_not_grow_always_fits(rig: Rig) -> TestResult {
    let note_bytes = rig.note(1, "four").weight();
    let rig = rig.limited(Limits { note_bytes, ..Limits::default() })?;
    rig.write(1, rig.note(1, "four")).await?;
    refuses!(rig.write(2, rig.note(1, "")), StoreError::Full);
    refuses!(rig.write(1, rig.note(2, "five!")), StoreError::Full);
    let rig = rig.limited(Limits { note_bytes: 0, bytes_per_principal: 0, ..Limits::default() })?;
    Ok(rig.write(1, rig.note(2, "same")).await?)
}

pub(super) async fn one_of_a_hundred_writers_of_a_version_wins(rig: Rig) -> TestResult {
    let rig = Arc::new(rig);
    for version in 1..4 {
        let (winner, errors) = race(|number| {
            let rig = Arc::clone(&rig);
            async move { rig.write(1, rig.note(version, &number.to_string())).await }
        })
        .await?;
        assert!(errors.iter().all(|error| matches!(error, StoreError::Duplicate)), "{errors:?}");
        assert_eq!(
            rig.store.note(rig.staging.scope(), digest(1)).await?,
            Some(rig.note(version, &winner.to_string()))
        );
    }
    Ok(())
}
