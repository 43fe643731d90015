//! What a browser posts, as the content of an answer. Judging it is left to the form's own reader.

use serde_json::{Number, Value};
use zeroize::Zeroizing;

use crate::form::{Field, Format, Kind};

pub(super) struct Submission(std::collections::HashMap<String, Vec<String>>);

/// The name of a field's input, apart from the page's own `token` and `decision`.
pub(super) fn input_name(field: &Field) -> String {
    format!("field.{}", field.name())
}

pub(super) fn zone_name(field: &Field) -> String {
    format!("zone.{}", field.name())
}

impl Submission {
    pub(super) fn parse(body: &[u8]) -> Self {
        let mut submission = Self(std::collections::HashMap::new());
        for (name, value) in form_urlencoded::parse(body).into_owned() {
            submission.0.entry(name).or_default().push(value);
        }
        submission
    }

    pub(super) fn all(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn only(&self, name: &str) -> Option<&str> {
        if let [value] = self.all(name) { Some(value) } else { None }
    }

    /// The content, as JSON text.
    pub(super) fn content(&self, fields: &[Field]) -> Zeroizing<String> {
        Zeroizing::new(
            fields.iter().map(|field| (field.name(), self.value(field))).collect::<Value>().to_string(),
        )
    }

    fn value(&self, field: &Field) -> Value {
        match (field.kind(), self.all(&input_name(field))) {
            // A browser sends nothing for a box that is not ticked.
            (Kind::Boolean, ticked) => (!ticked.is_empty()).into(),
            (Kind::MultiSelect, []) if field.is_optional() => Value::Null,
            (Kind::MultiSelect, picks) => picks.iter().map(|pick| option(field, pick)).collect(),
            (_, []) => Value::Null,
            (Kind::Text, [text]) if field.is_free_text() && !(text.is_empty() && field.is_required()) => {
                text.as_str().into()
            }
            (_, [text]) if text.trim().is_empty() => Value::Null,
            (Kind::Select, [pick]) => option(field, pick),
            (Kind::Integer | Kind::Number, [text]) => {
                number(text.trim()).map_or_else(|| text.as_str().into(), Value::Number)
            }
            (_, [text]) if field.format() == Some(Format::DateTime) => {
                timestamp(text.trim(), self.only(&zone_name(field)).unwrap_or("")).into()
            }
            (_, [text]) => text.trim().into(),
            (_, several) => several.into(),
        }
    }
}

/// Options are posted by position, since a browser would change the line breaks in a value.
fn option(field: &Field, pick: &str) -> Value {
    let option = pick.parse().ok().and_then(|at: usize| field.options().get(at));
    option.map_or(false.into(), |option| option.value().into())
}

/// Takes `+4`, `007` and `.5`, which JSON does not. `1,000` means different things to different people, and is refused.
fn number(text: &str) -> Option<Number> {
    text.parse().ok().and_then(Number::from_i128).or_else(|| Number::from_f64(text.parse().ok()?))
}

/// Joins a local time, whose seconds a browser may leave out, to the zone that the person chose.
fn timestamp(local: &str, zone: &str) -> String {
    let seconds = if local.len() == "2027-03-14T18:30".len() { ":00" } else { "" };
    format!("{local}{seconds}{zone}")
}
