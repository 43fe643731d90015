//! Reading an answer into a derived struct.

use elicit_runtime::Elicit;
use elicit_runtime::form::{Answer, Fault, Rule};
use serde_json::{Value, json};

use crate::{broken, rule};

#[derive(Elicit, Debug, PartialEq, Clone, Copy)]
enum Extra {
    Cake,
    Wine,
    Flowers,
}

#[derive(Elicit, Debug, PartialEq)]
#[elicit(check = Self::one_cake_feeds_six)]
struct Party {
    #[elicit(check = not_nobody)]
    name: String,
    #[elicit(min = 1, max = 12, default = 2)]
    guests: u8,
    #[elicit(default = "none")]
    diet: String,
    #[elicit(default = "hello")]
    note: Option<String>,
    #[elicit(max_items = 2)]
    extras: Vec<Extra>,
    #[elicit(check = not_nobody)]
    host: Option<String>,
}

fn not_nobody(name: &str) -> Result<(), &'static str> {
    if name == "nobody" { Err("must be somebody") } else { Ok(()) }
}

impl Party {
    fn one_cake_feeds_six(&self) -> Result<(), &'static str> {
        if self.guests > 6 && self.extras == [Extra::Cake] { Err("one cake feeds six") } else { Ok(()) }
    }
}

fn party(name: &str) -> Party {
    Party { name: name.into(), guests: 2, diet: "none".into(), note: None, extras: vec![], host: None }
}

fn with(field: &str, value: &str) -> String {
    format!(r#"{{"name":"Ada","{field}":{value}}}"#)
}

#[test]
fn blanks_become_defaults_none_and_empty_lists() {
    let contents = [
        json!({ "name": "Ada" }),
        json!({ "name": "Ada", "guests": null, "diet": null, "note": null, "extras": null, "host": null }),
        json!({ "name": "Ada", "guests": "", "note": "", "extras": "", "host": "" }),
    ];
    for content in contents {
        assert_eq!(Party::form().read_content(&content), Ok(party("Ada")));
    }
}

#[test]
fn empty_free_text_is_a_value_even_with_a_default() {
    let read = Party::form().read_content(r#"{"name":"","diet":""}"#);
    assert_eq!(read, Ok(Party { diet: String::new(), ..party("") }));
}

#[test]
fn no_content_is_empty_content() {
    for result in [
        r#"{"action":"accept"}"#,
        r#"{"action":"accept","content":null}"#,
        r#"{"action":"accept","content":{}}"#,
    ] {
        assert_eq!(rule(Party::form().read(result)), Rule::Required);
    }
}

#[test]
fn an_integer_may_be_written_as_a_whole_float() {
    for guests in ["4", "4.0", "4e0", "40e-1", "0.4E1"] {
        assert_eq!(Party::form().read_content(&with("guests", guests)).unwrap().guests, 4);
    }
}

#[test]
fn a_value_that_breaks_a_rule_is_refused_with_that_rule() {
    let cases = [
        ("guests", "4.5", Rule::Type, "`guests` must be a whole number"),
        ("guests", "\"4\"", Rule::Type, "`guests` must be a whole number"),
        ("guests", "true", Rule::Type, "`guests` must be a whole number"),
        ("guests", "0", Rule::Min, "`guests` must be at least 1"),
        ("guests", "-0.0", Rule::Min, "`guests` must be at least 1"),
        ("guests", "260", Rule::Max, "`guests` must be at most 12"),
        ("guests", "1e300", Rule::Max, "`guests` must be at most 12"),
        ("note", "4", Rule::Type, "`note` must be text"),
        ("note", "[\"a\"]", Rule::Type, "`note` must be text"),
        ("extras", "\"Cake\"", Rule::Type, "`extras` must be a list of options"),
        ("extras", "[\"cake\"]", Rule::Option, "`extras` must be among the options offered"),
        ("extras", r#"["Cake","Wine","Flowers"]"#, Rule::MaxItems, "`extras` takes at most 2 options"),
        ("host", "\"nobody\"", Rule::Check("must be somebody"), "`host` must be somebody"),
    ];
    for (field, value, rule, message) in cases {
        let invalid = Party::form().read_content(&with(field, value)).unwrap_err();
        assert_eq!((broken(&invalid), &*invalid.to_string()), (vec![(field, rule)], message));
    }
}

#[test]
fn a_repeated_option_counts_once_and_picks_keep_their_order() {
    for repeats in [0, 1, 14, 15, 40] {
        let picks = format!(r#"["Wine","Cake"{}]"#, r#","Wine""#.repeat(repeats));
        let party = Party::form().read_content(&with("extras", &picks)).unwrap();
        assert_eq!(party.extras, [Extra::Wine, Extra::Cake]);
    }
}

#[test]
fn every_failing_field_is_listed_in_the_forms_order() {
    let invalid = Party::form().read_content(r#"{"extras":["x"],"guests":99,"name":"nobody"}"#).unwrap_err();
    assert_eq!(
        broken(&invalid),
        [("name", Rule::Check("must be somebody")), ("guests", Rule::Max), ("extras", Rule::Option)]
    );
}

#[test]
fn a_struct_check_sees_the_whole_answer() {
    let invalid = Party::form().read_content(r#"{"name":"Ada","guests":8,"extras":["Cake"]}"#).unwrap_err();
    assert_eq!(
        (invalid.fault(), &*invalid.to_string()),
        (Some(Fault::Check("one cake feeds six")), "one cake feeds six")
    );
}

#[test]
fn only_an_accept_yields_data_wherever_the_action_stands() {
    let read = |result| Party::form().read(result);
    assert_eq!(
        read(r#"{"content":{"name":"Ada"},"_meta":{"a":[{}]},"action":"accept"}"#),
        Ok(Answer::Accepted(party("Ada")))
    );
    assert_eq!(
        read(r#"{"content":{"name":"nobody","guests":"x"},"action":"decline"}"#),
        Ok(Answer::Declined)
    );
    assert_eq!(read(r#"{"action":"cancel","content":{"name":"Ada"}}"#), Ok(Answer::Cancelled));
}

#[test]
fn escapes_and_a_byte_order_mark_change_nothing() {
    let text =
        "\u{feff} {\"\\u0061ction\":\"\\u0061ccept\",\r\n\"content\":{\"n\\u0061me\":\"A\\u0064a\"}}\r\n";
    assert_eq!(Party::form().read(text), Ok(Answer::Accepted(party("Ada"))));
}

#[test]
fn a_malformed_result_is_refused_whatever_its_action() {
    let cases = [
        (r#"{"action":ACTION,"content":{"name":{"a":1}}}"#, Fault::Nested),
        (r#"{"action":ACTION,"content":{"other":{}}}"#, Fault::Nested),
        (r#"{"action":ACTION,"content":{"other":[["a"]]}}"#, Fault::Nested),
        (r#"{"action":ACTION,"content":{"extras":["x",{}]}}"#, Fault::Nested),
        (r#"{"action":ACTION,"content":{"guests":{"$serde_json::private::Number":"4"}}}"#, Fault::Nested),
        (r#"{"action":ACTION,"content":{"guests":null,"guests":3}}"#, Fault::RepeatedKey),
        (r#"{"action":ACTION,"content":{"other":1,"\u006fther":1}}"#, Fault::RepeatedKey),
        (r#"{"action":ACTION,"content":{},"content":{}}"#, Fault::RepeatedKey),
        (r#"{"action":"decline","action":ACTION}"#, Fault::RepeatedKey),
        (r#"{"action":ACTION,"_meta":1,"_meta":2}"#, Fault::RepeatedKey),
        (r#"{"action":ACTION,"_meta":{"a":1,"a":2}}"#, Fault::RepeatedKey),
        (r#"{"action":ACTION,"content":[]}"#, Fault::NotAnObject),
        (r#"{"action":ACTION,"content":"name"}"#, Fault::NotAnObject),
        (r#"{"action":ACTION,"content":1.50}"#, Fault::NotAnObject),
        (r"[ACTION]", Fault::NotAnObject),
        (r#"{"Action":ACTION}"#, Fault::Action),
        (r#"{"action":[ACTION]}"#, Fault::Action),
    ];
    for action in ["\"accept\"", "\"decline\"", "\"cancel\""] {
        for (result, fault) in cases {
            let result = result.replace("ACTION", action);
            assert_eq!(Party::form().read(&result).unwrap_err().fault(), Some(fault), "{result}");
        }
    }
}

#[test]
fn text_that_is_not_json_is_refused_with_its_position() {
    for text in [
        "",
        "{",
        r#"{"action":"accept"} x"#,
        r#"{"action":"accept",}"#,
        &"[".repeat(1000).replacen('[', r#"{"a":"#, 1),
    ] {
        assert!(
            matches!(Party::form().read(text).unwrap_err().fault(), Some(Fault::Syntax { line: 1, .. })),
            "{text}"
        );
    }
    assert_eq!(
        broken(&Party::form().read_content(&with("guests", "1e999")).unwrap_err()),
        [("guests", Rule::Type)]
    );
}

#[test]
fn nothing_that_was_submitted_shows_in_an_error_or_in_debug_output() {
    let texts = [
        r#"{"action":"CANARY"}"#,
        r#""CANARY""#,
        r#"{"action":"accept","content":"CANARY"}"#,
        r#"{"action":"accept","content":{"name":"CANARY"}}"#,
        r#"{"action":"accept","content":{"guests":"CANARY","extras":["CANARY"],"CANARY":{"CANARY":1}}}"#,
        r#"{"action":"accept","content":{"CANARY":1,"CANARY":2}}"#,
        r#"{"action":"accept","content":{"name":CANARY}}"#,
    ];
    for text in texts {
        let read = Party::form().read(text);
        let shown = format!("{read:?} {}", read.as_ref().err().map_or_default(ToString::to_string));
        assert!(!shown.contains("CANARY"), "{shown}");
    }
    let loaded = elicit_runtime::Form::from_json(&crate::schema(&Party::form())).unwrap();
    let content: Value = json!({ "name": "CANARY", "CANARY": 1 });
    assert_eq!(format!("{:?}", loaded.read_content(&content).unwrap()), r#"Values {"name"}"#);
    assert!(!format!("{:?}", Party::form().suggest("name", "CANARY")).contains("CANARY"));
}

#[test]
fn a_repeated_field_is_named_even_if_its_second_value_is_not_json() {
    let invalid = Party::form().read_content(r#"{"name":"A","name":tru}"#).unwrap_err();
    assert!(matches!(invalid.fault(), Some(Fault::Syntax { .. })));
    assert_eq!(broken(&invalid), [("name", Rule::Repeated)]);
}

/// A `Value` holds these exactly when another crate turns on `arbitrary_precision`.
#[test]
fn an_integer_past_64_bits_is_a_number_like_any_other() {
    for (number, rule) in [("18446744073709551616", Rule::Max), ("-9223372036854775809", Rule::Min)] {
        let value = |field| format!(r#"{{"name":"A","{field}":{number}}}"#).parse::<Value>().unwrap();
        assert_eq!(Party::form().read_content(&value("unknown")), Ok(party("A")));
        assert_eq!(broken(&Party::form().read_content(&value("guests")).unwrap_err()), [("guests", rule)]);
    }
}
