//! An answer while it is read: one slot for each field, holding its checked value or its broken rule.
#![expect(missing_docs, reason = "only generated code sees these")]

use std::borrow::Cow;
use std::mem;

use smallvec::{SmallVec, smallvec};

use super::descriptor::Descriptor;
use super::field::{Blank, Field};
use super::invalid::{Failure, Fault, Invalid};
use super::json::{Member, Node};
use super::literal::Literal;
use super::number::Number;
use super::rules::{Kind, Rule};

/// Positions among a field's options, of which there are fewer than 65,536.
pub(super) type Picks = SmallVec<[u16; 16]>;

/// A `check` function. Its message is static, so that it cannot quote the answer.
pub(super) type Check<T> = fn(&T) -> Result<(), &'static str>;

pub enum Slot<'a> {
    Missing,
    Blank,
    Failed(Rule),
    Boolean(bool),
    Number(Number),
    Text(Cow<'a, str>),
    Pick(usize),
    Picks(Picks),
}

pub struct Sheet<'a> {
    pub(super) form: &'a Descriptor,
    pub(super) slots: SmallVec<[Slot<'a>; 32]>,
    pub(super) fault: Option<Fault>,
    /// What the content holds besides the form's fields.
    pub(super) unknown: Vec<Member<'a>>,
    /// What the result holds besides its action and content.
    pub(super) beside: Vec<Member<'a>>,
}

impl<'a> Sheet<'a> {
    #[inline]
    pub(super) fn new(form: &'a Descriptor) -> Self {
        Self { form, slots: SmallVec::new(), fault: None, unknown: Vec::new(), beside: Vec::new() }
    }

    /// Checks what was sent for a field. A list comes through [`Picker`] instead.
    #[inline]
    pub(super) fn check(&self, at: usize, field: &Field, node: Node<'a>) -> Result<Slot<'a>, Rule> {
        match (node, field.rules.kind) {
            (Node::Text(text), _) if text.is_empty() && !self.takes_empty_text(at, field) => Ok(Slot::Blank),
            (Node::Text(text), Kind::Text) => field.rules.check_text(&text).map(|()| Slot::Text(text)),
            (Node::Text(text), Kind::Select) => {
                self.form.option(at, &text).map(Slot::Pick).ok_or(Rule::Option)
            }
            (Node::Number(number), Kind::Integer | Kind::Number) => {
                field.rules.check_number(Number::from_json(&number)).map(Slot::Number)
            }
            (Node::Boolean(value), Kind::Boolean) => Ok(Slot::Boolean(value)),
            (Node::Null, _) => Ok(Slot::Blank),
            _ => Err(Rule::Type),
        }
    }

    /// Clients send `""` for whatever was cleared. Only in a few fields can it be the answer itself.
    #[cold]
    fn takes_empty_text(&self, at: usize, field: &Field) -> bool {
        field.blank != Blank::Absent
            && match field.rules.kind {
                Kind::Text => field.rules.format.is_none() && !field.parsed,
                Kind::Select => self.form.option(at, "").is_some(),
                _ => false,
            }
    }

    /// Settles the fields that were left blank.
    #[inline]
    pub(super) fn fill_blanks(&mut self) {
        let form = self.form;
        for (at, (slot, field)) in self.slots.iter_mut().zip(&*form.fields).enumerate() {
            if let Slot::Missing | Slot::Blank = slot {
                *slot = match (field.blank, &field.default) {
                    (Blank::Absent, _) => Slot::Blank,
                    (Blank::Empty, _) => Slot::Picks(Picks::new()),
                    (Blank::Default, Some(default)) => default_slot(form, at, default),
                    _ => Slot::Failed(Rule::Required),
                };
            }
        }
    }

    #[inline]
    pub(super) fn is_valid(&self) -> bool {
        !self.slots.iter().any(|slot| matches!(slot, Slot::Failed(_)))
    }

    #[cold]
    pub(super) fn invalid(&self) -> Invalid {
        let failures = self.slots.iter().zip(&*self.form.fields).filter_map(|(slot, field)| match slot {
            Slot::Failed(rule) => Some(Failure::new(field, *rule)),
            _ => None,
        });
        Invalid { fault: self.fault, failures: failures.collect() }
    }
}

impl Sheet<'_> {
    /// Moves a field's value out through `take`, unless the field has failed or fails now.
    #[inline]
    pub(super) fn take<T>(
        &mut self,
        at: usize,
        take: impl FnOnce(Slot<'_>, &Field) -> Result<T, Rule>,
    ) -> Option<T> {
        let slot = &mut self.slots[at];
        if let Slot::Failed(_) = slot {
            return None;
        }
        take(mem::replace(slot, Slot::Missing), &self.form.fields[at])
            .map_err(|rule| *slot = Slot::Failed(rule))
            .ok()
    }

    /// Runs a struct's `check` function.
    pub fn check_whole<T>(&mut self, value: T, check: Check<T>) -> Option<T> {
        self.fault = check(&value).err().map(Fault::Check);
        self.fault.is_none().then_some(value)
    }
}

fn default_slot<'a>(form: &'a Descriptor, at: usize, default: &'a Literal) -> Slot<'a> {
    let field = &form.fields[at];
    match default {
        Literal::Boolean(value) => Slot::Boolean(*value),
        Literal::Number(number) => Slot::Number(*number),
        Literal::Text(text) if field.kind() == Kind::Text => Slot::Text(Cow::Borrowed(text)),
        Literal::Text(value) => form.option(at, value).map_or(Slot::Failed(Rule::Option), Slot::Pick),
        Literal::List(values) => {
            let mut picker = Picker::new(form, at);
            values.iter().for_each(|value| picker.pick(&Node::text(&**value)));
            picker.finish().unwrap_or_else(Slot::Failed)
        }
    }
}

/// Gathers the picks of a multi-select in the order sent, each once.
pub(super) struct Picker<'a> {
    form: &'a Descriptor,
    at: usize,
    picks: Picks,
    seen: SmallVec<[u64; 4]>,
    broken: Option<Rule>,
    pub size: usize,
}

impl<'a> Picker<'a> {
    #[inline]
    pub(super) fn new(form: &'a Descriptor, at: usize) -> Self {
        let seen = smallvec![0; form.fields[at].options.len().div_ceil(64)];
        Self { form, at, picks: Picks::new(), seen, broken: None, size: 0 }
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "see `Picks`")]
    pub(super) fn pick(&mut self, item: &Node<'_>) {
        self.size += item.size() + 1;
        match item.as_str().map(|value| self.form.option(self.at, value)) {
            Some(Some(option)) => {
                let (word, bit) = (&mut self.seen[option / 64], 1 << (option % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    self.picks.push(option as u16);
                }
            }
            Some(None) => self.broken = self.broken.or(Some(Rule::Option)),
            None => self.broken = Some(Rule::Type),
        }
    }

    /// Fails with [`Rule::Type`] if an item was not text.
    #[inline]
    pub(super) fn finish(self) -> Result<Slot<'a>, Rule> {
        match self.broken {
            Some(rule) => Err(rule),
            None => self.form.fields[self.at]
                .rules
                .check_picks(self.picks.len())
                .map(|()| Slot::Picks(self.picks)),
        }
    }
}
