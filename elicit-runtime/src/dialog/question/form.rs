//! Forms and confirmations: in the client, in plain shape, or else on a page.

use std::borrow::Cow;

use once_cell::sync::Lazy;
use serde_json::{Value, json};

use super::approval::PageAnswer;
use super::shape::{self, Reshaping};
use super::{ATTEMPTS, Question, message};
use crate::dialog::ask::Ask;
use crate::dialog::delivery::{Prompt, Reach};
use crate::dialog::digest::{self, Hasher};
use crate::dialog::halt::{Halt, Unsupported};
use crate::dialog::journal::{Answer, EntryKind, Stop};
use crate::dialog::records::{GO_AHEAD, MESSAGE, PLEASE_FILL_IN};
use crate::dialog::run::Run;
use crate::dialog::stored_form::FormCode;
use crate::form::{Fault, Field, Form, FormError, Input, Invalid};
use crate::language::Words;
use crate::protocol::{Request, Revision};
use crate::staging::{self, Fields, MAX_ACTION_BYTES};

/// A required choice with no default: clients accept empty forms by themselves, and mishandle a lone checkbox.
static CONFIRMATION: Lazy<Result<Form, FormError>> =
    Lazy::new(|| Form::new([Field::select("confirm", ["no", "yes"]).titled("Go ahead?")]));

/// What stands for every confirmation in a digest, however it is shown.
static CONFIRMATION_IN_DIGESTS: Lazy<Result<Form<()>, FormError>> = Lazy::new(|| {
    Form::new([Field::select("confirm", [("no", "No"), ("yes", "Yes")]).titled("Go ahead?")])
        .map(Form::erased)
});

/// The ways to ask a form, in the order that they are tried.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Presentation {
    Client,
    PlainShape,
    Page,
}

/// A form or a confirmation, through all of its attempts.
struct Asking<'a> {
    question: Question<'a>,
    kind: EntryKind,
    message: &'a str,
    form: Form<()>,
    code: FormCode,
    least: Presentation,
    attempts: u8,
    /// What was wrong with the last answer.
    invalid: Option<Invalid>,
}

/// The content of an accept, which the form has yet to read.
enum Accepted {
    Client(Value),
    Page(PageAnswer),
}

impl Ask {
    pub(in crate::dialog) async fn ask_confirmation(&self, key: &str, message: &str) -> Result<(), Halt> {
        let form = CONFIRMATION.as_ref().map_err(Clone::clone)?;
        let answer = self.ask_form(key, EntryKind::Confirmation, message, form).await?;
        if answer.get("confirm").is_some_and(|choice| choice == "yes") { Ok(()) } else { Err(Halt::Declined) }
    }

    /// This is compiled for each type of form, so it does only what needs the type.
    pub(in crate::dialog) async fn ask_form<T>(
        &self,
        key: &str,
        kind: EntryKind,
        message: &str,
        form: &Form<T>,
    ) -> Result<T, Halt> {
        let mut asking = self.begin_form(key, kind, message, form.taken_apart())?;
        loop {
            let content = asking.content().await?;
            match form.filled(&asking.question.filled).read_content(content.input()) {
                Ok(value) => return Ok(value),
                Err(refused) => asking.refuse(content, refused)?,
            }
        }
    }

    fn begin_form<'a>(
        &'a self,
        key: &'a str,
        kind: EntryKind,
        message: &'a str,
        (form, code): (Form<()>, FormCode),
    ) -> Result<Asking<'a>, Halt> {
        form.check_schema(Revision::V2026_07_28)?;
        let digest = || {
            let schema = match kind {
                EntryKind::Confirmation => CONFIRMATION_IN_DIGESTS.as_ref().map_err(Clone::clone)?,
                _ => &form,
            };
            Ok(Hasher::new("elicit form v1").bytes(message).bytes(digest::of_form(schema)?).finish())
        };
        let question = self.begin(key, kind, digest)?;
        Ok(Asking {
            question,
            kind,
            message,
            form,
            code,
            least: Presentation::Client,
            attempts: 0,
            invalid: None,
        })
    }
}

impl Accepted {
    fn input(&self) -> Input<'_> {
        match self {
            Self::Client(content) => content.into(),
            Self::Page(page_answer) => page_answer.input(),
        }
    }
}

impl Asking<'_> {
    async fn content(&mut self) -> Result<Accepted, Halt> {
        loop {
            let shown = self.form.filled(&self.question.filled);
            match self.question.attempt(|reach| self.prompt(&shown, reach)).await? {
                Answer::Unshown => self.least = Presentation::Page,
                // A client that cannot draw a field asks only yes or no, so the person has not seen the form.
                Answer::Content(Value::Object(content))
                    if self.least == Presentation::Client
                        && content.is_empty()
                        && shape::is_hard_to_draw(&shown) =>
                {
                    self.least = Presentation::PlainShape;
                }
                Answer::Content(content) => return Ok(Accepted::Client(shape::read(&shown, content))),
                // On a page, a confirmation is a button and has no content.
                Answer::Approved { .. } if self.kind == EntryKind::Confirmation => {
                    return Ok(Accepted::Client(json!({ "confirm": "yes" })));
                }
                answer @ Answer::Approved { .. } => {
                    return self.question.run.page_answer(answer).map(Accepted::Page);
                }
                _ => self.count_attempt(Fault::Missing.into())?,
            }
        }
    }

    /// Prepares the next attempt, or halts if there is none.
    fn refuse(&mut self, content: Accepted, refused: Invalid) -> Result<(), Halt> {
        if let Accepted::Client(content) = content {
            let result = Value::from_iter([("action", "accept".into()), ("content", content)]);
            let filled = &mut self.question.filled;
            self.form.filled(filled).keep_valid(&result.to_string(), &refused, filled);
        }
        self.count_attempt(refused)
    }

    fn count_attempt(&mut self, refused: Invalid) -> Result<(), Halt> {
        self.attempts += 1;
        match refused.fault() {
            Some(Fault::UnknownField) => return Err(Stop::malformed(refused).into()),
            _ if self.attempts >= ATTEMPTS => return Err(Halt::Invalid(refused)),
            // The person has nothing to correct.
            Some(Fault::Missing) => {}
            _ => self.invalid = Some(refused),
        }
        Ok(())
    }

    fn prompt(&self, shown: &Form<()>, reach: Reach) -> Result<Prompt, Halt> {
        let run = self.question.run;
        let corrections = run.corrections(shown, self.invalid.as_ref());
        match run.presentation(shown, reach, self.least)? {
            Presentation::Page => self.on_a_page(shown, corrections),
            way => {
                let plain = way == Presentation::PlainShape;
                let shape = Reshaping { plain, oldest: reach.is_oldest(), words: &run.words };
                self.in_the_client(shown, corrections, shape)
            }
        }
    }

    /// A message that is too long to head the page stands whole among the record's fields.
    fn on_a_page(&self, form: &Form<()>, corrections: Option<String>) -> Result<Prompt, Halt> {
        let message = self.message;
        let heads_the_page = (1..=MAX_ACTION_BYTES).contains(&message.len()) && !message.contains('\n');
        let (record, heading, mut fields) = match self.kind {
            EntryKind::Confirmation => (staging::Kind::Approval, GO_AHEAD, json!({})),
            _ => (
                staging::Kind::Page,
                PLEASE_FILL_IN,
                serde_json::from_str(&self.code.to_text(form, corrections)?)?,
            ),
        };
        if !heads_the_page {
            fields[MESSAGE] = message.into();
        }
        self.question.run.page(record, if heads_the_page { message } else { heading }, Fields::new(&fields)?)
    }

    fn in_the_client(
        &self,
        form: &Form<()>,
        corrections: Option<String>,
        shape: Reshaping<'_>,
    ) -> Result<Prompt, Halt> {
        let words = shape.words;
        let mut message = Cow::from(words.phrase(self.message));
        if let Some(problems) = corrections {
            let correction = match self.kind {
                EntryKind::Confirmation => words.say("yes-or-no"),
                _ => words.with("please-correct", "problems", problems),
            };
            // A right-to-left language puts these marks around each name, and they would be spelled out below.
            message = format!("{message}\n\n{}", correction.replace(['\u{2068}', '\u{2069}'], "")).into();
        }
        let shown = match self.kind {
            EntryKind::Confirmation => confirmation(form, words)?,
            _ => shape.of(&words.translate(form))?,
        };
        Ok(Prompt::Form(Request::form(message::visible(&message), shown)?))
    }
}

impl Run {
    pub(in crate::dialog) fn can_ask(&self, form: &Form<()>, reach: Reach) -> bool {
        form.check_schema(Revision::V2026_07_28).is_ok()
            && self.presentation(form, reach, Presentation::Client).is_ok()
    }

    /// The first way that is open, from `least` on.
    fn presentation(&self, form: &Form<()>, reach: Reach, least: Presentation) -> Result<Presentation, Halt> {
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

    pub(super) fn corrections(&self, form: &Form<()>, invalid: Option<&Invalid>) -> Option<String> {
        invalid.map(|invalid| self.words.corrections(form.fields(), invalid))
    }
}

/// A plain `enum` in any language, whose values need `enumNames` in all but English.
fn confirmation(english: &Form<()>, words: &Words) -> Result<Form<()>, FormError> {
    let [title, no, yes] = ["go-ahead", "no", "yes"].map(|name| words.say(name));
    if [&title, &no, &yes] == ["Go ahead?", "No", "Yes"] {
        return Ok(english.clone());
    }
    let form = Form::new([Field::select("confirm", [("no", no), ("yes", yes)]).titled(title)])?;
    Reshaping { plain: true, oldest: false, words }.of(&form.erased())
}
