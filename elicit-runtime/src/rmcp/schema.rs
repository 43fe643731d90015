//! Moves a rendered schema into rmcp's types.

use std::collections::BTreeMap;

use rmcp::model::{
    ElicitationSchema, EnumSchema, MultiSelectEnumSchema, PrimitiveSchemaDefinition, SingleSelectEnumSchema,
};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::{Error, Result};

use crate::form::schema::keywords::{Keywords, strings};
use crate::json::{Member, Node};

pub(super) fn typed(schema: Node<'_>) -> Option<ElicitationSchema> {
    let mut keywords = Keywords::of(schema).ok()?;
    let Node::Object(properties) = keywords.take("properties")? else { return None };
    let mut schema = ElicitationSchema::new(BTreeMap::new());
    schema.required = keywords.take("required").and_then(strings);
    schema.property_order = Some(properties.iter().map(|(name, _)| name.to_string()).collect());
    for (name, field) in properties {
        let Node::Object(field) = field else { return None };
        schema.properties.insert(name.into_owned(), definition(field).ok()?);
    }
    Some(schema)
}

/// Names the variant, since rmcp would copy the field and try each in turn.
fn definition(mut field: Vec<Member<'_>>) -> Result<PrimitiveSchemaDefinition> {
    use PrimitiveSchemaDefinition::{Boolean, Enum, Integer, Number, String};

    fn read<'de, T: Deserialize<'de>>(field: Vec<Member<'_>>) -> Result<T> {
        T::deserialize(Moved(Node::Object(field)))
    }
    let single = |select| Enum(EnumSchema::Single(select));
    let multi = |select| Enum(EnumSchema::Multi(select));
    let get = |keyword| field.iter().find_map(|(key, node)| (key == keyword).then_some(node));
    match (get("type").and_then(Node::as_str), get("items")) {
        (Some("boolean"), _) => read(field).map(Boolean),
        (Some("number"), _) => read(field).map(Number),
        (Some("integer"), _) => {
            // rmcp holds these keywords as `i64`. Larger ones are not sent, and answers are still held to them.
            field.retain(|(_, node)| !matches!(node, Node::Number(number) if !number.is_i64()));
            read(field).map(Integer)
        }
        (_, Some(Node::Object(items))) if items.iter().any(|(key, _)| key == "anyOf") => {
            read(field).map(MultiSelectEnumSchema::Titled).map(multi)
        }
        (_, Some(_)) => read(field).map(MultiSelectEnumSchema::Untitled).map(multi),
        _ if get("enumNames").is_some() => read(field).map(EnumSchema::Legacy).map(Enum),
        _ if get("oneOf").is_some() => read(field).map(SingleSelectEnumSchema::Titled).map(single),
        _ if get("enum").is_some() => read(field).map(SingleSelectEnumSchema::Untitled).map(single),
        _ => read(field).map(String),
    }
}

/// A deserializer that gives its strings away.
struct Moved<'a>(Node<'a>);

impl<'de> Deserializer<'de> for Moved<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Node::Null => visitor.visit_unit(),
            Node::Boolean(value) => visitor.visit_bool(value),
            Node::Number(number) => number.deserialize_any(visitor),
            Node::Text(text) => text.into_deserializer().deserialize_any(visitor),
            Node::List(items) => visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Moved))),
            Node::Object(members) => visitor
                .visit_map(MapDeserializer::new(members.into_iter().map(|(key, node)| (key, Moved(node))))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self.0.as_str().unwrap_or_default().into_deserializer())
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Moved<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
