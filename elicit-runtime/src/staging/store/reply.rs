use std::{fmt, future::ready, pin::Pin};

use super::StoreError;

type Boxed<'a, T> = Pin<Box<dyn Future<Output = Result<T, StoreError>> + Send + 'a>>;

/// A store's result, now or later. One that is there at once costs no allocation and no timer.
#[must_use = "a reply does nothing until it is awaited"]
pub enum Reply<'a, T> {
    /// The result.
    Now(Result<T, StoreError>),
    /// The work that gives it. It is dropped if it takes longer than the store timeout.
    Later(Boxed<'a, T>),
}

impl<'a, T> Reply<'a, T> {
    /// Wraps an `async` block.
    pub fn later(work: impl Future<Output = Result<T, StoreError>> + Send + 'a) -> Self {
        Self::Later(Box::pin(work))
    }
}

impl<'a, T: Send + 'a> IntoFuture for Reply<'a, T> {
    type Output = Result<T, StoreError>;
    type IntoFuture = Boxed<'a, T>;

    fn into_future(self) -> Self::IntoFuture {
        match self {
            Self::Now(result) => Box::pin(ready(result)),
            Self::Later(work) => work,
        }
    }
}

impl<T> fmt::Debug for Reply<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reply").finish_non_exhaustive()
    }
}
