//! Which attributes there are, where each may stand, and what it takes.

use heck::{
    ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase,
};
use syn::Expr;

use crate::value::Value;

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

macro_rules! attributes {
    ($($key:ident: $name:literal, $takes:ident, $example:literal, $places:expr;)*) => {
        /// Which attribute this is. One that the runtime judges has the name of its `Attribute` there.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Key {
            $($key,)*
        }

        const ATTRIBUTES: &[Spec] =
            &[$(Spec { key: Key::$key, name: $name, takes: Takes::$takes, example: $example, places: &$places },)*];
    };
}

attributes! {
    Title: "title", Text, "\"Your name\"", [Field, Variant, Newtype];
    Description: "description", Text, "\"As on your passport\"", [Field, Newtype];
    Rename: "rename", Literal, "\"name\"", [Field, Variant];
    RenameAll: "rename_all", Literal, "\"camelCase\"", [Struct, Enum];
    MinLength: "min_length", Number, "1", [Field, Newtype];
    MaxLength: "max_length", Number, "80", [Field, Newtype];
    Format: "format", Text, "\"email\"", [Field, Newtype];
    Multiline: "multiline", Nothing, "", [Field, Newtype];
    KeepSpaces: "keep_spaces", Nothing, "", [Field, Newtype];
    Min: "min", Number, "1", [Field, Newtype];
    Max: "max", Number, "12", [Field, Newtype];
    MinItems: "min_items", Number, "1", [Field, Newtype];
    MaxItems: "max_items", Number, "3", [Field, Newtype];
    Default: "default", Anything, "2", [Field, Newtype];
    Skip: "skip", Nothing, "", [Field, Variant];
    Check: "check", Path, "path::to::function", [Struct, Field, Newtype];
    Options: "options", Nothing, "", [Field, Newtype];
    OwnText: "own_text", Text, "\"Something else\"", [Field, Variant, Newtype];
    NotSecret: "not_secret", Nothing, "", [Field, Newtype];
    Page: "page", Nothing, "", [Struct];
    Crate: "crate", Path, "path::to::elicit_runtime", [Struct, Enum, Newtype];
}

/// How an attribute is written, and where it may stand.
pub(crate) struct Spec {
    pub key: Key,
    pub name: &'static str,
    takes: Takes,
    example: &'static str,
    places: &'static [Place],
}

pub(crate) type Convert = fn(&str) -> String;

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

/// The attribute of this name, if it may stand here with this value. `value` is `None` where it was malformed.
pub(crate) fn admit(name: &str, value: Option<&Value>, place: Place) -> Result<&'static Spec, String> {
    let spec = ATTRIBUTES.iter().find(|spec| spec.name == name).ok_or_else(|| unknown(name, place))?;
    if place == Variant
        && matches!(
            spec.key,
            Key::MinLength | Key::MaxLength | Key::Format | Key::Multiline | Key::KeepSpaces
        )
    {
        return Err(format!(
            "`{name}` does not apply to a variant, nor to the one-line box for own text; \
            remove it, and limit any own text with `check` on the field"
        ));
    }
    if !spec.places.contains(&place) {
        let nouns = spec.places.iter().map(|place| place.noun().to_owned());
        return Err(format!("`{name}` does not apply to {}; put it on {}", place.noun(), either(nouns)));
    }
    match (spec.takes, value) {
        (takes, Some(value)) if takes.admits(value) => {}
        (Takes::Nothing, _) => return Err(format!("`{name}` takes no value; write just `{name}`")),
        (takes, _) => {
            return Err(format!("`{name}` takes {}, as in `{name} = {}`", takes.noun(), spec.example));
        }
    }
    match (spec.key, value.and_then(Value::string)) {
        (Key::Rename, Some(name)) if name.value().is_empty() => {
            Err("a name cannot be empty; write one".to_owned())
        }
        (Key::RenameAll, Some(case)) if converter(&case.value()).is_none() => {
            Err(format!("unknown case; use {}", either(CASES.iter().map(|(name, _)| format!("\"{name}\"")))))
        }
        _ => Ok(spec),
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

pub(crate) fn converter(case: &str) -> Option<Convert> {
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
        _ if ATTRIBUTES.iter().any(|spec| spec.name == snake) => format!("write `{snake}`"),
        _ => {
            let known = ATTRIBUTES.iter().filter(|spec| spec.places.contains(&place));
            format!("{} takes {}", place.noun(), either(known.map(|spec| format!("`{}`", spec.name))))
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
