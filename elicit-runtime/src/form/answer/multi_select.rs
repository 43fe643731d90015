//! Gathers the picks of a multi-select in the order sent, each once.

use std::mem;

use super::slot::{Picks, Slot, pick};
use crate::form::field::Field;
use crate::form::rules::Rule;
use crate::json::{Node, Receiver, size};

pub(crate) struct Picker<'p> {
    field: &'p Field,
    picks: &'p mut Picks,
    unoffered: bool,
    not_text: bool,
}

impl<'p> Picker<'p> {
    #[inline]
    pub(crate) fn new(field: &'p Field, picks: &'p mut Picks) -> Self {
        Self { field, picks, unoffered: false, not_text: false }
    }

    /// The slot that stands in for the picks if they are refused.
    #[inline]
    pub(crate) fn finish(self) -> Option<Slot<'static>> {
        if self.not_text {
            return Some(Slot::Nested);
        } else if self.unoffered {
            return Some(Slot::Failed(Rule::Option));
        } else if !self.picks.is_sorted_by(|a, b| a < b) && may_repeat(self.picks) {
            let mut seen = vec![false; self.field.options.len()];
            self.picks.retain(|at| !mem::replace(&mut seen[usize::from(*at)], true));
        }
        let Field { rules, own_text, .. } = self.field;
        match rules.check_picks(self.picks.len()) {
            // Own text may yet be the one that is missing.
            Err(_) if own_text.is_some() && self.picks.len() + 1 == rules.fewest as usize => None,
            verdict => verdict.err().map(Slot::Failed),
        }
    }
}

/// Comparing a few picks with each other costs less than a table of all options.
fn may_repeat(picks: &Picks) -> bool {
    picks.spilled() || (1..picks.len()).any(|at| picks[..at].contains(&picks[at]))
}

impl<'a> Receiver<'a> for &mut Picker<'_> {
    /// The item's [size](Node::size).
    type Output = usize;

    fn node(self, item: Node<'a>) -> usize {
        self.not_text |= item.as_str().is_none();
        item.as_str().map_or_else(|| item.size(), |value| self.text(value))
    }

    #[inline]
    fn text(self, value: &'a str) -> usize {
        match pick(self.field, value) {
            Some(at) => self.picks.push(at),
            None => self.unoffered = true,
        }
        size::text(value)
    }
}
