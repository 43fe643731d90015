//! A form's fields as HTML controls.

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};

use askama::Template;
use serde_json::Value;

use super::reading::{Reading, settled};
use super::submission::Part;
use super::{Doubt, moment};
use crate::form::{Field, Format, Kind, Rule};
use crate::language::Words;
use crate::pages::text::{trim_unseen, visible};

/// A longer list of boxes has a button that ticks them all.
const MOST_BOXES_BY_HAND: usize = 5;

/// What a form's controls depend on, of the person at the browser.
#[derive(Clone)]
pub(in crate::pages) struct Visitor {
    pub words: Words,
    /// The name of their time zone, if the host knows it.
    pub zone: Option<String>,
    /// An iPhone's keypads have no minus.
    pub keypad_has_minus: bool,
}

#[derive(Template)]
#[template(path = "form.html")]
pub(in crate::pages) struct FormView<'a> {
    words: &'a Words,
    /// What is wrong with the answer as a whole.
    problem: Option<String>,
    inputs: Vec<Input<'a>>,
}

impl askama::filters::HtmlSafe for FormView<'_> {}

struct Input<'a> {
    field: &'a Field,
    id: String,
    label: String,
    hints: Vec<String>,
    error: Option<String>,
    /// The part that the error is about.
    wrong: Option<Part>,
    focused: bool,
    control: Control,
    /// The two ways to read what was typed.
    readings: Vec<Pick>,
}

enum Control {
    Line {
        mode: &'static str,
        value: String,
    },
    Lines(String),
    /// It has no value, so that no secret can be sent back.
    Secret {
        multiline: bool,
        kept: bool,
        /// The last try had a space that may not be meant.
        doubts_a_space: bool,
    },
    Date(String),
    Timestamp {
        local: String,
        zones: Vec<(Option<String>, Vec<Pick>)>,
    },
    Checkbox(bool),
    Select(Vec<Pick>),
    Checkboxes(Vec<Pick>),
}

struct Pick {
    value: String,
    label: String,
    picked: bool,
}

impl<'a> FormView<'a> {
    /// Filled with the last try if there was one, and otherwise with the form's suggestions.
    /// `corrections` is what the handler found wrong with an answer to an earlier link.
    pub(in crate::pages) fn new(
        fields: &'a [Field],
        last_try: Option<&Reading<'_>>,
        corrections: Option<String>,
        visitor: &'a Visitor,
    ) -> Self {
        let words = &visitor.words;
        let invalid = last_try.and_then(|reading| reading.answer.as_ref().err());
        let failures = invalid.iter().flat_map(|invalid| invalid.failures());
        let broken: HashMap<_, _> = failures.map(|failure| (failure.field(), failure.rule())).collect();
        let input = |(at, field): (usize, &'a Field)| {
            Input::new(format!("input-{at}"), field, last_try, broken.get(field.name()).copied(), visitor)
        };
        let mut inputs: Vec<_> =
            fields.iter().filter(|field| field.is_shown()).enumerate().map(input).collect();
        if let Some(first) = inputs.iter_mut().find(|input| input.error.is_some()) {
            first.focused = true;
        }
        let problem = invalid.map_or(corrections, |invalid| invalid.fault().map(|fault| words.fault(fault)));
        Self { words, problem: problem.map(|clause| sentence(words, &clause)), inputs }
    }

    pub(in crate::pages) fn has_errors(&self) -> bool {
        self.problem.is_some() || self.marks_a_field()
    }

    fn marks_a_field(&self) -> bool {
        self.inputs.iter().any(|input| input.error.is_some())
    }
}

fn sentence(words: &Words, clause: &str) -> String {
    let mut letters = clause.chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    words.with("sentence", "clause", capital.chain(letters).collect::<String>())
}

impl<'a> Input<'a> {
    fn new(
        id: String,
        field: &'a Field,
        last_try: Option<&Reading<'_>>,
        broken: Option<Rule>,
        visitor: &Visitor,
    ) -> Self {
        let words = &visitor.words;
        let label = visible(words.phrase(&field.title()));
        let (values, zone) = match last_try.map(|reading| reading.submission) {
            Some(sent) => {
                (sent.all(&Part::Value.name(field)).to_vec(), sent.part(field, Part::Zone).to_owned())
            }
            None => suggested(field, visitor),
        };
        let doubt = last_try.and_then(|reading| reading.doubts.get(field.name()));
        let meant =
            doubt.zip(last_try).and_then(|(doubt, reading)| settled(doubt, field, reading.submission));
        let open_doubt = doubt.filter(|_| meant.is_none());
        let clause = |rule| match open_doubt {
            Some(doubt) => words.with(doubt.message(), "field", &label),
            None => words.failure(field, rule),
        };
        let wrong = broken.map(|_| match open_doubt {
            Some(Doubt::NoZone) => Part::Zone,
            Some(Doubt::TwoNumbers(_) | Doubt::TwoTimes(_)) => Part::Meant,
            _ => Part::Value,
        });
        let control = if field.is_secret()
            && matches!(field.kind(), Kind::Text | Kind::Integer | Kind::Number)
        {
            let typed = values
                .first()
                .map_or("", |typed| if field.keeps_spaces() { typed } else { trim_unseen(typed) });
            let multiline = field.is_multiline() || typed.contains('\n') || doubt == Some(&Doubt::LostLines);
            Control::Secret {
                multiline,
                kept: broken.is_none() && !typed.is_empty(),
                doubts_a_space: doubt == Some(&Doubt::WrappedSecret),
            }
        } else {
            control(field, &values, &zone, visitor)
        };
        let description = field.description().map(|description| words.phrase(description));
        let mut hints: Vec<_> = description.into_iter().flat_map(str::lines).map(visible).collect();
        hints.extend(words.limits(field));
        Self {
            error: broken.map(|rule| words.with("sentence", "clause", clause(rule))),
            readings: doubt.map_or_default(|doubt| readings(doubt, meant, words)),
            focused: false,
            field,
            id,
            label,
            hints,
            wrong,
            control,
        }
    }

    /// Whether its boxes are many, and may all be ticked.
    fn offers_all(&self) -> bool {
        let boxes = self.field.options().len();
        boxes > MOST_BOXES_BY_HAND && boxes <= self.field.rules.most as usize
    }

    /// The id of one of the field's controls.
    fn id(&self, part: impl Borrow<Part>) -> String {
        format!("{}-{}", self.id, part.borrow().prefix())
    }

    fn wrong_id(&self) -> Option<String> {
        self.wrong.map(|part| self.id(part))
    }

    fn is_wrong(&self, part: impl Borrow<Part>) -> bool {
        self.wrong == Some(*part.borrow())
    }
}

/// A field's suggestion as a browser would post it, with a timestamp's zone apart.
fn suggested(field: &Field, visitor: &Visitor) -> (Vec<String>, String) {
    let position = |value: &Value| {
        field.options().iter().position(|option| value == option.value()).map(|at| at.to_string())
    };
    let values = match field.suggestion() {
        None | Some(Value::Bool(false)) => Vec::new(),
        Some(Value::Array(picks)) => picks.iter().filter_map(position).collect(),
        Some(pick) if field.kind() == Kind::Select => position(&pick).into_iter().collect(),
        Some(Value::String(text)) if field.format() == Some(Format::DateTime) => {
            let (local, offset) = moment::split(&text);
            return (vec![local], offset);
        }
        Some(Value::String(text)) => vec![text],
        Some(other) => vec![other.to_string()],
    };
    (values, visitor.zone.clone().unwrap_or_default())
}

fn control(field: &Field, values: &[String], zone: &str, visitor: &Visitor) -> Control {
    let picks = || {
        let picked: HashSet<_> = values.iter().collect();
        let options = field.options().iter().enumerate();
        let options =
            options.map(|(at, option)| (at.to_string(), visible(visitor.words.phrase(&option.title()))));
        options.map(|(value, label)| Pick { picked: picked.contains(&value), value, label }).collect()
    };
    let value = values.last().cloned().unwrap_or_default();
    let can_be_negative = field.limits().min.is_some_and(|min| min.value.to_string().starts_with('-'));
    // Numbers and addresses are plain text boxes: a browser's own drop what they cannot read, and refuse non-ASCII letters.
    let mode = match (field.kind(), field.format()) {
        (Kind::Boolean, _) => return Control::Checkbox(!values.is_empty()),
        (Kind::Select, _) => return Control::Select(picks()),
        (Kind::MultiSelect, _) => return Control::Checkboxes(picks()),
        (_, Some(Format::DateTime)) => {
            return Control::Timestamp { local: value, zones: zones(zone, &visitor.words) };
        }
        (_, Some(Format::Date)) => return Control::Date(value),
        // A box of one line would join the lines of a suggestion.
        (Kind::Text, None) if field.is_multiline() || value.contains('\n') => return Control::Lines(value),
        (_, Some(Format::Email)) => "email",
        (_, Some(Format::Uri)) => "url",
        (Kind::Text, None) => "text",
        _ if can_be_negative && !visitor.keypad_has_minus => "text",
        (Kind::Integer, None) => "numeric",
        (Kind::Number, None) => "decimal",
    };
    Control::Line { mode, value }
}

/// The zones under their areas. None is picked on a guess.
fn zones(picked: &str, words: &Words) -> Vec<(Option<String>, Vec<Pick>)> {
    let pick = |zone: &str| {
        let label = if zone.starts_with(['+', '-']) { format!("UTC{zone}") } else { moment::label(zone) };
        Pick { value: zone.to_owned(), label, picked: zone == picked }
    };
    let is_listed = ["", "UTC"].contains(&picked)
        || moment::ZONES.iter().flat_map(|(_, zones)| zones).any(|zone| zone == picked);
    let first = (!is_listed).then_some(picked).into_iter().chain(["UTC"]).map(pick).collect();
    let areas = moment::ZONES
        .iter()
        .map(|(area, zones)| (Some(words.say(area)), zones.iter().map(|zone| pick(zone)).collect()));
    [(None, first)].into_iter().chain(areas).collect()
}

fn readings(doubt: &Doubt, meant: Option<&str>, words: &Words) -> Vec<Pick> {
    let pick = |(reading, message): (&String, _)| Pick {
        value: reading.clone(),
        label: match doubt {
            Doubt::TwoTimes(_) => words.with(message, "offset", format!("UTC{}", moment::split(reading).1)),
            _ => words.number(reading),
        },
        picked: meant == Some(reading),
    };
    doubt.readings().iter().zip(["earlier-time", "later-time"]).map(pick).collect()
}
