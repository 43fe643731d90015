//! What came back for a request.

use std::collections::BTreeMap;
use std::fmt;

use once_cell::sync::Lazy;
use serde_json::{Map, Value};

use super::request::{Body, Request};
use crate::form::descriptor::Descriptor;
use crate::form::{Answer, Fault, Form, Input, Invalid};

/// What came back for a request. Only [`Accepted`](Self::Accepted) holds data.
#[derive(Clone, PartialEq)]
#[must_use]
pub enum Response<T> {
    /// The client sent nothing under this key. Ask again.
    Missing,
    /// The form was filled in, and passed every check.
    Accepted(T),
    /// The person agreed to open the link. That says nothing of what they did there.
    Consented,
    /// The person said no.
    Declined,
    /// The person dismissed the question without choosing.
    Cancelled,
    /// The result is malformed, or breaks the form's rules.
    Invalid(Invalid),
}

/// Leaves out what was answered.
impl<T> fmt::Debug for Response<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "Missing",
            Self::Accepted(_) => "Accepted(..)",
            Self::Consented => "Consented",
            Self::Declined => "Declined",
            Self::Cancelled => "Cancelled",
            Self::Invalid(invalid) => return f.debug_tuple("Invalid").field(invalid).finish(),
        })
    }
}

impl<T> Response<T> {
    fn of<A>(answer: Result<Answer<A>, Invalid>, accepted: impl FnOnce(A) -> Self) -> Self {
        match answer {
            Ok(Answer::Accepted(value)) => accepted(value),
            Ok(Answer::Declined) => Self::Declined,
            Ok(Answer::Cancelled) => Self::Cancelled,
            Err(invalid) => Self::Invalid(invalid),
        }
    }

    /// Reads the result of a URL request. Its content must be flat, and is not used.
    pub(crate) fn to_link(result: Input<'_>) -> Self {
        static NO_FIELDS: Lazy<Form> = Lazy::new(|| Form::untyped(Descriptor::new(Vec::new())));
        Self::of(NO_FIELDS.read(result), |_| Self::Consented)
    }
}

/// The `inputResponses` of a retried call, in any of the types that hold them.
pub trait InputResponses {
    /// The result under `key`, if there is one.
    fn result(&self, key: &str) -> Result<Option<&Value>, Fault>;
}

impl InputResponses for Value {
    fn result(&self, key: &str) -> Result<Option<&Value>, Fault> {
        if self.is_object() || self.is_null() { Ok(self.get(key)) } else { Err(Fault::NotAnObject) }
    }
}

impl InputResponses for Map<String, Value> {
    fn result(&self, key: &str) -> Result<Option<&Value>, Fault> {
        Ok(self.get(key))
    }
}

impl InputResponses for BTreeMap<String, Value> {
    fn result(&self, key: &str) -> Result<Option<&Value>, Fault> {
        Ok(self.get(key))
    }
}

impl<R: InputResponses> InputResponses for Option<R> {
    fn result(&self, key: &str) -> Result<Option<&Value>, Fault> {
        self.as_ref().map_or(Ok(None), |responses| responses.result(key))
    }
}

impl<T> Request<T> {
    /// Reads the response under `key`, and ignores the others.
    ///
    /// This proves neither who answered nor that the question was ever asked. Dialogs do both.
    pub fn response(&self, input_responses: &impl InputResponses, key: &str) -> Response<T> {
        match input_responses.result(key) {
            Ok(Some(result)) => self.read(result),
            Ok(None) => Response::Missing,
            Err(fault) => Response::Invalid(fault.into()),
        }
    }

    /// Reads one result: `{"action": .., "content": ..}`.
    pub fn read<'a>(&self, result: impl Into<Input<'a>>) -> Response<T> {
        match &self.body {
            Body::Form(form) => Response::of(form.read(result), Response::Accepted),
            Body::Url { .. } => Response::to_link(result.into()),
        }
    }
}
