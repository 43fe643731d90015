//! Who a record is for.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Error, digest::Digest};

/// An authenticated person. It keeps only a digest of what it was made from, and a name if it is given one.
#[derive(Clone, Eq)]
pub struct Principal(Digest, Option<Arc<str>>);

impl Principal {
    /// The `subject` that `issuer` vouches for, within `tenant`.
    ///
    /// Pass `""` for the tenant where there are none. An empty issuer or subject is refused.
    pub fn new(
        issuer: impl AsRef<str>,
        tenant: impl AsRef<str>,
        subject: impl AsRef<str>,
    ) -> Result<Self, Error> {
        let (issuer, tenant, subject) = (issuer.as_ref(), tenant.as_ref(), subject.as_ref());
        if issuer.is_empty() || subject.is_empty() {
            return Err(Error::EmptyPrincipal);
        }
        Ok(Self::from_parts([issuer, tenant, subject]))
    }

    /// The local user of a server on stdio. No call of [`Principal::new`] gives this principal.
    pub fn local() -> Self {
        Self::from_parts(["", "", "local"])
    }

    fn from_parts(parts: [&str; 3]) -> Self {
        let parts = parts.map(str::as_bytes);
        Self(Digest::of_parts("elicit principal v1", &parts), None)
    }

    /// Adds what other people know this person by, for an approver's page and for your audit trail.
    /// It has no part in who they are: `==` ignores it.
    #[must_use]
    pub fn named(self, name: impl AsRef<str>) -> Self {
        Self(self.0, Some(name.as_ref()).filter(|name| !name.trim().is_empty()).map(Arc::from))
    }

    /// What [`named`](Self::named) was given, unless that was blank.
    pub fn name(&self) -> Option<&str> {
        self.1.as_deref()
    }

    #[cfg(feature = "dialog")]
    pub(crate) fn stored(digest: Digest, name: Option<&str>) -> Self {
        Self(digest, name.map(Arc::from))
    }

    /// Whose share a caller's notes count against. Anonymous callers have one together.
    #[cfg(feature = "dialog")]
    pub(crate) fn or_anonymous(caller: Option<&Self>) -> Self {
        caller.cloned().unwrap_or_else(|| Self([0; 32].into(), None))
    }

    pub(crate) fn digest(&self) -> &Digest {
        &self.0
    }
}

impl PartialEq for Principal {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Hash for Principal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl fmt::Debug for Principal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Principal").finish_non_exhaustive()
    }
}

/// The SHA-256 digest of a principal in hex, which is all that a store learns of it.
pub fn subject_hash(principal: &Principal) -> String {
    principal.digest().to_hex()
}
