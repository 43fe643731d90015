//! Picks the valid values out of what somebody has already given.

use std::collections::HashSet;

use serde::Serialize;

use super::invalid::Invalid;
use super::slot::Slot;
use super::slots::{Build, Slots, Storage};
use crate::form::descriptor::Descriptor;
use crate::form::field::{Field, Literal, Text};
use crate::form::rules::Kind;
use crate::json::{Input, Keep, Member, Node, Parse};

/// The values that their fields would accept, each with its field's position. `verify` runs a derived
/// struct's own checks and parsers.
pub(crate) fn valid_values(
    form: &Descriptor,
    given: &(impl Serialize + ?Sized),
    verify: Option<Build<()>>,
) -> Vec<(usize, Literal)> {
    // Unlike a `Value`, text takes a `u128`, and writes an `f32` as it reads.
    let text = serde_json::to_string(given).unwrap_or_default();
    let Ok(Node::Object(members)) = Input::from(&text).visit(Parse(Keep)) else { return Vec::new() };
    let valid = |(name, node): Member<'_>| {
        let at = form.position_by_any_name(&name).filter(|_| node.size() < form.answer_limit)?;
        let (field, value) = (&form.fields[at], usable(&form.fields[at], node)?);
        let parts = field.split_suggestion(value.clone()).ok()?;
        Some((at, value, parts))
    };
    let values: Vec<_> = members.into_iter().filter_map(valid).collect();

    let mut storage = Storage::new();
    let mut slots = Slots::new(form, &mut storage);
    for (at, _, (shown, own)) in &values {
        for (at, part) in [(*at, shown), (at + 1, own)] {
            if let Some(part) = part {
                slots.all[at] = Slot::holding(part, &form.fields[at]);
            }
        }
    }
    slots.settle();
    let objected = verify.and_then(|verify| verify(&mut slots).err());
    let is_refused = |at: usize| {
        matches!(slots.all[at], Slot::Failed(_))
            || form.fields[at..=at + usize::from(form.fields[at].own_text.is_some())].iter().any(|field| {
                objected.iter().flat_map(Invalid::failures).any(|failure| failure.field() == field.name())
            })
    };
    values.iter().filter(|(at, ..)| !is_refused(*at)).map(|(at, value, _)| (*at, value.clone())).collect()
}

/// What the field could show of a given value. A multi-select keeps its options, and one own text if it fits.
fn usable(field: &Field, node: Node<'_>) -> Option<Literal> {
    match (field.kind(), node) {
        (_, Node::Text(text)) if text.is_empty() => None,
        (Kind::Select, node) => option_or_own_text(field, &node).map(Literal::Text),
        (Kind::MultiSelect, Node::List(items)) if !items.is_empty() => {
            let mut seen = HashSet::new();
            let (mut picks, own): (Vec<_>, Vec<_>) = items
                .iter()
                .filter_map(|item| option_or_own_text(field, item))
                .filter(|pick| seen.insert(pick.clone()))
                .partition(|pick| field.option(pick).is_some());
            if picks.len() < field.rules.most as usize {
                picks.extend(own.into_iter().next());
            }
            (!picks.is_empty()).then(|| Literal::List(picks.into()))
        }
        (_, node) => Literal::from_json(node),
    }
}

/// Reads a pick as a model or serde writes it: by either of its names, as bare text, or as `{"Other": text}`.
fn option_or_own_text(field: &Field, node: &Node<'_>) -> Option<Text> {
    let is_own_variant = |name: &str| field.own_variant.is_some_and(|variant| variant.is_named(name));
    let own_text =
        |text: &str| (field.own_text.is_some() && !text.trim().is_empty()).then(|| text.to_owned().into());
    match node {
        Node::Text(name) => {
            let by_value = field.option(name).map(|at| &field.options[at]);
            // Only a derived enum's options have a second name, and live ones may be too many to search.
            let mut variants = field.options.iter().take_while(|option| option.ident.is_some());
            match by_value.or_else(|| variants.find(|variant| variant.is_named(name))) {
                Some(option) => Some(option.value.clone()),
                None => own_text(name).filter(|_| !is_own_variant(name)),
            }
        }
        Node::Object(members) => match &**members {
            [(name, Node::Text(text))] if is_own_variant(name) => own_text(text),
            _ => None,
        },
        _ => None,
    }
}
