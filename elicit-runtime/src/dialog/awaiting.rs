//! Finds out which questions a handler awaits.
//!
//! A question's future can exist without being awaited, as the pinned loser of a `select!` does. So whenever the
//! handler is pending, all of its questions are woken and it is polled again. Those that are polled then are awaited.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Context, Poll, Waker};

use futures_util::task::AtomicWaker;

use super::core::Answer;
use super::halt::Halt;
use crate::staging::lock;

/// How often a handler that wakes itself is polled before its questions count as settled all the same.
const SELF_WAKES: usize = 8;

/// The futures of one handler that wait for the owner, and the handler's waker.
#[derive(Default)]
pub(super) struct Waiters {
    list: Mutex<WaiterList>,
    task: AtomicWaker,
    is_woken: AtomicBool,
    /// The wakes of a probe do not need the task to be polled again.
    is_polling: AtomicBool,
}

#[derive(Default)]
struct WaiterList {
    /// In the order asked.
    waiters: Vec<Waiter>,
    has_changed: bool,
}

struct Waiter {
    key: String,
    /// This is set if the future has been polled since the last probe.
    waker: Option<Waker>,
    answer: Option<Result<Answer, Halt>>,
}

/// The side of a question's future.
impl Waiters {
    pub(super) fn enter(&self, key: &str) {
        let mut list = lock(&self.list);
        list.waiters.push(Waiter { key: key.to_owned(), waker: None, answer: None });
        list.has_changed = true;
    }

    pub(super) fn poll_answer(&self, key: &str, context: &Context<'_>) -> Poll<Result<Answer, Halt>> {
        let mut list = lock(&self.list);
        let Some(waiter) = list.waiters.iter_mut().find(|waiter| waiter.key == key) else {
            return Poll::Pending;
        };
        waiter.waker = Some(context.waker().clone());
        waiter.answer.take().map_or(Poll::Pending, Poll::Ready)
    }

    /// Gives the answer that was released and not read, if there is one.
    pub(super) fn leave(&self, key: &str) -> Option<Answer> {
        let mut list = lock(&self.list);
        let at = list.waiters.iter().position(|waiter| waiter.key == key)?;
        list.has_changed = true;
        list.waiters.remove(at).answer?.ok()
    }
}

/// The owner's side.
impl Waiters {
    pub(super) fn wake_handler(&self) {
        self.is_woken.store(true, SeqCst);
        if !self.is_polling.load(SeqCst) {
            self.task.wake();
        }
    }

    pub(super) fn is_woken(&self) -> bool {
        self.is_woken.load(SeqCst)
    }

    pub(super) fn poll_woken(&self, context: &Context<'_>) -> Poll<()> {
        self.task.register(context.waker());
        if self.is_woken() { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Polls the handler until it has ended, or until it is known what it awaits.
    pub(super) fn settle<T>(&self, mut poll: impl FnMut() -> Poll<T>) -> Option<T> {
        self.is_polling.store(true, SeqCst);
        // How often the handler has been polled since its questions were last woken.
        let mut polls = None;
        let ended = loop {
            self.is_woken.store(false, SeqCst);
            if let Poll::Ready(ended) = poll() {
                break Some(ended);
            }
            let mut list = lock(&self.list);
            match (std::mem::take(&mut list.has_changed), polls) {
                _ if list.waiters.is_empty() => break None,
                (false, Some(done)) if done < SELF_WAKES && self.is_woken() => polls = Some(done + 1),
                (false, Some(_)) => break None,
                _ => {
                    polls = Some(0);
                    list.waiters.iter_mut().filter_map(|waiter| waiter.waker.take()).for_each(Waker::wake);
                }
            }
        };
        self.is_polling.store(false, SeqCst);
        ended
    }

    /// The keys that the handler awaits, in the order asked.
    pub(super) fn awaited(&self) -> Vec<String> {
        let list = lock(&self.list);
        list.waiters.iter().filter(|waiter| waiter.waker.is_some()).map(|waiter| waiter.key.clone()).collect()
    }

    /// Lets one future go on. The owner polls the handler next, so the task is not woken.
    pub(super) fn release(&self, key: &str, answer: Result<Answer, Halt>) {
        self.is_polling.store(true, SeqCst);
        if let Some(waiter) = lock(&self.list).waiters.iter_mut().find(|waiter| waiter.key == key) {
            waiter.answer = Some(answer);
            waiter.waker.take().into_iter().for_each(Waker::wake);
        }
        self.is_woken.store(true, SeqCst);
    }
}
