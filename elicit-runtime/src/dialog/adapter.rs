//! What an SDK's adapter works with. Users of an adapter need none of it.
//!
//! For each call that may ask, make a [`Call`], pass it to [`Dialogs::serve`](super::Dialogs::serve), and
//! [`run`](Serving::run) the handler.

pub use futures_util::future::BoxFuture;
pub use tokio_util::sync::CancellationToken;

pub use super::client::{Client, NoResult};
pub use super::handler::Offer;
pub use super::output::{CallAgain, Outcome, Output};
pub use super::serving::{Call, Serving};
