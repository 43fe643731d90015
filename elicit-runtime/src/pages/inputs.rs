//! A page form's fields as HTML controls.

use serde_json::Value;

use super::submission::{Submission, input_name, zone_name};
use super::text::visible;
use crate::form::{Failure, Field, Format, Invalid, Kind, Rule};

pub(super) struct Input {
    pub name: String,
    pub label: String,
    pub optional: bool,
    pub required: bool,
    pub hint: Option<String>,
    pub error: Option<String>,
    /// The error is about a timestamp's zone, and not its time.
    pub lacks_zone: bool,
    pub control: Control,
}

pub(super) enum Control {
    Line {
        kind: &'static str,
        mode: &'static str,
        value: String,
    },
    /// It has no value, so that no secret can be sent back.
    Secret,
    Timestamp {
        local: String,
        zone_name: String,
        zones: Vec<Pick>,
    },
    Checkbox(bool),
    Select(Vec<Pick>),
    Checkboxes(Vec<Pick>),
}

pub(super) struct Pick {
    pub value: String,
    pub label: String,
    pub picked: bool,
}

/// The controls, filled with the form's suggestions or else with the submission that it refused.
pub(super) fn inputs(fields: &[Field], refused: Option<(&Submission, &Invalid)>) -> Vec<Input> {
    let input = |field: &Field| {
        let failure = refused.and_then(|(_, invalid)| {
            invalid.failures().iter().find(|failure| failure.field() == field.name())
        });
        let (values, zone) = match refused {
            Some((sent, _)) => {
                (sent.all(&input_name(field)).to_vec(), sent.only(&zone_name(field)).unwrap_or("").to_owned())
            }
            None => suggested(field),
        };
        let retype = (field.is_secret() && refused.is_some() && values.iter().any(|typed| !typed.is_empty()))
            .then_some("Enter this again: it is never sent back to the page.");
        let hint: Vec<_> =
            field.description().into_iter().flat_map(str::lines).chain(retype).map(visible).collect();
        Input {
            name: input_name(field),
            label: visible(&field.title()),
            optional: field.is_optional() && field.kind() != Kind::Boolean,
            required: field.is_required(),
            hint: (!hint.is_empty()).then(|| hint.join("\n")),
            error: failure.map(|failure| error(field, failure)),
            lacks_zone: failure.is_some_and(|failure| failure.rule() == Rule::Zone),
            control: control(field, values, &zone),
        }
    };
    fields.iter().map(input).collect()
}

/// A field's suggestion as a browser would post it, with a timestamp's zone apart.
fn suggested(field: &Field) -> (Vec<String>, String) {
    let position = |value: &Value| {
        field.options().iter().position(|option| value == option.value()).map(|at| at.to_string())
    };
    let values = match field.suggestion() {
        None | Some(Value::Bool(false)) => Vec::new(),
        Some(Value::Array(picks)) => picks.iter().filter_map(position).collect(),
        Some(pick) if field.kind() == Kind::Select => position(&pick).into_iter().collect(),
        Some(Value::String(text)) if field.format() == Some(Format::DateTime) => {
            let text = text.to_uppercase().replace('Z', "+00:00");
            return (
                vec![text[.."2027-03-14T18:30:00".len()].to_owned()],
                text[text.len() - "+00:00".len()..].to_owned(),
            );
        }
        Some(Value::String(text)) => vec![text],
        Some(other) => vec![other.to_string()],
    };
    (values, String::new())
}

fn control(field: &Field, mut values: Vec<String>, zone: &str) -> Control {
    let picks = |values: &[String]| {
        let picked: std::collections::HashSet<_> = values.iter().collect();
        let options =
            field.options().iter().enumerate().map(|(at, option)| (at.to_string(), visible(&option.title())));
        options.map(|(value, label)| Pick { picked: picked.contains(&value), value, label }).collect()
    };
    // Numbers and addresses are plain text boxes: a browser's own drop what they cannot read, and refuse non-ASCII letters.
    let (kind, mode) = match (field.kind(), field.format()) {
        (Kind::Boolean, _) => return Control::Checkbox(!values.is_empty()),
        (Kind::Select, _) => return Control::Select(picks(&values)),
        (Kind::MultiSelect, _) => return Control::Checkboxes(picks(&values)),
        _ if field.is_secret() => return Control::Secret,
        (_, Some(Format::DateTime)) => {
            return Control::Timestamp {
                local: values.pop().unwrap_or_default(),
                zone_name: zone_name(field),
                zones: zones(zone),
            };
        }
        (_, Some(Format::Date)) => ("date", "text"),
        (_, Some(Format::Email)) => ("text", "email"),
        (_, Some(Format::Uri)) => ("text", "url"),
        (_, None) => ("text", "text"),
    };
    Control::Line { kind, mode, value: values.pop().unwrap_or_default() }
}

/// The offsets from UTC that are in use. None is picked until the person does.
fn zones(picked: &str) -> Vec<Pick> {
    const OFF_THE_HOUR: [i32; 13] = [-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825];
    let mut minutes: Vec<_> = (-12..=14).map(|hours| hours * 60).chain(OFF_THE_HOUR).collect();
    minutes.sort_unstable();
    let offset = |minutes: i32| {
        format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
    };
    minutes
        .into_iter()
        .map(offset)
        .map(|value| Pick { label: format!("UTC{value}"), picked: value == picked, value })
        .collect()
}

fn error(field: &Field, failure: &Failure) -> String {
    let advice = match (failure.rule(), field.kind()) {
        (Rule::Zone, _) => return "Choose the time zone.".to_owned(),
        (Rule::Type, Kind::Integer) => ", in digits with no separators",
        (Rule::Type, Kind::Number) => ", with a point for decimals and no separators",
        _ => "",
    };
    visible(&format!("{} {failure}{advice}.", field.title()))
}
