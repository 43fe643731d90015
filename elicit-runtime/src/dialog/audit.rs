//! What the host's audit trail is told of each decision.

use std::fmt;

use serde::ser::{Error, Serialize, Serializer};
use serde_json::json;
use serde_json::value::RawValue;

use super::core::{Channel, Verdict};
use crate::staging::{Fields, Principal, subject_hash};

/// One decision, as [`Dialogs::on_decision`](super::Dialogs::on_decision) gets it. It holds nothing that was typed into a form.
///
/// It is serialized with these field names. A principal is written as its `name` and its [`subject_hash`].
#[derive(Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// Names this decision. Should one ever come twice, it has the same id.
    pub id: String,
    /// The dialog's [`Ask::id`](super::Ask::id).
    pub dialog: String,
    /// The tool's or prompt's name, or the resource's URI.
    pub target: String,
    /// The question's key.
    pub key: String,
    /// The caller, unless they are anonymous.
    #[serde(serialize_with = "write_principal")]
    pub asked_by: Option<Principal>,
    /// The OAuth client that they called through, if the host named it.
    pub oauth_client: Option<String>,
    /// The caller, or the one of the [`Approvers`](super::Approvers) who decided.
    #[serde(serialize_with = "write_principal")]
    pub decided_by: Option<Principal>,
    /// The question's message, or the action that headed its page.
    pub message: String,
    /// The fields of an approval, as they were shown.
    #[serde(serialize_with = "write_fields")]
    pub fields: Option<Fields>,
    /// What was decided.
    pub verdict: Verdict,
    /// Why the request was denied, if the person said.
    pub reason: Option<String>,
    /// Where it was decided.
    pub channel: Channel,
    /// When it was decided, in milliseconds since the Unix epoch.
    pub at_ms: u64,
    /// If the person allowed the tool for a while, when that ends.
    pub allowed_until_ms: Option<u64>,
}

#[expect(clippy::ref_option, reason = "serde's signature")]
fn write_principal<S: Serializer>(principal: &Option<Principal>, serializer: S) -> Result<S::Ok, S::Error> {
    let written =
        |principal| json!({ "name": Principal::name(principal), "subject_hash": subject_hash(principal) });
    principal.as_ref().map(written).serialize(serializer)
}

/// The fields keep their order and their digits.
#[expect(clippy::ref_option, reason = "serde's signature")]
fn write_fields<S: Serializer>(fields: &Option<Fields>, serializer: S) -> Result<S::Ok, S::Error> {
    let raw = fields.as_ref().map(|fields| serde_json::from_str::<&RawValue>(fields.as_json()));
    raw.transpose().map_err(Error::custom)?.serialize(serializer)
}

impl fmt::Debug for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decision")
            .field("id", &self.id)
            .field("verdict", &self.verdict)
            .field("channel", &self.channel)
            .finish_non_exhaustive()
    }
}
