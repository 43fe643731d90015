//! An answer while it is read: one slot for each field, holding its checked value or its broken rule.
#![expect(missing_docs, reason = "only generated code sees these")]

use std::mem::ManuallyDrop;

use arrayvec::ArrayVec;

use super::descriptor::Descriptor;
use super::field::{Blank, Field};
use super::invalid::{Failure, Fault, Invalid, Objection};
use super::json::{Member, repeated_key};
use super::literal::Literal;
use super::number::Number;
use super::picker::{Picker, Picks};
use super::rules::{Kind, Rule};

/// A `check` function. Its message is static, so that it cannot quote the answer.
pub(crate) type Check<T> = fn(&T) -> Result<(), &'static str>;

/// Makes the answer of a sheet that was read without a fault.
pub(crate) type Build<T> = fn(&mut Sheet<'_, '_>) -> Result<T, Invalid>;

/// Most slots are never dropped. Whoever puts one that holds heap memory in a sheet must set `Tally::owns`.
pub enum Slot<'a> {
    Missing,
    Blank,
    Failed(Rule),
    /// What was sent is not flat. The reader turns this into a fault at once.
    Nested,
    Boolean(bool),
    Number(Number),
    Text(&'a str),
    Pick(usize),
    /// Text that could not be borrowed from the input.
    Unescaped(String),
    Picks(Picks),
}

impl Slot<'_> {
    /// Notes why a value could not be taken, unless the field had failed before.
    #[cold]
    pub(crate) fn fail(&mut self, rule: Rule) {
        if !matches!(self, Self::Failed(_)) {
            *self = Self::Failed(rule);
        }
    }
}

pub struct Sheet<'s, 'a> {
    pub(crate) form: &'a Descriptor,
    pub(crate) fields: &'a [Field],
    pub(crate) slots: &'s mut [Slot<'a>],
    pub(crate) tally: Tally<'a>,
}

/// What the reader has found besides the fields' values.
#[derive(Default)]
pub(crate) struct Tally<'a> {
    /// Bytes left. Text is measured at the start; this is how a `Value` is held to the same limit.
    pub budget: usize,
    pub overspent: bool,
    /// How many slots were given a value that passed. Mostly that is all, and then none needs a second look.
    pub passed: usize,
    /// Whether a slot may hold something on the heap. Only then are the slots dropped.
    pub owns: bool,
    pub fault: Option<Fault>,
    pub strays: Option<Box<Strays<'a>>>,
}

/// What an answer holds that was not asked for.
#[derive(Default)]
pub(crate) struct Strays<'a> {
    /// Besides the form's fields in the content.
    pub unknown: Vec<Member<'a>>,
    /// Besides the action and the content in the result.
    pub beside: Vec<Member<'a>>,
}

impl Strays<'_> {
    pub(crate) fn repeat_a_key(&self) -> bool {
        repeated_key(&self.unknown).or_else(|| repeated_key(&self.beside)).is_some()
    }
}

/// Where a [`Sheet`] has its slots: on the stack, for all but the longest forms.
#[derive(Default)]
pub(crate) struct Room<'a> {
    stack: ManuallyDrop<ArrayVec<Slot<'a>, 128>>,
    heap: Vec<Slot<'a>>,
}

impl<'s, 'a> Sheet<'s, 'a> {
    #[inline]
    pub(crate) fn new(form: &'a Descriptor, room: &'s mut Room<'a>) -> Self {
        let fields = &*form.fields;
        let missing = fields.iter().map(|_| Slot::Missing);
        let slots = if fields.len() <= room.stack.capacity() {
            room.stack.extend(missing);
            room.stack.as_mut_slice()
        } else {
            room.heap.extend(missing);
            room.heap.as_mut_slice()
        };
        Self { form, fields, slots, tally: Tally { budget: form.answer_limit, ..Tally::default() } }
    }
}

impl Drop for Sheet<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        if self.tally.owns {
            self.clear();
        }
    }
}

impl Sheet<'_, '_> {
    #[cold]
    fn clear(&mut self) {
        self.slots.fill_with(|| Slot::Missing);
    }

    /// Settles the fields that were left blank.
    pub(crate) fn fill_blanks(&mut self) {
        for (slot, field) in self.slots.iter_mut().zip(self.fields) {
            if let Slot::Missing | Slot::Blank = slot {
                *slot = match (field.blank, &field.default) {
                    (Blank::Absent, _) => Slot::Blank,
                    (Blank::Empty, _) => Slot::Picks(Picks::new()),
                    (Blank::Default, Some(default)) => {
                        self.tally.owns |= matches!(default, Literal::List(_));
                        default_slot(field, default)
                    }
                    _ => Slot::Failed(Rule::Required),
                };
            }
        }
    }

    #[inline]
    pub(crate) fn all_passed(&self) -> bool {
        self.tally.passed == self.slots.len()
    }

    /// For a sheet that was read without a fault, and has had nothing taken.
    #[inline]
    pub(crate) fn verdict(&self) -> Result<(), Invalid> {
        let failed = !self.all_passed() && self.slots.iter().any(|slot| matches!(slot, Slot::Failed(_)));
        if failed { Err(self.invalid()) } else { Ok(()) }
    }

    #[cold]
    pub fn invalid(&self) -> Invalid {
        let failures = self.slots.iter().zip(self.fields).filter_map(|(slot, field)| match slot {
            Slot::Failed(rule) => Some(Failure::new(field, *rule)),
            _ => None,
        });
        Invalid { fault: self.tally.fault, failures: failures.collect() }
    }
}

impl<'a> Sheet<'_, 'a> {
    #[inline]
    pub(crate) fn entry(&mut self, at: usize) -> (&mut Slot<'a>, &'a Field) {
        (&mut self.slots[at], &self.fields[at])
    }

    /// Runs a struct's `check` function.
    pub fn check_whole<T, E: Into<Objection>>(
        &self,
        value: T,
        check: fn(&T) -> Result<(), E>,
    ) -> Result<T, Invalid> {
        check(&value).map(|()| value).map_err(|objection| objection.into().against(self.fields))
    }
}

fn default_slot<'a>(field: &'a Field, default: &'a Literal) -> Slot<'a> {
    match default {
        Literal::Boolean(value) => Slot::Boolean(*value),
        Literal::Number(number) => Slot::Number(*number),
        Literal::Text(text) if field.kind() == Kind::Text => Slot::Text(text),
        Literal::Text(value) => field.option(value).map_or(Slot::Failed(Rule::Option), Slot::Pick),
        Literal::List(values) => {
            let mut picks = Picks::new();
            let mut picker = Picker::new(field, &mut picks, values.len());
            values.iter().for_each(|value| picker.pick(value));
            picker.finish().unwrap_or(Slot::Picks(picks))
        }
    }
}
