use crate::staging::error::{Error, Fault};

/// Why a store did not do as it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The key or the nonce is taken, or the note has another version.
    #[error("duplicate key")]
    Duplicate,
    /// The principal has [`Limits::pending_per_principal`](crate::staging::Limits::pending_per_principal)
    /// live pending records, or would go over
    /// [`Limits::bytes_per_principal`](crate::staging::Limits::bytes_per_principal).
    #[error("over quota")]
    Quota,
    /// The write would go over one of the other [`Limits`](crate::staging::Limits).
    #[error("over budget")]
    Full,
    /// The store is not working.
    #[error("store fault")]
    Fault(#[source] Fault),
}

impl StoreError {
    /// Wraps a back end's own error.
    pub fn fault(source: impl Into<Fault>) -> Self {
        Self::Fault(source.into())
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Full => Self::Full,
            StoreError::Quota => Self::Quota,
            StoreError::Fault(source) => Self::Unavailable(source),
            // Random keys do not collide, so the store is at fault.
            StoreError::Duplicate => Self::Unavailable(error.into()),
        }
    }
}
