//! [`Dialogs`]: who the callers are, and what their dialogs stand on.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use http::request::Parts;
use once_cell::sync::{Lazy, OnceCell};

use super::audit::Decision;
use super::budget::{Budget, Seat};
use super::delivery::Browser;
use super::halt::Halt;
use super::hook::Hook;
use super::life::{Restart, restart};
use crate::language::Catalogue;
use crate::protocol::{UrlFlaw, WireError, link};
use crate::seal::{self, Keys};
use crate::staging::{Principal, Staging};

// Process-wide, since an SDK may build a new server value for each request.
static STAGING: Lazy<Staging> = Lazy::new(Staging::memory);
static KEYS: OnceCell<Keys> = OnceCell::new();

/// An authenticated caller. A [`Principal`] converts to it.
#[derive(Clone, Debug)]
pub struct Identity {
    pub(super) principal: Principal,
    pub(super) oauth_client: Option<String>,
}

impl Identity {
    /// A principal who calls through this OAuth client. No other client can go on with their dialog.
    pub fn new(principal: Principal, oauth_client: impl Into<String>) -> Self {
        Self { principal, oauth_client: Some(oauth_client.into()) }
    }
}

impl From<Principal> for Identity {
    fn from(principal: Principal) -> Self {
        Self { principal, oauth_client: None }
    }
}

type Identify = dyn Fn(&Parts) -> Option<Identity> + Send + Sync;
type Language = dyn Fn(Option<&Parts>) -> Option<String> + Send + Sync;

#[derive(Clone)]
enum Callers {
    Local(Principal),
    Authenticated(Arc<Identify>),
    Anonymous,
}

/// The settings of a server's dialogs. Start by saying who the callers are. Clones are cheap.
///
/// By default a handler is suspended at a question, so it runs once and its dialog ends with the process.
/// A fleet passes [`keys`](Self::keys) and a SQL [`staging`](Self::staging).
#[derive(Clone)]
#[must_use]
pub struct Dialogs(pub(super) Arc<Settings>);

/// Where the person finds the pages.
#[derive(Clone)]
pub(super) enum Pages {
    At(String),
    #[cfg_attr(not(feature = "local-pages"), expect(dead_code))]
    Local(Arc<dyn Browser>),
}

#[derive(Clone)]
pub(super) struct Settings {
    callers: Callers,
    keys: Option<Keys>,
    staging: Option<Staging>,
    catalogue: Option<Catalogue>,
    language: Option<Arc<Language>>,
    /// Set where handlers are restarted.
    pub restart: Option<Restart>,
    /// Keeps the dialogs of one test's client apart from those of others.
    pub salt: u64,
    pub budget: Budget,
    pub pages: Option<Pages>,
    pub timeout: Duration,
    pub deadline: Duration,
    pub hold: Option<Duration>,
    pub rounds: u32,
    pub auditors: Vec<Arc<Hook<Decision, ()>>>,
    #[cfg(feature = "rmcp")]
    pub rules: Vec<Arc<Hook<super::guard::ToolCall, super::guard::Ruling>>>,
}

impl Dialogs {
    fn of(callers: Callers) -> Self {
        Self(Arc::new(Settings {
            callers,
            keys: None,
            staging: None,
            catalogue: None,
            language: None,
            restart: None,
            salt: 0,
            budget: Budget::default(),
            pages: None,
            timeout: Duration::from_secs(10 * 60),
            deadline: Duration::from_secs(60 * 60),
            hold: None,
            rounds: 10,
            auditors: Vec::new(),
            #[cfg(feature = "rmcp")]
            rules: Vec::new(),
        }))
    }

    /// For stdio: the caller is [`Principal::local`]. A call that comes over HTTP is refused.
    pub fn local_user() -> Self {
        Self::of(Callers::Local(Principal::local()))
    }

    /// For HTTP: `identify` says who sent a request, from credentials that you have verified.
    /// Where it gives `None`, a handler that takes [`Ask`](super::Ask) is refused.
    pub fn authenticated<I: Into<Identity>>(
        identify: impl Fn(&Parts) -> Option<I> + Send + Sync + 'static,
    ) -> Self {
        Self::of(Callers::Authenticated(Arc::new(move |request| identify(request).map(Into::into))))
    }

    /// For servers that do not know their callers. Whoever holds a state can go on with its dialog, and
    /// there are no approvals or pages.
    pub fn anonymous() -> Self {
        Self::of(Callers::Anonymous)
    }

    pub(super) fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Sets the keys that seal journals and page answers, so that any instance can go on with a dialog.
    ///
    /// **With keys, a handler is restarted in each call of its dialog.** Put what must not repeat into
    /// [`Ask::once`](super::Ask::once).
    #[inline]
    pub fn keys(self, keys: Keys) -> Self {
        self.set(|settings| (settings.keys, settings.restart) = (Some(keys), Some(restart as Restart)))
    }

    /// Sets how many dialogs may be open, and how much of their replies is kept.
    pub fn budget(self, budget: Budget) -> Self {
        self.set(|settings| settings.budget = budget)
    }

    /// Sets where approvals are staged and journals kept. Its clock and its TTL are the dialogs' too.
    pub fn staging(self, staging: Staging) -> Self {
        self.set(|settings| settings.staging = Some(staging))
    }

    /// Sets the public address of the pages: HTTPS, or HTTP on loopback. A link is this, `/` and a record's id.
    pub fn pages_at(self, url: &str) -> Result<Self, UrlFlaw> {
        let url = url.trim().trim_end_matches('/');
        link::check(url, false)?;
        if url.contains(['?', '#']) {
            return Err(UrlFlaw::NotABase);
        }
        Ok(self.set(|settings| settings.pages = Some(Pages::At(url.to_owned()))))
    }

    /// Sets the languages in which people are asked, in clients and on pages.
    pub fn catalogue(self, catalogue: Catalogue) -> Self {
        self.set(|settings| settings.catalogue = Some(catalogue))
    }

    /// Says which language a caller reads, from their HTTP request if there is one: a tag such as `de`, or a list
    /// as in `Accept-Language`. A dialog keeps the language of its first call, on its pages too.
    pub fn language(
        self,
        language: impl Fn(Option<&Parts>) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.set(|settings| settings.language = Some(Arc::new(language)))
    }

    /// Sets how long a person may take over a form. 10 minutes by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.set(|settings| settings.timeout = timeout)
    }

    /// Sets how long a whole dialog may take. 1 hour by default, or the staging TTL if that is longer.
    pub fn deadline(self, deadline: Duration) -> Self {
        self.set(|settings| settings.deadline = deadline)
    }

    /// Sets how long a call is held open for a decision. By default that is 25 seconds, or 45 with a progress token.
    pub fn hold(self, hold: Duration) -> Self {
        self.set(|settings| settings.hold = Some(hold))
    }

    /// Sets how many calls a client makes by itself on 2026-07-28. 10 by default, as the official ones do.
    /// After that the model is told to call again.
    pub fn rounds(self, rounds: u32) -> Self {
        self.set(|settings| settings.rounds = rounds)
    }

    pub(crate) fn store(&self) -> &Staging {
        self.0.staging.as_ref().unwrap_or_else(|| &STAGING)
    }

    pub(crate) fn languages(&self) -> &Catalogue {
        self.0.catalogue.as_ref().unwrap_or_else(|| Catalogue::shipped())
    }

    /// The tag of the caller's language, if the host names one that the catalogue has.
    pub(super) fn language_of(&self, request: Option<&Parts>) -> Option<String> {
        Some(self.languages().find(&self.0.language.as_ref()?(request)?)?.tag().to_string())
    }

    pub(crate) fn key_ring(&self) -> Result<&Keys, seal::Error> {
        self.0.keys.as_ref().map_or_else(|| KEYS.get_or_try_init(Keys::random), Ok)
    }

    pub(crate) fn pages_url(&self) -> Option<&str> {
        match self.0.pages.as_ref()? {
            Pages::At(url) => Some(url),
            Pages::Local(browser) => browser.address(),
        }
    }

    /// The link to a record's page.
    pub(super) fn link_to(&self, record: &(impl fmt::Display + ?Sized)) -> Option<String> {
        Some(format!("{}/{record}", self.pages_url()?))
    }

    #[cfg(feature = "local-pages")]
    pub(crate) fn pages_in(self, browser: impl Browser + 'static) -> Self {
        self.set(|settings| settings.pages = Some(Pages::Local(Arc::new(browser))))
    }

    /// These dialogs for a test's client, which opens no browser and may choose how handlers live.
    #[cfg(all(feature = "testing", feature = "rmcp"))]
    pub(crate) fn rehearsed(self, salt: u64, restarts: Option<bool>) -> Self {
        self.set(|settings| {
            settings.salt = salt;
            if let Some(restarts) = restarts {
                settings.restart = restarts.then_some(restart);
            }
            if let Some(Pages::Local(_)) = settings.pages {
                settings.pages = Some(Pages::At("http://localhost".to_owned()));
            }
        })
    }

    #[cfg(all(feature = "testing", feature = "rmcp"))]
    pub(crate) fn principal_of(&self, request: Option<&Parts>) -> Option<Principal> {
        Some(self.identify(request).ok()??.principal)
    }

    pub(super) fn restarts(&self) -> bool {
        self.0.restart.is_some()
    }

    /// Takes room for one more open dialog, whose arguments have this many bytes.
    pub(super) fn seat(&self, principal: Option<&Principal>, bytes: usize) -> Result<Seat, Halt> {
        let principal = principal.filter(|_| matches!(self.0.callers, Callers::Authenticated(_)));
        self.registry().seats.take(&self.0.budget, principal, bytes)
    }

    /// Who sent an HTTP request, as a digest. All who are not known have the same.
    #[cfg(feature = "rmcp")]
    pub(crate) fn sender(&self, request: &Parts) -> super::digest::Digest {
        let identity = self.identify(Some(request)).ok().flatten();
        identity
            .iter()
            .fold(super::digest::Hasher::new("elicit session v1"), |hasher, identity| {
                hasher.bytes(identity.principal.digest().as_bytes()).optional(identity.oauth_client.as_ref())
            })
            .finish()
    }

    #[cfg(feature = "rmcp")]
    pub(crate) fn is_authenticated(&self) -> bool {
        matches!(self.0.callers, Callers::Authenticated(_))
    }

    /// `None` is an anonymous caller.
    pub(super) fn identify(&self, request: Option<&Parts>) -> Result<Option<Identity>, WireError> {
        match (&self.0.callers, request) {
            (Callers::Anonymous, _) => Ok(None),
            (Callers::Local(principal), None) => Ok(Some(principal.clone().into())),
            (Callers::Local(_), Some(_)) => Err(WireError::internal(
                "A call over HTTP is not the local user's. Use `Dialogs::authenticated` or `Dialogs::anonymous` in place of `Dialogs::local_user`",
            )),
            (Callers::Authenticated(_), None) => Err(WireError::internal(
                "`Dialogs::authenticated` needs an HTTP request. On stdio, use `Dialogs::local_user`",
            )),
            (Callers::Authenticated(identify), Some(request)) => match identify(request) {
                Some(caller) => Ok(Some(caller)),
                None => Err(WireError {
                    code: -32600,
                    message: "This request needs a signed-in caller",
                    data: None,
                }),
            },
        }
    }
}

impl fmt::Debug for Dialogs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialogs")
            .field("staging", self.store())
            .field("pages", &self.pages_url())
            .finish_non_exhaustive()
    }
}
