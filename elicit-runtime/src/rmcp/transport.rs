//! Serves a wrapped server on a transport such as stdio, and notices when its input ends.

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::{RunningService, ServerInitializeError, serve_server_with_ct};
use rmcp::transport::{IntoTransport, Transport};
use rmcp::{RoleServer, ServerHandler};
use tokio_util::sync::CancellationToken;

use super::connection::Connection;
use super::wrap::Wrapped;
use crate::dialog::Dialogs;

type Running<S> = Result<RunningService<RoleServer, Wrapped<S>>, ServerInitializeError>;

#[expect(clippy::result_large_err, reason = "the error is that of rmcp's `serve`")]
impl<S: ServerHandler> Wrapped<S> {
    /// Serves one client, as rmcp's `ServiceExt::serve` does. This one also notices when the client's input ends.
    ///
    /// No answer is acted on from then on, and `waiting()` returns once the handlers that act on an answer have ended.
    /// With local pages, the dialogs [shut down](Dialogs::shutdown).
    pub async fn serve<T, E, A>(self, transport: T) -> Running<S>
    where
        T: IntoTransport<RoleServer, E, A>,
        E: std::error::Error + Send + Sync + 'static,
    {
        self.serve_with_ct(transport, CancellationToken::new()).await
    }

    /// Like [`serve`](Self::serve), until `ct` fires.
    pub async fn serve_with_ct<T, E, A>(self, transport: T, ct: CancellationToken) -> Running<S>
    where
        T: IntoTransport<RoleServer, E, A>,
        E: std::error::Error + Send + Sync + 'static,
    {
        let transport = self.dialogs.watch_transport(transport);
        serve_server_with_ct(self, transport, ct).await
    }
}

impl Dialogs {
    /// Gives a transport what [`Wrapped::serve`] would, for code that cannot call that, as when it is generic over
    /// its server. With a guard, it is then up to you that every tool is inside the wrapped server.
    pub fn watch_transport<T, E, A>(
        &self,
        transport: T,
    ) -> impl Transport<RoleServer, Error = E> + 'static + use<T, E, A>
    where
        T: IntoTransport<RoleServer, E, A>,
        E: std::error::Error + Send + Sync + 'static,
    {
        Watched {
            inner: transport.into_transport(),
            dialogs: self.clone(),
            connection: Connection::default(),
        }
    }
}

struct Watched<T> {
    inner: T,
    dialogs: Dialogs,
    connection: Connection,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Watched<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let mut message = self.inner.receive().await;
        match &mut message {
            Some(message) => message.insert_extension(self.connection.clone()),
            None => self.connection.closed().cancel(),
        }
        message
    }

    /// rmcp awaits this last of all, and a server on stdio then exits.
    async fn close(&mut self) -> Result<(), T::Error> {
        self.connection.closed().cancel();
        let closed = self.inner.close().await;
        // A handler that has asked nothing gets no more time than rmcp gives it.
        let settings = &self.dialogs.0;
        if settings.approvals.browser().is_some() {
            self.dialogs.shut_down_until(|stats| stats.open_dialogs + stats.other_work == 0).await;
        } else {
            // The dialogs that wait may go on with another connection.
            settings.activity.until(|stats| stats.running_handlers + stats.other_work == 0).await;
        }
        closed
    }
}
