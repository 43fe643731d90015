//! Tasks, and one that starts on demand, outlives no owner, and survives the end of a runtime.

use std::pin::Pin;
use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use tokio::{runtime::Handle, task::AbortHandle};

use super::lock;

/// Starts a task on the current runtime, if there is one. It is boxed, so that Tokio's task is compiled once for all of ours.
pub(crate) fn spawn(work: impl Future<Output = ()> + Send + 'static) -> Option<AbortHandle> {
    let work: Pin<Box<dyn Future<Output = ()> + Send>> = Box::pin(work);
    Some(Handle::try_current().ok()?.spawn(work).abort_handle())
}

#[derive(Default)]
pub(crate) struct Background {
    running: Arc<AtomicBool>,
    task: Mutex<Option<AbortHandle>>,
}

impl Background {
    /// Starts the task on the current runtime, unless it is running or there is no runtime.
    pub(crate) fn ensure<F>(&self, start: impl FnOnce() -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        if self.running.load(Ordering::Acquire) || Handle::try_current().is_err() {
            return;
        }
        let mut task = lock(&self.task);
        if self.running.swap(true, Ordering::AcqRel) {
            return;
        }
        let running = Running(Arc::clone(&self.running));
        let work = start();
        *task = spawn(async move {
            let _running = running;
            work.await;
        });
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(task) = lock(&self.task).take() {
            task.abort();
        }
    }
}

/// Clears the flag when the task is dropped, as it is when its runtime shuts down.
struct Running(Arc<AtomicBool>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Release);
    }
}
