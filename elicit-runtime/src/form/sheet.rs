//! An answer while it is read: one slot for each field, holding its checked value or its broken rule.
#![expect(missing_docs, reason = "only generated code sees these")]

use std::borrow::Cow;
use std::mem;

use smallvec::SmallVec;

use super::descriptor::Descriptor;
use super::field::{Blank, Choice, Field};
use super::index::Index;
use super::invalid::{Failure, Fault, Invalid};
use super::json::Member;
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

impl Slot<'_> {
    /// Notes why a value could not be taken, unless the field had failed before.
    #[cold]
    pub(super) fn fail(&mut self, rule: Rule) {
        if !matches!(self, Self::Failed(_)) {
            *self = Self::Failed(rule);
        }
    }
}

/// Where a [`Sheet`] has its slots: on the stack, for all but long forms.
pub(super) type Slots<'a> = SmallVec<[Slot<'a>; 32]>;

pub struct Sheet<'s, 'a> {
    pub(super) form: &'a Descriptor,
    pub(super) fields: &'a [Field],
    pub(super) slots: &'s mut [Slot<'a>],
    /// Bytes left. Text is measured at the start; this is how a `Value` is held to the same limit.
    pub(super) budget: usize,
    /// How many slots were given a value that passed. Mostly that is all, and then none needs a second look.
    pub(super) passed: usize,
    pub(super) fault: Option<Fault>,
    /// What the content holds besides the form's fields.
    pub(super) unknown: Vec<Member<'a>>,
    /// What the result holds besides its action and content.
    pub(super) beside: Vec<Member<'a>>,
}

impl<'s, 'a> Sheet<'s, 'a> {
    #[inline]
    pub(super) fn new(form: &'a Descriptor, slots: &'s mut Slots<'a>) -> Self {
        let (fields, budget) = (&*form.fields, form.answer_limit);
        slots.extend(fields.iter().map(|_| Slot::Missing));
        Self { form, fields, slots, budget, passed: 0, fault: None, unknown: Vec::new(), beside: Vec::new() }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "as for `put`")]
    pub(super) fn put_text(&mut self, at: usize, field: &Field, text: Cow<'a, str>) {
        match field.rules.kind {
            _ if text.is_empty() && !self.takes_empty_text(at, field) => self.put_other(at, Slot::Blank),
            Kind::Text => self.put(at, field.rules.check_text(&text), |()| Slot::Text(text)),
            Kind::Select => self.put(at, self.form.option(at, &text).ok_or(Rule::Option), Slot::Pick),
            _ => self.put_other(at, Slot::Failed(Rule::Type)),
        }
    }

    /// Fills a field's slot with a value, or with the rule that it broke.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the value is then made in place, and not copied")]
    pub(super) fn put<T>(&mut self, at: usize, checked: Result<T, Rule>, value: impl FnOnce(T) -> Slot<'a>) {
        match (checked, &mut self.slots[at]) {
            (Ok(checked), slot @ Slot::Missing) => {
                // The old slot holds nothing, which the optimiser would still ask its destructor.
                mem::forget(mem::replace(slot, value(checked)));
                self.passed += 1;
            }
            (checked, _) => self.put_other(at, Slot::Failed(checked.err().unwrap_or(Rule::Repeated))),
        }
    }

    /// Marks a field as blank or failed. Only a repeated key finds its slot taken.
    #[cold]
    pub(super) fn put_other(&mut self, at: usize, mut slot: Slot<'a>) {
        if !matches!(self.slots[at], Slot::Missing) {
            (slot, self.fault) = (Slot::Failed(Rule::Repeated), Some(Fault::RepeatedKey));
        }
        self.slots[at] = slot;
    }

    /// Clients send `""` for whatever was cleared. Only in a few fields can it be the answer itself.
    #[cold]
    fn takes_empty_text(&self, at: usize, field: &Field) -> bool {
        field.blank != Blank::Absent
            && (field.is_free_text()
                || field.rules.kind == Kind::Select && self.form.option(at, "").is_some())
    }

    /// Settles the fields that were left blank.
    pub(super) fn fill_blanks(&mut self) {
        let form = self.form;
        for (at, (slot, field)) in self.slots.iter_mut().zip(self.fields).enumerate() {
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
    pub(super) fn all_passed(&self) -> bool {
        self.passed == self.slots.len()
    }

    /// For a sheet that was read without a fault, and has had nothing taken.
    #[inline]
    pub(super) fn is_valid(&self) -> bool {
        self.all_passed() || !self.slots.iter().any(|slot| matches!(slot, Slot::Failed(_)))
    }

    #[cold]
    pub(super) fn invalid(&self) -> Invalid {
        let failures = self.slots.iter().zip(self.fields).filter_map(|(slot, field)| match slot {
            Slot::Failed(rule) => Some(Failure::new(field, *rule)),
            _ => None,
        });
        Invalid { fault: self.fault, failures: failures.collect() }
    }
}

impl<'a> Sheet<'_, 'a> {
    #[inline]
    pub(super) fn entry(&mut self, at: usize) -> (&mut Slot<'a>, &'a Field) {
        (&mut self.slots[at], &self.fields[at])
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
            let mut picker = Picker::new(form, at, values.len());
            values.iter().for_each(|value| picker.pick(Some(value)));
            picker.verdict().map_or_else(Slot::Failed, |()| Slot::Picks(picker.picks))
        }
    }
}

/// Gathers the picks of a multi-select in the order sent, each once.
pub(super) struct Picker<'a> {
    field: &'a Field,
    index: &'a Index,
    pub picks: Picks,
    seen: SmallVec<[u64; 4]>,
    broken: Option<Rule>,
    pub size: usize,
}

impl<'a> Picker<'a> {
    /// `items` is how many are expected, if that is known.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is then made in place")]
    pub(super) fn new(form: &'a Descriptor, at: usize, items: usize) -> Self {
        let (field, index) = (&form.fields[at], &form.options[at]);
        let seen = match field.options.len() {
            ..=256 => SmallVec::from_buf([0; 4]),
            options => vec![0; options.div_ceil(64)].into(),
        };
        let picks = Picks::with_capacity(items.min(field.options.len()));
        Self { field, index, picks, seen, broken: None, size: 0 }
    }

    /// `None` is an item that is not text.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "see `Picks`")]
    pub(super) fn pick(&mut self, item: Option<&str>) {
        match item.map(|value| self.index.find(&self.field.options, Choice::value, value)) {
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
    pub(super) fn verdict(&self) -> Result<(), Rule> {
        self.broken.map_or_else(|| self.field.rules.check_picks(self.picks.len()), Err)
    }
}
