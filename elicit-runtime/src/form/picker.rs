//! Gathers the picks of a multi-select in the order sent, each once.

use smallvec::{SmallVec, smallvec};

use super::field::Field;
use super::json::Node;
use super::parse::Receiver;
use super::rules::Rule;

/// Positions among a field's options, of which there are fewer than 65,536.
pub(super) type Picks = SmallVec<[u16; 16]>;

pub(super) struct Picker<'p> {
    field: &'p Field,
    picks: &'p mut Picks,
    /// The picks modulo 64, and those of its bits that two picks share. Only such picks can be repeats.
    seen: u64,
    shared: u64,
    broken: Option<Rule>,
}

impl<'p> Picker<'p> {
    /// `items` is how many are expected, if that is known.
    #[inline(always)]
    pub(super) fn new(field: &'p Field, picks: &'p mut Picks, items: usize) -> Self {
        if items > picks.inline_size() {
            picks.reserve_exact(items.min(field.options.len()));
        }
        Self { field, picks, seen: 0, shared: 0, broken: None }
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "see `Picks`")]
    pub(super) fn pick(&mut self, value: &str) {
        match self.field.option(value) {
            Some(option) => {
                let bit = 1 << (option % 64);
                (self.seen, self.shared) = (self.seen | bit, self.shared | self.seen & bit);
                self.picks.push(option as u16);
            }
            None => self.broken = self.broken.or(Some(Rule::Option)),
        }
    }

    /// Fails with [`Rule::Type`] if an item was not text.
    #[inline(always)]
    pub(super) fn finish(self) -> Result<(), Rule> {
        if self.shared != 0 {
            drop_repeats(self.picks, self.field.options.len());
        }
        self.broken.map_or_else(|| self.field.rules.check_picks(self.picks.len()), Err)
    }
}

fn drop_repeats(picks: &mut Picks, options: usize) {
    let mut seen: SmallVec<[u64; 16]> = smallvec![0; options.div_ceil(64)];
    let (seen, all, mut kept) = (&mut *seen, &mut **picks, 0);
    for at in 0..all.len() {
        let (word, bit) = (&mut seen[usize::from(all[at] / 64)], 1 << (all[at] % 64));
        all[kept] = all[at];
        kept += usize::from(*word & bit == 0);
        *word |= bit;
    }
    picks.truncate(kept);
}

impl<'a> Receiver<'a> for &mut Picker<'_> {
    /// The item's [size](Node::size).
    type Output = usize;

    #[inline(never)]
    fn node(self, item: Node<'a>) -> usize {
        match &item {
            Node::Text(value) => self.pick(value),
            _ => self.broken = Some(Rule::Type),
        }
        item.size()
    }

    #[inline(always)]
    fn text(self, value: &'a str) -> usize {
        self.pick(value);
        value.len() + 2
    }
}
