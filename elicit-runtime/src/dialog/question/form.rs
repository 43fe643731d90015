//! Forms and confirmations: in the client, in plain shape, or else on a page.

use once_cell::sync::Lazy;
use serde_json::{Value, json};

use super::shape::{self, Reshaping};
use super::{ATTEMPTS, message};
use crate::dialog::ask::Ask;
use crate::dialog::delivery::{Prompt, Reach};
use crate::dialog::digest::{self, Hasher};
use crate::dialog::halt::{Halt, Unsupported};
use crate::dialog::journal::{Answer, EntryKind, Stop};
use crate::dialog::records::{GO_AHEAD, MESSAGE, PLEASE_FILL_IN};
use crate::dialog::run::Run;
use crate::form::{Fault, Field, Form, FormError, Invalid};
use crate::language::Words;
use crate::protocol::{Request, Revision};
use crate::staging::{self, Fields, MAX_ACTION_BYTES};

/// A required choice with no default: clients accept empty forms by themselves, and mishandle a lone checkbox.
static CONFIRMATION: Lazy<Result<Form, FormError>> =
    Lazy::new(|| Form::new([Field::select("confirm", ["no", "yes"]).titled("Go ahead?")]));

/// What stands for every confirmation in a digest, however it is shown.
static CONFIRMATION_IN_DIGESTS: Lazy<Result<Form, FormError>> =
    Lazy::new(|| Form::new([Field::select("confirm", [("no", "No"), ("yes", "Yes")]).titled("Go ahead?")]));

/// The ways to ask a form, in the order that they are tried.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Presentation {
    Client,
    PlainShape,
    Page,
}

impl Ask {
    pub(in crate::dialog) async fn ask_confirmation(&self, key: &str, message: &str) -> Result<(), Halt> {
        let form = CONFIRMATION.as_ref().map_err(Clone::clone)?;
        let digest = || digest::of_form(CONFIRMATION_IN_DIGESTS.as_ref().map_err(Clone::clone)?);
        match self.ask(key, EntryKind::Confirmation, message, form, digest).await? {
            Some(answer) if answer.get("confirm").is_none_or(|choice| choice != "yes") => Err(Halt::Declined),
            _ => Ok(()),
        }
    }

    pub(in crate::dialog) async fn ask_form<T>(
        &self,
        key: &str,
        message: &str,
        form: &Form<T>,
    ) -> Result<T, Halt> {
        self.ask(key, EntryKind::Form, message, form, || digest::of_form(form)).await?.ok_or(Halt::Cancelled)
    }

    /// Gives `None` for a confirmation that was approved on a page.
    async fn ask<T>(
        &self,
        key: &str,
        kind: EntryKind,
        message: &str,
        form: &Form<T>,
        schema: impl FnOnce() -> Result<digest::Digest, FormError>,
    ) -> Result<Option<T>, Halt> {
        form.check_schema(Revision::V2026_07_28)?;
        let digest = || Ok(Hasher::new("elicit form v1").bytes(message).bytes(schema()?).finish());
        let mut question = self.begin(key, kind, digest)?;
        let (mut least, mut attempts, mut invalid) = (Presentation::Client, 0, None::<Invalid>);
        loop {
            let shown = form.filled(&question.filled);
            let prompt = |reach| match self.run.presentation(&shown, reach, least)? {
                Presentation::Page => self.run.on_a_page(kind, message, &shown, invalid.as_ref()),
                way => {
                    let shape = Reshaping {
                        plain: way == Presentation::PlainShape,
                        oldest: reach.is_oldest(),
                        words: &self.run.words,
                    };
                    self.run.in_the_client(kind, message, &shown, invalid.as_ref(), shape)
                }
            };
            let read = match question.attempt(prompt).await? {
                Answer::Unshown => {
                    least = Presentation::Page;
                    continue;
                }
                // A client that cannot draw a field asks only yes or no, so the person has not seen the form.
                Answer::Content(content)
                    if least == Presentation::Client
                        && content == json!({})
                        && shape::is_hard_to_draw(&shown) =>
                {
                    least = Presentation::PlainShape;
                    continue;
                }
                Answer::Content(content) => {
                    let content = shape::read(&shown, content);
                    shown.read_content(&content).inspect_err(|refused| {
                        let result =
                            Value::from_iter([("action", "accept".into()), ("content", content.clone())]);
                        shown.keep_valid(&result.to_string(), refused, &mut question.filled);
                    })
                }
                Answer::Approved { .. } if kind == EntryKind::Confirmation => return Ok(None),
                Answer::Approved { record, sealed } => self.run.read_submission(&shown, &record, sealed)?,
                _ => Err(Fault::Missing.into()),
            };
            attempts += 1;
            match read {
                Ok(value) => return Ok(Some(value)),
                Err(refused) if refused.fault() == Some(Fault::UnknownField) => {
                    return Err(Stop::malformed(refused).into());
                }
                Err(refused) if attempts >= ATTEMPTS => return Err(Halt::Invalid(refused)),
                // The person has nothing to correct.
                Err(refused) if refused.fault() == Some(Fault::Missing) => {}
                Err(refused) => invalid = Some(refused),
            }
        }
    }
}

impl Run {
    pub(in crate::dialog) fn can_ask<T>(&self, form: &Form<T>, reach: Reach) -> bool {
        form.check_schema(Revision::V2026_07_28).is_ok()
            && self.presentation(form, reach, Presentation::Client).is_ok()
    }

    /// The first way that is open, from `least` on.
    fn presentation<T>(
        &self,
        form: &Form<T>,
        reach: Reach,
        least: Presentation,
    ) -> Result<Presentation, Halt> {
        let is_open = |way: &Presentation| match way {
            Presentation::Client => {
                reach.capabilities.form && !(reach.is_oldest() && shape::has_multi_select(form))
            }
            Presentation::PlainShape => reach.capabilities.form && shape::has_plain_shape(form),
            Presentation::Page => self.lacks_pages().is_none(),
        };
        let undeclared_on = reach.revision.filter(|_| !reach.capabilities.form);
        let way = [Presentation::Client, Presentation::PlainShape, Presentation::Page]
            .into_iter()
            .filter(|way| *way >= least)
            .find(is_open);
        way.ok_or(Halt::Unsupported(Unsupported { undeclared_on }))
    }

    /// A message that is too long to head the page stands whole among the record's fields.
    fn on_a_page<T>(
        &self,
        kind: EntryKind,
        message: &str,
        form: &Form<T>,
        invalid: Option<&Invalid>,
    ) -> Result<Prompt, Halt> {
        let heads_the_page = (1..=MAX_ACTION_BYTES).contains(&message.len()) && !message.contains('\n');
        let (record, heading, mut fields) = match kind {
            EntryKind::Confirmation => (staging::Kind::Approval, GO_AHEAD, json!({})),
            _ => (
                staging::Kind::Page,
                PLEASE_FILL_IN,
                serde_json::from_str(&form.to_text(self.corrections(form, invalid))?)?,
            ),
        };
        if !heads_the_page {
            fields[MESSAGE] = message.into();
        }
        self.page(record, if heads_the_page { message } else { heading }, Fields::new(&fields)?)
    }

    fn in_the_client<T>(
        &self,
        kind: EntryKind,
        message: &str,
        form: &Form<T>,
        invalid: Option<&Invalid>,
        shape: Reshaping<'_>,
    ) -> Result<Prompt, Halt> {
        let words = shape.words;
        let mut message = words.phrase(message).to_owned();
        if let Some(problems) = self.corrections(form, invalid) {
            let correction = match kind {
                EntryKind::Confirmation => words.say("yes-or-no"),
                _ => words.with("please-correct", "problems", problems),
            };
            // A right-to-left language puts these marks around each name, and they would be spelled out below.
            message = format!("{message}\n\n{}", correction.replace(['\u{2068}', '\u{2069}'], ""));
        }
        let shown = match kind {
            EntryKind::Confirmation => confirmation(form, words)?,
            _ => shape.of(&words.translate(form))?,
        };
        Ok(Prompt::Form(Request::form(message::visible(&message), shown)?))
    }

    pub(super) fn corrections<T>(&self, form: &Form<T>, invalid: Option<&Invalid>) -> Option<String> {
        invalid.map(|invalid| self.words.corrections(form.fields(), invalid))
    }
}

/// A plain `enum` in any language, whose values need `enumNames` in all but English.
fn confirmation<T>(english: &Form<T>, words: &Words) -> Result<Form<()>, FormError> {
    let [title, no, yes] = ["go-ahead", "no", "yes"].map(|name| words.say(name));
    if [&title, &no, &yes] == ["Go ahead?", "No", "Yes"] {
        return Ok(english.clone().erased());
    }
    let form = Form::new([Field::select("confirm", [("no", no), ("yes", yes)]).titled(title)])?;
    Reshaping { plain: true, oldest: false, words }.of(&form)
}
