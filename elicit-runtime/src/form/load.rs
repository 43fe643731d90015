//! A `requestedSchema` to fields. Every keyword is used or refused; none is ignored.

use super::descriptor::Descriptor;
use super::field::{Blank, Choice, Field};
use super::flaw::{Flaw, FormError, MAX_FIELDS, MAX_OPTIONS, MAX_SCHEMA_BYTES};
use super::format::Format;
use super::index::Index;
use super::json::{Input, Member, Node, repeated_key};
use super::literal::Literal;
use super::number::Number;
use super::parse::{Keep, Parse};
use super::rules::{Constraint, Kind, Rule, Rules};

type Result<T> = std::result::Result<T, FormError>;

pub(crate) fn parse(input: Input<'_>) -> Result<Node<'_>> {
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

    pub(crate) fn take(&mut self, keyword: &str) -> Option<Node<'a>> {
        let at = self.0.iter().position(|(key, _)| key == keyword)?;
        Some(self.0.swap_remove(at).1)
    }

    /// Takes a keyword whose value `read` must accept.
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

    fn finish(self) -> Result<()> {
        self.0.first().map_or(Ok(()), |(key, _)| Err(FormError::keyword(Flaw::UnsupportedKeyword, key)))
    }
}

pub(crate) fn string(node: Node<'_>) -> Option<String> {
    if let Node::Text(text) = node { Some(text.into_owned()) } else { None }
}

pub(crate) fn exactly(expected: &str) -> impl FnOnce(Node<'_>) -> Option<()> {
    move |node| (node.as_str() == Some(expected)).then_some(())
}

fn list(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    if let Node::List(items) = node { Some(items) } else { None }
}

pub(crate) fn strings(node: Node<'_>) -> Option<Vec<String>> {
    list(node)?.into_iter().map(string).collect()
}

#[expect(clippy::needless_pass_by_value, reason = "a reader for `Keywords`")]
fn number(node: Node<'_>) -> Option<Number> {
    if let Node::Number(number) = &node { Some(Number::from_json(number)) } else { None }
}

/// `secret` may settle for a field whether it holds a secret; otherwise its names are judged.
pub(crate) fn descriptor(schema: Node<'_>, secret: &dyn Fn(&str) -> Option<bool>) -> Result<Descriptor> {
    let mut root = Keywords::of(schema)?;
    root.optional("$schema", string)?;
    root.required("type", exactly("object"))?;
    let properties = root
        .required("properties", |node| if let Node::Object(members) = node { Some(members) } else { None })?;
    let required = root.optional("required", |node| {
        list(node).filter(|names| names.iter().all(|name| name.as_str().is_some()))
    })?;
    root.finish()?;
    if properties.len() > MAX_FIELDS {
        return Err(Flaw::TooManyFields.into());
    }

    let mut fields = Vec::with_capacity(properties.len());
    for (name, property) in properties {
        let field = field(&name, property).map_err(|error| error.in_field(&name))?;
        fields.push(Field { secret: secret(&name), blank: Blank::Absent, ..field });
    }
    let names =
        Index::new(&fields, Field::name).map_err(|field| Flaw::RepeatedField.in_field(&field.name))?;
    for name in required.iter().flatten().filter_map(Node::as_str) {
        let at = names.find(&fields, Field::name, name).ok_or_else(|| Flaw::UnknownField.in_field(name))?;
        if std::mem::replace(&mut fields[at].blank, Blank::Refused) == Blank::Refused {
            return Err(FormError::keyword(Flaw::RepeatedKeyword, "required").in_field(name));
        }
    }
    Descriptor::checked(fields)
}

fn field(name: &str, property: Node<'_>) -> Result<Field> {
    let mut keywords = Keywords::of(property)?;
    let title = keywords.optional("title", string)?.map(Into::into);
    let description = keywords.optional("description", string)?.map(Into::into);
    let default =
        keywords.take("default").map(|node| literal(node).ok_or(Flaw::Default(Rule::Type))).transpose()?;
    let Some(json_type) = keywords.take("type") else {
        // Name what stands in the type's place, such as `$ref`, unless it is merely options.
        keywords.0.retain(|(key, _)| key == "$ref" || key == "anyOf" || key == "allOf");
        keywords.finish()?;
        return Err(FormError::keyword(Flaw::MissingKeyword, "type"));
    };
    let mut field = match json_type.as_str() {
        Some("string") => text_or_select(name, &mut keywords)?,
        Some("integer") => Field::integer(name),
        Some("number") => Field::number(name),
        Some("boolean") => Field::boolean(name),
        Some("array") => Field::multi_select(name, items(keywords.required("items", Some)?)?),
        _ => return Err(Flaw::Nested.into()),
    };
    constrain(&mut field.rules, &mut keywords)?;
    keywords.finish()?;
    Ok(Field { title, description, default, ..field })
}

pub(crate) fn literal(node: Node<'_>) -> Option<Literal> {
    match node {
        Node::Boolean(value) => Some(Literal::Boolean(value)),
        Node::Number(_) => number(node).map(Literal::Number),
        Node::Text(_) => string(node).map(|text| Literal::Text(text.into())),
        _ => strings(node).map(|picks| Literal::List(picks.into_iter().map(Into::into).collect())),
    }
}

fn text_or_select(name: &str, keywords: &mut Keywords<'_>) -> Result<Field> {
    if let Some(options) = keywords.optional("oneOf", list)? {
        return Ok(Field::select(name, titled(options)?));
    }
    let Some(values) = keywords.optional("enum", strings)? else { return Ok(Field::text(name)) };
    match keywords.optional("enumNames", strings)? {
        None => Ok(Field::select(name, values)),
        Some(titles) if titles.len() != values.len() => Err(Flaw::NamesMismatch.into()),
        Some(titles) => Ok(Field { enum_names: true, ..Field::select(name, values.into_iter().zip(titles)) }),
    }
}

fn items(node: Node<'_>) -> Result<Vec<Choice>> {
    let mut keywords = Keywords::of(node)?;
    let typed = keywords.optional("type", exactly("string")).map_err(|_| Flaw::FreeList)?;
    let options = if let Some(options) = keywords.optional("anyOf", list)? {
        titled(options)?
    } else {
        let values = keywords.optional("enum", strings)?.ok_or(Flaw::FreeList)?;
        typed.ok_or_else(|| FormError::keyword(Flaw::MissingKeyword, "items.type"))?;
        values.into_iter().map(Choice::from).collect()
    };
    keywords.finish().map(|()| options)
}

fn titled(options: Vec<Node<'_>>) -> Result<Vec<Choice>> {
    let choice = |option| {
        let mut keywords = Keywords::of(option)?;
        let pair = (keywords.required("const", string)?, keywords.required("title", string)?);
        keywords.finish().map(|()| pair.into())
    };
    options.into_iter().take(MAX_OPTIONS + 1).map(choice).collect()
}

fn constrain(rules: &mut Rules, keywords: &mut Keywords<'_>) -> Result<()> {
    type Bound = (&'static str, fn(Number) -> Constraint);
    let bounds: &[Bound] = match rules.kind {
        Kind::Text => &[("minLength", Constraint::MinLength), ("maxLength", Constraint::MaxLength)],
        Kind::MultiSelect => &[("minItems", Constraint::MinItems), ("maxItems", Constraint::MaxItems)],
        Kind::Integer | Kind::Number => &[("minimum", Constraint::Min), ("maximum", Constraint::Max)],
        Kind::Boolean | Kind::Select => &[],
    };
    for (keyword, constraint) in bounds {
        // JSON Schema lets an integer's bounds be any number. These admit the same integers.
        let constraint = match keywords.optional(keyword, number)?.map(constraint) {
            Some(Constraint::Min(min)) if min.below(rules.min) => continue,
            Some(Constraint::Max(max)) if Rules::of(rules.kind).max.below(max) => continue,
            Some(Constraint::Min(Number::Float(min))) if rules.kind == Kind::Integer => {
                Constraint::Min(Number::Float(min.ceil()))
            }
            Some(Constraint::Max(Number::Float(max))) if rules.kind == Kind::Integer => {
                Constraint::Max(Number::Float(max.floor()))
            }
            Some(constraint) => constraint,
            None => continue,
        };
        rules.narrow(constraint)?;
    }
    if rules.kind == Kind::Text
        && let Some(format) = keywords.take("format")
    {
        rules.narrow(Constraint::Format(
            format.as_str().and_then(Format::named).ok_or(Flaw::UnknownFormat)?,
        ))?;
    }
    Ok(())
}
