//! What each case starts with: a namespace, a clock and two principals of its own.

use std::{
    error::Error,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use crate::staging::{Fields, Kind, Limits, Nonce, Principal, RecordId, Staging, Store};

pub(super) type TestResult<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

pub(super) const START_MS: u64 = 1_000_000;
pub(super) const TTL_MS: u64 = 600_000;
pub(super) const ACTION: &str = "pay";
pub(super) const FIELDS: &str = r#"{"eur":7}"#;

/// One case's view of the store.
pub(super) struct Rig {
    pub store: Arc<dyn Store>,
    namespace: String,
    clock: Arc<AtomicU64>,
    pub staging: Staging,
    pub owner: Principal,
    pub stranger: Principal,
}

impl Rig {
    pub(super) fn new(store: Arc<dyn Store>) -> TestResult<Self> {
        let rig = Self {
            staging: Staging::new(Arc::clone(&store)),
            store,
            namespace: hex::encode(<[u8; 16]>::from(Nonce::random()?)),
            clock: Arc::new(AtomicU64::new(START_MS)),
            owner: Principal::new("issuer", "tenant", "owner")?,
            stranger: Principal::new("issuer", "tenant", "stranger")?,
        };
        rig.limited(Limits::default())
    }

    pub(super) fn limited(mut self, limits: Limits) -> TestResult<Self> {
        let clock = Arc::clone(&self.clock);
        self.staging = Staging::builder(Arc::clone(&self.store))
            .namespace(&self.namespace)
            .ttl(Duration::from_millis(TTL_MS))
            .limits(limits)
            .clock(move || clock.load(Ordering::SeqCst))
            .store_timeout(Duration::from_secs(60))
            .sweep_interval(Duration::MAX)
            .build()?;
        Ok(self)
    }

    pub(super) fn advance(&self, ms: u64) {
        self.clock.fetch_add(ms, Ordering::SeqCst);
    }

    pub(super) async fn stage(&self, kind: Kind) -> Result<RecordId, crate::staging::Error> {
        let fields = Fields::from_json(FIELDS)?;
        let staged = self.staging.stage_as(kind, &self.owner, ACTION, fields);
        Ok(staged.await?.id)
    }

    /// What the store holds as the record's answer.
    pub(super) async fn stored_answer(&self, id: &RecordId) -> TestResult<Option<String>> {
        let key = RecordId::key_of(id.as_str())?;
        let record = self.store.get(self.staging.scope(), key).await?;
        Ok(record.ok_or("the record is gone")?.answer)
    }
}
