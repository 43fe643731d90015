//! The one renderer: fields to a `requestedSchema` that strict clients accept.

use super::revision::Revision;
use crate::form::field::{Choice, Field, OptionSource};
use crate::form::rules::{EXACT, Flaw, FormError, Kind, Number, Rules};
use crate::json::Node;

type Keyword = (&'static str, Option<Node<'static>>);

/// Fails where a revision has no schema for these fields.
pub(crate) fn check(fields: &[Field], revision: Revision) -> Result<(), FormError> {
    fields.iter().try_for_each(|field| match field.kind() {
        _ if field.source == OptionSource::Awaited => Err(Flaw::NoOptions.in_field(&field.name)),
        Kind::MultiSelect if field.is_shown() && revision == Revision::V2025_06_18 => {
            Err(Flaw::NoMultiSelect.in_field(&field.name))
        }
        _ => Ok(()),
    })
}

pub(crate) fn schema(fields: &[Field], revision: Revision) -> Result<Node<'static>, FormError> {
    check(fields, revision)?;
    let oldest = revision == Revision::V2025_06_18;
    let properties = fields
        .iter()
        .filter(|field| field.is_shown())
        .map(|field| (field.name.clone(), property(field, oldest)));
    let required: Vec<_> = fields
        .iter()
        .filter(|field| field.is_required())
        .map(|field| Node::text(field.name.clone()))
        .collect();
    Ok(Node::object([
        ("type", Some(Node::text("object"))),
        ("properties", Some(Node::Object(properties.collect()))),
        ("required", (!required.is_empty()).then_some(Node::List(required))),
    ]))
}

fn property(field: &Field, oldest: bool) -> Node<'static> {
    let rules = &field.rules;
    // Own text can be one of the picks.
    let fewest = rules.fewest.saturating_sub(field.own_text.is_some().into());
    let fewest = (fewest > 0).then(|| Node::Number(fewest.into()));
    let most = (rules.most < u32::MAX).then(|| Node::Number(rules.most.into()));
    let range = || {
        vec![
            ("minimum", bound(rules, rules.min, rules.min_stated)),
            ("maximum", bound(rules, rules.max, rules.max_stated)),
        ]
    };
    let (json_type, constraints) = match rules.kind {
        Kind::Text => {
            let format = rules.format.map(|format| Node::text(format.name()));
            ("string", vec![("minLength", fewest), ("maxLength", most), ("format", format)])
        }
        Kind::Integer => ("integer", range()),
        Kind::Number => ("number", range()),
        Kind::Boolean => ("boolean", Vec::new()),
        Kind::Select => ("string", select(field, oldest)),
        Kind::MultiSelect => {
            ("array", vec![("minItems", fewest), ("maxItems", most), ("items", Some(items(&field.options)))])
        }
    };
    let head = [
        ("type", Some(Node::text(json_type))),
        ("title", Some(Node::text(field.title().into_owned()))),
        ("description", field.description.clone().map(Node::Text)),
    ];
    let default = field.shown_default().filter(|_| !oldest || rules.kind == Kind::Boolean);
    Node::object(head.into_iter().chain(constraints).chain([("default", default)]))
}

fn select(field: &Field, oldest: bool) -> Vec<Keyword> {
    let options = &field.options;
    if !any_titled(options) {
        vec![("enum", Some(values(options)))]
    } else if oldest || field.enum_names {
        vec![
            ("enum", Some(values(options))),
            ("enumNames", Some(Node::List(options.iter().map(title).collect()))),
        ]
    } else {
        vec![("oneOf", Some(titled(options)))]
    }
}

fn items(options: &[Choice]) -> Node<'static> {
    if any_titled(options) {
        Node::object([("anyOf", Some(titled(options)))])
    } else {
        Node::object([("type", Some(Node::text("string"))), ("enum", Some(values(options)))])
    }
}

fn any_titled(options: &[Choice]) -> bool {
    options.iter().any(|option| option.title.is_some())
}

fn values(options: &[Choice]) -> Node<'static> {
    Node::List(options.iter().map(|option| Node::text(option.value.clone())).collect())
}

fn title(option: &Choice) -> Node<'static> {
    Node::text(option.title().into_owned())
}

fn titled(options: &[Choice]) -> Node<'static> {
    let entry = |option: &Choice| {
        Node::object([("const", Some(Node::text(option.value.clone()))), ("title", Some(title(option)))])
    };
    Node::List(options.iter().map(entry).collect())
}

/// A type's own bound is sent only where every client reads it exactly. MCP has no exclusive bounds, so
/// one goes out as inclusive, and only the reader refuses the number itself.
fn bound(rules: &Rules, bound: Number, stated: bool) -> Option<Node<'static>> {
    let exact = bound.whole().is_some_and(|whole| (-EXACT..=EXACT).contains(&whole));
    rules.shown(bound).to_json().map(Node::Number).filter(|_| stated || exact)
}
