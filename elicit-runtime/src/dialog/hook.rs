//! Calls the host's code where a fault of its own must let nothing through.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures_util::future::BoxFuture;

use super::halt::Halt;

/// Well within a hold, so that the call is still there to hear that it has failed.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) type Hook<In, Out> = dyn Fn(In) -> BoxFuture<'static, Result<Out, Halt>> + Send + Sync;

/// `None` if `work` fails, hangs or panics. Why goes to the log, and not to the model.
pub(crate) async fn contained<T>(what: &str, work: impl Future<Output = Result<T, Halt>>) -> Option<T> {
    let mut work = pin!(work);
    let caught = poll_fn(|context| {
        catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context)))
            .unwrap_or_else(|_| Poll::Ready(Err("it panicked".into())))
    });
    let result =
        tokio::time::timeout(PATIENCE, caught).await.unwrap_or_else(|_| Err("it took too long".into()));
    result.inspect_err(|error| tracing::error!(%error, "{what} failed")).ok()
}
