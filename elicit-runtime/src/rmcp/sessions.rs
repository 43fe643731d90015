//! Binds each HTTP session to the caller who opened it.
//!
//! Before 2026-07-28 an answer comes in a POST of its own, which rmcp matches to its question by the session's id
//! alone. So the id that a client holds is rmcp's, sealed for that caller. For anybody else it names no session.

use http::request::Parts;
use http::{HeaderMap, HeaderValue};

use crate::dialog::{Callers, Dialogs, of_caller};
use crate::digest::Digest;
use crate::protocol::WireError;

const SESSION_ID: &str = "mcp-session-id";

/// Marks a request whose session has been checked against a signed-in caller.
#[derive(Clone)]
struct Bound;

pub(super) fn refusal_of_an_unbound_session(dialogs: &Dialogs, request: &Parts) -> Option<WireError> {
    let is_unbound = matches!(dialogs.0.callers, Callers::Authenticated(_))
        && request.headers.contains_key(SESSION_ID)
        && request.extensions.get::<Bound>().is_none();
    is_unbound.then_some(WireError::internal(
        "This session is bound to no caller, so anybody who learns its id could answer its questions. Serve `dialogs.http(server)` or `dialogs.bind_sessions(service)`, inside the middleware that authenticates",
    ))
}

/// Gives a request rmcp's own id of its session, and gives the digest of its sender.
pub(super) fn open_session_id(dialogs: &Dialogs, request: &mut Parts) -> Digest {
    let caller = dialogs.0.callers.identify(Some(request)).ok().flatten();
    let sender = of_caller("elicit session v1", caller.as_ref()).finish();
    if let Some(held) = request.headers.remove(SESSION_ID) {
        let open = |held| dialogs.0.approvals.key_ring().ok()?.open(&sender, held).ok();
        request.headers.insert(SESSION_ID, header(held.to_str().ok().and_then(open)));
    }
    if caller.is_some() {
        request.extensions.insert(Bound);
    }
    sender
}

pub(super) fn seal_session_id(dialogs: &Dialogs, sender: &Digest, response: &mut HeaderMap) {
    if let Some(id) = response.get_mut(SESSION_ID) {
        let sealed = dialogs.0.approvals.key_ring().and_then(|keys| keys.seal(sender, id.as_bytes()));
        *id = header(sealed.ok().map(String::into_bytes));
    }
}

/// With no id, one that rmcp has no session for.
fn header(id: Option<Vec<u8>>) -> HeaderValue {
    id.and_then(|id| HeaderValue::try_from(id).ok()).unwrap_or(HeaderValue::from_static("unknown"))
}
