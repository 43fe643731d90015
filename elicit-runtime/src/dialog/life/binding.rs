//! What ties a dialog to its call. The digests are part of the stored formats.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::dialog::adapter::Call;
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::settings::{Dialogs, Identity};

fn of_caller(purpose: &str, caller: Option<&Identity>) -> Hasher {
    Hasher::new(purpose)
        .optional(caller.map(|identity| identity.principal.digest().as_bytes()))
        .optional(caller.and_then(|identity| identity.oauth_client.as_ref()))
}

/// Who the caller is to an adapter, and to those around it.
pub(super) fn of_callers(caller: Option<&Identity>, outer: Option<Digest>) -> Digest {
    of_caller("elicit callers v1", caller).optional(outer).finish()
}

/// Also gives about how many bytes the arguments have.
pub(super) fn of_call(dialogs: &Dialogs, call: &Call<'_>, callers: Option<&Digest>) -> (Digest, usize) {
    let hasher = Hasher::new("elicit call v2").optional(callers).bytes(dialogs.0.salt.to_le_bytes());
    let mut hasher = hasher.bytes(call.method).bytes(call.target).object(call.arguments);
    let weight = hasher.length();
    // The instances of a fleet may be different programs.
    if !dialogs.restarts() {
        hasher = hasher.bytes(call.server).optional(of_address(call));
    }
    (hasher.finish(), weight)
}

/// One process may serve a type of server at several addresses, as one for each tenant.
pub(super) fn of_address(call: &Call<'_>) -> Option<Digest> {
    let (request, hasher) = (call.http?, Hasher::new("elicit address v1"));
    Some(hasher.optional(request.headers.get(http::header::HOST)).bytes(request.uri.path()).finish())
}

pub(super) fn in_version_1(call: &Call<'_>, caller: Option<&Identity>) -> Digest {
    of_caller("elicit call v1", caller).bytes(call.method).bytes(call.target).object(call.arguments).finish()
}

/// Names a tool within this process. Two that collide only cost a look in the store.
pub(super) fn of_tool(call: &Call<'_>) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one((call.server, call.method, call.target))
}
