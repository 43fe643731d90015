//! Generated forms and answers, judged by us and by the `jsonschema` crate.

use elicit_runtime::Elicit;
use elicit_runtime::form::{Form, Invalid, Revision};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use crate::schema;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

const OPTIONS: &[&str] = &["a", "b", "c", "d"];

/// Adds the two bounds to a field, each at times.
fn bounded(
    field: impl Strategy<Value = Value>,
    names: [&'static str; 2],
    bounds: impl Strategy<Value = (Value, Value)>,
) -> impl Strategy<Value = Value> {
    (field, bounds, any::<[bool; 2]>()).prop_map(move |(mut field, bounds, keep)| {
        for ((name, bound), _) in
            names.into_iter().zip(<[Value; 2]>::from(bounds)).zip(keep).filter(|(_, keep)| *keep)
        {
            field[name] = bound;
        }
        field
    })
}

/// Any of the four bounds, far enough apart to leave an integer between them.
fn numbers_with_exclusive_bounds() -> impl Strategy<Value = Value> {
    let range =
        || (-6..1, 4..9).prop_map(|(low, high)| (json!(f64::from(low) / 2.0), json!(f64::from(high) / 2.0)));
    let number = select(&["integer", "number"]).prop_map(|name| json!({ "type": name, "format": "int32" }));
    bounded(
        bounded(number, ["minimum", "maximum"], range()),
        ["exclusiveMinimum", "exclusiveMaximum"],
        range(),
    )
}

fn constants() -> Vec<Value> {
    let constants =
        [("string", json!("a")), ("boolean", json!(true)), ("integer", json!(2.0)), ("number", json!(1))];
    constants.into_iter().map(|(name, constant)| json!({ "type": name, "const": constant })).collect()
}

/// Adds some of the keywords that change no verdict.
fn noted(mut schema: Value, notes: [bool; 3]) -> Value {
    let all = [("examples", json!(["a"])), ("x-hint", json!({ "minimum": 9 })), ("uniqueItems", json!(true))];
    for ((keyword, note), _) in all.into_iter().zip(notes).filter(|(_, add)| *add) {
        schema[keyword] = note;
    }
    schema
}

fn has_options(field: &Value) -> bool {
    ["enum", "oneOf", "anyOf", "const"].iter().any(|keyword| field.get(keyword).is_some())
}

fn field() -> impl Strategy<Value = Value> {
    let counts = || (0..3, 0..4).prop_map(|(low, span)| (json!(low), json!(low + span)));
    let range = || {
        (-8..8, 2..12)
            .prop_map(|(low, span)| (json!(f64::from(low) / 2.0), json!(f64::from(low + span) / 2.0)))
    };
    let options = || subsequence(OPTIONS, 2..=4);
    let titled = || {
        options().prop_map(|values| {
            values.iter().map(|value| json!({ "const": value, "title": "T" })).collect::<Value>()
        })
    };
    let items = prop_oneof![
        options().prop_map(|values| json!({ "type": "string", "enum": values })),
        titled().prop_map(|titled| json!({ "anyOf": titled }))
    ];
    prop_oneof![
        bounded(Just(json!({ "type": "string" })), ["minLength", "maxLength"], counts()),
        select(&["email", "uri", "date", "date-time"])
            .prop_map(|format| json!({ "type": "string", "format": format })),
        bounded(
            select(&["integer", "number"]).prop_map(|name| json!({ "type": name })),
            ["minimum", "maximum"],
            range()
        ),
        numbers_with_exclusive_bounds(),
        prop_oneof![
            Just(json!({ "type": "boolean" })),
            select(constants()),
            options().prop_map(
                |values| json!({ "type": "string", "enum": values, "const": values[1], "maxLength": 1 })
            ),
            titled().prop_map(|titled| json!({ "type": "string", "anyOf": titled })),
        ],
        options().prop_map(|values| json!({ "type": "string", "enum": values })),
        titled().prop_map(|titled| json!({ "type": "string", "oneOf": titled })),
        bounded(
            items.prop_map(|items| json!({ "type": "array", "items": items })),
            ["minItems", "maxItems"],
            counts()
        ),
    ]
}

/// Mostly a value of the field's own kind, near its rules; at times anything at all.
fn value(field: &Value) -> BoxedStrategy<Value> {
    let text = |pattern: &'static str| pattern.prop_map(Value::from).boxed();
    let number = || {
        prop_oneof![
            (-5..9).prop_map(Value::from),
            (-10..18).prop_map(|halves| json!(f64::from(halves) / 2.0))
        ]
        .boxed()
    };
    let list = || prop::collection::vec("[a-d]|[a-e]", 0..4).prop_map(Value::from).boxed();
    let own = match (field["type"].as_str().unwrap(), field["format"].as_str()) {
        (_, Some("email")) => text("[a-c.+]{1,3}[a-c ]?@[a-c][a-c.-]{0,2}\\.io"),
        (_, Some("uri")) => text("[a-c1]{1,2}:(//)?[a-c:@/?#%4 \\[]{0,6}"),
        (_, Some("date")) => text("(19|20)0[0-4]-(0[0-4]|1[2-3])-[0-3][019]"),
        (_, Some("date-time")) => {
            text("2027-0[12]-[23][08][Tt][012]3:[056]9:(00|59|60)(\\.5)?(Z|z||\\+01:00|-24:00)")
        }
        ("string", _) if has_options(field) => text("[a-e]"),
        ("string", _) => text("[aé😀]{0,5}"),
        ("boolean", _) => any::<bool>().prop_map(Value::from).boxed(),
        ("array", _) => list(),
        _ => number(),
    };
    let odd =
        select(vec![json!(null), json!(""), json!(true), json!("1"), json!({}), json!([1]), json!([["a"]])]);
    prop_oneof![16 => own, 2 => odd, 1 => number(), 1 => list()].boxed()
}

fn content(schema: &Value) -> impl Strategy<Value = Value> + use<> {
    let fields = schema["properties"].as_object().unwrap().iter();
    let mut members: Vec<_> =
        fields.map(|(name, field)| (Just(name.clone()), prop::option::weighted(0.9, value(field)))).collect();
    members.push((Just("unknown".into()), prop::option::weighted(0.2, value(&json!({ "type": "string" })))));
    members
        .prop_shuffle()
        .prop_map(|members| members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
}

pub(crate) fn form_and_content() -> impl Strategy<Value = (Value, Value)> {
    let field = (field(), any::<[bool; 3]>()).prop_map(|(field, notes)| noted(field, notes));
    let root = (prop::option::of(any::<bool>()), any::<[bool; 3]>());
    (prop::collection::vec((field, any::<bool>()), 0..4), root).prop_flat_map(|(fields, (open, notes))| {
        let named = || fields.iter().zip(["w", "x", "y", "z"]);
        let properties: Map<_, _> =
            named().map(|((field, _), name)| (name.to_owned(), field.clone())).collect();
        let required: Vec<_> = named().filter(|((_, required), _)| *required).map(|(_, name)| name).collect();
        let mut schema = noted(
            json!({ "type": "object", "title": "Form", "properties": properties, "required": required }),
            notes,
        );
        if let Some(open) = open {
            schema["additionalProperties"] = open.into();
        }
        (content(&schema), Just(schema))
    })
}

/// The verdict of `jsonschema`, after our departures from JSON Schema: blanks are dropped, a repeated
/// option counts once, and unknown fields must be flat.
fn oracle(schema: &Value, content: &Value) -> bool {
    let closed = schema["additionalProperties"] == false;
    let mut content = content.as_object().unwrap().clone();
    content.retain(|name, value| {
        let field = &schema["properties"][name];
        let free_text = field["type"] == "string" && field.get("format").is_none() && !has_options(field);
        let required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        if let Value::Array(items) = value {
            items.sort_by_key(ToString::to_string);
            items.dedup();
        }
        let blank = value.is_null() || value == "" && !(free_text && required);
        !blank || field.is_null() && closed
    });
    let mut schema = schema.clone();
    if !closed {
        schema["additionalProperties"] =
            json!({ "type": ["string", "number", "boolean", "array"], "items": { "type": "string" } });
    }
    jsonschema::options().should_validate_formats(true).build(&schema).unwrap().is_valid(&content.into())
}

#[derive(Elicit, serde::Serialize, Debug, PartialEq)]
#[elicit(rename_all = "lowercase")]
#[serde(rename_all = "lowercase")]
enum Letter {
    A,
    B,
    #[elicit(title = "See")]
    C,
    D,
}

/// Derived forms with no default, so that what they read is what was answered.
macro_rules! derived {
    ($($test:ident { $($fields:tt)* })*) => {$(
        #[test]
        fn $test() {
            #[derive(Elicit, serde::Serialize, Debug, PartialEq)]
            struct Derived { $($fields)* }
            let schema = schema(&Derived::form());
            let loaded = Form::from_json(&schema).unwrap();
            proptest!(seeded(500), |(content in content(&schema))| {
                let derived = Derived::form().read_content(&content);
                prop_assert_eq!(&derived, &Derived::form().read_content(&content.to_string()));
                prop_assert_eq!(derived.is_ok(), oracle(&schema, &content));
                prop_assert_eq!(outcome(derived), outcome(loaded.read_content(&content)));
            });
        }
    )*};
}

/// The values with every number as a float and no blanks, or the message.
fn outcome(read: Result<impl serde::Serialize, Invalid>) -> Result<Map<String, Value>, Vec<String>> {
    let values = json!(read.map_err(|invalid| {
        let mut messages: Vec<_> = invalid.to_string().split("; ").map(String::from).collect();
        messages.sort();
        messages
    })?);
    let answered = values.as_object().unwrap().iter().filter(|(_, value)| !value.is_null());
    Ok(answered
        .map(|(name, value)| (name.clone(), value.as_f64().map_or_else(|| value.clone(), Value::from)))
        .collect())
}

derived! {
    derived_and_loaded_text_agree {
        #[elicit(min_length = 1, max_length = 3)] text: String,
        free: String,
        #[elicit(max_length = 4)] note: Option<String>,
    }
    derived_and_loaded_formats_agree {
        #[elicit(format = "email")] email: Option<String>,
        #[elicit(format = "date")] date: String,
    }
    derived_and_loaded_numbers_agree {
        #[elicit(min = -2, max = 6)] integer: i8,
        unsigned: Option<u64>,
        #[elicit(min = -1.5, max = 7.5)] float: f64,
        flag: bool,
    }
    derived_and_loaded_options_agree {
        one: Letter,
        #[elicit(min_items = 1, max_items = 2)] many: Vec<Letter>,
        maybe: Option<Vec<Letter>>,
    }
}

#[test]
fn our_verdict_is_that_of_jsonschema_from_text_and_from_a_value() {
    let accepted = std::cell::Cell::new(0);
    proptest!(seeded(2000), |((content, schema) in form_and_content())| {
        let form = Form::from_json(&schema).unwrap();
        let read = form.read_content(&content);
        prop_assert_eq!(read.is_ok(), oracle(&schema, &content), "{} {}", schema, content);
        // A client must let every valid answer through. It refuses the same ones, unless MCP lacks the keyword.
        let lacking = ["exclusive", r#""const":true"#, r#""additionalProperties":false"#];
        if read.is_ok() || !lacking.iter().any(|keyword| schema.to_string().contains(keyword)) {
            prop_assert_eq!(read.is_ok(), oracle(&crate::schema(&form), &content));
        }
        prop_assert_eq!(read.clone().err(), form.check_content(&content).err());
        prop_assert_eq!(&read, &Form::from_json(&schema.to_string()).unwrap().read_content(&content.to_string()));
        accepted.set(accepted.get() + u32::from(read.is_ok()));
    });
    assert!((500..1500).contains(&accepted.get()), "both verdicts are common: {accepted:?}");
}

#[test]
fn a_loaded_form_renders_only_what_mcp_allows() {
    let keywords_within = |schema: &Value, allowed: &str| {
        schema.as_object().unwrap().keys().all(|keyword| allowed.split(' ').any(|known| known == keyword))
    };
    proptest!(seeded(500), |((_, schema) in form_and_content())| {
        let form = Form::from_json(&schema).unwrap();
        for sent in Revision::ALL.iter().filter_map(|&revision| Some(form.schema(revision).ok()?.to_value())) {
            prop_assert!(keywords_within(&sent, "type properties required"), "{sent}");
            for field in sent["properties"].as_object().unwrap().values() {
                let own = match field["type"].as_str().unwrap() {
                    "string" if has_options(field) => "enum enumNames oneOf",
                    "string" => "minLength maxLength format",
                    "integer" | "number" => "minimum maximum",
                    "array" => "items minItems maxItems",
                    _ => "",
                };
                prop_assert!(keywords_within(field, &format!("type title description default {own}")), "{field}");
                prop_assert!(field.get("items").is_none_or(|items| keywords_within(items, "type enum anyOf")), "{field}");
                let mut options = [&field["oneOf"], &field["items"]["anyOf"]].into_iter().filter_map(Value::as_array).flatten();
                prop_assert!(options.all(|option| keywords_within(option, "const title")), "{field}");
            }
        }
    });
}
