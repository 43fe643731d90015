//! Forms and confirmations: in the client, in plain shape, or else on a page.

use std::borrow::Cow;

use once_cell::sync::Lazy;
use serde_json::{Value, json};

use super::attempt::{Asker, Question};
use super::message;
use super::page::{PageAnswer, on_a_page};
use super::refill::Filled;
use super::schema_cache::digest_of;
use super::shape::{self, Reshaping};
use crate::approvals::request::{GO_AHEAD, MESSAGE, PLEASE_FILL_IN, PageRequest};
use crate::approvals::stored_form::FormCode;
use crate::dialog::core::{ATTEMPTS, Answer, ClientSupport, Prompt, QuestionKind, Stop};
use crate::dialog::halt::{Halt, Unsupported};
use crate::dialog::run::Run;
use crate::digest::Hasher;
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
    kind: QuestionKind,
    message: &'a str,
    form: Form<()>,
    code: FormCode,
    least: Presentation,
    attempts: u8,
    /// How many of those were an accept with no values.
    empty_attempts: u8,
    /// The valid part of the answers so far.
    filled: Filled,
    /// What was wrong with the last answer.
    invalid: Option<Invalid>,
}

/// The content of an accept, which the form has yet to read.
enum Accepted {
    Client(Value),
    Page(PageAnswer),
}

pub(in crate::dialog) async fn ask_confirmation(
    asker: Asker<'_>,
    key: &str,
    message: &str,
) -> Result<(), Halt> {
    let form = CONFIRMATION.as_ref().map_err(Clone::clone)?;
    let answer = ask_form(asker, key, QuestionKind::Confirmation, message, form).await?;
    if answer.get("confirm").is_some_and(|choice| choice == "yes") { Ok(()) } else { Err(Halt::Declined) }
}

/// This is compiled for each type of form, so it does only what needs the type.
pub(in crate::dialog) async fn ask_form<T>(
    asker: Asker<'_>,
    key: &str,
    kind: QuestionKind,
    message: &str,
    form: &Form<T>,
) -> Result<T, Halt> {
    let mut asking = Asking::begin(asker, key, kind, message, form.taken_apart())?;
    loop {
        let content = asking.content().await?;
        match form.filled(&asking.filled).read_content(content.input()) {
            Ok(value) => return Ok(value),
            Err(refused) => asking.refuse(content, refused)?,
        }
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

impl<'a> Asking<'a> {
    fn begin(
        asker: Asker<'a>,
        key: &'a str,
        kind: QuestionKind,
        message: &'a str,
        (form, code): (Form<()>, FormCode),
    ) -> Result<Self, Halt> {
        form.check_schema(Revision::V2026_07_28)?;
        let digest = || {
            let schema = match kind {
                QuestionKind::Confirmation => CONFIRMATION_IN_DIGESTS.as_ref().map_err(Clone::clone)?,
                _ => &form,
            };
            Ok(Hasher::new("elicit form v1").bytes(message).bytes(digest_of(schema)?).finish())
        };
        let question = Question::begin(asker, key, kind, digest)?;
        let (least, (attempts, empty_attempts, filled, invalid)) = (Presentation::Client, Default::default());
        Ok(Self { question, kind, message, form, code, least, attempts, empty_attempts, filled, invalid })
    }

    async fn content(&mut self) -> Result<Accepted, Halt> {
        loop {
            let shown = self.form.filled(&self.filled);
            match self.question.attempt(self.prompt(&shown)).await? {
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
                Answer::Approved { .. } if self.kind == QuestionKind::Confirmation => {
                    return Ok(Accepted::Client(json!({ "confirm": "yes" })));
                }
                answer @ Answer::Approved { .. } => {
                    return PageAnswer::open(self.question.run, answer).map(Accepted::Page);
                }
                _ => self.count_attempt(Fault::Missing.into())?,
            }
        }
    }

    /// Prepares the next attempt, or halts if there is none.
    fn refuse(&mut self, content: Accepted, refused: Invalid) -> Result<(), Halt> {
        if let Accepted::Client(content) = content {
            self.empty_attempts += u8::from(content.as_object().is_some_and(serde_json::Map::is_empty));
            let result = Value::from_iter([("action", "accept".into()), ("content", content)]);
            let filled = &mut self.filled;
            self.form.filled(filled).keep_valid(&result.to_string(), &refused, filled);
        }
        self.count_attempt(refused)
    }

    fn count_attempt(&mut self, refused: Invalid) -> Result<(), Halt> {
        self.attempts += 1;
        match refused.fault() {
            Some(Fault::UnknownField) => return Err(Stop::malformed(refused).into()),
            // A client that never sends a value may be unable to draw the form, so the person gets a page.
            _ if self.empty_attempts >= ATTEMPTS && self.question.run.lacks_pages().is_none() => {
                (self.least, self.attempts, self.empty_attempts, self.invalid) =
                    (Presentation::Page, 0, 0, None)
            }
            _ if self.attempts >= ATTEMPTS => return Err(Halt::Invalid(refused)),
            // The person has nothing to correct.
            Some(Fault::Missing) => {}
            _ => self.invalid = Some(refused),
        }
        Ok(())
    }

    fn prompt(&self, shown: &Form<()>) -> Result<Prompt, Halt> {
        let (run, support) = (self.question.run, self.question.run.support());
        let corrections =
            self.invalid.as_ref().map(|invalid| run.words().corrections(shown.fields(), invalid));
        match presentation(run, shown, support, self.least)? {
            Presentation::Page => self.on_a_page(shown, corrections),
            way => {
                let plain = way == Presentation::PlainShape;
                let shape = Reshaping { plain, oldest: support.is_oldest(), words: run.words() };
                self.in_the_client(shown, corrections, shape)
            }
        }
    }

    /// A message that is too long to head the page stands whole among the record's fields.
    fn on_a_page(&self, form: &Form<()>, corrections: Option<String>) -> Result<Prompt, Halt> {
        let message = self.message;
        let heads_the_page = (1..=MAX_ACTION_BYTES).contains(&message.len()) && !message.contains('\n');
        let (kind, heading, mut fields) = match self.kind {
            QuestionKind::Confirmation => (staging::Kind::Approval, GO_AHEAD, json!({})),
            _ => (
                staging::Kind::Page,
                PLEASE_FILL_IN,
                serde_json::from_str(&self.code.to_text(form, corrections, None)?)?,
            ),
        };
        if !heads_the_page {
            fields[MESSAGE] = message.into();
        }
        let action = if heads_the_page { message } else { heading };
        on_a_page(self.question.run, PageRequest::new(kind, action, Fields::new(&fields)?), None)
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
                QuestionKind::Confirmation => words.say("yes-or-no"),
                _ => words.with("please-correct", "problems", problems),
            };
            // A right-to-left language puts these marks around each name, and they would be spelled out below.
            message = format!("{message}\n\n{}", correction.replace(['\u{2068}', '\u{2069}'], "")).into();
        }
        let shown = match self.kind {
            QuestionKind::Confirmation => confirmation(form, words)?,
            _ => shape.of(&words.translate(form))?,
        };
        Ok(Prompt::Form(Request::form(message::visible(&message), shown)?))
    }
}

pub(in crate::dialog) fn can_ask(run: &Run, form: &Form<()>) -> bool {
    form.check_schema(Revision::V2026_07_28).is_ok()
        && presentation(run, form, run.support(), Presentation::Client).is_ok()
}

/// The first way that is open, from `least` on.
fn presentation(
    run: &Run,
    form: &Form<()>,
    support: ClientSupport,
    least: Presentation,
) -> Result<Presentation, Halt> {
    let has_forms = support.capabilities.form;
    let is_open = |way: &Presentation| match way {
        Presentation::Client => has_forms && !(support.is_oldest() && shape::has_multi_select(form)),
        Presentation::PlainShape => has_forms && shape::has_plain_shape(form),
        Presentation::Page => run.lacks_pages().is_none(),
    };
    let ways = [Presentation::Client, Presentation::PlainShape, Presentation::Page].into_iter();
    let way = ways.filter(|way| *way >= least).find(is_open);
    way.ok_or(Halt::Unsupported(Unsupported { undeclared_on: support.revision.filter(|_| !has_forms) }))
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
