//! Picks the valid values out of what somebody has already given.

use std::collections::HashSet;

use serde::Serialize;

use super::invalid::Invalid;
use super::slot::Slot;
use super::slots::{Build, Slots, Storage};
use crate::form::descriptor::Descriptor;
use crate::form::field::Literal;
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
        let value = match Literal::from_json(node)? {
            Literal::Text(text) if text.is_empty() => return None,
            Literal::List(picks) => {
                let mut seen = HashSet::new();
                Literal::List(picks.iter().filter(|pick| seen.insert(*pick)).cloned().collect())
            }
            value => value,
        };
        let parts = form.fields[at].split_suggestion(value.clone()).ok()?;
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
            || objected
                .iter()
                .flat_map(Invalid::failures)
                .any(|failure| failure.field() == form.fields[at].name())
    };
    values.iter().filter(|(at, ..)| !is_refused(*at)).map(|(at, value, _)| (*at, value.clone())).collect()
}
