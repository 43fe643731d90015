//! Who has called what. Two calls are identical if they have the same binding and the same server.

use std::sync::Arc;

use http::request::Parts;
use once_cell::sync::Lazy;
use serde_json::{Map, Value};

use super::core::ClientSupport;
use super::settings::{Callers, Identity, Settings, of_caller};
use crate::digest::{Digest, Hasher};
use crate::protocol::WireError;
use crate::staging::Principal;

#[derive(Clone)]
pub(crate) struct Origin {
    pub settings: Arc<Settings>,
    /// `None` is an anonymous caller.
    pub caller: Option<Identity>,
    /// Why this adapter, or one around it, refuses the caller, if one does.
    pub caller_refusal: Option<WireError>,
    /// Whether a later call could be known to come from the same caller.
    pub knows_caller: bool,
    /// Most calls ask nothing, and never need these.
    pub digests: Arc<Lazy<Digests, Box<dyn FnOnce() -> Digests + Send>>>,
    /// The host and path of a call over HTTP.
    #[cfg_attr(not(feature = "rmcp"), expect(dead_code, reason = "only a guard reads it"))]
    pub address: Option<Digest>,
    pub target: String,
    /// About how much memory the arguments take.
    pub weight: usize,
    /// The languages that the host says the caller reads.
    pub language: Option<String>,
    pub support: ClientSupport,
    /// How many adapters are around this one.
    pub depth: u8,
    /// Why this call cannot ask, if it cannot. That troubles only a handler that would.
    pub refusal: Option<WireError>,
    /// The call has responses, but no state to give them a question.
    pub has_stray_responses: bool,
    pub supervision: Option<Supervision>,
}

/// These are part of the stored formats.
pub(crate) struct Digests {
    /// Who the caller is to this adapter and to those around it, unless one of them refuses the caller.
    pub callers: Option<Digest>,
    /// The callers, the method, the target and the arguments.
    pub binding: Digest,
    pub server: Digest,
}

/// The hook of a layer that stands between each call and a tool that knows nothing of dialogs, as a guard does.
#[derive(Clone)]
#[cfg_attr(not(feature = "rmcp"), allow(dead_code))]
pub(crate) struct Supervision {
    /// A suspended dialog is stopped by a call that is supervised more strictly than its first.
    pub strictness: u8,
    /// What the model is then told.
    pub why: String,
}

impl Origin {
    pub(crate) fn principal(&self) -> Option<&Principal> {
        self.caller.as_ref().map(|caller| &caller.principal)
    }

    /// Whose budget a dialog counts against. A server that has one caller, or cannot tell them apart, has only a total.
    pub(super) fn budget_holder(&self) -> Option<&Principal> {
        self.principal().filter(|_| matches!(self.settings.callers, Callers::Authenticated(_)))
    }

    /// Whether the call could take over the dialog of an identical one.
    pub(super) fn may_take_over(&self) -> bool {
        self.refusal.is_none() && self.knows_caller
    }
}

/// Gives what makes a call's digests. `callers` is the caller and the digest of the adapter around, unless either refuses.
pub(super) fn digests(
    callers: Option<(Option<Identity>, Option<Digest>)>,
    call: Hasher,
    server: Hasher,
) -> Box<dyn FnOnce() -> Digests + Send> {
    Box::new(move || {
        let callers = callers
            .map(|(caller, outer)| of_caller("elicit callers v1", caller.as_ref()).optional(outer).finish());
        let binding = Hasher::new("elicit call v2").optional(callers).finish_with(&call);
        Digests { callers, binding, server: server.finish() }
    })
}

/// What is called, and with what.
pub(super) fn call(
    settings: &Settings,
    method: &str,
    target: &str,
    arguments: Option<&Map<String, Value>>,
) -> Hasher {
    Hasher::with_room().bytes(settings.salt.to_le_bytes()).bytes(method).bytes(target).object(arguments)
}

pub(super) fn address(request: &Parts) -> Digest {
    let host = request.headers.get(http::header::HOST);
    Hasher::new("elicit address v1").optional(host).bytes(request.uri.path()).finish()
}

/// One program may be many servers: one for each address that it serves, or for each command line that starts it.
pub(super) fn server(settings: &Settings, kind: &str, address: Option<Digest>) -> Hasher {
    static COMMAND_LINE: Lazy<Digest> = Lazy::new(|| {
        let arguments = std::env::args_os().skip(1);
        arguments
            .fold(Hasher::new("elicit command v1"), |hasher, it| hasher.bytes(it.as_encoded_bytes()))
            .finish()
    });
    let hasher = Hasher::new("elicit server v1");
    match &settings.server_name {
        Some(name) => hasher.bytes(name),
        None => hasher.bytes(kind).bytes(address.unwrap_or_else(|| *COMMAND_LINE)),
    }
}

pub(super) fn weight_of_members(members: &Map<String, Value>) -> usize {
    members.iter().map(|(key, value)| 2 * size_of::<String>() + key.len() + weight(value)).sum()
}

/// About how much memory a value takes. A list of small numbers takes far more than its text.
pub(super) fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(weight).sum(),
            Value::Object(members) => weight_of_members(members),
            _ => 0,
        }
}
