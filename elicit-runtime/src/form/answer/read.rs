//! The one reader: a single pass over JSON text or a `Value` that fills the [`Slots`].

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::action::Action;
use super::invalid::{Fault, Invalid};
use super::judge::Judge;
use super::slot::Slot;
use super::slots::{Extras, Findings, Slots};
use crate::form::field::Field;
use crate::form::rules::Rule;
use crate::index::same;
use crate::json::{Input, Keep, Key, Node, Parse, marks_a_number, repeated_key, size};

impl<'a> Slots<'_, 'a> {
    /// Reads an `ElicitResult`. After an accept, failed fields are still to be looked at.
    pub(crate) fn read_result(&mut self, input: Input<'a>) -> Result<Action, Invalid> {
        let action = self.parse_result(input)?;
        self.conclude(action == Some(Action::Accept))?;
        action.ok_or_else(|| Fault::Action.into())
    }

    /// Fills the slots with what a result holds, and leaves the blanks as they were sent.
    pub(crate) fn parse_result(&mut self, input: Input<'a>) -> Result<Option<Action>, Invalid> {
        self.findings
            .measure(input)
            .and_then(|()| input.visit(Envelope(self)))
            .map_err(|error| self.explain(&error))
    }

    /// Reads the `content` of an accept.
    pub(crate) fn read_content(&mut self, input: Input<'a>) -> Result<(), Invalid> {
        self.findings
            .measure(input)
            .and_then(|()| input.visit(Content(self)))
            .map_err(|error| self.explain(&error))?;
        self.conclude(true)
    }

    /// Finds the faults that show only once everything has been read.
    #[inline]
    fn conclude(&mut self, accepted: bool) -> Result<(), Invalid> {
        if let Some(Extras { unknown, beside }) = self.findings.extras.as_deref() {
            if repeated_key(unknown).or_else(|| repeated_key(beside)).is_some() {
                self.findings.fault = Some(Fault::RepeatedKey);
            } else if accepted && self.form.closed && !unknown.is_empty() {
                self.findings.fault.get_or_insert(Fault::UnknownField);
            }
        }
        if accepted && self.findings.unsettled > 0 {
            self.settle();
        }
        match self.findings.fault {
            None => Ok(()),
            Some(_) if accepted => Err(self.invalid()),
            Some(fault) => Err(fault.into()),
        }
    }

    /// Drops the parser's error, whose message may quote the input.
    #[cold]
    fn explain(&self, error: &serde_json::Error) -> Invalid {
        let syntax = Fault::Syntax { line: error.line(), column: error.column() };
        if self.findings.too_large {
            Fault::TooLarge(self.form.answer_limit).into()
        } else if error.is_data() {
            Fault::NotAnObject.into()
        } else if error.is_eof() {
            syntax.into()
        } else {
            Invalid { fault: Some(syntax), ..self.invalid() }
        }
    }

    /// Reads a member of the content that does not come in the form's order. Gives the field to expect next.
    #[cold]
    fn out_of_order<A: MapAccess<'a>>(
        &mut self,
        key: Cow<'a, str>,
        object: &mut A,
    ) -> Result<usize, A::Error> {
        let (at, findings) = (self.form.position(&key), &mut self.findings);
        if let Some(at) = at
            && let slot @ Slot::Missing = &mut self.all[at]
        {
            return findings.field(&self.fields[at], slot, object).map(|()| at + 1);
        }
        if marks_a_number(&key) {
            return Err(de::Error::custom("not an object"));
        }
        let node = findings.value(&key, object);
        if let Some(at) = at {
            self.all[at] = Slot::Failed(Rule::Repeated);
            findings.fault = node.map(|_| Some(Fault::RepeatedKey))?;
        } else {
            let node = node?;
            findings.fault = if node.is_flat() { findings.fault } else { Some(Fault::Nested) };
            findings.extras.get_or_insert_default().unknown.push((key, node));
        }
        Ok(0)
    }
}

impl<'a> Findings<'a> {
    #[inline]
    fn measure(&mut self, input: Input<'_>) -> serde_json::Result<()> {
        if input.is_text_longer_than(self.budget) { Err(self.stop()) } else { Ok(()) }
    }

    /// Counts a member, whose value has this [size](Node::size).
    #[inline]
    fn spend<E: de::Error>(&mut self, key: &str, size: usize) -> Result<(), E> {
        self.budget = self.budget.checked_sub(size::member(key, size)).ok_or_else(|| self.stop())?;
        Ok(())
    }

    /// The error that ends the reading of an answer that is too large.
    #[cold]
    fn stop<E: de::Error>(&mut self) -> E {
        self.too_large = true;
        E::custom("too large")
    }

    /// Reads the value of a member that is no field.
    fn value<A: MapAccess<'a>>(&mut self, key: &str, object: &mut A) -> Result<Node<'a>, A::Error> {
        let node = object.next_value_seed(Parse(Keep))?;
        self.spend(key, node.size()).map(|()| node)
    }

    /// Reads the value of a field into its slot.
    #[inline(always)]
    fn field<A: MapAccess<'a>>(
        &mut self,
        field: &'a Field,
        slot: &mut Slot<'a>,
        object: &mut A,
    ) -> Result<(), A::Error> {
        // A value that the parser refuses, such as `1e999`, is still blamed on its field.
        let size = object
            .next_value_seed(Parse(Judge { field, slot, budget: self.budget }))
            .inspect_err(|_| slot.fail(Rule::Type))?;
        match slot {
            Slot::Missing | Slot::Blank | Slot::Failed(_) => {}
            Slot::Nested => (*slot, self.fault) = (Slot::Failed(Rule::Type), Some(Fault::Nested)),
            _ => self.unsettled -= 1,
        }
        self.spend(&field.name, size)
    }
}

/// The result: its action, its content, and whatever stands beside them.
struct Envelope<'r, 's, 'a>(&'r mut Slots<'s, 'a>);

impl<'a> Visitor<'a> for Envelope<'_, '_, 'a> {
    type Value = Option<Action>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let Self(slots) = self;
        let (mut action, mut actions, mut contents) = (None, 0, 0);
        while let Some(key) = object.next_key_seed(Key)? {
            if key == "content" {
                contents += 1;
                slots.findings.spend(&key, 0)?;
                object.next_value_seed(Content(slots))?;
                continue;
            }
            let node = slots.findings.value(&key, &mut object)?;
            if key == "action" {
                actions += 1;
                action = match node.as_str() {
                    Some("accept") => Some(Action::Accept),
                    Some("decline") => Some(Action::Decline),
                    Some("cancel") => Some(Action::Cancel),
                    _ => None,
                };
            } else if node.repeats_a_key() {
                slots.findings.fault = Some(Fault::RepeatedKey);
            } else {
                slots.findings.extras.get_or_insert_default().beside.push((key, node));
            }
        }
        if actions > 1 || contents > 1 {
            slots.findings.fault = Some(Fault::RepeatedKey);
        }
        Ok(action)
    }
}

struct Content<'r, 's, 'a>(&'r mut Slots<'s, 'a>);

impl<'a> DeserializeSeed<'a> for Content<'_, '_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Content<'_, '_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    #[inline]
    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        let (Self(slots), mut next) = (self, 0);
        while let Some(key) = object.next_key_seed(Key)? {
            // Clients mostly answer in the form's order, and then no key needs looking up.
            if let (Cow::Borrowed(key), Some(field)) = (&key, slots.fields.get(next))
                && same(&field.name, key)
                && let slot @ Slot::Missing = &mut slots.all[next]
            {
                slots.findings.field(field, slot, &mut object)?;
                next += 1;
            } else {
                next = slots.out_of_order(key, &mut object)?;
            }
        }
        Ok(())
    }
}
