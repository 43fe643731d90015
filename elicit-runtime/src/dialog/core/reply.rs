//! What a call ends with.

use serde::{Deserialize, Serialize, Serializer, ser};

use crate::form::Form;
use crate::protocol::{Request, Revision};

/// About how many bytes a field, an option or a link takes.
const ITEM: usize = 128;

pub(crate) type Secret = [u8; 16];

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Reply {
    /// The client is to retry in this turn, with its answers to these requests.
    Round {
        requests: Vec<(String, Outgoing)>,
        #[serde(with = "crate::digest::as_hex")]
        turn: Secret,
    },
    /// The model is to call again. These questions wait on pages.
    CallAgain(Vec<(String, PageLink)>),
    /// The dialog's output, which may be that of an earlier request.
    Ended(Option<Earlier>),
    /// A later, identical call has taken over.
    Superseded,
    /// The call has gone, so nobody hears this.
    Lost,
    UnknownState,
    /// This is not the call's dialog. It is to look for another, or to begin one.
    Elsewhere,
}

/// Says that a request had ended before the call that hears of it arrived.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Earlier {
    pub ended_ms: Option<u64>,
}

/// A refusal on a page that the model should know more of than its halt says.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Refusal {
    pub action: String,
    pub is_by_approver: bool,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PageLink {
    pub record: String,
    pub action: String,
    /// Somebody other than the caller decides.
    pub is_for_others: bool,
    /// How much time the page had left, in a reply that tells the model so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open_for_ms: Option<u64>,
}

/// A question on its way to the client.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Outgoing {
    Link(PageLink),
    /// A form that has come from the store. It is loaded only if it is sent, which few are.
    StoredForm(StoredForm),
    #[serde(rename(serialize = "StoredForm"), skip_deserializing, serialize_with = "store_form")]
    Form(Request<()>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredForm {
    message: String,
    /// As JSON text, which keeps the order of its fields.
    schema: String,
    names: Vec<String>,
}

fn store_form<S: Serializer>(request: &Request<()>, serializer: S) -> Result<S::Ok, S::Error> {
    let form = request.as_form().ok_or_else(|| ser::Error::custom("not a form"))?;
    let stored = StoredForm {
        message: request.message().to_owned(),
        schema: form.schema(Revision::V2026_07_28).map_err(ser::Error::custom)?.to_string(),
        names: form.fields().iter().map(|field| field.name().to_owned()).collect(),
    };
    stored.serialize(serializer)
}

impl StoredForm {
    pub(crate) fn load(self) -> Option<Request<()>> {
        let names: Vec<_> = self.names.iter().map(String::as_str).collect();
        Request::form(self.message, Form::from_json_not_secret(&self.schema, &names).ok()?.erased()).ok()
    }
}

impl Reply {
    /// About how many bytes it takes to keep.
    pub(super) fn weight(&self) -> usize {
        let of_request = |(key, request): &(String, Outgoing)| match request {
            Outgoing::Link(link) => key.len() + link.action.len() + ITEM,
            Outgoing::StoredForm(form) => key.len() + form.message.len() + form.schema.len(),
            Outgoing::Form(request) => {
                let fields = request.as_form().map_or(&[][..], Form::fields).iter();
                key.len()
                    + request.message().len()
                    + fields.map(|field| (1 + field.options().len()) * ITEM).sum::<usize>()
            }
        };
        ITEM + match self {
            Self::Round { requests, .. } => requests.iter().map(of_request).sum(),
            Self::CallAgain(links) => links.len() * 2 * ITEM,
            _ => 0,
        }
    }
}
