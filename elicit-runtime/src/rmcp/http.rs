//! The service around rmcp's HTTP service. It binds sessions, notices closed streams, and takes part in a shutdown.

use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::request::Parts;
use http::{Method, Request, Response, StatusCode};
use http_body::{Body, Frame, SizeHint};
#[cfg(feature = "http")]
use rmcp::{
    ServerHandler,
    transport::streamable_http_server::session::local::LocalSessionManager,
    transport::{StreamableHttpServerConfig, StreamableHttpService},
};
use tokio_util::sync::DropGuard;
use tower_service::Service;

use super::connection::Connection;
use super::sessions::{open_session_id, seal_session_id};
#[cfg(feature = "http")]
use super::wrap::Wrapped;
use crate::dialog::{Dialogs, Share};
use crate::guard::{Rules, UNUSED};

/// rmcp's HTTP service, whose sessions each serve one caller. Made by `Dialogs::http` or [`Dialogs::bind_sessions`].
#[derive(Clone, Debug)]
pub struct BoundSessions<S> {
    dialogs: Dialogs,
    service: S,
}

#[cfg(feature = "http")]
type Http<S> = BoundSessions<StreamableHttpService<Wrapped<S>, LocalSessionManager>>;

impl Dialogs {
    /// The tower service for `/mcp`. It [wraps](Self::wrap) `server`, and [binds its sessions](Self::bind_sessions).
    /// Put it inside the middleware that authenticates.
    ///
    /// It admits only loopback hosts, as rmcp does by default. Name yours with [`http_with`](Self::http_with).
    #[cfg(feature = "http")]
    pub fn http<S: ServerHandler>(&self, server: S) -> Http<S> {
        self.http_with(server, StreamableHttpServerConfig::default())
    }

    /// Like [`http`](Self::http), with rmcp's config. If its `cancellation_token` fires, the dialogs
    /// [shut down](Self::shutdown) before rmcp hears of that.
    #[cfg(feature = "http")]
    pub fn http_with<S: ServerHandler>(&self, server: S, mut config: StreamableHttpServerConfig) -> Http<S> {
        let (dialogs, server) = (self.clone(), self.wrap(server));
        let (hosts_token, rmcps_token) =
            (std::mem::take(&mut config.cancellation_token), config.cancellation_token.clone());
        let (in_use, is_dropped) = tokio::sync::oneshot::channel::<()>();
        crate::staging::spawn(async move {
            tokio::select! {
                biased;
                () = hosts_token.cancelled() => dialogs.shutdown().await,
                _ = is_dropped => return,
            }
            rmcps_token.cancel();
        });
        let make_server = move || {
            let _keeps_the_task_above = &in_use;
            Ok(server.clone())
        };
        self.bind_sessions(StreamableHttpService::new(make_server, std::sync::Arc::default(), config))
    }

    /// For a `StreamableHttpService` that you make yourself, from clones of a [wrapped](Self::wrap) server.
    /// Nobody can then answer through another caller's session, and no answer is acted on for a call whose stream
    /// has closed. Put it inside the middleware that authenticates.
    pub fn bind_sessions<S>(&self, service: S) -> BoundSessions<S> {
        BoundSessions { dialogs: self.clone(), service }
    }
}

impl<S, In, Out> Service<Request<In>> for BoundSessions<S>
where
    S: Service<Request<In>, Response = Response<Out>, Future: Send + 'static>,
{
    type Response = Response<WatchedBody<Out>>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Self::Response, S::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.service.poll_ready(context)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let (dialogs, (mut head, body)) = (self.dialogs.clone(), request.into_parts());
        let watch = Watch::begin(&dialogs, &mut head);
        if Rules::of(&dialogs).is_some_and(|rules| !rules.are_used()) {
            tracing::error!("{UNUSED}");
            return Box::pin(async {
                let mut refusal = Response::new(WatchedBody { content: Content::Text(Some(UNUSED)), watch });
                *refusal.status_mut() = StatusCode::INTERNAL_SERVER_ERROR;
                Ok(refusal)
            });
        }
        let sender = open_session_id(&dialogs, &mut head);
        let response = self.service.call(Request::from_parts(head, body));
        Box::pin(async move {
            let mut response = response.await?;
            seal_session_id(&dialogs, &sender, response.headers_mut());
            Ok(response.map(|body| WatchedBody { content: Content::Body(Box::pin(body)), watch }))
        })
    }
}

/// Lives for as long as a response can still reach its client.
struct Watch {
    _connection: DropGuard,
    /// A shutdown waits for the reply to a request that came before it.
    _share: Option<Share>,
    /// A stream of notifications never ends by itself, so it ends when this resolves.
    shutdown: Option<BoxFuture<'static, ()>>,
}

impl Watch {
    fn begin(dialogs: &Dialogs, request: &mut Parts) -> Self {
        let (activity, connection) = (&dialogs.0.activity, Connection::default());
        let is_endless = request.method == Method::GET
            || request.headers.get("mcp-method").is_some_and(|method| method == "subscriptions/listen");
        request.extensions.insert(connection.clone());
        Self {
            _connection: connection.closed().clone().drop_guard(),
            _share: (!is_endless && !activity.shutting_down.is_cancelled()).then(|| activity.begin_work()),
            shutdown: is_endless.then(|| activity.shutting_down.clone().cancelled_owned().boxed()),
        }
    }
}

/// The body of a response of [`BoundSessions`]. Dropping it tells its call that the client has gone.
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub struct WatchedBody<B> {
    content: Content<B>,
    watch: Watch,
}

enum Content<B> {
    Body(Pin<Box<B>>),
    /// A text of our own, until it has been sent.
    Text(Option<&'static str>),
}

impl<B: Body<Data = Bytes>> Body for WatchedBody<B> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        let frame = match &mut self.content {
            Content::Body(body) => body.as_mut().poll_frame(context),
            Content::Text(text) => Poll::Ready(text.take().map(|text| Ok(Frame::data(text.into())))),
        };
        if frame.is_pending() && self.watch.shutdown.take_if(|it| it.poll_unpin(context).is_ready()).is_some()
        {
            self.content = Content::Text(None);
            return Poll::Ready(None);
        }
        frame
    }

    fn size_hint(&self) -> SizeHint {
        if let Content::Body(body) = &self.content { body.size_hint() } else { SizeHint::default() }
    }
}
