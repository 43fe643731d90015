//! Gathers the picks of a multi-select in the order sent, each once.

use std::mem;

use smallvec::SmallVec;

use super::field::Field;
use super::json::Node;
use super::parse::Receiver;
use super::rules::Rule;

/// Positions among a field's options, of which there are fewer than 65,536.
pub(super) type Picks = SmallVec<[u16; 16]>;

pub(super) struct Picker<'p> {
    field: &'p Field,
    picks: &'p mut Picks,
    /// A pick is new if it is past all before it, as most are, or if it is the first of its value modulo 64.
    past: usize,
    seen: u64,
    may_repeat: bool,
    broken: Option<Rule>,
}

impl<'p> Picker<'p> {
    /// `items` is how many are expected, if that is known.
    #[inline(always)]
    pub(super) fn new(field: &'p Field, picks: &'p mut Picks, items: usize) -> Self {
        if items > picks.inline_size() {
            picks.reserve_exact(items.min(field.options.len()));
        }
        Self { field, picks, past: 0, seen: 0, may_repeat: false, broken: None }
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "see `Picks`")]
    pub(super) fn pick(&mut self, value: &str) {
        match self.field.option(value) {
            Some(option) => {
                let bit = 1 << (option % 64);
                if option < self.past {
                    self.may_repeat |= self.seen & bit != 0;
                } else {
                    self.past = option + 1;
                }
                self.seen |= bit;
                self.picks.push(option as u16);
            }
            None => self.broken = self.broken.or(Some(Rule::Option)),
        }
    }

    /// Fails with [`Rule::Type`] if an item was not text.
    #[inline(always)]
    pub(super) fn finish(self) -> Result<(), Rule> {
        if self.may_repeat {
            drop_repeats(self.picks, self.field.options.len());
        }
        self.broken.map_or_else(|| self.field.rules.check_picks(self.picks.len()), Err)
    }
}

fn drop_repeats(picks: &mut Picks, options: usize) {
    let sent = mem::take(picks);
    if sent.spilled() {
        let (mut sent, mut seen) = (sent.into_vec(), vec![0_u64; options.div_ceil(64)]);
        sent.retain(|&pick| {
            let (word, bit) = (&mut seen[usize::from(pick / 64)], 1 << (pick % 64));
            mem::replace(word, *word | bit) & bit == 0
        });
        *picks = sent.into();
    } else {
        for pick in &sent {
            if !picks.contains(pick) {
                picks.push(*pick);
            }
        }
    }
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
