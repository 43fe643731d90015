//! The operations on records and nonces, written once for every store.

use super::{
    Caller, Content, DialogId, Error, Fields, FieldsError, Kind, Nonce, Principal, RecordId, Redeemed,
    Staged, Staging, Status,
    rules::{self, Step},
    shared::storable,
    store::{Digest, Record, State, StoreError},
    sweeper::with_room,
};

pub(crate) const MAX_ACTION_BYTES: usize = 256;

/// An `id` is a [`RecordId`], or any text, such as a segment of a URL.
impl Staging {
    /// Stages an action that the host's own page will [`consume`](Self::consume) and run.
    pub async fn stage(&self, principal: &Principal, action: &str, fields: Fields) -> Result<Staged, Error> {
        self.stage_as(Kind::Host, principal, action, fields).await
    }

    /// Stages an action that a dialog will [`redeem`](Self::redeem) and run, once the person has
    /// [approved](Self::approve) it.
    pub async fn stage_approval(
        &self,
        principal: &Principal,
        action: &str,
        fields: Fields,
    ) -> Result<Staged, Error> {
        self.stage_as(Kind::Approval, principal, action, fields).await
    }

    /// Stages the description of a form. A dialog will [`redeem`](Self::redeem) its answer, once
    /// the person has [submitted](Self::submit) one.
    pub async fn stage_page(
        &self,
        principal: &Principal,
        action: &str,
        form: Fields,
    ) -> Result<Staged, Error> {
        self.stage_as(Kind::Page, principal, action, form).await
    }

    /// Reads a pending record, to show it to the person. It changes nothing.
    pub async fn resolve(&self, id: impl AsRef<str>, principal: &Principal) -> Result<Content, Error> {
        let key = self.key(Step::Resolve.name(), id.as_ref())?;
        let result = self.read(key).await.and_then(|record| {
            rules::check(&Step::Resolve.change(principal, self.now(), 0), &record)?;
            Ok(record.into())
        });
        self.log_refusal(Step::Resolve.name(), Some(key), result)
    }

    /// Uses up a pending record of the host's. Run the action only if this succeeds, and with the
    /// fields that it returns.
    pub async fn consume(&self, id: impl AsRef<str>, principal: &Principal) -> Result<Content, Error> {
        let record = self.take(Step::Consume, id.as_ref(), principal).await?;
        Ok(record.into())
    }

    /// Approves a pending approval, which then lives for at least one more TTL.
    pub async fn approve(&self, id: impl AsRef<str>, principal: &Principal) -> Result<(), Error> {
        self.take(Step::Approve, id.as_ref(), principal).await?;
        Ok(())
    }

    /// Approves a pending page and stores its answer, which the caller has already encrypted.
    pub async fn submit(
        &self,
        id: impl AsRef<str>,
        principal: &Principal,
        sealed: String,
    ) -> Result<(), Error> {
        let step = Step::Submit(&sealed);
        let limit = self.shared().limits.answer_bytes;
        if sealed.len() > limit {
            return self.log_refusal(step.name(), None, Err(Error::AnswerTooLarge { limit }));
        }
        self.take(step, id.as_ref(), principal).await?;
        Ok(())
    }

    /// Denies a pending record of any kind.
    pub async fn deny(&self, id: impl AsRef<str>, principal: &Principal) -> Result<(), Error> {
        self.take(Step::Deny, id.as_ref(), principal).await?;
        Ok(())
    }

    /// Takes back a record that has not been consumed, and erases its answer.
    pub async fn withdraw(&self, id: impl AsRef<str>, principal: &Principal) -> Result<(), Error> {
        self.take(Step::Withdraw, id.as_ref(), principal).await?;
        Ok(())
    }

    /// Uses up an approved record for one dialog, and keeps it until `keep_until_ms` at least.
    /// That dialog may redeem it again in later rounds; any other gets [`Error::Consumed`].
    pub async fn redeem(
        &self,
        id: impl AsRef<str>,
        principal: &Principal,
        dialog: DialogId,
        keep_until_ms: u64,
    ) -> Result<Redeemed, Error> {
        let step = Step::Redeem(dialog, keep_until_ms);
        let mut record = self.take(step, id.as_ref(), principal).await?;
        Ok(Redeemed { answer: record.answer.take(), content: record.into() })
    }

    /// Erases the answer of a record in any state, even one that has expired.
    pub async fn wipe(&self, id: impl AsRef<str>, principal: &Principal) -> Result<(), Error> {
        self.take(Step::Wipe, id.as_ref(), principal).await?;
        Ok(())
    }

    /// Says whether a record is pending or approved. If it is neither, the error says why.
    pub async fn status(&self, id: impl AsRef<str>, principal: &Principal) -> Result<Status, Error> {
        let key = self.key("status", id.as_ref())?;
        let record = self.read(key).await;
        let result = record.and_then(|record| rules::status(&record, principal, self.now()));
        self.log_refusal("status", Some(key), result)
    }

    /// Waits until a record is no longer pending. It succeeds if the record was approved, and
    /// otherwise fails as [`status`](Self::status) does.
    ///
    /// It outlasts store faults until the record expires, and may be dropped at any time.
    pub async fn wait(&self, id: impl AsRef<str>, principal: &Principal) -> Result<(), Error> {
        let key = self.key("wait", id.as_ref())?;
        let result = self.wait_for(key, principal).await;
        self.log_refusal("wait", Some(key), result)
    }

    /// Succeeds for the first caller with this nonce, and gives [`Error::AlreadyClaimed`] to every
    /// other until `until_ms`. A time that has already passed gives [`Error::Expired`].
    pub async fn claim_nonce(&self, nonce: Nonce, caller: Caller, until_ms: u64) -> Result<(), Error> {
        let shared = self.shared();
        let (scope, until_ms) = (shared.scope(), storable(until_ms));
        let claim = || shared.store.claim(scope, nonce, caller, until_ms);
        let result = if until_ms <= scope.now_ms {
            Err(Error::Expired)
        } else {
            match with_room(shared, scope, claim).await {
                // An earlier claim may have been swept while this one was on its way to the store.
                Ok(()) if until_ms <= shared.now() => Err(Error::Expired),
                Err(StoreError::Duplicate) => Err(Error::AlreadyClaimed),
                result => result.map_err(Error::from),
            }
        };
        self.log_refusal("claim_nonce", None, result)?;
        tracing::trace!(namespace = scope.namespace, ?caller, "nonce claimed");
        Ok(())
    }
}

impl Staging {
    pub(crate) async fn stage_as(
        &self,
        kind: Kind,
        principal: &Principal,
        action: &str,
        fields: Fields,
    ) -> Result<Staged, Error> {
        let (id, expires_at_ms) =
            (self.log_refusal("stage", None, RecordId::random())?, self.one_ttl_after(self.now()));
        if self.stage_with_id(id.as_str(), kind, principal, action, fields, expires_at_ms).await? {
            return Ok(Staged { id, expires_at_ms });
        }
        self.log_refusal("stage", None, Err(StoreError::Duplicate.into()))
    }

    /// Stages a record whose id was drawn beforehand. Gives false if that record is there already.
    pub(crate) async fn stage_with_id(
        &self,
        id: &str,
        kind: Kind,
        principal: &Principal,
        action: &str,
        fields: Fields,
        expires_at_ms: u64,
    ) -> Result<bool, Error> {
        let shared = self.shared();
        let scope = shared.scope();
        let insert = async {
            if !(1..=MAX_ACTION_BYTES).contains(&action.len()) {
                return Err(Error::InvalidAction);
            }
            let limit = scope.limits.fields_bytes;
            if fields.as_json().len() > limit {
                return Err(FieldsError::TooLarge { limit }.into());
            }
            let key = RecordId::key_of(id)?;
            let record = Record {
                principal: *principal.digest(),
                kind,
                state: State::Pending,
                action: action.to_owned(),
                fields: fields.into_json(),
                answer: None,
                dialog: None,
                expires_at_ms: storable(expires_at_ms),
            };
            match with_room(shared, scope, || shared.store.insert(scope, key, &record)).await {
                Err(StoreError::Duplicate) => return Ok(false),
                inserted => inserted?,
            }
            self.log_transition("stage", key, &record);
            Ok(true)
        };
        self.log_refusal("stage", None, insert.await)
    }

    /// Takes one step of the lifecycle, and tells those who wait for the record.
    async fn take(&self, step: Step<'_>, id: &str, principal: &Principal) -> Result<Record, Error> {
        let key = self.key(step.name(), id)?;
        let result = self.compare_and_set(step, key, principal).await;
        let record = self.log_refusal(step.name(), Some(key), result)?;
        self.log_transition(step.name(), key, &record);
        self.waiters().wake(key);
        Ok(record)
    }

    async fn compare_and_set(
        &self,
        step: Step<'_>,
        key: Digest,
        principal: &Principal,
    ) -> Result<Record, Error> {
        let shared = self.shared();
        let scope = shared.scope();
        let change = step.change(principal, scope.now_ms, self.one_ttl_after(scope.now_ms));
        let write = || shared.store.compare_and_set(scope, key, &change);
        // A record can become admissible between a miss and the read that explains it, as when it
        // is approved just then. States never go back, so that cannot keep happening.
        for _ in 0..3 {
            if let Some(record) = with_room(shared, scope, write).await? {
                return Ok(record);
            }
            rules::check(&change, &self.read(key).await?)?;
        }
        Err(Error::Unavailable("the store refuses a change that its record admits".into()))
    }

    async fn wait_for(&self, key: Digest, principal: &Principal) -> Result<(), Error> {
        // Joined before the first read, so that no decision can fall between the two.
        let mut waiter = self.waiters().join(key);
        let mut deadline_ms = self.one_ttl_after(self.now());
        let mut seen = false;
        loop {
            let failed = match self.read(key).await {
                Ok(record) => match rules::status(&record, principal, self.now())? {
                    Status::Approved => return Ok(()),
                    Status::Pending => {
                        (deadline_ms, seen) = (record.expires_at_ms, true);
                        false
                    }
                },
                Err(Error::Unavailable(_)) if self.now() < deadline_ms => true,
                // Only the sweeper removes a record.
                Err(Error::NotFound) if seen => return Err(Error::Expired),
                Err(error) => return Err(error),
            };
            loop {
                self.ensure_poller();
                if waiter.news().await
                    || self.now() >= deadline_ms
                    || (failed && self.waiters().store_is_up())
                {
                    break;
                }
            }
        }
    }

    pub(crate) async fn read(&self, key: Digest) -> Result<Record, Error> {
        let shared = self.shared();
        let reply = shared.store.get(shared.scope(), key);
        shared.bounded(reply).await?.ok_or(Error::NotFound)
    }

    fn key(&self, operation: &str, id: &str) -> Result<Digest, Error> {
        self.log_refusal(operation, None, RecordId::key_of(id))
    }

    fn log_transition(&self, operation: &str, key: Digest, record: &Record) {
        tracing::info!(
            namespace = self.shared().namespace,
            operation,
            record = ?key,
            kind = ?record.kind,
            state = ?record.state,
            "transition",
        );
    }

    pub(super) fn log_refusal<T>(
        &self,
        operation: &str,
        key: Option<Digest>,
        result: Result<T, Error>,
    ) -> Result<T, Error> {
        result.inspect_err(|refusal| {
            let namespace = &self.shared().namespace;
            let record = key.map(tracing::field::debug);
            let error: &dyn std::error::Error = refusal;
            match refusal {
                Error::Foreign | Error::Full | Error::Unavailable(_) | Error::Random(_) => {
                    tracing::warn!(namespace, operation, record, error, "refused");
                }
                _ => tracing::info!(namespace, operation, record, error, "refused"),
            }
        })
    }
}
