//! The JSON-RPC errors of elicitation.

use std::convert::Infallible;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::capabilities::Mode;
use super::request::{Request, RequestError};
use crate::form::{Invalid, Revision};

/// The `error` of a JSON-RPC response. It serializes as one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message} ({code})")]
pub struct WireError {
    /// The JSON-RPC error code.
    pub code: i32,
    /// A fixed text.
    pub message: &'static str,
    /// What the code calls for.
    pub data: Option<Value>,
}

impl WireError {
    pub(crate) const fn invalid_params(message: &'static str) -> Self {
        Self { code: -32602, message, data: None }
    }

    #[cfg(feature = "dialog")]
    pub(crate) const fn internal(message: &'static str) -> Self {
        Self { code: -32603, message, data: None }
    }

    /// The client did not declare a mode that the call needs: -32021 with `requiredCapabilities`.
    /// Only 2026-07-28 has this error.
    pub fn missing_capability(mode: Mode, revision: Revision) -> Result<Self, RequestError> {
        if revision < Revision::V2026_07_28 {
            return Err(RequestError::Revision(revision));
        }
        let data = json!({ "requiredCapabilities": { "elicitation": { mode.name(): {} } } });
        Ok(Self {
            code: -32021,
            message: "This request needs an elicitation capability that the client did not declare",
            data: Some(data),
        })
    }

    /// The call can go on only after these links have been followed: -32042. Only 2025-11-25 has this error.
    pub fn url_required(requests: &[Request<Infallible>], revision: Revision) -> Result<Self, RequestError> {
        if revision != Revision::V2025_11_25 {
            return Err(RequestError::Revision(revision));
        }
        let elicitations =
            requests.iter().map(|request| request.params(revision)).collect::<Result<Vec<_>, _>>()?;
        let data = json!({ "elicitations": elicitations });
        Ok(Self {
            code: -32042,
            message: "This request needs the person to open a link first",
            data: Some(data),
        })
    }
}

/// The same -32602 whatever was wrong, so that it tells the client nothing.
impl From<Invalid> for WireError {
    fn from(_: Invalid) -> Self {
        Self::invalid_params("Invalid elicitation response")
    }
}

impl Serialize for WireError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serializer.serialize_map(None)?;
        error.serialize_entry("code", &self.code)?;
        error.serialize_entry("message", self.message)?;
        if let Some(data) = &self.data {
            error.serialize_entry("data", data)?;
        }
        error.end()
    }
}
