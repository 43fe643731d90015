//! An answer while it is read: a [`Slot`] for each field, and what was found besides.

use smallvec::SmallVec;

use super::invalid::{Failure, Fault, Invalid, Objection};
use super::own_text;
use super::slot::{Picks, Slot};
use crate::form::descriptor::Descriptor;
use crate::form::field::{Blank, Field};
use crate::form::rules::Rule;
use crate::json::Member;

/// Makes the answer from slots that were read without a fault.
pub(crate) type Build<T> = fn(&mut Slots<'_, '_>) -> Result<T, Invalid>;

/// Where the slots are kept: on the caller's stack, for all but the longest forms.
pub(crate) type Storage<'a> = SmallVec<Slot<'a>, 128>;

/// An answer while it is read.
pub struct Slots<'s, 'a> {
    pub(crate) form: &'a Descriptor,
    pub(crate) fields: &'a [Field],
    pub(crate) all: &'s mut [Slot<'a>],
    pub(crate) findings: Findings<'a>,
    /// How many slots a derived struct has taken.
    taken: usize,
}

/// What the reader has found besides the fields' values.
#[derive(Default)]
pub(crate) struct Findings<'a> {
    /// Bytes left. Text is measured at the start; this is how a `Value` is held to the same limit.
    pub budget: usize,
    pub too_large: bool,
    /// Zero once every field has a value that passed, as is usual. Then no slot needs a second look.
    pub unsettled: usize,
    pub fault: Option<Fault>,
    pub extras: Option<Box<Extras<'a>>>,
}

/// What an answer holds that was not asked for.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    /// Besides the form's fields in the content.
    pub unknown: Vec<Member<'a>>,
    /// Besides the action and the content in the result.
    pub beside: Vec<Member<'a>>,
}

impl<'s, 'a> Slots<'s, 'a> {
    #[inline]
    pub(crate) fn new(form: &'a Descriptor, storage: &'s mut Storage<'a>) -> Self {
        let fields = &*form.fields;
        storage.extend(fields.iter().map(|_| Slot::Missing));
        // Own text is always still to be joined.
        let unsettled = fields.len() + usize::from(form.has_own_text);
        let findings = Findings { budget: form.answer_limit, unsettled, ..Findings::default() };
        Self { form, fields, all: storage, findings, taken: 0 }
    }

    /// Joins own text to its field, and decides what becomes of each blank.
    pub(crate) fn settle(&mut self) {
        let mut all = self.all.iter_mut().zip(self.fields);
        while let Some((slot, field)) = all.next() {
            if field.own_text.is_some()
                && let Some((written, text_box)) = all.next()
            {
                own_text::join([field, text_box], slot, written);
            }
            if let Slot::Missing | Slot::Blank = slot {
                *slot = match (field.blank, &field.default) {
                    (Blank::Absent, _) => Slot::Blank,
                    (Blank::Empty, _) => Slot::Picks(Picks::new()),
                    (Blank::Default, Some(default)) => Slot::holding(default, field),
                    _ => Slot::Failed(Rule::Required),
                };
            }
        }
    }

    /// For slots that were read without a fault, and have had nothing taken.
    #[inline]
    pub(crate) fn verdict(&self) -> Result<(), Invalid> {
        let failed =
            self.findings.unsettled > 0 && self.all.iter().any(|slot| matches!(slot, Slot::Failed(_)));
        if failed { Err(self.invalid()) } else { Ok(()) }
    }

    /// The fault and every failure so far.
    pub fn invalid(&self) -> Invalid {
        let failure = |(at, slot): (usize, &Slot<'_>)| match slot {
            Slot::Failed(rule) => Some(Failure::new(self.marked(at, *rule)?, *rule)),
            _ => None,
        };
        let failures = self.all.iter().enumerate().filter_map(failure).collect();
        Invalid { fault: self.findings.fault, failures, unmarked: None }
    }

    /// The field to mark for a broken rule. That is its box for own text where the value came from there, or
    /// could only have, and none where the box is marked already.
    fn marked(&self, at: usize, rule: Rule) -> Option<&Field> {
        let field = &self.fields[at];
        match self.all.get(at + 1).filter(|_| field.own_text.is_some()) {
            Some(Slot::Failed(_)) if rule == Rule::Required => None,
            Some(Slot::Missing) if matches!(rule, Rule::Check(_)) => Some(&self.fields[at + 1]),
            Some(_) if !field.is_shown() => Some(&self.fields[at + 1]),
            _ => Some(field),
        }
    }

    fn refuse(&self, Objection { field: name, message }: Objection) -> Invalid {
        let rule = Rule::Check(message);
        let at = name.as_deref().and_then(|name| self.form.position_by_any_name(name));
        match at.and_then(|at| self.marked(at, rule)).filter(|field| field.is_shown()) {
            Some(field) => Invalid { fault: None, failures: vec![Failure::new(field, rule)], unmarked: None },
            None => Invalid { unmarked: name.map(Into::into), ..Fault::Check(message).into() },
        }
    }

    /// The slot of a derived struct's next field. The struct has none for a box of own text.
    #[inline]
    pub(crate) fn next_declared(&mut self) -> (&mut Slot<'a>, &'a Field) {
        let (slot, field) = (&mut self.all[self.taken], &self.fields[self.taken]);
        self.taken += 1 + usize::from(field.own_text.is_some());
        (slot, field)
    }

    /// Runs a rule across fields. Generated code calls this.
    pub fn check_whole<T, E: Into<Objection>>(
        &self,
        value: T,
        check: impl Fn(&T) -> Result<(), E>,
    ) -> Result<T, Invalid> {
        check(&value).map(|()| value).map_err(|objection| self.refuse(objection.into()))
    }
}
