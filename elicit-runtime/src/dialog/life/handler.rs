//! A handler and its output without their types, so that the rest of this folder is compiled once, and not for each
//! kind of call of each server.

use std::any::Any;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::BAD_STATE;
use crate::dialog::adapter::{Offer, Outcome, Output};
use crate::dialog::halt::Halt;
use crate::protocol::WireError;

/// A handler that has yet to be started.
pub(in crate::dialog) struct Handler {
    pub(super) start: Box<dyn FnOnce(Offer) -> BoxFuture<'static, Box<dyn Output>> + Send>,
    pub(super) halted: Halted,
}

/// [`Output::halted`] of the handler's type.
pub(super) type Halted = fn(Halt) -> Box<dyn Output>;

/// What a dialog ends with.
pub(in crate::dialog) enum Returned {
    Now(Box<dyn Output>),
    /// In an earlier call, as [`Output::write`] gave it.
    Earlier(String),
}

impl Handler {
    pub(super) fn new<T, F>(start: impl FnOnce(Offer) -> F + Send + 'static) -> Self
    where
        T: Output,
        F: Future<Output = T> + Send + 'static,
    {
        Self {
            start: Box::new(|offer| start(offer).map(|output| Box::new(output) as _).boxed()),
            halted: |halt| Box::new(T::halted(halt)),
        }
    }
}

impl Outcome<Returned> {
    /// Gives the output its type back.
    pub(super) fn typed<T: Output>(self) -> Result<Outcome<T>, WireError> {
        Ok(match self {
            Self::Done { output, asked } => {
                let output = match output {
                    Returned::Now(output) => (output as Box<dyn Any>).downcast().ok().map(|output| *output),
                    Returned::Earlier(text) => T::read(&text),
                };
                Outcome::Done { output: output.ok_or(BAD_STATE)?, asked }
            }
            Self::InputRequired { requests, state } => Outcome::InputRequired { requests, state },
            Self::CallAgain(call_again) => Outcome::CallAgain(call_again),
        })
    }
}
