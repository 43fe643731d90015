//! Pages for a server on stdio, with no login: the server opens the person's browser itself.
//!
//! The browser is started on a ticket that works once. That sets a cookie and leads to the pages, which are under a
//! secret path. Both are needed, since a browser sends a cookie to every port of its host, but only under its path.
//! A client sees neither: its link leads to a page that can only have the browser started again.

mod launch;
mod neighbours;
mod routes;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use routes::Door;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::approvals::{Approvals, Browser, PagesAddress};
use crate::dialog::Dialogs;
use crate::staging::spawn;

/// How long a server that shuts down waits for a tab to load its last page.
const LINGER: Duration = Duration::from_secs(5);

/// How long a page that has been drawn may take to reach its tab.
const DELIVERY: Duration = Duration::from_millis(50);

impl Dialogs {
    /// Gives a server on stdio its pages, headed `name`. They are served on loopback from the first need, and
    /// the person's browser is opened when no tab would show a request: the program in `BROWSER`, or else the system's.
    ///
    /// ```
    /// let dialogs = elicit_runtime::Dialogs::local_user().local_pages("Notes");
    /// ```
    pub fn local_pages(self, name: impl Into<String>) -> Self {
        let browser = Arc::new(LocalPages { name: name.into(), served: OnceCell::new() });
        self.set(|settings| settings.approvals.pages = Some(PagesAddress::Local(browser)))
    }
}

struct LocalPages {
    name: String,
    /// The listener stops with the last clone of the dialogs.
    served: OnceCell<(Arc<Door>, DropGuard)>,
}

impl LocalPages {
    async fn serve(
        &self,
        approvals: &Approvals,
    ) -> Result<(Arc<Door>, DropGuard), Box<dyn std::error::Error + Send + Sync>> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let stop = CancellationToken::new();
        let (door, router) = Door::new(approvals, &self.name, listener.local_addr()?, &stop)?;
        let served =
            axum::serve(listener, router.into_make_service_with_connect_info::<std::net::SocketAddr>());
        spawn(served.with_graceful_shutdown(stop.clone().cancelled_owned()).into_future().map(drop));
        Ok((door, stop.drop_guard()))
    }
}

impl Browser for LocalPages {
    fn open<'a>(&'a self, approvals: &'a Approvals, record: &'a str) -> BoxFuture<'a, Result<(), String>> {
        Box::pin(async move {
            let served = self.served.get_or_try_init(|| self.serve(approvals)).await;
            let (door, _) = served.map_err(|error| format!("The server could not serve its page on loopback, so the call was stopped at that question: {error}"))?;
            door.announce(record).await
        })
    }

    fn address(&self) -> Option<&str> {
        self.served.get().map(|(door, _)| door.origin())
    }

    fn private_address(&self) -> Option<&str> {
        self.served.get().and_then(|(door, _)| door.private_address())
    }

    fn tabs_told(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            if let Some((door, _)) = self.served.get() {
                let _too_late = tokio::time::timeout(LINGER, door.tabs.told()).await;
                tokio::time::sleep(DELIVERY).await;
            }
        })
    }
}
