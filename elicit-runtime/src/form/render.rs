//! The one renderer: fields to a `requestedSchema` that strict clients accept.

use super::field::{Choice, Field};
use super::flaw::{Flaw, FormError};
use super::json;
use super::literal::Literal;
use super::number::{EXACT, Number};
use super::revision::Revision;
use super::rules::{Kind, Rules};

type Node = json::Node<'static>;
type Keyword = (&'static str, Option<Node>);

/// Fails where a revision has no schema for these fields.
pub(crate) fn check(fields: &[Field], revision: Revision) -> Result<(), FormError> {
    fields.iter().try_for_each(|field| match field.kind() {
        Kind::Select | Kind::MultiSelect if field.options.is_empty() => {
            Err(Flaw::NoOptions.in_field(&field.name))
        }
        Kind::MultiSelect if revision == Revision::V2025_06_18 => {
            Err(Flaw::NoMultiSelect.in_field(&field.name))
        }
        _ => Ok(()),
    })
}

pub(crate) fn schema(fields: &[Field], revision: Revision) -> Result<Node, FormError> {
    check(fields, revision)?;
    let oldest = revision == Revision::V2025_06_18;
    let properties = fields.iter().map(|field| (field.name.clone(), property(field, oldest)));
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

fn property(field: &Field, oldest: bool) -> Node {
    let rules = &field.rules;
    let fewest = (rules.fewest > 0).then(|| Node::Number(rules.fewest.into()));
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
    let default = default(field).filter(|_| !oldest || rules.kind == Kind::Boolean);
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

fn items(options: &[Choice]) -> Node {
    if any_titled(options) {
        Node::object([("anyOf", Some(titled(options)))])
    } else {
        Node::object([("type", Some(Node::text("string"))), ("enum", Some(values(options)))])
    }
}

fn any_titled(options: &[Choice]) -> bool {
    options.iter().any(|option| option.title.is_some())
}

fn values(options: &[Choice]) -> Node {
    Node::List(options.iter().map(|option| Node::text(option.value.clone())).collect())
}

fn title(option: &Choice) -> Node {
    Node::text(option.title().into_owned())
}

fn titled(options: &[Choice]) -> Node {
    let entry = |option: &Choice| {
        Node::object([("const", Some(Node::text(option.value.clone()))), ("title", Some(title(option)))])
    };
    Node::List(options.iter().map(entry).collect())
}

/// A type's own bound is sent only where every client reads it exactly.
fn bound(rules: &Rules, bound: Number, stated: bool) -> Option<Node> {
    let exact = bound.whole().is_some_and(|whole| (-EXACT..=EXACT).contains(&whole));
    number(rules, bound).filter(|_| stated || exact)
}

fn number(rules: &Rules, number: Number) -> Option<Node> {
    let number = match number.whole() {
        Some(whole) if rules.kind == Kind::Integer => Number::Integer(whole),
        _ => rules.shown(number),
    };
    number.to_json().map(Node::Number)
}

pub(crate) fn default(field: &Field) -> Option<Node> {
    match &field.default {
        Some(Literal::Boolean(value)) => Some(Node::Boolean(*value)),
        Some(Literal::Number(value)) => number(&field.rules, *value),
        Some(Literal::Text(text)) => Some(Node::text(text.clone())),
        Some(Literal::List(picks)) => Some(Node::List(picks.iter().cloned().map(Node::Text).collect())),
        // Clients do not submit a required checkbox that was never touched.
        None => (field.kind() == Kind::Boolean && field.is_required()).then_some(Node::Boolean(false)),
    }
}
