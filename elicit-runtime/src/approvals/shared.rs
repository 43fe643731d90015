//! [`Approvals`]: the store, the keys and the address that all requests of a server share.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use once_cell::sync::{Lazy, OnceCell};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use crate::digest::{Digest, Hasher};
use crate::language::Catalogue;
use crate::seal::{self, Keys};
use crate::staging::store::Note;
use crate::staging::{Error, Principal, Staging};

// These are process-wide, since an SDK may build a new server value for each request.
static STAGING: Lazy<Staging> = Lazy::new(Staging::memory);
static KEYS: OnceCell<Keys> = OnceCell::new();

const RETRY_AFTER: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub(crate) struct Approvals {
    pub staging: Option<Staging>,
    pub keys: Option<Keys>,
    pub catalogue: Option<Catalogue>,
    pub pages: Option<PagesAddress>,
    /// The host keeps an audit trail, so every decision is signed.
    pub is_audited: bool,
}

/// Where the person finds the pages.
#[derive(Clone)]
pub(crate) enum PagesAddress {
    At(String),
    #[cfg_attr(not(feature = "local-pages"), allow(dead_code))]
    Local(Arc<dyn Browser>),
}

/// The person's own browser, which the server opens on its local pages.
pub(crate) trait Browser: Send + Sync {
    /// Sees to it that the person finds a request, in a new tab if need be. The error is for the model.
    fn open<'a>(&'a self, approvals: &'a Approvals, record: &'a str) -> BoxFuture<'a, Result<(), String>>;

    /// The address of the pages as a client may see it, once they are served.
    fn address(&self) -> Option<&str>;

    /// The address of the pages as only the person's browser may see it.
    fn private_address(&self) -> Option<&str>;

    /// Resolves when each open tab has shown how its request ended, or has had its chance to.
    fn tabs_told(&self) -> BoxFuture<'_, ()>;
}

/// The key of a note about a record, to which nobody else's visit to its page leads.
pub(crate) fn own_key(purpose: &str, record: &str, principal: &Principal) -> Digest {
    Hasher::new(purpose).bytes(record).bytes(principal.digest().as_bytes()).finish()
}

/// Tries until the store gives any reply but a fault, or until `give_up` holds.
pub(crate) async fn retry_while_unavailable<T, F: Future<Output = Result<T, Error>>>(
    mut attempt: impl FnMut() -> F,
    mut give_up: impl FnMut() -> bool,
) -> Result<T, Error> {
    loop {
        match attempt().await {
            Err(Error::Unavailable(_)) if !give_up() => tokio::time::sleep(RETRY_AFTER).await,
            result => return result,
        }
    }
}

impl Approvals {
    pub(crate) fn store(&self) -> &Staging {
        self.staging.as_ref().unwrap_or_else(|| &STAGING)
    }

    pub(crate) fn key_ring(&self) -> Result<&Keys, seal::Error> {
        self.keys.as_ref().map_or_else(|| KEYS.get_or_try_init(Keys::random), Ok)
    }

    pub(crate) fn languages(&self) -> &Catalogue {
        self.catalogue.as_ref().unwrap_or_else(|| Catalogue::shipped())
    }

    pub(crate) fn browser(&self) -> Option<&dyn Browser> {
        if let Some(PagesAddress::Local(browser)) = &self.pages { Some(&**browser) } else { None }
    }

    pub(crate) fn pages_url(&self) -> Option<&str> {
        match self.pages.as_ref()? {
            PagesAddress::At(url) => Some(url),
            PagesAddress::Local(browser) => browser.address(),
        }
    }

    /// The link to a record's page.
    pub(crate) fn link_to(&self, record: &str) -> String {
        format!("{}/{record}", self.pages_url().unwrap_or_default())
    }
}

/// A note is a value in the store, as JSON that is encrypted and opens only under its own key.
impl Approvals {
    /// Gives `None` if the note has expired, or was sealed with a key that this instance lacks.
    pub(crate) fn unseal_note(&self, key: &Digest, note: &Note) -> Option<Zeroizing<Vec<u8>>> {
        let opened = self.key_ring().and_then(|keys| keys.open(key, &note.body));
        let text = opened.inspect_err(|reason| tracing::warn!(%reason, "a note does not open")).ok()?;
        note.is_live(self.store().now()).then_some(Zeroizing::new(text))
    }

    pub(crate) fn open_note<T: DeserializeOwned>(&self, key: &Digest, note: &Note) -> Option<T> {
        serde_json::from_slice(&self.unseal_note(key, note)?).ok()
    }

    pub(crate) async fn read_note<T: DeserializeOwned>(&self, key: Digest) -> Result<Option<T>, Error> {
        Ok(self.store().note(key.into()).await?.and_then(|note| self.open_note(&key, &note)))
    }

    /// The values that are filed under a topic, the soonest to expire first.
    pub(crate) async fn read_notes<T: DeserializeOwned>(&self, topic: Digest) -> Result<Vec<T>, Error> {
        let mut notes = self.store().notes(topic.into()).await?;
        notes.sort_by_key(|(_, note)| note.expires_at_ms);
        Ok(notes.iter().filter_map(|(key, note)| self.open_note(key.as_bytes(), note)).collect())
    }

    /// The first version of a note, under no topic.
    pub(crate) fn new_note(
        &self,
        key: &Digest,
        principal: &Principal,
        value: &impl Serialize,
        expires_at_ms: u64,
    ) -> Result<Note, Error> {
        let text =
            Zeroizing::new(serde_json::to_vec(value).map_err(|error| Error::Unavailable(error.into()))?);
        let body = self
            .key_ring()
            .and_then(|keys| keys.seal(key, &text))
            .map_err(|error| Error::Unavailable(error.into()))?;
        Ok(Note { principal: *principal.digest(), topic: None, version: 1, body, expires_at_ms })
    }

    /// Keeps a value in place of whatever is under `key`, which only this principal may ever use.
    pub(crate) async fn keep_note(
        &self,
        key: Digest,
        principal: &Principal,
        value: &impl Serialize,
        expires_at_ms: u64,
    ) -> Result<(), Error> {
        self.replace_note(key, None, self.new_note(&key, principal, value, expires_at_ms)?).await
    }

    /// Writes a note in place of whatever is under `key`, and files it under a topic if one is given.
    pub(super) async fn replace_note(
        &self,
        key: Digest,
        topic: Option<Digest>,
        note: Note,
    ) -> Result<(), Error> {
        self.store().replace_note(key.into(), Note { topic: topic.map(Into::into), ..note }).await
    }
}
