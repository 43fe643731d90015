//! Checks what was sent for one field, and puts the outcome in its slot.

use std::borrow::Cow;

use serde::de::SeqAccess;

use super::multi_select::Picker;
use super::slot::{Picks, Slot};
use crate::form::field::{Blank, Field};
use crate::form::rules::{Kind, Number, Rule};
use crate::json::{Node, Parse, Receiver, gather, size};

/// Receives the value of one field, and puts the verdict in its slot.
pub(crate) struct Judge<'s, 'a> {
    pub field: &'a Field,
    pub slot: &'s mut Slot<'a>,
    /// Longer text makes the answer too large, and is not looked at.
    pub budget: usize,
}

impl<'a> Judge<'_, 'a> {
    #[inline(always)]
    fn put<T>(self, checked: Result<T, Rule>, value: impl FnOnce(T) -> Slot<'a>) {
        match checked {
            Ok(checked) => *self.slot = value(checked),
            Err(rule) => self.slot.fail(rule),
        }
    }

    #[inline(always)]
    fn put_text(self, text: Cow<'a, str>) {
        let field = self.field;
        match field.rules.kind {
            _ if text.is_empty() && !takes_empty_text(field) => *self.slot = Slot::Blank,
            Kind::Text => self.put(field.rules.check_text(&text), |()| Slot::Text(text)),
            Kind::Select => self.put(field.option(&text).ok_or(Rule::Option), Slot::Pick),
            _ => self.slot.fail(Rule::Type),
        }
    }
}

/// Clients send `""` for whatever was cleared. Only in a few fields can it be the answer itself.
#[cold]
fn takes_empty_text(field: &Field) -> bool {
    field.blank != Blank::Absent
        && (field.is_free_text() || field.rules.kind == Kind::Select && field.option("").is_some())
}

impl<'a> Receiver<'a> for Judge<'_, 'a> {
    /// The value's [size](Node::size).
    type Output = usize;

    #[cold]
    fn node(self, node: Node<'a>) -> usize {
        let size = node.size();
        match node {
            Node::Null => *self.slot = Slot::Blank,
            Node::Text(text) => self.put_text(text),
            _ if node.is_flat() => self.slot.fail(Rule::Type),
            _ => *self.slot = Slot::Nested,
        }
        size
    }

    #[inline(always)]
    fn text(self, text: &'a str) -> usize {
        if text.len() <= self.budget {
            self.put_text(text.into());
        }
        size::text(text)
    }

    #[inline(always)]
    fn number(self, number: serde_json::Number) -> usize {
        let rules = &self.field.rules;
        match rules.kind {
            Kind::Integer | Kind::Number => {
                self.put(rules.check_number(Number::from_json(&number)), Slot::Number)
            }
            _ => self.slot.fail(Rule::Type),
        }
        size::NUMBER
    }

    #[inline(always)]
    fn boolean(self, value: bool) -> usize {
        let rules = &self.field.rules;
        let checked = if rules.kind == Kind::Boolean { rules.check_boolean(value) } else { Err(Rule::Type) };
        self.put(checked, |()| Slot::Boolean(value));
        size::WORD
    }

    fn list<A: SeqAccess<'a>>(self, mut list: A) -> Result<usize, A::Error> {
        // The picks are gathered in their slot, which spares a copy.
        if self.field.rules.kind == Kind::MultiSelect {
            *self.slot = Slot::Picks(Picks::new());
        }
        let Slot::Picks(picks) = self.slot else { return gather(list).map(|node| self.node(node)) };
        let (mut picker, mut size) = (Picker::new(self.field, picks), 0);
        while let Some(item) = list.next_element_seed(Parse(&mut picker))? {
            size += size::item(item);
        }
        if let Some(refusal) = picker.finish() {
            *self.slot = refusal;
        }
        Ok(size)
    }
}
