//! The one reader: a single pass over JSON text or a `Value` that fills a [`Sheet`].

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::invalid::{Fault, Invalid};
use super::json::{Input, Key, Node, Parse, repeated_key};
use super::rules::{Kind, Rule};
use super::sheet::{Picker, Sheet, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Accept,
    Decline,
    Cancel,
}

impl<'a> Sheet<'a> {
    /// Reads an `ElicitResult`. After an accept, failed fields are still to be looked at.
    pub(super) fn read_result(&mut self, input: Input<'a>) -> Result<Action, Invalid> {
        let action = Reader::start(self, input).and_then(|reader| input.visit(Envelope(reader)));
        let action = self.conclude(action, |action| *action == Some(Action::Accept))?;
        action.ok_or_else(|| Fault::Action.into())
    }

    /// Reads the `content` of an accept.
    pub(super) fn read_content(&mut self, input: Input<'a>) -> Result<(), Invalid> {
        let read = Reader::start(self, input).and_then(|mut reader| input.visit(Content(&mut reader)));
        self.conclude(read, |()| true)
    }

    /// Drops the parser's error, whose message may quote the input.
    #[inline]
    fn conclude<T>(
        &mut self,
        read: serde_json::Result<T>,
        accepted: impl Fn(&T) -> bool,
    ) -> Result<T, Invalid> {
        let value = read.map_err(|error| {
            let syntax = Fault::Syntax { line: error.line(), column: error.column() };
            match self.fault {
                Some(fault @ Fault::TooLarge(_)) => fault.into(),
                _ if error.is_data() => Fault::NotAnObject.into(),
                _ if error.is_eof() => syntax.into(),
                _ => Invalid { fault: Some(syntax), ..self.invalid() },
            }
        })?;
        if [&self.unknown, &self.beside]
            .iter()
            .any(|members| members.len() > 1 && repeated_key(members).is_some())
        {
            self.fault = Some(Fault::RepeatedKey);
        }
        if accepted(&value) {
            self.fill_blanks();
        }
        match self.fault {
            None => Ok(value),
            Some(_) if accepted(&value) => Err(self.invalid()),
            Some(fault) => Err(fault.into()),
        }
    }
}

struct Reader<'s, 'a> {
    sheet: &'s mut Sheet<'a>,
    /// Bytes left. Text is measured at the start; this is how a `Value` is held to the same limit.
    budget: usize,
}

impl<'s, 'a> Reader<'s, 'a> {
    #[inline]
    fn start(sheet: &'s mut Sheet<'a>, input: Input<'a>) -> serde_json::Result<Self> {
        sheet.slots.extend(sheet.form.fields.iter().map(|_| Slot::Missing));
        let mut reader = Self { budget: sheet.form.answer_limit, sheet };
        if input.is_text_longer_than(reader.budget) { Err(reader.too_large()) } else { Ok(reader) }
    }

    #[inline]
    fn spend<E: de::Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(|| self.too_large())?;
        Ok(())
    }

    #[cold]
    fn too_large<E: de::Error>(&mut self) -> E {
        self.sheet.fault = Some(Fault::TooLarge(self.sheet.form.answer_limit));
        E::custom("too large")
    }

    #[inline]
    fn value<A: MapAccess<'a>>(&mut self, object: &mut A) -> Result<Node<'a>, A::Error> {
        let node: Node<'a> = object.next_value()?;
        self.spend(node.size()).map(|()| node)
    }

    #[inline]
    fn field<A: MapAccess<'a>>(&mut self, at: usize, object: &mut A) -> Result<Slot<'a>, A::Error> {
        let form = self.sheet.form;
        let field = &form.fields[at];
        let node = if field.rules.kind == Kind::MultiSelect {
            let mut picker = Picker::new(form, at);
            let node = object.next_value_seed(Parse(Some(&mut |item| picker.pick(&item))))?;
            self.spend(picker.size + node.size())?;
            if let Node::List(_) = node {
                let slot = picker.finish();
                if let Err(Rule::Type) = slot {
                    self.sheet.fault = Some(Fault::Nested);
                }
                return Ok(slot.unwrap_or_else(Slot::Failed));
            }
            node
        } else {
            self.value(object)?
        };
        if !node.is_flat() {
            self.sheet.fault = Some(Fault::Nested);
        }
        Ok(self.sheet.check(at, field, node).unwrap_or_else(Slot::Failed))
    }
}

/// The result: its action, its content, and whatever stands beside them.
struct Envelope<'s, 'a>(Reader<'s, 'a>);

impl<'a> Visitor<'a> for Envelope<'_, 'a> {
    type Value = Option<Action>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let Self(mut reader) = self;
        let (mut action, mut actions, mut contents) = (None, 0, 0);
        while let Some(key) = object.next_key_seed(Key)? {
            reader.spend(key.len() + 4)?;
            if key == "content" {
                contents += 1;
                object.next_value_seed(Content(&mut reader))?;
                continue;
            }
            let node = reader.value(&mut object)?;
            if key == "action" {
                actions += 1;
                action = match node.as_str() {
                    Some("accept") => Some(Action::Accept),
                    Some("decline") => Some(Action::Decline),
                    Some("cancel") => Some(Action::Cancel),
                    _ => None,
                };
            } else if node.repeats_a_key() {
                reader.sheet.fault = Some(Fault::RepeatedKey);
            } else {
                reader.sheet.beside.push((key, node));
            }
        }
        if actions > 1 || contents > 1 {
            reader.sheet.fault = Some(Fault::RepeatedKey);
        }
        Ok(action)
    }
}

struct Content<'r, 's, 'a>(&'r mut Reader<'s, 'a>);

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

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        let Self(reader) = self;
        let form = reader.sheet.form;
        let mut next = 0;
        while let Some(key) = object.next_key_seed(Key)? {
            reader.spend(key.len() + 4)?;
            // Clients mostly answer in the form's order.
            let in_order = form.fields.get(next).is_some_and(|field| field.name == key);
            let Some(at) = (if in_order { Some(next) } else { form.position(&key) }) else {
                let node = reader.value(&mut object)?;
                if !node.is_flat() {
                    reader.sheet.fault = Some(Fault::Nested);
                }
                reader.sheet.unknown.push((key, node));
                continue;
            };
            next = at + 1;
            // A value that the parser refuses, such as `1e999`, is still blamed on its field.
            let slot = reader
                .field(at, &mut object)
                .inspect_err(|_| reader.sheet.slots[at] = Slot::Failed(Rule::Type))?;
            match &mut reader.sheet.slots[at] {
                first @ Slot::Missing => *first = slot,
                again => {
                    *again = Slot::Failed(Rule::Repeated);
                    reader.sheet.fault = Some(Fault::RepeatedKey);
                }
            }
        }
        Ok(())
    }
}
