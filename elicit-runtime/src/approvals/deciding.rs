//! Who may decide a request, and how their decision is signed and carried out.

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::history::History;
use super::listing::{outstanding, waiting_for};
use super::outcome::{ApprovalOutcome, PageUpdate, Progress, announce, standing};
use super::shared::{Approvals, Browser, own_key};
use super::terms::{COLLECTED_WITHIN, Person, Terms, outlasting, visited};
use crate::digest::{Digest, Hasher};
use crate::seal;
use crate::staging::{Error, Principal, RecordId};

/// A person's part in a request.
pub(crate) struct Part<'a> {
    approvals: &'a Approvals,
    record: &'a str,
    pub person: Principal,
    /// As whom they act in the store: the requester if they are an approver, and otherwise themselves.
    pub owner: Principal,
    pub terms: Option<Terms>,
    /// Who decides, if that is not the owner.
    approvers: Vec<Person>,
    /// The language that the request was made in, if the host named one.
    pub language: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Act<'a> {
    Approve,
    /// Approves, and allows the tool for a while.
    Allow,
    /// Approves a request that waits when its tool is allowed.
    Cover,
    Submit(&'a str),
    Deny(&'a str),
}

/// Who decided on a page, and when. In JSON, this is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Signature {
    pub by: Person,
    pub at_ms: u64,
    /// `None` is a yes, and a no has its reason, which may be empty.
    pub denial: Option<String>,
    pub allows_until_ms: Option<u64>,
    /// The person has not seen this request. They allowed its tool on the page of another.
    #[serde(default)]
    pub is_by_allowance: bool,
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

    pub(crate) async fn signature(
        self,
        approvals: &Approvals,
        record: &str,
    ) -> Result<Option<Signature>, Error> {
        approvals.read_note(self.key(record)).await
    }
}

/// What was typed into a page is encrypted so that it opens for its own record alone.
fn answer_context(record: &str) -> Digest {
    Hasher::new("elicit page answer v1").bytes(record).finish()
}

pub(crate) fn open_answer(
    approvals: &Approvals,
    record: &str,
    sealed: &str,
) -> Result<Zeroizing<Vec<u8>>, seal::Error> {
    approvals.key_ring()?.open(&answer_context(record), sealed).map(Zeroizing::new)
}

/// Decides the visit that a third party has come back from, and gives the address of its page.
pub(crate) async fn end_visit(
    approvals: &Approvals,
    state: &str,
    person: &Principal,
    act: Act<'_>,
) -> Result<String, Error> {
    let record = visited(approvals, state, person).await?;
    Part::new(approvals, &record, person.clone()).await?.decide(act).await?;
    let private = approvals.browser().and_then(Browser::private_address);
    Ok(private.map_or_else(|| approvals.link_to(&record), |pages| format!("{pages}/{record}")))
}

/// Takes back the approvals that an allowance has given, and that no call has used yet.
pub(crate) async fn take_back_covered(
    approvals: &Approvals,
    person: &Principal,
    scope: &str,
) -> Result<(), Error> {
    for (listed, progress) in outstanding(approvals, person).await?.1 {
        if listed.scope.as_deref() == Some(scope)
            && matches!(progress, Progress::Waiting)
            && Signed::Decision
                .signature(approvals, &listed.record)
                .await?
                .is_some_and(|it| it.is_by_allowance)
        {
            match Part::new(approvals, &listed.record, person.clone()).await?.take_back().await {
                Ok(()) | Err(Error::Consumed | Error::Expired | Error::Withdrawn) => {}
                failed => return failed,
            }
        }
    }
    Ok(())
}

impl<'a> Part<'a> {
    pub(crate) async fn new(
        approvals: &'a Approvals,
        record: &'a str,
        person: Principal,
    ) -> Result<Self, Error> {
        let (terms, history) =
            tokio::try_join!(Terms::of(approvals, record), History::read(approvals, record))?;
        let (requester, approvers) = match (&terms, &history) {
            (Some(Terms::Referral { requester, approvers }), _) => (requester.principal(), approvers.clone()),
            (_, Some(history)) => (history.owner.principal(), history.approvers.clone()),
            _ => (person.clone(), Vec::new()),
        };
        let owner =
            if approvers.iter().any(|approver| approver.is(&person)) { requester } else { person.clone() };
        let language = match history {
            Some(history) => history.language.filter(|_| history.owner.is(&owner)),
            // Format version 2 kept the language in a note of its own.
            None => approvals.read_note(own_key("elicit language v1", record, &owner)).await?,
        };
        Ok(Self { approvals, record, person, owner, terms, approvers, language })
    }

    pub(crate) fn is_approver(&self) -> bool {
        self.person != self.owner
    }

    /// Whether the person's own request waits for somebody else.
    pub(crate) fn is_requester(&self) -> bool {
        !self.approvers.is_empty() && !self.is_approver()
    }

    pub(crate) fn is_guarded(&self) -> bool {
        matches!(self.terms, Some(Terms::Guard | Terms::Allowance { .. }))
    }

    /// Decides a pending request. If another decision came first, the error says which.
    pub(crate) async fn decide(&self, act: Act<'_>) -> Result<(), Error> {
        let decided = self.decide_in_the_store(act).await;
        if let (Act::Allow, Ok(())) = (act, &decided) {
            // A request that this misses still has its own page.
            let _logged = self.cover_waiting_requests().await;
        }
        self.publish().await;
        decided
    }

    async fn cover_waiting_requests(&self) -> Result<(), Error> {
        let Some(scope) = self.terms.as_ref().and_then(Terms::scope) else { return Ok(()) };
        for listed in waiting_for(self.approvals, &self.person).await? {
            if listed.scope.as_deref() == Some(scope) {
                let part = Part::new(self.approvals, &listed.record, self.person.clone()).await?;
                let _logged = part.decide_in_the_store(Act::Cover).await;
                part.publish().await;
            }
        }
        Ok(())
    }

    /// Announces a decision. A refusal also goes into the history, which outlasts the record.
    async fn publish(&self) {
        let Self { approvals, record, owner, .. } = self;
        match standing(approvals, record, owner).await.map(|standing| standing.progress) {
            Ok(Progress::Ended(outcome @ (ApprovalOutcome::Denied | ApprovalOutcome::TakenBack))) => {
                let _logged = PageUpdate::Report(outcome).make(approvals, record, owner).await;
            }
            _ => announce(approvals, record, owner, &self.approvers),
        }
    }

    async fn decide_in_the_store(&self, act: Act<'_>) -> Result<(), Error> {
        let Self { approvals, record, owner, .. } = self;
        match act {
            Act::Deny(_) if self.is_requester() => return self.take_back().await,
            _ if self.is_requester() => return Err(Error::Foreign),
            _ if self.is_approver() => return self.decide_for_another(act).await,
            // A tool is allowed by the last signature, so this one must not be missing.
            Act::Approve | Act::Allow | Act::Cover if matches!(self.terms, Some(Terms::Allowance { .. })) => {
                self.sign(Signed::Decision, act).await?
            }
            // Any other decision counts even where there is no room to sign it.
            _ if approvals.is_audited || matches!(act, Act::Deny(_)) => {
                drop(self.sign(Signed::Decision, act).await)
            }
            _ => {}
        }
        match act {
            Act::Approve | Act::Allow | Act::Cover => approvals.store().approve(record, owner).await,
            Act::Submit(content) => {
                let sealed = approvals
                    .key_ring()
                    .and_then(|keys| keys.seal(&answer_context(record), content.as_bytes()));
                let sealed = sealed.map_err(|error| Error::Unavailable(error.into()))?;
                approvals.store().submit(record, owner, sealed).await
            }
            Act::Deny(_) => approvals.store().deny(record, owner).await,
        }
    }

    /// An approver can take back only an approval of their own, so that two at once still make one decision.
    pub(crate) async fn may_take_back(&self) -> Result<bool, Error> {
        if !self.is_approver() {
            return Ok(true);
        }
        let signature = Signed::Decision.signature(self.approvals, self.record).await?;
        Ok(signature.is_some_and(|signature| signature.by.is(&self.person)))
    }

    /// Takes back a request, or an answer that has not been used.
    pub(crate) async fn take_back(&self) -> Result<(), Error> {
        if !self.may_take_back().await? {
            return Err(Error::Approved);
        }
        let _logged = self.sign(Signed::TakingBack, Act::Deny("")).await;
        self.approvals.store().withdraw(self.record, &self.owner).await?;
        self.publish().await;
        Ok(())
    }

    fn signature(&self, act: Act<'_>) -> Signature {
        let at_ms = self.approvals.store().now();
        Signature {
            by: Person::of(&self.person),
            at_ms,
            denial: if let Act::Deny(reason) = act { Some(reason.to_owned()) } else { None },
            allows_until_ms: match (act, &self.terms) {
                (Act::Allow, Some(Terms::Allowance { lasts_ms, .. })) => {
                    Some(at_ms.saturating_add(*lasts_ms))
                }
                _ => None,
            },
            is_by_allowance: matches!(act, Act::Cover),
        }
    }

    /// When a signature expires. This fails unless the record is the owner's, and still in a state to be signed.
    async fn expiry(&self, signed: Signed) -> Result<u64, Error> {
        let store = self.approvals.store();
        match (store.resolve(self.record, &self.owner).await, signed) {
            (Err(Error::Approved), Signed::TakingBack) => {
                Ok(outlasting(store.read(RecordId::key_of(self.record)?).await?.expires_at_ms))
            }
            (pending, _) => Ok(outlasting(pending?.expires_at_ms)),
        }
    }

    async fn sign(&self, signed: Signed, act: Act<'_>) -> Result<(), Error> {
        let expires_at_ms = self.expiry(signed).await?;
        self.approvals
            .keep_note(signed.key(self.record), &self.owner, &self.signature(act), expires_at_ms)
            .await
    }

    /// The first signature is the decision. Whoever comes second carries that one out, in case its author could not.
    async fn decide_for_another(&self, act: Act<'_>) -> Result<(), Error> {
        let Self { approvals, record, owner, .. } = self;
        let (key, ours) = (Signed::Decision.key(record), self.signature(act));
        let note = approvals.new_note(&key, owner, &ours, self.expiry(Signed::Decision).await?)?;
        let first = if approvals.store().write_note(key.into(), note).await? {
            ours
        } else {
            Signed::Decision.signature(approvals, record).await?.ok_or(Error::NotFound)?
        };
        match &first.denial {
            None if first.by.is(&self.person) && matches!(act, Act::Deny(_)) => {
                return self.take_back().await;
            }
            Some(_) => approvals.store().deny(record, owner).await?,
            None => approvals.store().lasting(COLLECTED_WITHIN).approve(record, owner).await?,
        }
        match (first.by.is(&self.person), first.denial) {
            (true, _) => Ok(()),
            (false, Some(_)) => Err(Error::Denied),
            (false, None) => Err(Error::Approved),
        }
    }
}
