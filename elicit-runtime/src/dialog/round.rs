//! One call of a dialog: open the state, wait for decisions, spend the state, run the handler, seal anew.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Poll, ready};
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use serde_json::Value;

use super::adapter::{Call, Client, Outcome};
use super::ask::Ask;
use super::digest::{Digest, Hasher};
use super::exchange::Run;
use super::halt::STORE_FAULT;
use super::settings::{Dialogs, Identity, millis};
use super::state::{Entries, Reply, Standing, State};
use crate::protocol::{Capabilities, Request, Response, Revision, WireError};
use crate::seal;
use crate::staging::{self, Caller, Nonce, Principal};

/// How far the clocks of a fleet may differ. A spent nonce is remembered this much longer than its state can live.
const CLOCK_SKEW: Duration = Duration::from_mins(5);

/// How long a round waits for a branch of a `join!` to reach a question that it had reached before. What is
/// not reached by then may stand behind a new question, and its answer must not cover that one's.
const GRACE: Duration = Duration::from_secs(2);

const BAD_STATE: WireError =
    WireError::invalid_params("Invalid or expired requestState. Start the call again without it");
const SPENT: WireError = WireError::invalid_params(
    "This requestState was already used, and the call may have completed. Check its outcome before calling again",
);
const TOO_LARGE: WireError = WireError::invalid_params("The answers of this dialog are too large together");
const CANCELLED: WireError = WireError::internal("The call was cancelled");

/// One call of a dialog, ready to run its handler.
#[must_use]
pub struct Round {
    dialogs: Dialogs,
    /// An error here troubles only a handler that asks.
    caller: Result<Option<Identity>, WireError>,
    /// What a state of this call is bound to, on the revisions that have states.
    binding: Option<Digest>,
    retry: Option<(String, BTreeMap<String, Value>)>,
    revision: Option<Revision>,
    capabilities: Capabilities,
    client: Box<dyn Client>,
}

impl Dialogs {
    /// Prepares a call. It touches no store, and leaves a call that is not ours as it is.
    pub fn round(&self, call: Call<'_>) -> Round {
        let stateful = call.revision >= Some(Revision::V2026_07_28);
        let state = call.state.take_if(|state| stateful && state.starts_with(seal::PREFIX));
        let caller = if call.state.is_some() { Err(BAD_STATE) } else { self.identify(call.http) };
        let binding = caller.as_ref().ok().filter(|_| stateful).map(|identity| {
            let hasher = Hasher::new("elicit call v1")
                .optional(identity.as_ref().map(|identity| identity.principal.digest().as_bytes()));
            let hasher =
                hasher.optional(identity.as_ref().and_then(|identity| identity.oauth_client.as_ref()));
            hasher.bytes(call.method).bytes(call.target).object(call.arguments).finish()
        });
        Round {
            dialogs: self.clone(),
            caller,
            binding,
            retry: state.map(|state| (state, call.responses.take().unwrap_or_default())),
            revision: call.revision,
            capabilities: call.capabilities,
            client: call.client,
        }
    }
}

impl Round {
    /// Runs the handler, unless the call's state is refused or still waits for a decision.
    ///
    /// The handler gets an error in place of an [`Ask`] if the caller is unknown or the state is someone
    /// else's. It should fail with that only if it would have asked.
    pub async fn run<F: Future>(
        mut self,
        handler: impl FnOnce(Result<Ask, WireError>) -> F,
    ) -> Result<Outcome<F::Output>, WireError> {
        let mut state = None;
        if let Some((sealed, responses)) = self.retry.take() {
            let mut opened = self.open(&sealed).await?;
            opened.round = opened.round.saturating_add(1);
            let worth_holding = take_responses(&mut opened.entries, &responses);
            if worth_holding && !Box::pin(self.hold(&opened)).await? && opened.round < self.dialogs.0.rounds {
                return seal(&self.dialogs, self.binding, opened, Vec::new()).await;
            }
            self.claim(&opened).await?;
            state = Some(opened);
        }

        let principal = match self.caller {
            Ok(identity) => identity.map(|identity| identity.principal),
            Err(error) => return Ok(Outcome::Done { output: handler(Err(error)).await, asked: false }),
        };
        let run =
            Arc::new(Run::new(self.dialogs, principal, self.revision, self.capabilities, self.client, state));
        let outcome = match drive(&run, handler(Ok(Ask(Arc::clone(&run))))).await {
            Ok(output) => Ok(Outcome::Done { output, asked: run.ledger().has_asked() }),
            Err(_) if run.client.is_cancelled() => Err(CANCELLED),
            Err(requests) => match run.next_state() {
                Ok(state) => seal(&run.dialogs, self.binding, state, requests).await,
                Err(_) => Err(STORE_FAULT),
            },
        };
        run.tidy(!matches!(outcome, Ok(Outcome::InputRequired { .. }))).await;
        outcome
    }

    fn principal(&self) -> Option<&Principal> {
        self.caller.as_ref().ok()?.as_ref().map(|identity| &identity.principal)
    }

    async fn open(&self, sealed: &str) -> Result<State, WireError> {
        let refuse = |reason: &dyn std::fmt::Display| {
            tracing::warn!(%reason, "requestState refused");
            BAD_STATE
        };
        if let Err(unknown) = &self.caller {
            return Err(refuse(&unknown.message));
        }
        let context = context(&self.dialogs, self.binding).await?;
        let bytes = self
            .dialogs
            .key_ring()
            .and_then(|keys| keys.open(&context, sealed))
            .map_err(|error| refuse(&error))?;
        let state: State = postcard::from_bytes(&bytes).map_err(|error| refuse(&error))?;
        if self.dialogs.store().now() < state.expires_ms { Ok(state) } else { Err(refuse(&"it has expired")) }
    }

    /// Waits a while for the records that the handler awaits. True once the handler has something to act on.
    async fn hold(&self, state: &State) -> Result<bool, WireError> {
        let (store, Some(principal)) = (self.dialogs.store(), self.principal()) else { return Ok(true) };
        let records = state.links().filter(|link| link.awaited).map(|link| &link.record);
        tokio::select! {
            biased;
            () = self.client.cancelled() => {
                // No page should say "Approved" for a call that nobody waits for.
                join_all(records.map(|record| store.withdraw(record, principal))).await;
                Err(CANCELLED)
            }
            decided = try_join_all(records.clone().map(|record| store.wait(record, principal))) => match decided {
                Err(staging::Error::Unavailable(_)) => Err(STORE_FAULT),
                _ => Ok(true),
            },
            () = tokio::time::sleep(self.dialogs.0.hold) => Ok(false),
        }
    }

    async fn claim(&self, state: &State) -> Result<(), WireError> {
        if self.client.is_cancelled() {
            return Err(CANCELLED);
        }
        let caller = if self.principal().is_some() { Caller::Known } else { Caller::Anonymous };
        let until_ms = state.deadline_ms.saturating_add(millis(CLOCK_SKEW));
        self.dialogs.store().claim_nonce(Nonce::from(state.nonce), caller, until_ms).await.map_err(|error| {
            match error {
                staging::Error::AlreadyClaimed => SPENT,
                staging::Error::Expired => BAD_STATE,
                _ => STORE_FAULT,
            }
        })
    }
}

impl std::fmt::Debug for Round {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Round").field("revision", &self.revision).finish_non_exhaustive()
    }
}

/// Records the responses to the questions that are due, and ignores every other.
///
/// True if the handler could only wait on: it awaits a link, and nothing came but consent to links.
fn take_responses(entries: &mut Entries, responses: &BTreeMap<String, Value>) -> bool {
    let (mut awaits_a_link, mut only_consent) = (false, true);
    for (key, entry) in entries {
        awaits_a_link |= entry.link.as_ref().is_some_and(|link| link.awaited);
        if let Reply::Due = entry.reply {
            let result = responses.get(key);
            only_consent &= entry.link.is_some()
                && result.is_some_and(|result| Response::<()>::to_link(result.into()) == Response::Consented);
            entry.reply = result.map_or(Reply::Missing, Reply::of);
        }
    }
    awaits_a_link && only_consent
}

/// Polls the handler until it finishes or has nothing but parked questions, and drops it.
async fn drive<F: Future>(run: &Run, handler: F) -> Result<F::Output, Vec<(String, Request<()>)>> {
    let (mut handler, mut grace) = (pin!(handler), None);
    let ending = poll_fn(|context| {
        if let Poll::Ready(output) = handler.as_mut().poll(context) {
            return Poll::Ready(Ok(output));
        }
        let mut ledger = run.ledger();
        if !ledger.is_stalled() {
            return Poll::Pending;
        }
        if ledger.has_unreached() {
            ready!(grace.get_or_insert_with(|| Box::pin(tokio::time::sleep(GRACE))).as_mut().poll(context));
        }
        Poll::Ready(Err(ledger.take_questions()))
    });
    let ending = ending.await;
    run.ledger().ended = true;
    ending
}

/// What a state is sealed to: its call, and the store in which it will be spent.
async fn context(dialogs: &Dialogs, binding: Option<Digest>) -> Result<[u8; 64], WireError> {
    let mut context = [0; 64];
    context[..32].copy_from_slice(&binding.ok_or(BAD_STATE)?);
    context[32..].copy_from_slice(&dialogs.store().store_id().await.map_err(|_| STORE_FAULT)?);
    Ok(context)
}

async fn seal<T>(
    dialogs: &Dialogs,
    binding: Option<Digest>,
    mut state: State,
    requests: Vec<(String, Request<()>)>,
) -> Result<Outcome<T>, WireError> {
    // A pending record may be approved at its last second, and then lives for another TTL.
    let pending = state.links().any(|link| link.standing == Standing::Open);
    let life = dialogs.0.timeout.max(if pending { dialogs.store().ttl() * 2 } else { Duration::ZERO });
    state.expires_ms = dialogs.store().now().saturating_add(millis(life)).min(state.deadline_ms);

    let context = context(dialogs, binding).await?;
    let bytes = postcard::to_extend(&state, Vec::with_capacity(512)).map_err(|_| STORE_FAULT)?;
    match dialogs.key_ring().and_then(|keys| keys.seal(&context, &bytes)) {
        Ok(state) => Ok(Outcome::InputRequired { requests, state }),
        Err(seal::Error::TooLarge) => Err(TOO_LARGE),
        Err(_) => Err(STORE_FAULT),
    }
}
