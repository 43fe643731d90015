//! Who may decide a record, and how their decision is signed and carried out.

use super::COLLECTED_WITHIN;
use super::terms::{Person, Signature, Terms, outlasting};
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::settings::Dialogs;
use crate::staging::store::Note;
use crate::staging::{Error, Principal, RecordId};

/// A person's part in a record.
pub(crate) struct Part<'a> {
    dialogs: &'a Dialogs,
    record: &'a str,
    pub person: Principal,
    /// As whom they act in the store: the requester if they are an approver, and otherwise themselves.
    pub owner: Principal,
    pub terms: Option<Terms>,
}

#[derive(Clone, Copy)]
pub(crate) enum Act<'a> {
    Approve,
    /// Approves, and allows the tool for a while.
    Allow,
    Submit(&'a str),
    Deny(&'a str),
}

/// What a signature is under.
#[derive(Clone, Copy)]
pub(crate) enum Signed {
    Decision,
    TakingBack,
}

impl Signed {
    fn key(self, record: &str) -> Digest {
        Hasher::new("elicit signature v1").bytes([self as u8]).bytes(record).finish()
    }
}

impl Dialogs {
    pub(crate) async fn part<'a>(&'a self, record: &'a str, person: Principal) -> Result<Part<'a>, Error> {
        let terms = self.terms(record).await?;
        let owner = match &terms {
            Some(Terms::Referral { requester, approvers })
                if approvers.iter().any(|approver| approver.is(&person)) =>
            {
                requester.principal()
            }
            _ => person.clone(),
        };
        Ok(Part { dialogs: self, record, person, owner, terms })
    }

    pub(crate) async fn signature(&self, record: &str, signed: Signed) -> Result<Option<Signature>, Error> {
        self.read_note(signed.key(record)).await
    }
}

impl Part<'_> {
    pub(crate) fn is_approver(&self) -> bool {
        self.person != self.owner
    }

    /// Whether the person's own request waits for somebody else.
    pub(crate) fn is_requester(&self) -> bool {
        matches!(self.terms, Some(Terms::Referral { .. })) && !self.is_approver()
    }

    #[cfg(feature = "pages")]
    pub(crate) fn is_guarded(&self) -> bool {
        matches!(self.terms, Some(Terms::Guard | Terms::Allowance { .. }))
    }

    /// Decides a pending record. If another decision came first, the error says which.
    pub(crate) async fn decide(&self, act: Act<'_>) -> Result<(), Error> {
        let Self { dialogs, record, owner, .. } = self;
        match act {
            Act::Deny(_) if self.is_requester() => return self.take_back().await,
            _ if self.is_requester() => return Err(Error::Foreign),
            _ if self.is_approver() => return self.decide_for_another(act).await,
            // A tool is allowed by the last signature, so this one must not be missing.
            Act::Approve | Act::Allow if matches!(self.terms, Some(Terms::Allowance { .. })) => {
                self.sign(Signed::Decision, act).await?
            }
            _ if dialogs.audits() => drop(self.sign(Signed::Decision, act).await),
            _ => {}
        }
        match act {
            Act::Approve | Act::Allow => dialogs.store().approve(record, owner).await,
            Act::Submit(content) => dialogs.submit(record, owner, content).await,
            Act::Deny(reason) => dialogs.deny(record, owner, reason).await,
        }
    }

    /// An approver can take back only an approval of their own, so that two at once still make one decision.
    pub(crate) async fn may_take_back(&self) -> Result<bool, Error> {
        if !self.is_approver() {
            return Ok(true);
        }
        let signature = self.dialogs.signature(self.record, Signed::Decision).await?;
        Ok(signature.is_some_and(|signature| signature.by.is(&self.person)))
    }

    /// Takes back a request, or an answer that has not been used.
    pub(crate) async fn take_back(&self) -> Result<(), Error> {
        if !self.may_take_back().await? {
            return Err(Error::Approved);
        }
        if self.dialogs.audits() {
            // A "no" counts even where there is no room to sign it.
            let _logged = self.sign(Signed::TakingBack, Act::Deny("")).await;
        }
        self.dialogs.store().withdraw(self.record, &self.owner).await
    }

    fn signature(&self, act: Act<'_>) -> Signature {
        let at_ms = self.dialogs.store().now();
        Signature {
            by: Person::of(&self.person),
            at_ms,
            denial: if let Act::Deny(reason) = act { Some(reason.to_owned()) } else { None },
            allows_until_ms: match (act, &self.terms) {
                (Act::Allow, Some(Terms::Allowance { lasts_ms })) => Some(at_ms.saturating_add(*lasts_ms)),
                _ => None,
            },
        }
    }

    /// Fails unless the record is the owner's, and still in a state for this.
    async fn expiry(&self, signed: Signed) -> Result<u64, Error> {
        let store = self.dialogs.store();
        match (store.resolve(self.record, &self.owner).await, signed) {
            (Err(Error::Approved), Signed::TakingBack) => {
                Ok(outlasting(store.read(RecordId::key_of(self.record)?).await?.expires_at_ms))
            }
            (pending, _) => Ok(outlasting(pending?.expires_at_ms)),
        }
    }

    async fn sign(&self, signed: Signed, act: Act<'_>) -> Result<(), Error> {
        let expires_at_ms = self.expiry(signed).await?;
        self.dialogs
            .keep_note(signed.key(self.record), &self.owner, &self.signature(act), expires_at_ms)
            .await
    }

    /// The first signature is the decision. Whoever comes second carries that one out, in case its author could not.
    async fn decide_for_another(&self, act: Act<'_>) -> Result<(), Error> {
        let Self { dialogs, record, owner, .. } = self;
        let (key, ours) = (Signed::Decision.key(record), self.signature(act));
        let note = Note {
            principal: *owner.digest(),
            topic: None,
            version: 1,
            body: dialogs.seal_note(&key, &ours).map_err(|error| Error::Unavailable(error.into()))?,
            expires_at_ms: self.expiry(Signed::Decision).await?,
        };
        let first = if dialogs.store().write_note(key.into(), note).await? {
            ours
        } else {
            dialogs.signature(record, Signed::Decision).await?.ok_or(Error::NotFound)?
        };
        match &first.denial {
            None if first.by.is(&self.person) && matches!(act, Act::Deny(_)) => {
                return self.take_back().await;
            }
            Some(reason) => dialogs.deny(record, owner, reason).await?,
            None => dialogs.store().lasting(COLLECTED_WITHIN).approve(record, owner).await?,
        }
        match (first.by.is(&self.person), first.denial) {
            (true, _) => Ok(()),
            (false, Some(_)) => Err(Error::Denied),
            (false, None) => Err(Error::Approved),
        }
    }
}
