//! The one reader: a single pass over JSON text or a `Value` that fills a [`Sheet`].

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::index::same;
use super::invalid::{Fault, Invalid};
use super::json::{Input, Key, Node, Parse, Receiver, gather, repeated_key};
use super::number::Number;
use super::rules::{Kind, Rule};
use super::sheet::{Picker, Sheet, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Accept,
    Decline,
    Cancel,
}

impl<'a> Sheet<'_, 'a> {
    /// Reads an `ElicitResult`. After an accept, failed fields are still to be looked at.
    pub(super) fn read_result(&mut self, input: Input<'a>) -> Result<Action, Invalid> {
        let action = self.measure(input).and_then(|()| input.visit(Envelope(self)));
        let action = self.conclude(action, |action| *action == Some(Action::Accept))?;
        action.ok_or_else(|| Fault::Action.into())
    }

    /// Reads the `content` of an accept.
    pub(super) fn read_content(&mut self, input: Input<'a>) -> Result<(), Invalid> {
        let read = self.measure(input).and_then(|()| input.visit(Content(self)));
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
        if self.unknown.len() + self.beside.len() > 1
            && repeated_key(&self.unknown).or_else(|| repeated_key(&self.beside)).is_some()
        {
            self.fault = Some(Fault::RepeatedKey);
        }
        if accepted(&value) && !self.all_passed() {
            self.fill_blanks();
        }
        match self.fault {
            None => Ok(value),
            Some(_) if accepted(&value) => Err(self.invalid()),
            Some(fault) => Err(fault.into()),
        }
    }

    #[inline]
    fn measure(&mut self, input: Input<'_>) -> serde_json::Result<()> {
        if input.is_text_longer_than(self.budget) { Err(self.too_large()) } else { Ok(()) }
    }

    #[inline]
    fn spend<E: de::Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(|| self.too_large())?;
        Ok(())
    }

    #[cold]
    fn too_large<E: de::Error>(&mut self) -> E {
        self.fault = Some(Fault::TooLarge(self.form.answer_limit));
        E::custom("too large")
    }

    #[inline]
    fn value<A: MapAccess<'a>>(&mut self, object: &mut A) -> Result<Node<'a>, A::Error> {
        let node: Node<'a> = object.next_value()?;
        self.spend(node.size()).map(|()| node)
    }
}

/// Checks what was sent for a field, and puts the outcome in its slot.
struct Entry<'r, 's, 'a> {
    sheet: &'r mut Sheet<'s, 'a>,
    at: usize,
}

impl<'a> Receiver<'a> for Entry<'_, '_, 'a> {
    type Output = ();

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "see `Receiver`")]
    fn receive<E: de::Error>(self, node: Node<'a>) -> Result<(), E> {
        let Self { sheet, at } = self;
        let field = &sheet.fields[at];
        sheet.spend(node.size())?;
        match node {
            Node::Text(text) => sheet.put_text(at, field, text),
            Node::Number(number) if matches!(field.rules.kind, Kind::Integer | Kind::Number) => {
                sheet.put(at, field.rules.check_number(Number::from_json(&number)), Slot::Number);
            }
            Node::Boolean(value) if field.rules.kind == Kind::Boolean => {
                sheet.put(at, Ok(value), Slot::Boolean)
            }
            Node::Null => sheet.put_other(at, Slot::Blank),
            node => {
                if !node.is_flat() {
                    sheet.fault = Some(Fault::Nested);
                }
                sheet.put_other(at, Slot::Failed(Rule::Type));
            }
        }
        Ok(())
    }

    fn receive_list<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        if self.sheet.fields[self.at].rules.kind != Kind::MultiSelect {
            return self.receive(gather(list)?);
        }
        let Self { sheet, at } = self;
        let mut picker = Picker::new(sheet.form, at, list.size_hint().unwrap_or(0));
        while list.next_element_seed(Parse(&mut picker))?.is_some() {}
        sheet.spend(picker.size)?;
        let checked = picker.verdict();
        if let Err(Rule::Type) = checked {
            sheet.fault = Some(Fault::Nested);
        }
        sheet.put(at, checked, |()| Slot::Picks(picker.picks));
        Ok(())
    }
}

impl<'a> Receiver<'a> for &mut Picker<'_> {
    type Output = ();

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "see `Receiver`")]
    fn receive<E>(self, item: Node<'a>) -> Result<(), E> {
        self.size += item.size() + 1;
        match item {
            Node::Text(value) => self.pick(Some(&value)),
            _ => self.pick(None),
        }
        Ok(())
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
            sheet.spend(key.len() + 4)?;
            if key == "content" {
                contents += 1;
                object.next_value_seed(Content(sheet))?;
                continue;
            }
            let node = sheet.value(&mut object)?;
            if key == "action" {
                actions += 1;
                action = match node.as_str() {
                    Some("accept") => Some(Action::Accept),
                    Some("decline") => Some(Action::Decline),
                    Some("cancel") => Some(Action::Cancel),
                    _ => None,
                };
            } else if node.repeats_a_key() {
                sheet.fault = Some(Fault::RepeatedKey);
            } else {
                sheet.beside.push((key, node));
            }
        }
        if actions > 1 || contents > 1 {
            sheet.fault = Some(Fault::RepeatedKey);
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

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        let Self(sheet) = self;
        let mut next = 0;
        while let Some(key) = object.next_key_seed(Key)? {
            sheet.spend(key.len() + 4)?;
            // Clients mostly answer in the form's order.
            let in_order = sheet.fields.get(next).is_some_and(|field| same(&field.name, &key));
            let Some(at) = (if in_order { Some(next) } else { sheet.form.position(&key) }) else {
                let node = sheet.value(&mut object)?;
                if !node.is_flat() {
                    sheet.fault = Some(Fault::Nested);
                }
                sheet.unknown.push((key, node));
                continue;
            };
            next = at + 1;
            // A value that the parser refuses, such as `1e999`, is still blamed on its field.
            object
                .next_value_seed(Parse(Entry { sheet, at }))
                .inspect_err(|_| sheet.slots[at] = Slot::Failed(Rule::Type))?;
        }
        Ok(())
    }
}
