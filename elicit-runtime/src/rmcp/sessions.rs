//! Binds each HTTP session to the caller who opened it.
//!
//! Before 2026-07-28 an answer comes in a POST of its own, which rmcp matches to its question by the session's id
//! alone. So the id that a client holds is rmcp's, sealed for that caller. For anybody else it names no session.

use std::sync::Once;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use http::request::Parts;
use http::{HeaderValue, Request, Response};
use tower_service::Service;

use crate::dialog::{Callers, Dialogs, of_caller};

const SESSION_ID: &str = "mcp-session-id";

/// rmcp's HTTP service, whose sessions each serve one caller. Made by [`Dialogs::bind_sessions`].
#[derive(Clone, Debug)]
pub struct BoundSessions<S> {
    dialogs: Dialogs,
    service: S,
}

/// Marks a request that has come through [`BoundSessions`].
#[derive(Clone)]
struct Bound;

impl Dialogs {
    /// Wraps rmcp's `StreamableHttpService`, so that nobody can answer through another caller's session.
    /// Put it inside the middleware that authenticates.
    pub fn bind_sessions<S>(&self, service: S) -> BoundSessions<S> {
        BoundSessions { dialogs: self.clone(), service }
    }
}

pub(super) fn warn_of_an_unbound_session(dialogs: &Dialogs, request: &Parts) {
    static WARNED: Once = Once::new();
    if matches!(dialogs.0.callers, Callers::Authenticated(_))
        && request.headers.contains_key(SESSION_ID)
        && request.extensions.get::<Bound>().is_none()
    {
        WARNED.call_once(|| {
            tracing::warn!(
                "whoever learns a session's id can answer its forms; serve `dialogs.bind_sessions(service)`"
            )
        });
    }
}

impl<S, In, Out> Service<Request<In>> for BoundSessions<S>
where
    S: Service<Request<In>, Response = Response<Out>, Future: Send + 'static>,
{
    type Response = Response<Out>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Response<Out>, S::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.service.poll_ready(context)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let (mut head, body) = request.into_parts();
        let (dialogs, caller) =
            (self.dialogs.clone(), self.dialogs.0.callers.identify(Some(&head)).ok().flatten());
        let sender = of_caller("elicit session v1", caller.as_ref()).finish();
        if let Some(held) = head.headers.remove(SESSION_ID) {
            let opened = held
                .to_str()
                .ok()
                .and_then(|held| dialogs.0.approvals.key_ring().ok()?.open(&sender, held).ok());
            head.headers.insert(SESSION_ID, header(opened));
        }
        head.extensions.insert(Bound);
        let response = self.service.call(Request::from_parts(head, body));
        Box::pin(async move {
            let mut response = response.await?;
            if let Some(id) = response.headers_mut().get_mut(SESSION_ID) {
                *id = header(
                    dialogs
                        .0
                        .approvals
                        .key_ring()
                        .and_then(|keys| keys.seal(&sender, id.as_bytes()))
                        .ok()
                        .map(String::into_bytes),
                );
            }
            Ok(response)
        })
    }
}

/// With no id, one that rmcp has no session for.
fn header(id: Option<Vec<u8>>) -> HeaderValue {
    id.and_then(|id| HeaderValue::try_from(id).ok()).unwrap_or(HeaderValue::from_static("unknown"))
}
