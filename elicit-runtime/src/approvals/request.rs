//! Putting a request on a page.

use super::history::History;
use super::listing::{self, Listed};
use super::outcome::{announce, seal_holder};
use super::shared::Approvals;
use super::terms::{COLLECTED_WITHIN, Person, Terms};
use crate::staging::news::Presence;
use crate::staging::{Error, Fields, Kind, Principal, members, millis};

/// A message that cannot head a page stands under this key of its record's fields. The action is then one of the
/// next two, which a page says in its own language.
pub(crate) const MESSAGE: &str = "message";
pub(crate) const GO_AHEAD: &str = "Go ahead?";
pub(crate) const PLEASE_FILL_IN: &str = "Please fill this in";

const PREVIEW_FIELDS: usize = 3;
const PREVIEW_CHARACTERS: usize = 60;

/// What a page is to show.
pub(crate) struct PageRequest {
    pub kind: Kind,
    pub action: String,
    /// An approval's fields, or the description of a form.
    pub fields: Fields,
    /// What a form shows above its inputs. Its description holds this too.
    pub details: Option<Fields>,
    pub terms: Option<Terms>,
}

/// Who makes a request.
pub(crate) struct Requester<'a> {
    pub owner: &'a Principal,
    pub language: Option<String>,
    /// Requests that follow each other have the same.
    pub series: String,
    /// Their process, if the request ends with it.
    pub holder: Option<&'a Presence>,
}

impl PageRequest {
    pub(crate) fn new(kind: Kind, action: impl Into<String>, fields: Fields) -> Self {
        Self { kind, action: action.into(), fields, details: None, terms: None }
    }

    /// The values that the person agrees to, as JSON text.
    pub(crate) fn shown_values(&self) -> Option<&str> {
        if self.kind == Kind::Approval { Some(&self.fields) } else { self.details.as_ref() }
            .map(Fields::as_json)
    }

    /// Stages the request as the record with this id. Gives false if that record was there already.
    ///
    /// The record is written last, so its page never opens without its terms, and a second try does no harm.
    pub(crate) async fn stage(
        &self,
        approvals: &Approvals,
        record: &str,
        Requester { owner, language, series, holder }: &Requester<'_>,
        expires_at_ms: u64,
    ) -> Result<bool, Error> {
        let Self { kind, action, fields, terms, .. } = self;
        let (requester, approvers, collected_within) = match terms {
            Some(Terms::Referral { requester, approvers }) => {
                (Some(requester.clone()), &approvers[..], COLLECTED_WITHIN)
            }
            _ => (None, &[][..], approvals.store().ttl()),
        };
        // If the store is full, this makes room for the rest.
        let history = History {
            approvers: approvers.iter().map(|approver| Person::unnamed(&approver.principal())).collect(),
            language: language.clone(),
            series: Some(series.clone()),
            holder: seal_holder(approvals, *holder),
            ..History::new(action.clone(), owner, expires_at_ms)
        };
        history.begin(approvals, record).await?;
        if let Some(terms) = terms {
            terms.keep(approvals, record, owner, expires_at_ms).await?;
        }
        if cfg!(feature = "pages") {
            let listed = Listed {
                record: record.to_owned(),
                action: history.action,
                expires_at_ms,
                requester,
                preview: self.shown_values().and_then(preview),
                series: history.series,
                scope: terms.as_ref().and_then(Terms::scope).map(str::to_owned),
            };
            listing::add(
                approvals,
                &listed,
                owner,
                approvers,
                expires_at_ms.saturating_add(millis(collected_within)),
            )
            .await;
        }
        let is_new = approvals
            .store()
            .stage_with_id(record, *kind, owner, action, fields.clone(), expires_at_ms)
            .await?;
        announce(approvals, record, owner, approvers);
        Ok(is_new)
    }
}

/// The first few plain values, each cut to one short line.
fn preview(fields: &str) -> Option<String> {
    let members = members(fields).ok()?;
    let plain = members.iter().filter(|(_, value)| !value.get().starts_with(['{', '[']));
    let entries = plain.take(PREVIEW_FIELDS).map(|(key, value)| {
        let entry = format!(
            "{key}: {}",
            serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned())
        );
        let start: String =
            entry.chars().take_while(|letter| *letter != '\n').take(PREVIEW_CHARACTERS).collect();
        if start.len() < entry.len() { start + "…" } else { start }
    });
    Some(entries.collect::<Vec<_>>().join(" · ")).filter(|preview| !preview.is_empty())
}
