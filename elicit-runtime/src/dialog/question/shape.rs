//! A form as a certain client can draw it, and that client's answer as the form can read it.
//!
//! The form that is sent only shows. Answers are always checked against the form that the handler asked.

use serde_json::{Map, Number, Value, json};

use super::message::{deceives, visible};
use super::schema_cache::Memo;
use crate::form::{Field, Form, FormError, Kind, Revision};
use crate::language::Words;

/// The most options of a multi-select that become a box each.
const MOST_BOXES: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Reshaping<'a> {
    /// Numbers are text, a multi-select is a box for each option, and a select is a plain `enum`.
    pub plain: bool,
    /// The client's revision has no `oneOf`.
    pub oldest: bool,
    pub words: &'a Words,
}

fn shown(form: &Form<()>) -> impl Iterator<Item = &Field> {
    form.fields().iter().filter(|field| field.is_shown())
}

fn is_number(field: &Field) -> bool {
    matches!(field.kind(), Kind::Integer | Kind::Number)
}

fn box_name(field: &Field, position: usize) -> String {
    format!("{}.{position}", field.name())
}

pub(super) fn has_multi_select(form: &Form<()>) -> bool {
    shown(form).any(|field| field.kind() == Kind::MultiSelect)
}

/// Whether the form has a field that some clients cannot draw.
pub(super) fn is_hard_to_draw(form: &Form<()>) -> bool {
    has_multi_select(form) || shown(form).any(is_number)
}

pub(super) fn has_plain_shape(form: &Form<()>) -> bool {
    shown(form).filter(|field| field.kind() == Kind::MultiSelect).all(|field| {
        let is_taken = |position| form.fields().iter().any(|other| other.name() == box_name(field, position));
        field.options().len() <= MOST_BOXES && !(0..field.options().len()).any(is_taken)
    })
}

/// Some clients fill a number in with its minimum. Nobody means -2147483648, or 0 for what they may leave blank.
fn would_prefill_wrongly(field: &Field) -> bool {
    let minimum = || field.limits().min.filter(|min| !min.stated);
    is_number(field)
        && field.suggestion().is_none()
        && minimum().is_some_and(|min| field.is_optional() || min.value.to_string().starts_with('-'))
}

fn has_hidden_text(field: &Field) -> bool {
    field.title().contains(deceives)
        || field.description().is_some_and(|text| text.contains(deceives))
        || field.options().iter().any(|option| option.title().contains(deceives))
}

impl Reshaping<'_> {
    pub(super) fn of(self, form: &Form<()>) -> Result<Form<()>, FormError> {
        let misleads = || Ok(shown(form).any(|field| would_prefill_wrongly(field) || has_hidden_text(field)));
        if !self.plain
            && !self.oldest
            && !form.descriptor.kept(Revision::V2026_07_28, Memo::NeedsReshaping, misleads)?
        {
            return Ok(form.clone());
        }
        let mut schema = form.schema(Revision::V2026_07_28)?.to_value();
        let (mut properties, mut required) = (Vec::new(), Vec::new());
        for field in shown(form) {
            if self.plain && field.kind() == Kind::MultiSelect {
                properties.extend(boxes(field));
                continue;
            }
            let property = schema["properties"][field.name()].take();
            properties.push((field.name().to_owned(), self.property(field, property)));
            required.extend(field.is_required().then(|| field.name()));
        }
        // As text, since a `Value` may not keep the order of the fields.
        let members: Vec<_> =
            properties.iter().map(|(name, property)| format!("{}:{property}", json!(name))).collect();
        let schema = format!(
            r#"{{"type":"object","properties":{{{}}},"required":{}}}"#,
            members.join(","),
            json!(required)
        );
        let names: Vec<_> = properties.iter().map(|(name, _)| &**name).collect();
        Ok(Form::from_json_not_secret(&schema, &names)?.erased())
    }

    fn property(self, field: &Field, mut property: Value) -> Value {
        if self.plain && is_number(field) {
            return number_as_text(field, &property, self.words);
        }
        property["title"] = visible(&field.title()).into();
        if let Some(description) = field.description() {
            property["description"] = visible(description).into();
        }
        let titles = || field.options().iter().map(|option| Value::from(visible(&option.title())));
        let values = || field.options().iter().map(|option| Value::from(option.value()));
        let entries = || {
            values().zip(titles()).map(|(value, title)| json!({ "const": value, "title": title })).collect()
        };
        let Some(keywords) = property.as_object_mut() else { return property };
        let retitle = has_hidden_text(field);
        match field.kind() {
            Kind::Select if retitle || (self.plain || self.oldest) && keywords.contains_key("oneOf") => {
                keywords.remove("oneOf");
                keywords.extend([
                    ("enum".to_owned(), values().collect()),
                    ("enumNames".to_owned(), titles().collect()),
                ]);
            }
            Kind::MultiSelect if retitle => {
                keywords["items"] = Value::from_iter([("anyOf", Value::Array(entries()))])
            }
            _ if would_prefill_wrongly(field) => drop(keywords.remove("minimum")),
            _ => {}
        }
        property
    }
}

fn number_as_text(field: &Field, property: &Value, words: &Words) -> Value {
    let kind = words.say(if field.kind() == Kind::Integer { "integer-as-text" } else { "number-as-text" });
    let hint = [kind].into_iter().chain(words.limits(field)).collect::<Vec<_>>().join(" ");
    let description =
        field.description().map_or_else(|| hint.clone(), |text| format!("{}\n{hint}", visible(text)));
    let mut text = json!({ "type": "string", "title": visible(&field.title()), "description": description });
    if let Some(default) = property.get("default") {
        text["default"] = default.to_string().into();
    }
    text
}

fn is_suggested(field: &Field, option: &str) -> bool {
    field
        .suggestion()
        .is_some_and(|picks| picks.as_array().is_some_and(|picks| picks.iter().any(|pick| pick == option)))
}

fn boxes(field: &Field) -> impl Iterator<Item = (String, Value)> {
    field.options().iter().enumerate().map(|(position, option)| {
        let title = format!("{}: {}", field.title(), option.title());
        let mut property = json!({ "type": "boolean", "title": visible(&title), "default": is_suggested(field, option.value()) });
        if let Some(description) = field.description().filter(|_| position == 0) {
            property["description"] = visible(description).into();
        }
        (box_name(field, position), property)
    })
}

/// Reads `"4"` and `"true"` for what they plainly are, and gathers the boxes of a multi-select.
pub(super) fn read(form: &Form<()>, content: Value) -> Value {
    let Value::Object(mut content) = content else { return content };
    for field in shown(form) {
        let meant = match (field.kind(), content.get(field.name())) {
            (Kind::Integer | Kind::Number, Some(Value::String(text))) => number(text.trim()),
            (Kind::Boolean, Some(value @ Value::String(_))) => boolean(value).map(Value::Bool),
            (Kind::MultiSelect, None) if has_plain_shape(form) => ticked(field, &mut content),
            _ => None,
        };
        content.extend(meant.map(|value| (field.name().to_owned(), value)));
    }
    content.into()
}

fn number(text: &str) -> Option<Value> {
    let whole = text.parse().ok().and_then(Number::from_i128);
    let number = whole.or_else(|| Number::from_f64(text.parse().ok()?));
    number.map(Value::Number).or_else(|| text.is_empty().then_some(Value::Null))
}

fn boolean(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_ascii_lowercase().parse().ok())
}

/// `None` if none of the boxes came. One that did not come stands as it was shown.
fn ticked(field: &Field, content: &mut Map<String, Value>) -> Option<Value> {
    let sent: Vec<_> =
        (0..field.options().len()).map(|position| content.remove(&box_name(field, position))).collect();
    let mut picks = Vec::new();
    for (option, sent) in field.options().iter().zip(&sent) {
        match sent.as_ref().map_or(Some(is_suggested(field, option.value())), boolean) {
            Some(true) => picks.push(option.value()),
            Some(false) => {}
            // No list, so that the form refuses it.
            None => return Some(false.into()),
        }
    }
    sent.iter().any(Option::is_some).then(|| picks.into())
}
