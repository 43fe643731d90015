//! What a handler returns, and how a call ends.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::halt::Halt;
use crate::protocol::{Request, WireError};

/// What a handler returns.
pub trait Output: Any + Send {
    /// How a call ends that a halt has stopped.
    fn halted(halt: Halt) -> Self
    where
        Self: Sized;

    /// Whether this tells of an error.
    fn is_error(&self) -> bool;

    /// Whether the work goes on beyond this dialog, as in a round of the handler's own.
    fn is_unfinished(&self) -> bool {
        false
    }

    /// Adds a paragraph for the model to an error.
    fn remark(&mut self, text: String);

    /// Adds a note for the model to a result of any kind. By default, it is a [`remark`](Self::remark).
    fn annotate(&mut self, text: String) {
        self.remark(text);
    }

    /// This as text, to be kept for a retry.
    fn write(&self) -> Option<String>;

    /// Reads what [`write`](Self::write) gave.
    fn read(text: &str) -> Option<Self>
    where
        Self: Sized;
}

/// How a call ends.
#[expect(missing_debug_implementations, reason = "it holds answers")]
pub enum Outcome<T> {
    /// The dialog is over.
    Done {
        /// What the handler returned.
        output: T,
        /// Whether it asked anything. If so, its output must not be cached.
        asked: bool,
    },
    /// Reply with `input_required`.
    InputRequired {
        /// The `inputRequests`, whose keys sort in the order asked. There may be none.
        requests: Vec<(String, Request<()>)>,
        /// The `requestState`.
        state: String,
    },
    /// Reply with an error that the model reads. The dialog goes on when it calls again.
    CallAgain(CallAgain),
}

/// Tells the model that a call is not finished.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_debug_implementations, reason = "it holds links")]
pub struct CallAgain {
    /// What the model reads.
    pub text: String,
    /// The key and the link of each question that waits on a page.
    pub links: Vec<(String, String)>,
}

/// How a call ends, without the type of its output. So all of this module is compiled once, and not for each server.
pub(super) type Served = Result<Outcome<Box<dyn Output>>, WireError>;

/// The functions of [`Output`] that need its type.
#[derive(Clone, Copy)]
pub(super) struct OutputType {
    pub halted: fn(Halt) -> Box<dyn Output>,
    pub read: fn(&str) -> Option<Box<dyn Output>>,
}

impl OutputType {
    pub(super) fn of<T: Output>() -> Self {
        Self { halted: |halt| Box::new(T::halted(halt)), read: |text| Some(Box::new(T::read(text)?)) }
    }

    pub(super) fn stop_call(self, halt: impl Into<Halt>) -> Outcome<Box<dyn Output>> {
        Outcome::Done { output: (self.halted)(halt.into()), asked: true }
    }
}

impl Outcome<Box<dyn Output>> {
    /// Gives the output its type back. One dialog has only one type, unless two adapters name their servers alike.
    pub(super) fn typed<T: Output>(self) -> Option<Outcome<T>> {
        Some(match self {
            Self::Done { output, asked } => {
                Outcome::Done { output: *(output as Box<dyn Any>).downcast().ok()?, asked }
            }
            Self::InputRequired { requests, state } => Outcome::InputRequired { requests, state },
            Self::CallAgain(call_again) => Outcome::CallAgain(call_again),
        })
    }
}
