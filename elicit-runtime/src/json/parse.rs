//! Hands each parsed value to a [`Receiver`], which may judge it without its ever being stored.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

use super::node::Node;

/// What becomes of a value as soon as it is parsed. Only [`node`](Self::node) is needed: the other
/// methods let a receiver take the commonest values without building a [`Node`].
pub(crate) trait Receiver<'a>: Sized {
    type Output;

    fn node(self, node: Node<'a>) -> Self::Output;

    fn text(self, text: &'a str) -> Self::Output {
        self.node(Node::text(text))
    }

    fn number(self, number: Number) -> Self::Output {
        self.node(Node::Number(number))
    }

    fn boolean(self, value: bool) -> Self::Output {
        self.node(Node::Boolean(value))
    }

    fn list<A: SeqAccess<'a>>(self, list: A) -> Result<Self::Output, A::Error> {
        gather(list).map(|node| self.node(node))
    }
}

pub(crate) fn gather<'a, A: SeqAccess<'a>>(mut list: A) -> Result<Node<'a>, A::Error> {
    let mut items = Vec::with_capacity(list.size_hint().unwrap_or(0));
    while let Some(item) = list.next_element_seed(Parse(Keep))? {
        items.push(item);
    }
    Ok(Node::List(items))
}

/// Receives a value by giving it back.
pub(crate) struct Keep;

impl<'a> Receiver<'a> for Keep {
    type Output = Node<'a>;

    fn node(self, node: Node<'a>) -> Node<'a> {
        node
    }
}

/// Parses one value for a [`Receiver`].
pub(crate) struct Parse<R>(pub R);

impl<'a, R: Receiver<'a>> Parse<R> {
    /// Receives a number of a type that has more values than JSON.
    #[inline(always)]
    fn wide<E: de::Error>(self, number: Option<Number>) -> Result<R::Output, E> {
        number.map(|number| self.0.number(number)).ok_or_else(|| E::custom("not a JSON number"))
    }
}

impl<'a, R: Receiver<'a>> DeserializeSeed<'a> for Parse<R> {
    type Value = R::Output;

    #[inline(always)]
    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<R::Output, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit {
    ($($method:ident($($value:ident: $type:ty)?) => $receive:ident($argument:expr);)*) => {$(
        #[inline(always)]
        fn $method<E>(self, $($value: $type)?) -> Result<R::Output, E> {
            Ok(self.0.$receive($argument))
        }
    )*};
}

impl<'a, R: Receiver<'a>> Visitor<'a> for Parse<R> {
    type Value = R::Output;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    visit! {
        visit_unit() => node(Node::Null);
        visit_bool(value: bool) => boolean(value);
        visit_i64(value: i64) => number(value.into());
        visit_u64(value: u64) => number(value.into());
        visit_borrowed_str(text: &'a str) => text(text);
        visit_str(text: &str) => node(Node::text(text.to_owned()));
    }

    #[inline(always)]
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<R::Output, E> {
        self.wide(Number::from_f64(value))
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<R::Output, E> {
        self.wide(Number::from_i128(value))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<R::Output, E> {
        self.wide(Number::from_u128(value))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, list: A) -> Result<R::Output, A::Error> {
        self.0.list(list)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<R::Output, A::Error> {
        let mut members = Vec::with_capacity(object.size_hint().unwrap_or(0));
        while let Some(key) = object.next_key_seed(Key)? {
            if marks_a_number(&key) {
                return Ok(self.0.number(object.next_value::<String>()?.parse().map_err(de::Error::custom)?));
            }
            members.push((key, object.next_value_seed(Parse(Keep))?));
        }
        Ok(self.0.node(Node::Object(members)))
    }
}

/// Any crate in a build can turn on `arbitrary_precision`, under which a float arrives as an object with this key.
pub(crate) fn marks_a_number(key: &str) -> bool {
    key == "$serde_json::private::Number" && Number::from_u128(u128::MAX).is_some()
}

/// Parses an object's key, borrowing it where it can.
pub(crate) struct Key;

impl<'a> DeserializeSeed<'a> for Key {
    type Value = Cow<'a, str>;

    #[inline(always)]
    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for Key {
    type Value = Cow<'a, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline(always)]
    fn visit_borrowed_str<E>(self, key: &'a str) -> Result<Self::Value, E> {
        Ok(key.into())
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(key.to_owned().into())
    }
}
