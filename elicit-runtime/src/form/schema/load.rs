//! A `requestedSchema` to fields. A constraint is enforced or refused, and a mere note is passed over.

use std::collections::HashSet;

use super::keywords::{Keywords, exactly, list, number, string, strings};
use crate::form::field::{Blank, Choice, Field, Literal};
use crate::form::rules::{Constraint, Flaw, FormError, Format, Kind, MAX_FIELDS, Number, Rule, Rules};
use crate::index::Index;
use crate::json::Node;

type Result<T> = std::result::Result<T, FormError>;

/// Gives the fields, which are still to be checked, and whether an answer may hold nothing else.
pub(crate) fn fields(schema: Node<'_>, not_secret: &dyn Fn(&str) -> bool) -> Result<(Vec<Field>, bool)> {
    let mut root = Keywords::of(schema)?;
    root.required("type", exactly("object"))?;
    let properties = root
        .required("properties", |node| if let Node::Object(members) = node { Some(members) } else { None })?;
    let required = root.optional("required", |node| {
        list(node).filter(|names| names.iter().all(|name| name.as_str().is_some()))
    })?;
    let closed = matches!(root.get("additionalProperties"), Some(Node::Boolean(false)));
    if closed {
        root.take("additionalProperties");
    }
    root.finish()?;
    if properties.len() > MAX_FIELDS {
        return Err(Flaw::TooManyFields.into());
    }

    let mut fields = Vec::with_capacity(properties.len());
    for (name, property) in properties {
        fields.push(field(&name, property, not_secret(&name)).map_err(|error| error.in_field(&name))?);
    }
    let names =
        Index::new(&fields, Field::name).map_err(|field| Flaw::RepeatedField.in_field(&field.name))?;
    for name in required.iter().flatten().filter_map(Node::as_str) {
        let at = names.find(&fields, Field::name, name).ok_or_else(|| Flaw::UnknownField.in_field(name))?;
        if std::mem::replace(&mut fields[at].blank, Blank::Refused) == Blank::Refused {
            return Err(FormError::keyword(Flaw::RepeatedKeyword, "required").in_field(name));
        }
    }
    Ok((fields, closed))
}

fn field(name: &str, property: Node<'_>, not_secret: bool) -> Result<Field> {
    let mut keywords = Keywords::of(property)?;
    let kind = match keywords.take("type").as_ref().map(Node::as_str) {
        Some(Some("string")) => Kind::Text,
        Some(Some("integer")) => Kind::Integer,
        Some(Some("number")) => Kind::Number,
        Some(Some("boolean")) => Kind::Boolean,
        Some(Some("array")) => Kind::MultiSelect,
        Some(Some(_)) => return Err(Flaw::Nested.into()),
        Some(None) => return Err(Flaw::SeveralTypes.into()),
        None if is_union_of_texts(&keywords) => Kind::Text,
        None => {
            let instead =
                ["$ref", "anyOf", "allOf"].into_iter().find(|keyword| keywords.get(keyword).is_some());
            let flaw = if instead.is_some() { Flaw::UnsupportedKeyword } else { Flaw::MissingKeyword };
            return Err(FormError::keyword(flaw, instead.unwrap_or("type")));
        }
    };
    let mut field = Field::new(name, kind);
    (field.blank, field.secret) = (Blank::Absent, not_secret.then_some(false));
    field.title = keywords.optional("title", string)?.map(Into::into);
    field.description = keywords.optional("description", string)?.map(Into::into);
    // A default of null is how SDKs say that an optional field has none.
    if let Some(default) = keywords.take("default").filter(|node| !matches!(node, Node::Null)) {
        field.default = Some(Literal::from_json(default).ok_or(Flaw::Default(Rule::Type))?);
    }
    // Only text has formats that refuse anything. On a number it is a width, such as `int32`.
    let format = keywords.take("format");
    match kind {
        Kind::Text => text(&mut field, format.as_ref(), &mut keywords)?,
        Kind::Integer | Kind::Number => range(&mut field.rules, &mut keywords)?,
        Kind::Boolean => {
            field.rules.constant =
                constant(
                    &mut keywords,
                    |node| if let Node::Boolean(value) = node { Some(value) } else { None },
                )?;
        }
        Kind::Select | Kind::MultiSelect => multi_select(&mut field, &mut keywords)?,
    }
    keywords.finish().map(|()| field)
}

/// zod and schemars leave the type of a union to its members.
fn is_union_of_texts(keywords: &Keywords<'_>) -> bool {
    let is_text = |member: &Node<'_>| matches!(member, Node::Object(keywords) if keywords.iter().any(|(key, node)| key == "type" && node.as_str() == Some("string")));
    matches!(keywords.get("anyOf").or(keywords.get("oneOf")), Some(Node::List(members)) if members.iter().all(is_text))
}

/// Text that has options becomes a select, of the options that meet its other keywords.
fn text(field: &mut Field, format: Option<&Node<'_>>, keywords: &mut Keywords<'_>) -> Result<()> {
    narrow(&mut field.rules, keywords, "minLength", Constraint::MinLength)?;
    narrow(&mut field.rules, keywords, "maxLength", Constraint::MaxLength)?;
    match format.map(|format| format.as_str().unwrap_or_default()) {
        Some("password") if field.secret.is_none() => return Err(Flaw::SecretName.into()),
        // These say how to draw the box, and any text meets them.
        None | Some("password" | "path" | "text" | "textarea" | "multiline" | "markdown") => {}
        Some(name) => {
            let format = Format::named(name).ok_or_else(|| FormError::keyword(Flaw::UnknownFormat, name))?;
            field.rules.narrow(Constraint::Format(format))?
        }
    }
    field.enum_names = keywords.get("enumNames").is_some();
    if let Some(mut options) = options(keywords)? {
        let any = !options.is_empty();
        options.retain(|option| field.rules.check_text(option.value()).is_ok());
        if any && options.is_empty() {
            return Err(Flaw::Unanswerable.into());
        }
        (field.rules, field.options) = (Rules::of(Kind::Select), options.into());
    }
    Ok(())
}

fn multi_select(field: &mut Field, keywords: &mut Keywords<'_>) -> Result<()> {
    let mut items = Keywords::of(keywords.required("items", Some)?)?;
    let typed = items.optional("type", exactly("string")).map_err(|_| Flaw::FreeList)?;
    if typed.is_none() && items.get("enum").is_some() {
        return Err(FormError::keyword(Flaw::MissingKeyword, "items.type"));
    }
    let options = options(&mut items)?;
    items.finish()?;
    field.options = options.ok_or(Flaw::FreeList)?.into();
    narrow(&mut field.rules, keywords, "minItems", Constraint::MinItems)?;
    narrow(&mut field.rules, keywords, "maxItems", Constraint::MaxItems)
}

/// The options that `oneOf`, `anyOf`, `enum` and `const` all admit, if any of them is there.
fn options(keywords: &mut Keywords<'_>) -> Result<Option<Vec<Choice>>> {
    let lists = [
        keywords.optional("oneOf", list)?.map(|members| union("oneOf", members)).transpose()?,
        keywords.optional("anyOf", list)?.map(|members| union("anyOf", members)).transpose()?,
        keywords.optional("enum", strings)?.map(|values| named(values, keywords)).transpose()?,
        keywords.optional("const", string)?.map(|value| vec![value.into()]),
    ];
    Ok(lists.into_iter().flatten().reduce(|mut options, others| {
        let others: HashSet<_> = others.iter().map(Choice::value).collect();
        options.retain(|option| others.contains(option.value()));
        options
    }))
}

fn union(keyword: &str, members: Vec<Node<'_>>) -> Result<Vec<Choice>> {
    let malformed = || FormError::keyword(Flaw::BadKeyword, keyword);
    let mut all = Vec::with_capacity(members.len());
    for member in members {
        let mut keywords = Keywords::of(member)?;
        keywords.optional("type", exactly("string")).map_err(|_| malformed())?;
        let mut options = options(&mut keywords)?.ok_or_else(malformed)?;
        if let ([option], Some(title)) = (&mut *options, keywords.optional("title", string)?) {
            option.title = Some(title.into());
        }
        keywords.finish()?;
        all.append(&mut options);
    }
    Ok(all)
}

fn named(values: Vec<String>, keywords: &mut Keywords<'_>) -> Result<Vec<Choice>> {
    match keywords.optional("enumNames", strings)? {
        None => Ok(values.into_iter().map(Choice::from).collect()),
        Some(titles) if titles.len() != values.len() => Err(Flaw::NamesMismatch.into()),
        Some(titles) => Ok(values.into_iter().zip(titles).map(Choice::from).collect()),
    }
}

fn narrow(
    rules: &mut Rules,
    keywords: &mut Keywords<'_>,
    keyword: &str,
    constraint: fn(Number) -> Constraint,
) -> Result<()> {
    Ok(keywords.optional(keyword, number)?.map_or(Ok(()), |count| rules.narrow(constraint(count)))?)
}

/// The value of `const`, or of the `enum` of one value that older drafts have for it.
fn constant<T>(keywords: &mut Keywords<'_>, read: fn(Node<'_>) -> Option<T>) -> Result<Option<T>> {
    match (keywords.get("const"), keywords.get("enum")) {
        (None, Some(Node::List(values))) if values.len() == 1 => {
            keywords.optional("enum", |node| read(list(node)?.pop()?))
        }
        _ => keywords.optional("const", read),
    }
}

fn range(rules: &mut Rules, keywords: &mut Keywords<'_>) -> Result<()> {
    for (keyword, exclusive_keyword, lower) in
        [("minimum", "exclusiveMinimum", true), ("maximum", "exclusiveMaximum", false)]
    {
        // In draft 4 the second keyword is a flag on the first.
        let mut flag = false;
        if let Some(&Node::Boolean(set)) = keywords.get(exclusive_keyword) {
            flag = set;
            keywords.take(exclusive_keyword);
        }
        for (keyword, exclusive) in [(keyword, flag), (exclusive_keyword, true)] {
            if let Some(bound) = keywords.optional(keyword, number)? {
                narrow_range(rules, bound, lower, exclusive)?;
            }
        }
    }
    if let Some(constant) = constant(keywords, number)? {
        let constant = rules.check_number(constant).map_err(|_| Flaw::Unanswerable)?;
        rules.narrow(Constraint::Min(constant))?;
        rules.narrow(Constraint::Max(constant))?;
    }
    Ok(())
}

/// JSON Schema lets a bound be any number, even one that narrows nothing. An integer gets the inclusive
/// whole bound that admits the same integers.
fn narrow_range(rules: &mut Rules, mut bound: Number, lower: bool, mut exclusive: bool) -> Result<()> {
    if rules.kind == Kind::Integer {
        let inward = if lower { f64::ceil } else { f64::floor };
        let whole = match bound.whole() {
            Some(whole) if exclusive => Some(whole.saturating_add(if lower { 1 } else { -1 })),
            whole => whole.or(Number::Float(inward(bound.float())).whole()),
        };
        (bound, exclusive) = (whole.map_or(bound, Number::Integer), false);
    }
    let constraint = match (lower, exclusive) {
        (true, _) if bound.below(rules.min) => return Ok(()),
        (false, _) if rules.max.below(bound) => return Ok(()),
        (true, false) => Constraint::Min(bound),
        (true, true) => Constraint::Above(bound),
        (false, false) => Constraint::Max(bound),
        (false, true) => Constraint::Below(bound),
    };
    Ok(rules.narrow(constraint)?)
}
