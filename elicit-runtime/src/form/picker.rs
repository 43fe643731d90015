//! Gathers the picks of a multi-select in the order sent, each once.

use std::mem;

use smallvec::SmallVec;

use super::field::Field;
use super::json::Node;
use super::parse::Receiver;
use super::rules::Rule;
use super::sheet::Slot;
use super::size;

/// Positions among a field's options, of which there are fewer than 65,536.
pub(crate) type Picks = SmallVec<[u16; 16]>;

pub(crate) struct Picker<'p> {
    field: &'p Field,
    picks: &'p mut Picks,
    /// One more than the highest position picked. Picks mostly come in the list's order, and are then new.
    past: usize,
    may_repeat: bool,
    unoffered: bool,
    not_text: bool,
}

impl<'p> Picker<'p> {
    /// `items` is how many are expected, if that is known.
    #[inline(always)]
    pub(crate) fn new(field: &'p Field, picks: &'p mut Picks, items: usize) -> Self {
        if items > picks.inline_size() {
            picks.reserve_exact(items.min(field.options.len()));
        }
        Self { field, picks, past: 0, may_repeat: false, unoffered: false, not_text: false }
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "see `Picks`")]
    pub(crate) fn pick(&mut self, value: &str) {
        let Some(option) = self.field.option(value) else {
            self.unoffered = true;
            return;
        };
        if option >= self.past {
            self.past = option + 1;
        } else if !self.may_repeat {
            self.may_repeat = self.picks.spilled() || self.picks.contains(&(option as u16));
        }
        self.picks.push(option as u16);
    }

    /// The slot that stands in for the picks if they are refused.
    #[inline(always)]
    pub(crate) fn finish(self) -> Option<Slot<'static>> {
        if self.not_text {
            return Some(Slot::Nested);
        } else if self.unoffered {
            return Some(Slot::Failed(Rule::Option));
        } else if self.may_repeat {
            drop_repeats(self.picks, self.field.options.len());
        }
        self.field.rules.check_picks(self.picks.len()).err().map(Slot::Failed)
    }
}

fn drop_repeats(picks: &mut Picks, options: usize) {
    let (mut sent, mut seen) = (mem::take(picks).into_vec(), vec![0_u64; options.div_ceil(64)]);
    sent.retain(|&pick| {
        let (word, bit) = (&mut seen[usize::from(pick / 64)], 1 << (pick % 64));
        mem::replace(word, *word | bit) & bit == 0
    });
    *picks = sent.into();
}

impl<'a> Receiver<'a> for &mut Picker<'_> {
    /// The item's [size](Node::size).
    type Output = usize;

    #[inline(never)]
    fn node(self, item: Node<'a>) -> usize {
        match &item {
            Node::Text(value) => self.pick(value),
            _ => self.not_text = true,
        }
        item.size()
    }

    #[inline(always)]
    fn text(self, value: &'a str) -> usize {
        self.pick(value);
        size::text(value)
    }
}
