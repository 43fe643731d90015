//! The one reader: a single pass over JSON text or a `Value` that fills a [`Sheet`].

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::entry::Entry;
use super::field::Field;
use super::index::same;
use super::invalid::{Fault, Invalid};
use super::json::{Input, Node};
use super::parse::{Keep, Key, Parse, marks_a_number};
use super::rules::Rule;
use super::sheet::{Sheet, Slot, Tally};
use super::size;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Accept,
    Decline,
    Cancel,
}

impl<'a> Sheet<'_, 'a> {
    /// Reads an `ElicitResult`. After an accept, failed fields are still to be looked at.
    pub(crate) fn read_result(&mut self, input: Input<'a>) -> Result<Action, Invalid> {
        let action = self.tally.measure(input).and_then(|()| input.visit(Envelope(self)));
        let action = self.conclude(action, |action| *action == Some(Action::Accept))?;
        action.ok_or_else(|| Fault::Action.into())
    }

    /// Reads the `content` of an accept.
    pub(crate) fn read_content(&mut self, input: Input<'a>) -> Result<(), Invalid> {
        let read = self.tally.measure(input).and_then(|()| input.visit(Content(self)));
        self.conclude(read, |()| true)
    }

    #[inline]
    fn conclude<T>(
        &mut self,
        read: serde_json::Result<T>,
        accepted: impl Fn(&T) -> bool,
    ) -> Result<T, Invalid> {
        let value = read.map_err(|error| self.explain(&error))?;
        if self.tally.strays.as_ref().is_some_and(|strays| strays.repeat_a_key()) {
            self.tally.fault = Some(Fault::RepeatedKey);
        }
        if accepted(&value) && !self.all_passed() {
            self.fill_blanks();
        }
        match self.tally.fault {
            None => Ok(value),
            Some(_) if accepted(&value) => Err(self.invalid()),
            Some(fault) => Err(fault.into()),
        }
    }

    /// Drops the parser's error, whose message may quote the input.
    #[cold]
    fn explain(&self, error: &serde_json::Error) -> Invalid {
        let syntax = Fault::Syntax { line: error.line(), column: error.column() };
        if self.tally.overspent {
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
    #[inline(never)]
    fn out_of_turn<A: MapAccess<'a>>(
        &mut self,
        key: Cow<'a, str>,
        object: &mut A,
    ) -> Result<usize, A::Error> {
        let (at, tally) = (self.form.position(&key), &mut self.tally);
        if let Some(at) = at
            && let slot @ Slot::Missing = &mut self.slots[at]
        {
            return tally.field(&self.fields[at], slot, object).map(|()| at + 1);
        }
        if marks_a_number(&key) {
            return Err(de::Error::custom("not an object"));
        }
        let node = tally.value(&key, object);
        if let Some(at) = at {
            self.slots[at] = Slot::Failed(Rule::Repeated);
            tally.fault = node.map(|_| Some(Fault::RepeatedKey))?;
        } else {
            let node = node?;
            tally.fault = if node.is_flat() { tally.fault } else { Some(Fault::Nested) };
            tally.strays.get_or_insert_default().unknown.push((key, node));
        }
        Ok(0)
    }
}

impl<'a> Tally<'a> {
    #[inline]
    fn measure(&mut self, input: Input<'_>) -> serde_json::Result<()> {
        if input.is_text_longer_than(self.budget) { Err(self.too_large()) } else { Ok(()) }
    }

    /// Counts a member, whose value has this [size](Node::size).
    #[inline]
    fn spend<E: de::Error>(&mut self, key: &str, size: usize) -> Result<(), E> {
        self.budget = self.budget.checked_sub(size::member(key, size)).ok_or_else(|| self.too_large())?;
        Ok(())
    }

    #[cold]
    fn too_large<E: de::Error>(&mut self) -> E {
        self.overspent = true;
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
            .next_value_seed(Parse(Entry { field, slot, budget: self.budget }))
            .inspect_err(|_| slot.fail(Rule::Type))?;
        match slot {
            Slot::Boolean(_) | Slot::Number(_) | Slot::Text(_) | Slot::Pick(_) => self.passed += 1,
            _ => self.note(slot),
        }
        self.spend(&field.name, size)
    }

    /// Keeps the books for a slot that holds anything but a plain value.
    #[inline(never)]
    fn note(&mut self, slot: &mut Slot<'_>) {
        match slot {
            Slot::Picks(picks) => (self.passed, self.owns) = (self.passed + 1, self.owns | picks.spilled()),
            Slot::Unescaped(_) => (self.passed, self.owns) = (self.passed + 1, true),
            Slot::Nested => (*slot, self.fault) = (Slot::Failed(Rule::Type), Some(Fault::Nested)),
            _ => {}
        }
    }
}

/// The result: its action, its content, and whatever stands beside them.
struct Envelope<'r, 's, 'a>(&'r mut Sheet<'s, 'a>);

impl<'a> Visitor<'a> for Envelope<'_, '_, 'a> {
    type Value = Option<Action>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let Self(sheet) = self;
        let (mut action, mut actions, mut contents) = (None, 0, 0);
        while let Some(key) = object.next_key_seed(Key)? {
            if key == "content" {
                contents += 1;
                sheet.tally.spend(&key, 0)?;
                object.next_value_seed(Content(sheet))?;
                continue;
            }
            let node = sheet.tally.value(&key, &mut object)?;
            if key == "action" {
                actions += 1;
                action = match node.as_str() {
                    Some("accept") => Some(Action::Accept),
                    Some("decline") => Some(Action::Decline),
                    Some("cancel") => Some(Action::Cancel),
                    _ => None,
                };
            } else if node.repeats_a_key() {
                sheet.tally.fault = Some(Fault::RepeatedKey);
            } else {
                sheet.tally.strays.get_or_insert_default().beside.push((key, node));
            }
        }
        if actions > 1 || contents > 1 {
            sheet.tally.fault = Some(Fault::RepeatedKey);
        }
        Ok(action)
    }
}

struct Content<'r, 's, 'a>(&'r mut Sheet<'s, 'a>);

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
        let (Self(sheet), mut next) = (self, 0);
        while let Some(key) = object.next_key_seed(Key)? {
            // Clients mostly answer in the form's order, and then no key needs looking up.
            if let (Cow::Borrowed(key), Some(field)) = (&key, sheet.fields.get(next))
                && same(&field.name, key)
                && let slot @ Slot::Missing = &mut sheet.slots[next]
            {
                sheet.tally.field(field, slot, &mut object)?;
                next += 1;
            } else {
                next = sheet.out_of_turn(key, &mut object)?;
            }
        }
        Ok(())
    }
}
