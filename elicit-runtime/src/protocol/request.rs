//! One `elicitation/create` request, in either mode.

use std::convert::Infallible;
use std::fmt;

use super::capabilities::{Capabilities, Mode};
use super::link::{self, UrlFlaw};
use crate::form::schema::keywords::{Keywords, exactly, parse_schema, string};
use crate::form::{Flaw, Form, FormError, Input, Json, Revision, Values};
use crate::json::Node;

const METHOD: &str = "elicitation/create";

/// A request that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// The form, or the JSON around it, is refused.
    #[error(transparent)]
    Form(#[from] FormError),
    /// The URL is refused.
    #[error(transparent)]
    Url(#[from] UrlFlaw),
    /// The revision has no such request.
    #[error("MCP {0} has no such message")]
    Revision(Revision),
    /// A URL request has no id, which 2025-11-25 needs.
    #[error("MCP 2025-11-25 needs an id for a URL request; call `with_id`")]
    NoId,
}

/// A question for the person: a form whose answer becomes a `T`, or a link.
#[must_use]
pub struct Request<T = Values> {
    message: String,
    pub(super) body: Body<T>,
}

pub(super) enum Body<T> {
    Form(Form<T>),
    Url { url: String, id: Option<String> },
}

impl Request {
    /// Validates someone else's bare request: `{"method": "elicitation/create", "params": ..}`.
    pub fn from_json<'a>(request: impl Into<Input<'a>>) -> Result<Self, RequestError> {
        let mut request = Keywords::of(parse_schema(request.into())?)?;
        request.required("method", exactly(METHOD))?;
        let mut params = Keywords::of(request.required("params", Some)?)?;
        let message = params.required("message", string)?;
        let mode = params.optional("mode", |mode| {
            [Mode::Form, Mode::Url].into_iter().find(|known| mode.as_str() == Some(known.name()))
        })?;
        let (body, other_mode) = if mode == Some(Mode::Url) {
            let url = params.required("url", string)?;
            link::check(&url, false)?;
            (Body::Url { url, id: params.optional("elicitationId", string)? }, "requestedSchema")
        } else {
            (Body::Form(Form::load(params.required("requestedSchema", Some)?, &|_| false)?), "url")
        };
        match params.take(other_mode) {
            Some(_) => Err(FormError::keyword(Flaw::UnsupportedKeyword, other_mode).into()),
            None => Ok(Self { message, body }),
        }
    }
}

impl Request<Infallible> {
    /// Asks the person to open a link: HTTPS, or HTTP on loopback, with no user info.
    ///
    /// Put no secret, personal data or signed-in access in the URL: the client sees it.
    pub fn url(message: impl Into<String>, url: impl Into<String>) -> Result<Self, RequestError> {
        Self::link(message.into(), url.into(), false)
    }

    /// Like [`url`](Self::url), but lets plain HTTP lead anywhere.
    pub fn insecure_url_for_development(
        message: impl Into<String>,
        url: impl Into<String>,
    ) -> Result<Self, RequestError> {
        Self::link(message.into(), url.into(), true)
    }

    fn link(message: String, url: String, any_http: bool) -> Result<Self, RequestError> {
        link::check(&url, any_http)?;
        Ok(Self { message, body: Body::Url { url, id: None } })
    }

    /// Sets the `elicitationId`, which only 2025-11-25 has. Make it unique within your server.
    pub fn with_id(mut self, elicitation_id: impl Into<String>) -> Self {
        if let Body::Url { id, .. } = &mut self.body {
            *id = Some(elicitation_id.into());
        }
        self
    }
}

impl<T> Request<T> {
    /// Asks the person to fill in a form. Fails if a field has not been offered its options.
    pub fn form(message: impl Into<String>, form: Form<T>) -> Result<Self, RequestError> {
        form.check_schema(Revision::V2026_07_28)?;
        Ok(Self { message: message.into(), body: Body::Form(form) })
    }

    /// What the person is told.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether this is a form or a link.
    pub fn mode(&self) -> Mode {
        match self.body {
            Body::Form(_) => Mode::Form,
            Body::Url { .. } => Mode::Url,
        }
    }

    /// The form, in form mode.
    pub fn as_form(&self) -> Option<&Form<T>> {
        if let Body::Form(form) = &self.body { Some(form) } else { None }
    }

    /// The link, in URL mode.
    pub fn as_url(&self) -> Option<&str> {
        if let Body::Url { url, .. } = &self.body { Some(url) } else { None }
    }

    /// The `elicitationId`, in URL mode.
    pub fn id(&self) -> Option<&str> {
        if let Body::Url { id, .. } = &self.body { id.as_deref() } else { None }
    }

    /// Whether a client with these capabilities declared the request's mode.
    pub fn supported_by(&self, capabilities: impl Into<Capabilities>) -> bool {
        capabilities.into().has(self.mode())
    }

    /// The bare request, as it stands in `inputRequests` or inside a JSON-RPC envelope.
    ///
    /// Fails where the revision cannot ask it: 2025-06-18 has no URL mode and no multi-select.
    pub fn to_json(&self, revision: Revision) -> Result<Json, RequestError> {
        Ok(message(METHOD, self.params(revision)?))
    }

    /// The notification that a link's work is done, which only 2025-11-25 has.
    pub fn completion(&self, revision: Revision) -> Result<Json, RequestError> {
        let (Body::Url { id, .. }, Revision::V2025_11_25) = (&self.body, revision) else {
            return Err(RequestError::Revision(revision));
        };
        let id = Node::text(id.clone().ok_or(RequestError::NoId)?);
        Ok(message("notifications/elicitation/complete", Node::object([("elicitationId", Some(id))])))
    }

    /// The same request, for code that only sends it.
    #[cfg(feature = "dialog")]
    pub(crate) fn erased(self) -> Request<()> {
        let body = match self.body {
            Body::Form(form) => Body::Form(form.erased()),
            Body::Url { url, id } => Body::Url { url, id },
        };
        Request { message: self.message, body }
    }

    pub(super) fn params(&self, revision: Revision) -> Result<Node<'static>, RequestError> {
        let (schema, url, id) = match (&self.body, revision) {
            (Body::Form(form), _) => (Some(form.schema(revision)?.0.clone()), None, None),
            (Body::Url { .. }, Revision::V2025_06_18) => return Err(RequestError::Revision(revision)),
            (Body::Url { url, id }, Revision::V2025_11_25) => {
                (None, Some(url), Some(id.as_ref().ok_or(RequestError::NoId)?))
            }
            (Body::Url { url, .. }, Revision::V2026_07_28) => (None, Some(url), None),
        };
        Ok(Node::object([
            ("mode", (revision > Revision::V2025_06_18).then(|| Node::text(self.mode().name()))),
            ("message", Some(Node::text(self.message.clone()))),
            ("requestedSchema", schema),
            ("url", url.cloned().map(Node::text)),
            ("elicitationId", id.cloned().map(Node::text)),
        ]))
    }
}

fn message(method: &'static str, params: Node<'static>) -> Json {
    Json(Node::object([("method", Some(Node::text(method))), ("params", Some(params))]))
}

impl<T> Clone for Request<T> {
    fn clone(&self) -> Self {
        let body = match &self.body {
            Body::Form(form) => Body::Form(form.clone()),
            Body::Url { url, id } => Body::Url { url: url.clone(), id: id.clone() },
        };
        Self { message: self.message.clone(), body }
    }
}

/// Leaves out the message and the link, which may hold earlier answers or a record's id.
impl<T> fmt::Debug for Request<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("mode", &self.mode())
            .field("form", &self.as_form())
            .finish_non_exhaustive()
    }
}
