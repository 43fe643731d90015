//! The questions that only a page can answer: an approval, and a form that may hold secrets.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use super::{ATTEMPTS, Question};
use crate::dialog::ask::Ask;
use crate::dialog::delivery::Prompt;
use crate::dialog::digest::{self, Hasher};
use crate::dialog::halt::Halt;
use crate::dialog::journal::{Answer, EntryKind};
use crate::dialog::run::Run;
use crate::dialog::settings::Pages;
use crate::dialog::stored_form::FormCode;
use crate::dialog::teams::Rider;
use crate::form::{Form, Input, PageForm};
use crate::staging::{self, Fields, FieldsError, MAX_ACTION_BYTES, Principal};

impl Ask {
    /// Also gives the id of the record that was approved.
    pub(in crate::dialog) async fn ask_approval<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        action: &str,
        wanted: T,
        rider: Option<Rider>,
    ) -> Result<(T, String), Halt> {
        let fields = shown_fields(wanted, self.run.dialogs.store().limits().fields_bytes)?;
        let is_for_others = rider.as_ref().is_some_and(|rider| rider.referred.is_some());
        let digest = || {
            let own = digest::of_approval(action, &fields);
            // The caller's own "yes" must never stand for somebody else's.
            Ok(if is_for_others { Hasher::new("elicit referral v1").bytes(own).finish() } else { own })
        };
        let question = self.begin(key, EntryKind::Link, digest)?;
        let prompt = |_| Ok(self.run.page(staging::Kind::Approval, action, fields.clone())?.with(rider));
        match question.attempt(prompt).await? {
            Answer::Approved { record, .. } => Ok((fields.parse()?, record)),
            _ => Err(Halt::Cancelled),
        }
    }

    /// Gives the text that the host's own code has submitted for a page.
    pub(in crate::dialog) async fn ask_elsewhere(
        &self,
        key: &str,
        digest: impl FnOnce() -> digest::Digest,
        prompt: impl FnOnce() -> Result<Prompt, Halt>,
    ) -> Result<Zeroizing<Vec<u8>>, Halt> {
        let answer = self.begin(key, EntryKind::Link, || Ok(digest()))?.attempt(|_| prompt()).await?;
        Ok(self.run.page_answer(answer)?.0)
    }

    pub(in crate::dialog) async fn ask_page<T>(
        &self,
        key: &str,
        action: &str,
        form: &PageForm<T>,
    ) -> Result<T, Halt> {
        let form = form.shown();
        let (fields, code) = form.taken_apart();
        let question = self.begin_page(key, action, &fields)?;
        let (mut invalid, mut attempts) = (None, 0);
        loop {
            let corrections = self.run.corrections(&fields, invalid.as_ref());
            let page_answer = question.put_on_a_page(action, &fields, &code, corrections).await?;
            attempts += 1;
            match form.read_content(page_answer.input()) {
                Ok(value) => return Ok(value),
                Err(refused) if attempts >= ATTEMPTS => return Err(Halt::Invalid(refused)),
                Err(refused) => invalid = Some(refused),
            }
        }
    }

    fn begin_page<'a>(&'a self, key: &'a str, action: &str, form: &Form<()>) -> Result<Question<'a>, Halt> {
        let digest =
            || Ok(Hasher::new("elicit page v1").bytes(action).bytes(digest::of_form(form)?).finish());
        self.begin(key, EntryKind::Link, digest)
    }
}

impl Question<'_> {
    async fn put_on_a_page(
        &self,
        action: &str,
        form: &Form<()>,
        code: &FormCode,
        corrections: Option<String>,
    ) -> Result<PageAnswer, Halt> {
        let prompt = |_| {
            self.run.page(staging::Kind::Page, action, Fields::from_json(code.to_text(form, corrections)?)?)
        };
        self.run.page_answer(self.attempt(prompt).await?)
    }
}

/// What was typed into a page. The page has checked it, but may have lacked the form's own code.
pub(super) struct PageAnswer(Zeroizing<Vec<u8>>);

impl PageAnswer {
    pub(super) fn input(&self) -> Input<'_> {
        str::from_utf8(&self.0).unwrap_or_default().into()
    }
}

impl Run {
    /// Why no question of this dialog can be put on a page, if none can.
    pub(in crate::dialog) fn lacks_pages(&self) -> Option<&'static str> {
        if self.principal.is_none() {
            return Some("An anonymous caller cannot approve. Use `Dialogs::authenticated`");
        }
        if matches!(self.dialogs.0.pages, Some(Pages::Local(_))) && self.principal != Some(Principal::local())
        {
            return Some(
                "`Dialogs::local_pages` is for `Dialogs::local_user`. For other callers, mount the pages and call `Dialogs::pages_at`",
            );
        }
        self.dialogs.0.pages.is_none().then_some(
            "This question needs a page. On stdio, call `Dialogs::local_pages`. Otherwise mount the pages, and call `Dialogs::pages_at`",
        )
    }

    pub(in crate::dialog) fn page(
        &self,
        kind: staging::Kind,
        action: &str,
        fields: Fields,
    ) -> Result<Prompt, Halt> {
        if let Some(why) = self.lacks_pages() {
            return Err(Halt::misuse(why));
        }
        if !(1..=MAX_ACTION_BYTES).contains(&action.len()) {
            return Err(staging::Error::InvalidAction.into());
        }
        Ok(Prompt::Page { kind, action: action.to_owned(), fields, rider: None })
    }

    pub(super) fn page_answer(&self, answer: Answer) -> Result<PageAnswer, Halt> {
        let Answer::Approved { record, sealed } = answer else { return Err(Halt::Cancelled) };
        Ok(PageAnswer(self.dialogs.open_answer(&record, &sealed.ok_or(Halt::Expired)?)?))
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
pub(in crate::dialog) fn fits(value: &impl Serialize, limit: usize) -> bool {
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
