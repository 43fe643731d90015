//! The questions that only a page can answer: an approval, a form that may hold secrets, and a visit to a third party.

use std::io;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use super::attempt::{Asker, Question};
use super::schema_cache::digest_of;
use crate::approvals::deciding::open_answer;
use crate::approvals::request::PageRequest;
use crate::approvals::terms::Terms;
use crate::dialog::core::{ATTEMPTS, Answer, Prompt, QuestionKind, Referral};
use crate::dialog::halt::Halt;
use crate::dialog::run::Run;
use crate::digest::Hasher;
use crate::form::{Input, PageForm};
use crate::protocol::link;
use crate::staging::{self, Fields, FieldsError, Kind, MAX_ACTION_BYTES, random};

/// Also gives the id of the record that was approved.
pub(in crate::dialog) async fn ask_approval<T: Serialize + DeserializeOwned>(
    asker: Asker<'_>,
    (key, action): (&str, &str),
    wanted: T,
    terms: Option<Terms>,
    referral: Option<Referral>,
) -> Result<(T, String), Halt> {
    let fields = shown_fields(wanted, asker.run.approvals().store().limits().fields_bytes)?;
    let digest = || {
        // The fields count as the very text that is shown. The caller's own "yes" must never stand for somebody else's.
        let own = Hasher::new("elicit approval v2").bytes(action).bytes(fields.as_json()).finish();
        Ok(if referral.is_some() { Hasher::new("elicit referral v1").bytes(own).finish() } else { own })
    };
    let question = Question::begin(asker, key, QuestionKind::Link, digest)?;
    let request = PageRequest { terms, ..PageRequest::new(Kind::Approval, action, fields.clone()) };
    match question.attempt(on_a_page(asker.run, request, referral)).await? {
        Answer::Approved { record, .. } => Ok((fields.parse()?, record)),
        _ => Err(Halt::Cancelled),
    }
}

pub(in crate::dialog) async fn ask_page<T>(
    asker: Asker<'_>,
    key: &str,
    action: &str,
    form: &PageForm<T>,
) -> Result<T, Halt> {
    let details = form.details.clone().transpose().map_err(Halt::from)?.map(Fields::from_json).transpose()?;
    let (run, form) = (asker.run, form.shown());
    let (fields, code) = form.taken_apart();
    let digest = || {
        let hasher = Hasher::new("elicit page v1").bytes(action).bytes(digest_of(&fields)?);
        Ok(details.iter().fold(hasher, |hasher, details| hasher.bytes(details.as_json())).finish())
    };
    let question = Question::begin(asker, key, QuestionKind::Link, digest)?;
    let (mut corrections, mut attempts) = (None, 0);
    loop {
        let text = Fields::from_json(code.to_text(&fields, corrections, details.as_ref())?)?;
        let request = PageRequest { details: details.clone(), ..PageRequest::new(Kind::Page, action, text) };
        let answer = PageAnswer::open(run, question.attempt(on_a_page(run, request, None)).await?)?;
        attempts += 1;
        match form.read_content(answer.input()) {
            Ok(value) => return Ok(value),
            Err(refused) if attempts >= ATTEMPTS => return Err(Halt::Invalid(refused)),
            Err(refused) => corrections = Some(run.words().corrections(fields.fields(), &refused)),
        }
    }
}

pub(in crate::dialog) async fn ask_visit<T: DeserializeOwned>(
    asker: Asker<'_>,
    key: &str,
    action: &str,
    address: impl Fn(&str) -> String,
) -> Result<T, Halt> {
    let digest =
        || Ok(Hasher::new("elicit visit question v1").bytes(action).bytes(address("state")).finish());
    let question = Question::begin(asker, key, QuestionKind::Link, digest)?;
    let state = hex::encode(random::<32>().map_err(staging::Error::random)?);
    let address = address(&state);
    if link::check(&address, false).is_err() {
        return Err(Halt::misuse(
            "The address of a visit must be an absolute URL with no user name: HTTPS, or HTTP on loopback",
        ));
    }
    let (fields, terms) = (Fields::from_json("{}")?, Some(Terms::Visit { address, state }));
    let prompt =
        on_a_page(asker.run, PageRequest { terms, ..PageRequest::new(Kind::Page, action, fields) }, None);
    Ok(serde_json::from_slice(&PageAnswer::open(asker.run, question.attempt(prompt).await?)?.0)?)
}

pub(super) fn on_a_page(run: &Run, request: PageRequest, referral: Option<Referral>) -> Result<Prompt, Halt> {
    if let Some(why) = run.lacks_pages() {
        return Err(Halt::misuse(why));
    }
    if !(1..=MAX_ACTION_BYTES).contains(&request.action.len()) {
        return Err(staging::Error::InvalidAction.into());
    }
    Ok(Prompt::Page { request: Arc::new(request), referral })
}

/// What was typed into a page. The page has checked it, but may have lacked the form's own code.
pub(super) struct PageAnswer(Zeroizing<Vec<u8>>);

impl PageAnswer {
    pub(super) fn open(run: &Run, answer: Answer) -> Result<Self, Halt> {
        let Answer::Approved { record, sealed } = answer else { return Err(Halt::Cancelled) };
        Ok(Self(open_answer(run.approvals(), &record, &sealed.ok_or(Halt::Expired)?)?))
    }

    pub(super) fn input(&self) -> Input<'_> {
        str::from_utf8(&self.0).unwrap_or_default().into()
    }
}

/// The fields as a page shows them. Nobody is asked to approve what the handler would then read as something else.
fn shown_fields<T: Serialize + DeserializeOwned>(wanted: T, limit: usize) -> Result<Fields, Halt> {
    if !fits(&wanted, limit) {
        return Err(FieldsError::TooLarge { limit }.into());
    }
    let (fields, variant) = (Fields::new(&wanted)?, std::mem::discriminant(&wanted));
    drop(wanted);
    let read: T = fields.parse()?;
    let again = Fields::new(&read)?;
    // A `HashSet` comes back in another order.
    let content = |fields: &Fields| fields.parse().map(|value| Hasher::new("").unordered(&value).finish());
    if variant != std::mem::discriminant(&read) || again != fields && content(&again)? != content(&fields)? {
        return Err(Halt::misuse(
            "The fields of an approval do not read back as they are shown, so nobody was asked. Look at the type's `untagged`, `skip_deserializing` and other serde attributes",
        ));
    }
    Ok(fields)
}

/// Whether a value's JSON has at most this many bytes. No more than that is looked at.
pub(crate) fn fits(value: &impl Serialize, limit: usize) -> bool {
    !serde_json::to_writer(Room(limit), value).is_err_and(|error| error.is_io())
}

/// A writer that keeps nothing, and fails past this many bytes.
struct Room(usize);

impl io::Write for Room {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
