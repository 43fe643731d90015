//! [`Dialogs`], with which a host sets a server's dialogs up.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use http::request::Parts;
use serde::Serialize;
use zeroize::Zeroizing;

use super::activity::Stats;
use super::audit::Decision;
use super::budget::Budget;
use super::halt::Halt;
use super::serving::{Call, Serving};
use super::settings::{Callers, Identity, Settings};
use crate::approvals::PagesAddress;
use crate::approvals::deciding::{Act, end_visit};
use crate::language::Catalogue;
use crate::protocol::{UrlFlaw, link};
use crate::seal::Keys;
use crate::staging::{self, FieldsError, Principal, Staging};

/// The settings of a server's dialogs. Start by saying who the callers are. Clones are cheap.
///
/// By default a handler is suspended at a question, so it runs once and its dialog ends with the process.
/// A fleet calls `restarted`, and passes a SQL [`staging`](Self::staging).
#[derive(Clone)]
#[must_use]
pub struct Dialogs(pub(crate) Arc<Settings>);

impl Dialogs {
    fn of(callers: Callers) -> Self {
        Self(Arc::new(Settings::new(callers)))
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

    pub(crate) fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Sets the keys that encrypt what is kept in the store, such as allowances and what is typed into pages. With
    /// a SQL [`staging`](Self::staging), that then stays readable after a restart. Handlers still run once.
    pub fn seal_with(self, keys: Keys) -> Self {
        self.set(|settings| settings.approvals.keys = Some(keys))
    }

    /// Keeps dialogs in the store, encrypted with these keys, so that any instance of a fleet can go on with them.
    ///
    /// **A handler then starts anew in each call of its dialog.** Put what must not repeat into
    /// [`Ask::once`](super::Ask::once).
    #[cfg(feature = "fleet")]
    pub fn restarted(self, keys: Keys) -> Self {
        self.seal_with(keys).set(|settings| settings.restarts = true)
    }

    /// Names the server that dialogs and allowances belong to. By default, a server is known by its Rust type, its
    /// `serverInfo.name`, and its `Host` and path or else its command line. Name it if those differ between the
    /// instances of one server, or are the same for two servers.
    pub fn server_name(self, name: impl Into<String>) -> Self {
        self.set(|settings| settings.server_name = Some(name.into()))
    }

    /// Sets how many dialogs may be open, and how much of their replies is kept.
    pub fn budget(self, budget: Budget) -> Self {
        self.set(|settings| settings.budget = budget)
    }

    /// Sets where approvals are staged and journals kept. Its clock and its TTL are the dialogs' too.
    pub fn staging(self, staging: Staging) -> Self {
        self.set(|settings| settings.approvals.staging = Some(staging))
    }

    /// Sets the public address of the pages: HTTPS, or HTTP on loopback. A link is this, `/` and a record's id.
    pub fn pages_at(self, url: &str) -> Result<Self, UrlFlaw> {
        let url = url.trim().trim_end_matches('/');
        link::check(url, false)?;
        if url.contains(['?', '#']) {
            return Err(UrlFlaw::NotABase);
        }
        Ok(self.set(|settings| settings.approvals.pages = Some(PagesAddress::At(url.to_owned()))))
    }

    /// Sets the languages in which people are asked, in clients and on pages.
    pub fn catalogue(self, catalogue: Catalogue) -> Self {
        self.set(|settings| settings.approvals.catalogue = Some(catalogue))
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

    /// Sets how long a whole dialog may take, from its first question. 1 hour by default, or the staging TTL if that
    /// is longer. The handler's token fires then, and 10 seconds later the handler is dropped.
    pub fn deadline(self, deadline: Duration) -> Self {
        self.set(|settings| settings.deadline = Some(deadline))
    }

    /// Sets how long a call is held open for a page, on every client. By default, a call is held for as long as its
    /// client is known to bear.
    pub fn hold(self, hold: Duration) -> Self {
        self.set(|settings| settings.hold = Some(hold))
    }

    /// Sets how many calls a client makes by itself on 2026-07-28. 10 by default, as the official ones do.
    /// After that the model is told to call again.
    pub fn rounds(self, rounds: u32) -> Self {
        self.set(|settings| settings.rounds = rounds)
    }

    /// Calls `hook` once for each decision, before the handler learns of it. If it fails, panics or takes over
    /// 10 seconds, the handler gets a halt in place of the answer. Several hooks are called in turn.
    ///
    /// ```
    /// let dialogs = elicit_runtime::Dialogs::local_user().on_decision(async |decision| {
    ///     eprintln!("{}: {:?} for {}", decision.id, decision.verdict, decision.target);
    ///     Ok(())
    /// });
    /// ```
    pub fn on_decision<F>(self, hook: impl Fn(Decision) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<(), Halt>> + Send + 'static,
    {
        self.set(|settings| {
            settings.auditors.push(Arc::new(move |decision| Box::pin(hook(decision))));
            settings.approvals.is_audited = true;
        })
    }

    /// Finishes an [`Ask::visit`](super::Ask::visit) with `outcome`, from the callback that the third party sends the browser to.
    /// `person` is whoever is signed in there. Gives the address of the page to redirect them to.
    ///
    /// A state works once, and for anybody else it is [`NotFound`](staging::Error::NotFound).
    pub async fn finish_visit(
        &self,
        state: &str,
        person: &Principal,
        outcome: &(impl Serialize + ?Sized),
    ) -> Result<String, staging::Error> {
        let outcome =
            Zeroizing::new(serde_json::to_string(outcome).map_err(|_| FieldsError::Unserializable)?);
        end_visit(&self.0.approvals, state, person, Act::Submit(&outcome)).await
    }

    /// Like [`finish_visit`](Self::finish_visit), where the person has refused. The handler gets [`Halt::Denied`].
    pub async fn deny_visit(&self, state: &str, person: &Principal) -> Result<String, staging::Error> {
        end_visit(&self.0.approvals, state, person, Act::Deny("")).await
    }

    /// Counts what is open in this process.
    pub fn stats(&self) -> Stats {
        self.0.activity.stats()
    }

    /// Prepares the process to exit. From the moment that this is first polled, new questions are refused and held
    /// calls end. It resolves when the handlers that are at work have ended, and their outcomes are written.
    ///
    /// Keep serving until then, so that the replies and the pages get through. A handler may take until its
    /// [`deadline`](Self::deadline), so put a timeout around this if you cannot wait for that long.
    ///
    /// ```no_run
    /// # async fn serve(dialogs: elicit_runtime::Dialogs, app: axum::Router, listener: tokio::net::TcpListener) -> std::io::Result<()> {
    /// # let terminated = async {};
    /// let stopping = async move {
    ///     terminated.await;
    ///     dialogs.shutdown().await;
    /// };
    /// axum::serve(listener, app).with_graceful_shutdown(stopping).await
    /// # }
    /// ```
    pub async fn shutdown(&self) {
        self.shut_down_until(|stats| stats == Stats::default()).await;
    }

    pub(crate) async fn shut_down_until(&self, is_done: impl Fn(Stats) -> bool) {
        let Settings { activity, approvals, .. } = &*self.0;
        tracing::info!(target: "elicit_runtime::dialog", open_dialogs = activity.stats().open_dialogs, "a shutdown begins");
        activity.shutting_down.cancel();
        activity.until(is_done).await;
        if let Some(browser) = approvals.browser() {
            browser.tabs_told().await;
        }
        activity.has_shut_down.cancel();
        tracing::info!(target: "elicit_runtime::dialog", "the shutdown is complete");
    }

    /// Prepares a call, for an [`adapter`](super::adapter). It touches no store, and leaves a state that is not its own where it is.
    pub fn serve(&self, call: Call<'_>) -> Serving {
        Serving::new(Arc::clone(&self.0), call)
    }
}

impl fmt::Debug for Dialogs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialogs")
            .field("staging", self.0.approvals.store())
            .field("pages", &self.0.approvals.pages_url())
            .finish_non_exhaustive()
    }
}
