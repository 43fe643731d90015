//! [`Pages`]: what the host supplies.

use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use http::request::Parts;
use tokio_util::sync::CancellationToken;

use super::local_tabs::LocalTabs;
use crate::approvals::Approvals;
use crate::dialog::Dialogs;
use crate::form::rules::Uri;
use crate::protocol::link::origin;
use crate::staging::Principal;

/// Why the pages cannot be served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PagesError {
    /// The dialogs do not know where the pages are.
    #[error("call `Dialogs::pages_at` with the public address of the pages first")]
    NoAddress,
    /// One of the addresses given to [`Pages`] is neither a URL nor a path.
    #[error(
        "the {0} address must be an absolute URL, or a path that starts with `/`, with spaces and non-ASCII letters percent-encoded"
    )]
    BadAddress(&'static str),
}

type Identify = dyn Fn(Parts) -> BoxFuture<'static, Option<Principal>> + Send + Sync;
type Zone = dyn Fn(&Parts) -> Option<String> + Send + Sync;

/// Sets up the router for the pages.
#[must_use]
pub struct Pages {
    pub(super) approvals: Approvals,
    /// When this fires, open tabs are sent their last update.
    pub(super) has_shut_down: CancellationToken,
    pub(super) identify: Box<Identify>,
    pub(super) login: String,
    pub(super) return_parameter: String,
    pub(super) switch_account: Option<String>,
    pub(super) time_zone: Box<Zone>,
    pub(super) name: Option<String>,
    pub(super) logo: Option<String>,
    pub(super) stylesheet: Option<String>,
}

/// The pages at their address.
pub(super) struct Site {
    pub pages: Pages,
    pub base: String,
    pub origin: String,
    /// Only local pages have this.
    pub local_tabs: Option<Arc<LocalTabs>>,
}

impl Pages {
    /// The pages of these dialogs.
    ///
    /// `identify` says who is signed in to the browser, usually by a session cookie. It must give the principal that
    /// the same person has over MCP. A visitor for whom it gives `None` is sent to `login`, with the link to
    /// come back to in the query parameter `return_to`.
    pub fn new<F>(
        dialogs: &Dialogs,
        login: impl Into<String>,
        identify: impl Fn(Parts) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Option<Principal>> + Send + 'static,
    {
        Self::of(
            dialogs.0.approvals.clone(),
            dialogs.0.activity.has_shut_down.clone(),
            login.into(),
            Box::new(move |request| Box::pin(identify(request))),
        )
    }

    pub(super) fn of(
        approvals: Approvals,
        has_shut_down: CancellationToken,
        login: String,
        identify: Box<Identify>,
    ) -> Self {
        Self {
            approvals,
            has_shut_down,
            identify,
            login,
            return_parameter: "return_to".to_owned(),
            switch_account: None,
            time_zone: Box::new(|_| None),
            name: None,
            logo: None,
            stylesheet: None,
        }
    }

    /// Renames the login's `return_to` parameter.
    pub fn return_parameter(self, name: impl Into<String>) -> Self {
        Self { return_parameter: name.into(), ..self }
    }

    /// Sets where a visitor goes who has opened another account's link, which is otherwise the login. It gets
    /// `return_to` as the login does. Set it if your login sends whoever is signed in straight back.
    pub fn switch_account(self, address: impl Into<String>) -> Self {
        Self { switch_account: Some(address.into()), ..self }
    }

    /// Says which time zone a visitor is in, by a name such as `Europe/Berlin`. A page then gives the time at which
    /// its link expires, and suggests that zone for a timestamp.
    pub fn time_zone(self, zone: impl Fn(&Parts) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { time_zone: Box::new(zone), ..self }
    }

    /// Sets the name of who is asking, which is otherwise the pages' host name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the address of an image to show beside the name.
    pub fn logo(self, address: impl Into<String>) -> Self {
        Self { logo: Some(address.into()), ..self }
    }

    /// Sets the address of a stylesheet to load after our own.
    pub fn stylesheet(self, address: impl Into<String>) -> Self {
        Self { stylesheet: Some(address.into()), ..self }
    }

    /// Checks the addresses, and puts the pages at theirs.
    pub(super) fn into_site(self) -> Result<Site, PagesError> {
        let base = self.approvals.pages_url().ok_or(PagesError::NoAddress)?.to_owned();
        let origin = origin(&base).ok_or(PagesError::NoAddress)?;
        for (what, address) in [
            ("login", Some(&self.login)),
            ("switch_account", self.switch_account.as_ref()),
            ("logo", self.logo.as_ref()),
            ("stylesheet", self.stylesheet.as_ref()),
        ] {
            let absolute = address.map(|address| {
                if address.starts_with('/') { format!("{origin}{address}") } else { address.clone() }
            });
            if absolute.is_some_and(|url| Uri::parse(url.as_bytes()).is_none()) {
                return Err(PagesError::BadAddress(what));
            }
        }
        Ok(Site { pages: self, base, origin, local_tabs: None })
    }
}

impl fmt::Debug for Pages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pages")
            .field("address", &self.approvals.pages_url())
            .field("login", &self.login)
            .finish_non_exhaustive()
    }
}
