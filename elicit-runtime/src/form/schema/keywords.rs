//! Takes the keywords of a JSON object one by one, with an error that names the keyword.

use crate::form::rules::{Flaw, FormError, MAX_SCHEMA_BYTES, Number};
use crate::json::{Input, Keep, Member, Node, Parse, repeated_key};

type Result<T> = std::result::Result<T, FormError>;

/// The keywords of JSON Schema, in any draft, that can refuse a value. All others are only notes.
#[rustfmt::skip]
const CONSTRAINTS: &[&str] = &[
    "$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "extends",
    "type", "disallow", "enum", "const", "minLength", "maxLength", "pattern", "format",
    "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum",
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "divisibleBy",
    "items", "prefixItems", "additionalItems", "unevaluatedItems", "minItems", "maxItems", "contains",
    "properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames",
    "required", "minProperties", "maxProperties", "dependencies", "dependentRequired", "dependentSchemas",
];

pub(crate) fn parse_schema(input: Input<'_>) -> Result<Node<'_>> {
    if input.is_text_longer_than(MAX_SCHEMA_BYTES) {
        return Err(Flaw::TooLarge.into());
    }
    input.visit(Parse(Keep)).map_err(|error| FormError::syntax(&error))
}

/// The keywords of an object that have not been taken yet.
pub(crate) struct Keywords<'a>(Vec<Member<'a>>);

impl<'a> Keywords<'a> {
    pub(crate) fn of(node: Node<'a>) -> Result<Self> {
        let Node::Object(members) = node else { return Err(Flaw::NotAnObject.into()) };
        match repeated_key(&members) {
            Some(key) => Err(FormError::keyword(Flaw::RepeatedKeyword, key)),
            None => Ok(Self(members)),
        }
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, keyword: &str) -> Option<Node<'a>> {
        let at = self.0.iter().position(|(key, _)| key == keyword)?;
        Some(self.0.swap_remove(at).1)
    }

    /// Takes a keyword whose value `read` must accept.
    #[inline(always)]
    pub(crate) fn optional<T>(
        &mut self,
        keyword: &str,
        read: impl FnOnce(Node<'a>) -> Option<T>,
    ) -> Result<Option<T>> {
        self.take(keyword)
            .map(|node| read(node).ok_or_else(|| FormError::keyword(Flaw::BadKeyword, keyword)))
            .transpose()
    }

    pub(crate) fn required<T>(
        &mut self,
        keyword: &str,
        read: impl FnOnce(Node<'a>) -> Option<T>,
    ) -> Result<T> {
        self.optional(keyword, read)?.ok_or_else(|| FormError::keyword(Flaw::MissingKeyword, keyword))
    }

    pub(crate) fn get(&self, keyword: &str) -> Option<&Node<'a>> {
        self.0.iter().find_map(|(key, node)| (key == keyword).then_some(node))
    }

    /// Refuses a constraint that nobody has taken, unless every value meets it.
    pub(crate) fn finish(self) -> Result<()> {
        let refuses = |(key, node): &&Member<'_>| match (&**key, node) {
            ("additionalProperties" | "unevaluatedProperties", Node::Boolean(allowed)) => !allowed,
            ("additionalProperties" | "unevaluatedProperties", Node::Object(schema)) => !schema.is_empty(),
            _ => CONSTRAINTS.contains(&&**key),
        };
        self.0
            .iter()
            .find(refuses)
            .map_or(Ok(()), |(key, _)| Err(FormError::keyword(Flaw::UnsupportedKeyword, key)))
    }
}

pub(crate) fn string(node: Node<'_>) -> Option<String> {
    if let Node::Text(text) = node { Some(text.into_owned()) } else { None }
}

pub(crate) fn exactly(expected: &str) -> impl FnOnce(Node<'_>) -> Option<()> {
    move |node| (node.as_str() == Some(expected)).then_some(())
}

pub(crate) fn list(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    if let Node::List(items) = node { Some(items) } else { None }
}

pub(crate) fn strings(node: Node<'_>) -> Option<Vec<String>> {
    list(node)?.into_iter().map(string).collect()
}

#[expect(clippy::needless_pass_by_value, reason = "a reader for `Keywords`")]
pub(crate) fn number(node: Node<'_>) -> Option<Number> {
    if let Node::Number(number) = &node { Some(Number::from_json(number)) } else { None }
}
