//! `#[elicit(..)]`: which attributes there are, where each may stand, and what it takes.

use heck::{
    ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase,
};
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Meta, Token};

use crate::errors::Errors;
use crate::value::{self, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Struct,
    Field,
    Enum,
    Variant,
    Newtype,
}
use Place::{Enum, Field, Newtype, Struct, Variant};

impl Place {
    fn noun(self) -> &'static str {
        match self {
            Struct => "a struct",
            Field => "a field",
            Enum => "an enum",
            Variant => "a variant",
            Newtype => "a newtype",
        }
    }
}

#[derive(Clone, Copy)]
enum Takes {
    Nothing,
    /// A string that the macro itself must read.
    Literal,
    /// Any constant `&str`.
    Text,
    Number,
    Anything,
    Path,
}

/// Each attribute's name, what it takes, an example of its value, and where it may stand.
const ATTRIBUTES: &[(&str, Takes, &str, &[Place])] = &[
    ("title", Takes::Text, "\"Your name\"", &[Field, Variant, Newtype]),
    ("description", Takes::Text, "\"As on your passport\"", &[Field, Newtype]),
    ("rename", Takes::Literal, "\"name\"", &[Field, Variant]),
    ("rename_all", Takes::Literal, "\"camelCase\"", &[Struct, Enum]),
    ("min_length", Takes::Number, "1", &[Field, Newtype]),
    ("max_length", Takes::Number, "80", &[Field, Newtype]),
    ("format", Takes::Text, "\"email\"", &[Field, Newtype]),
    ("multiline", Takes::Nothing, "", &[Field, Newtype]),
    ("keep_spaces", Takes::Nothing, "", &[Field, Newtype]),
    ("min", Takes::Number, "1", &[Field, Newtype]),
    ("max", Takes::Number, "12", &[Field, Newtype]),
    ("min_items", Takes::Number, "1", &[Field, Newtype]),
    ("max_items", Takes::Number, "3", &[Field, Newtype]),
    ("default", Takes::Anything, "2", &[Field, Newtype]),
    ("skip", Takes::Nothing, "", &[Field, Variant]),
    ("check", Takes::Path, "path::to::function", &[Struct, Field, Newtype]),
    ("options", Takes::Nothing, "", &[Field, Newtype]),
    ("not_secret", Takes::Nothing, "", &[Field, Newtype]),
    ("page", Takes::Nothing, "", &[Struct]),
    ("crate", Takes::Path, "path::to::elicit_runtime", &[Struct, Enum, Newtype]),
];

type Convert = fn(&str) -> String;

const CASES: &[(&str, Convert)] = &[
    ("lowercase", str::to_lowercase),
    ("UPPERCASE", str::to_uppercase),
    ("PascalCase", str::to_upper_camel_case),
    ("camelCase", str::to_lower_camel_case),
    ("snake_case", str::to_snake_case),
    ("SCREAMING_SNAKE_CASE", str::to_shouty_snake_case),
    ("kebab-case", str::to_kebab_case),
    ("SCREAMING-KEBAB-CASE", str::to_shouty_kebab_case),
];

pub(crate) struct Attr {
    pub key: &'static str,
    pub value: Value,
    /// The key and the value, to underline.
    pub tokens: TokenStream,
}

/// The attributes of one item that are well formed and in their place, each once.
#[derive(Default)]
pub(crate) struct Attrs {
    pub list: Vec<Attr>,
    pub doc: String,
}

impl Attrs {
    pub(crate) fn parse<'a>(
        attributes: impl IntoIterator<Item = &'a syn::Attribute>,
        place: Place,
        errors: &mut Errors,
    ) -> Self {
        let mut attrs = Self::default();
        let mut doc = String::new();
        for attribute in attributes {
            match &attribute.meta {
                Meta::NameValue(meta) if meta.path.is_ident("doc") => {
                    doc.extend(value::string(&meta.value).map(|text| doc_lines(&text.value())));
                }
                Meta::List(list) if list.path.is_ident("elicit") => {
                    let parsed = (|input: ParseStream<'_>| attrs.parse_list(input, place, errors))
                        .parse2(list.tokens.clone());
                    errors.keep(parsed);
                }
                meta if meta.path().is_ident("elicit") => {
                    errors.on(meta, "write attributes in parentheses: `#[elicit(title = \"..\")]`")
                }
                _ => {}
            }
        }
        Self { doc: prose(&doc), ..attrs }
    }

    fn parse_list(&mut self, input: ParseStream<'_>, place: Place, errors: &mut Errors) -> syn::Result<()> {
        while !input.is_empty() {
            let mut cursor = input.cursor();
            let key = Ident::parse_any(input)
                .map_err(|error| syn::Error::new(error.span(), "expected an attribute's name"))?;
            // `length(min = 1)` and the like get the error for their key.
            let called = input.peek(syn::token::Paren) && input.parse::<TokenTree>().is_ok();
            let value = input.parse()?;
            let mut tokens = TokenStream::new();
            while let Some((token, next)) = cursor.token_tree().filter(|_| cursor < input.cursor()) {
                tokens.extend([token]);
                cursor = next;
            }
            match self.admit(&key.to_string(), (!called).then_some(&value), place) {
                Ok(key) => self.list.push(Attr { key, value, tokens }),
                Err(message) => errors.on(tokens, message),
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    fn admit(&self, key: &str, value: Option<&Value>, place: Place) -> Result<&'static str, String> {
        let &(key, takes, example, places) =
            ATTRIBUTES.iter().find(|(name, ..)| *name == key).ok_or_else(|| unknown(key, place))?;
        if !places.contains(&place) {
            let nouns = places.iter().map(|place| place.noun().to_owned());
            return Err(format!("`{key}` does not apply to {}; put it on {}", place.noun(), either(nouns)));
        }
        if self.get(key).is_some() {
            return Err(format!("`{key}` is given twice; remove one"));
        }
        match (takes, value) {
            (_, Some(value)) if takes.admits(value) => {}
            (Takes::Nothing, _) => return Err(format!("`{key}` takes no value; write just `{key}`")),
            _ => return Err(format!("`{key}` takes {}, as in `{key} = {example}`", takes.noun())),
        }
        match value.and_then(Value::string) {
            Some(name) if key == "rename" && name.value().is_empty() => {
                Err("a name cannot be empty; write one".to_owned())
            }
            Some(case) if key == "rename_all" && converter(&case.value()).is_none() => Err(format!(
                "unknown case; use {}",
                either(CASES.iter().map(|(name, _)| format!("\"{name}\"")))
            )),
            _ => Ok(key),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Attr> {
        self.list.iter().find(|attr| attr.key == key)
    }

    pub(crate) fn expr(&self, key: &str) -> Option<&Expr> {
        self.get(key)?.value.expr()
    }

    fn string(&self, key: &str) -> Option<String> {
        Some(self.get(key)?.value.string()?.value())
    }

    /// The name on the wire of the field or variant that has these attributes.
    pub(crate) fn wire_name(&self, ident: &Ident, container: &Self) -> String {
        let name = ident.unraw().to_string();
        let converted = || Some(converter(&container.string("rename_all")?)?(&name));
        self.string("rename").or_else(converted).unwrap_or(name)
    }
}

impl Takes {
    fn admits(self, value: &Value) -> bool {
        let literal = if let Some(Expr::Lit(literal)) = value.expr() { Some(&literal.lit) } else { None };
        let computed = literal.is_none() && value.expr().is_some();
        match self {
            Self::Nothing => matches!(value, Value::None),
            Self::Literal => value.string().is_some(),
            Self::Text => computed || value.string().is_some(),
            Self::Number => computed || matches!(literal, Some(syn::Lit::Int(_) | syn::Lit::Float(_))),
            Self::Anything => !matches!(value, Value::None),
            Self::Path => matches!(value.expr(), Some(Expr::Path(_))),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Literal | Self::Text => "a string",
            Self::Number => "a number",
            Self::Path => "a path with no quotes",
            Self::Nothing | Self::Anything => "a value",
        }
    }
}

fn converter(case: &str) -> Option<Convert> {
    CASES.iter().find(|(name, _)| *name == case).map(|(_, convert)| *convert)
}

/// Guesses what was meant from the words of JSON Schema, serde and the validation crates.
fn unknown(key: &str, place: Place) -> String {
    let snake = key.to_snake_case();
    let advice = match &*snake {
        "minimum" | "maximum" | "range" => "use `min` and `max`".to_owned(),
        "length" | "min_len" | "max_len" => "use `min_length` and `max_length`".to_owned(),
        "email" | "uri" | "date" => format!("write `format = \"{snake}\"`"),
        "pattern" | "regex" | "validate" | "custom" => {
            "use `check = function`, which runs on the server".to_owned()
        }
        "required" | "optional" => {
            "a field is required unless it is an `Option` or has a `default`".to_owned()
        }
        "secret" | "sensitive" | "password" => {
            "give the field a secret type, such as `SecretString`, in a struct marked `#[elicit(page)]`"
                .to_owned()
        }
        "flatten" => "a form is flat, so move the fields into this struct".to_owned(),
        _ if ATTRIBUTES.iter().any(|(name, ..)| *name == snake) => format!("write `{snake}`"),
        _ => {
            let known = ATTRIBUTES.iter().filter(|(.., places)| places.contains(&place));
            format!("{} takes {}", place.noun(), either(known.map(|(name, ..)| format!("`{name}`"))))
        }
    };
    format!("unknown attribute `{key}`; {advice}")
}

/// "a, b or c"
fn either(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}

/// A doc comment as prose: lines are joined, and paragraphs and the items of a list kept apart.
fn prose(doc: &str) -> String {
    let (mut prose, mut gap) = (String::new(), "");
    for line in doc.lines().map(str::trim) {
        let item = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
        if line.is_empty() {
            gap = if prose.is_empty() { "" } else { "\n\n" };
        } else {
            let starts_item = ["- ", "* ", ". "].iter().any(|marker| item.starts_with(marker));
            prose.extend([if starts_item && gap == " " { "\n" } else { gap }, line]);
            gap = " ";
        }
    }
    prose
}

/// The lines of a doc attribute, without the stars down the side of a block comment.
fn doc_lines(text: &str) -> String {
    let block = text.contains('\n');
    text.split('\n')
        .flat_map(|line| [if block { line.trim_start().trim_start_matches('*') } else { line }, "\n"])
        .collect()
}
