//! Who a record is for.

use std::fmt;

use super::{Error, store::Digest};

/// An authenticated person. It keeps only a digest of what it was made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Principal(Digest);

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
        Self(Digest::of_parts("elicit principal v1", &parts))
    }

    pub(crate) fn digest(&self) -> &Digest {
        &self.0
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
