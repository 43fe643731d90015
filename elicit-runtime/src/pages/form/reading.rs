//! From what was typed to the values that were meant. Judging those is left to the form's own reader.

use std::collections::HashMap;

use serde_json::Value;
use zeroize::Zeroizing;

use super::submission::{Part, Submission};
use super::{Doubt, address, moment, number, tidy};
use crate::form::{Field, Form, Format, Invalid, Kind};
use crate::pages::text::trim_unseen;

pub(in crate::pages) struct Reading<'a> {
    pub(super) submission: &'a Submission,
    /// By the field's name. A doubt that the person has settled is still here, so that its choice stays on the page.
    pub(super) doubts: HashMap<&'a str, Doubt>,
    /// The content of an answer, as JSON text.
    pub answer: Result<Zeroizing<String>, Invalid>,
}

impl<'a> Reading<'a> {
    pub(in crate::pages) fn new(form: &'a Form<()>, submission: &'a Submission) -> Self {
        let mut doubts = HashMap::new();
        let member = |field: &'a Field| {
            let value = value(field, submission).unwrap_or_else(|doubt| {
                let value = match (settled(&doubt, field, submission), field.kind()) {
                    (Some(meant), Kind::Text) => meant.into(),
                    (Some(meant), _) => number::exact(meant),
                    // No field that can be in doubt takes this, so the reader refuses it.
                    (None, _) => false.into(),
                };
                doubts.insert(field.name(), doubt);
                value
            });
            (field.name(), value)
        };
        let content: Value = form.fields().iter().filter(|field| field.is_shown()).map(member).collect();
        let content = Zeroizing::new(content.to_string());
        Self { submission, answer: form.read_content(&*content).map(|()| content), doubts }
    }
}

/// The reading that the person has chosen, if it is still one of those on offer.
pub(super) fn settled<'a>(doubt: &Doubt, field: &Field, submission: &'a Submission) -> Option<&'a str> {
    let meant = submission.part(field, Part::Meant);
    doubt.readings().iter().any(|reading| reading == meant).then_some(meant)
}

fn value(field: &Field, submission: &Submission) -> Result<Value, Doubt> {
    Ok(match (field.kind(), submission.all(&Part::Value.name(field))) {
        // A browser sends nothing for a box that is not ticked.
        (Kind::Boolean, ticked) => (!ticked.is_empty()).into(),
        (Kind::MultiSelect, []) if field.is_optional() => Value::Null,
        (Kind::MultiSelect, picks) => picks.iter().map(|pick| option(field, pick)).collect(),
        (_, []) => Value::Null,
        (Kind::Text, [typed]) => text(field, typed, submission)?,
        (_, [typed]) if trim_unseen(typed).is_empty() => Value::Null,
        (Kind::Select, [pick]) => option(field, pick),
        // A suggestion that was left alone is in no doubt, and a secret's readings cannot be shown.
        (_, [typed]) if field.is_secret() || field.suggestion() == Some(number::exact(typed)) => {
            number::read(typed).unwrap_or_else(|_| number::exact(trim_unseen(typed)))
        }
        (_, [typed]) => number::read(typed)?,
        (_, several) => several.into(),
    })
}

/// Options are posted by position, since a browser would change the line breaks in a value.
fn option(field: &Field, pick: &str) -> Value {
    let option = pick.parse().ok().and_then(|at: usize| field.options().get(at));
    option.map_or(false.into(), |option| option.value().into())
}

/// A box of one line turns a pasted line break into a space, so nobody can tell whether a space there is meant.
fn is_wrapped(secret: &str) -> bool {
    secret.contains(' ') && !secret.contains('\n')
}

fn text(field: &Field, typed: &str, submission: &Submission) -> Result<Value, Doubt> {
    let trimmed = trim_unseen(typed);
    let is_plain = field.is_free_text() && !field.is_secret();
    let is_blank = if field.keeps_spaces() { typed.is_empty() } else { trimmed.is_empty() };
    if is_blank && (field.is_required() || !is_plain) {
        return Ok(Value::Null);
    }
    Ok(match field.format() {
        Some(Format::Email) => address::email(typed).into(),
        Some(Format::Uri) => address::uri(typed)?.into(),
        Some(Format::Date) => moment::date(&tidy(typed))?.into(),
        // A secret has one box, so its zone is in its text.
        Some(Format::DateTime) if !field.is_secret() => {
            moment::timestamp(trimmed, submission.part(field, Part::Zone))?.into()
        }
        // A box of one line has taken the line breaks out of a PEM key, which is no key without them.
        _ if field.is_secret()
            && trimmed.starts_with("-----BEGIN ")
            && !trimmed.contains('\n')
            && !trimmed.contains("\\n") =>
        {
            return Err(Doubt::LostLines);
        }
        _ if field.keeps_spaces() || is_plain && (field.is_multiline() || typed.contains('\n')) => {
            typed.into()
        }
        _ if field.is_secret() && is_wrapped(trimmed) && submission.part(field, Part::Meant).is_empty() => {
            return Err(Doubt::WrappedSecret);
        }
        // OpenSSH refuses a key whose last line has no end.
        _ if trimmed.contains('\n') && typed.ends_with('\n') => format!("{trimmed}\n").into(),
        _ => trimmed.into(),
    })
}
