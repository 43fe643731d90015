//! A request of a round that may have to be sent again. In JSON, it is part of a stored format.

use serde::{Deserialize, Serialize, Serializer, ser};

use crate::form::Form;
use crate::protocol::{Request, Revision};

/// About how many bytes a field, an option or a link takes.
pub(super) const ITEM: usize = 128;

/// One that comes from the store is loaded only if it is sent, since every round reads all that are kept.
#[derive(Clone, Deserialize)]
#[serde(from = "StoredRequest")]
pub(super) enum KeptRequest {
    Live(Request<()>),
    Stored(StoredRequest),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum StoredRequest {
    /// The schema is JSON text, which keeps the order of its fields.
    Form {
        message: String,
        schema: String,
        names: Vec<String>,
    },
    Link {
        message: String,
        url: String,
        id: String,
    },
}

impl KeptRequest {
    pub(super) fn load(self) -> Option<Request<()>> {
        match self {
            Self::Live(request) => Some(request),
            Self::Stored(StoredRequest::Form { message, schema, names }) => {
                let names: Vec<_> = names.iter().map(String::as_str).collect();
                Request::form(message, Form::from_json_not_secret(&schema, &names).ok()?.erased()).ok()
            }
            Self::Stored(StoredRequest::Link { message, url, id }) => {
                Some(Request::url(message, url).ok()?.with_id(id).erased())
            }
        }
    }

    /// About how many bytes it takes.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::Live(request) => {
                let fields = request.as_form().map_or(&[][..], Form::fields);
                let items = 1 + fields.iter().map(|field| 1 + field.options().len()).sum::<usize>();
                request.message().len() + items * ITEM
            }
            Self::Stored(StoredRequest::Form { message, schema, .. }) => ITEM + message.len() + schema.len(),
            Self::Stored(StoredRequest::Link { message, .. }) => ITEM + message.len(),
        }
    }
}

impl From<StoredRequest> for KeptRequest {
    fn from(stored: StoredRequest) -> Self {
        Self::Stored(stored)
    }
}

impl Serialize for KeptRequest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let request = match self {
            Self::Live(request) => request,
            Self::Stored(stored) => return stored.serialize(serializer),
        };
        let (message, text) =
            (request.message().to_owned(), |text: Option<&str>| text.unwrap_or_default().to_owned());
        let stored = match request.as_form() {
            Some(form) => StoredRequest::Form {
                message,
                schema: form.schema(Revision::V2026_07_28).map_err(ser::Error::custom)?.to_string(),
                names: form.fields().iter().map(|field| field.name().to_owned()).collect(),
            },
            None => StoredRequest::Link { message, url: text(request.as_url()), id: text(request.id()) },
        };
        stored.serialize(serializer)
    }
}
