//! What a test's client and a wrapped server tell each other beside the wire.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rmcp::RoleServer;
use rmcp::service::RequestContext;

use crate::approvals::PagesAddress;
use crate::dialog::Dialogs;
use crate::staging::{Principal, lock};

/// Travels in the extensions of a request.
#[derive(Clone)]
pub(crate) struct Rehearsal {
    salt: u64,
    restarted: Option<bool>,
    /// The dialogs that served the last call, and its caller.
    served: Arc<Mutex<Option<(Dialogs, Principal)>>>,
}

impl Rehearsal {
    pub(crate) fn new(restarted: Option<bool>) -> Self {
        static CLIENTS: AtomicU64 = AtomicU64::new(1);
        Self { salt: CLIENTS.fetch_add(1, Ordering::Relaxed), restarted, served: Arc::default() }
    }

    /// The dialogs as this call's test wants them, if it comes from one. A test opens no browser.
    pub(crate) fn adopt(dialogs: &Dialogs, context: &RequestContext<RoleServer>) -> Option<Dialogs> {
        let rehearsal = context.extensions.get::<Self>()?;
        let caller = dialogs.0.callers.identify(context.extensions.get()).ok().flatten();
        *lock(&rehearsal.served) = caller.map(|caller| (dialogs.clone(), caller.principal));
        Some(dialogs.clone().set(|settings| {
            (settings.salt, settings.restarts) =
                (rehearsal.salt, rehearsal.restarted.unwrap_or(settings.restarts));
            if settings.approvals.browser().is_some() {
                settings.approvals.pages = Some(PagesAddress::At("http://localhost".to_owned()));
            }
        }))
    }

    pub(crate) fn caller(&self) -> Option<(Dialogs, Principal)> {
        lock(&self.served).clone()
    }
}
