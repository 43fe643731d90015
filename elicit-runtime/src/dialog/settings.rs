//! Who the callers of a server are, and all else that its dialogs stand on.

use std::sync::Arc;
use std::time::Duration;

use http::Extensions;
use http::request::Parts;

use super::activity::Activity;
use super::audit::Decision;
use super::budget::Budget;
use super::core::Rules;
use super::hook::Hook;
use crate::approvals::Approvals;
use crate::digest::Hasher;
use crate::protocol::WireError;
use crate::staging::{Principal, millis};

/// An authenticated caller. A [`Principal`] converts to it.
#[derive(Clone, Debug)]
pub struct Identity {
    pub(crate) principal: Principal,
    pub(crate) oauth_client: Option<String>,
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
pub(crate) enum Callers {
    Local(Principal),
    Authenticated(Arc<Identify>),
    Anonymous,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub callers: Callers,
    pub approvals: Approvals,
    pub activity: Arc<Activity>,
    pub server_name: Option<String>,
    pub language: Option<Arc<Language>>,
    /// Handlers start anew in each call of their dialog.
    pub restarts: bool,
    /// Keeps the dialogs of one test's client apart from those of others.
    pub salt: u64,
    pub budget: Budget,
    pub timeout: Duration,
    pub deadline: Option<Duration>,
    pub hold: Option<Duration>,
    pub rounds: u32,
    pub auditors: Vec<Arc<Hook<Decision, ()>>>,
    /// The settings of the layers above, such as a guard's rules.
    #[cfg_attr(not(feature = "rmcp"), expect(dead_code))]
    pub layers: Extensions,
}

impl Settings {
    pub(super) fn new(callers: Callers) -> Self {
        Self {
            callers,
            approvals: Approvals::default(),
            activity: Arc::default(),
            server_name: None,
            language: None,
            restarts: false,
            salt: 0,
            budget: Budget::default(),
            timeout: Duration::from_mins(10),
            deadline: None,
            hold: None,
            rounds: 10,
            auditors: Vec::new(),
            layers: Extensions::new(),
        }
    }

    pub(crate) fn deadline(&self) -> Duration {
        self.deadline.unwrap_or(self.approvals.store().ttl().max(Duration::from_hours(1)))
    }

    pub(super) fn rules(&self) -> Rules {
        Rules {
            timeout_ms: millis(self.timeout),
            link_life_ms: millis(self.approvals.store().ttl()),
            rounds: self.rounds,
            reply_bytes: self.budget.reply_bytes,
            has_browser: self.approvals.browser().is_some(),
            is_audited: self.approvals.is_audited,
            is_shutting_down: false,
        }
    }
}

/// Begins a digest of something that belongs to one caller. All who are not known count as one.
pub(crate) fn of_caller(purpose: &str, caller: Option<&Identity>) -> Hasher {
    Hasher::new(purpose)
        .optional(caller.map(|identity| identity.principal.digest().as_bytes()))
        .optional(caller.and_then(|identity| identity.oauth_client.as_ref()))
}

impl Callers {
    /// `None` is an anonymous caller.
    pub(crate) fn identify(&self, request: Option<&Parts>) -> Result<Option<Identity>, WireError> {
        match (self, request) {
            (Self::Anonymous, _) => Ok(None),
            (Self::Local(principal), None) => Ok(Some(principal.clone().into())),
            (Self::Local(_), Some(_)) => Err(WireError::internal(
                "A call over HTTP is not the local user's. Use `Dialogs::authenticated` or `Dialogs::anonymous` in place of `Dialogs::local_user`",
            )),
            (Self::Authenticated(_), None) => Err(WireError::internal(
                "`Dialogs::authenticated` needs an HTTP request. On stdio, use `Dialogs::local_user`",
            )),
            (Self::Authenticated(identify), Some(request)) => match identify(request) {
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
