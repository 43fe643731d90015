//! Options that also take the person's own text.

use elicit_runtime::Elicit;
use elicit_runtime::form::{Field, Flaw, Form, Rule};
use serde_json::{Value, json};

use crate::prefill::suggested;
use crate::{broken, schema};

#[derive(Elicit, Debug, PartialEq)]
enum Reason {
    Price,
    #[elicit(own_text = "Another reason")]
    Other(String),
    Speed,
}

#[derive(Elicit, Debug, PartialEq)]
struct Leave {
    reason: Reason,
    #[elicit(options, own_text = "A new folder", check = no_slash)]
    folder: Option<String>,
    sure: bool,
}

fn no_slash(name: &str) -> Result<(), &'static str> {
    if name.contains('/') { Err("must have no slash") } else { Ok(()) }
}

fn leave() -> Form<Leave> {
    Leave::form().options("folder", ["Inbox"]).unwrap()
}

fn sure(mut content: Value) -> Value {
    content["sure"] = true.into();
    content
}

#[test]
fn own_text_is_a_second_field_and_neither_is_required() {
    let text = concat!(
        r#"{"type":"object","properties":{"#,
        r#""reason":{"type":"string","title":"Reason","enum":["Price","Speed"]},"#,
        r#""reason_other":{"type":"string","title":"Another reason"},"#,
        r#""folder":{"type":"string","title":"Folder","enum":["Inbox"]},"#,
        r#""folder_other":{"type":"string","title":"A new folder"},"#,
        r#""sure":{"type":"boolean","title":"Sure","default":false}},"required":["sure"]}"#,
    );
    assert_eq!(leave().schema(elicit_runtime::form::Revision::V2025_11_25).unwrap().to_string(), text);
}

#[test]
fn either_field_answers_and_text_wins_over_a_pick() {
    let other = |text: &str| Reason::Other(text.into());
    let cases = [
        (json!({ "reason": "Speed", "reason_other": " " }), Reason::Speed, None),
        (json!({ "reason_other": "Moving", "folder_other": "New" }), other("Moving"), Some("New")),
        (
            json!({ "reason": "Price", "reason_other": "Moving", "folder": "Inbox", "folder_other": "N" }),
            other("Moving"),
            Some("N"),
        ),
        (json!({ "reason": "", "reason_other": "Price", "folder": "Inbox" }), Reason::Price, Some("Inbox")),
    ];
    for (content, reason, folder) in cases {
        let expected = Leave { reason, folder: folder.map(Into::into), sure: true };
        assert_eq!(leave().read_content(&sure(content)).unwrap(), expected);
    }
}

#[test]
fn a_failure_marks_the_field_that_caused_it() {
    let cases = [
        (json!({ "reason_other": "" }), "reason", Rule::Required),
        (json!({ "reason": "Moving" }), "reason", Rule::Option),
        (json!({ "reason_other": 3 }), "reason_other", Rule::Type),
        (json!({ "reason": "Price", "reason_other": 3 }), "reason_other", Rule::Type),
        (
            json!({ "reason": "Price", "folder_other": "a/b" }),
            "folder_other",
            Rule::Check("must have no slash"),
        ),
    ];
    for (content, field, rule) in cases {
        assert_eq!(broken(&leave().read_content(&sure(content)).unwrap_err()), [(field, rule)]);
    }
}

#[test]
fn a_suggestion_that_is_no_option_fills_the_box_and_yields_to_the_persons_pick() {
    let form = leave().prefill(&json!({ "reason": "Moving", "folder": "a/b" }));
    assert_eq!(suggested(&form), json!({ "reason_other": "Moving", "sure": false }));
    let read = |content| form.read_content(&sure(content)).unwrap().reason;
    assert_eq!(read(json!({ "reason_other": "Moving" })), Reason::Other("Moving".into()));
    assert_eq!(read(json!({ "reason_other": "Moving", "reason": "Price" })), Reason::Price);
    assert_eq!(
        suggested(&form.suggest("reason", Reason::Speed).unwrap()),
        json!({ "reason": "Speed", "sure": false })
    );
}

#[test]
fn in_a_multi_select_own_text_is_one_more_pick() {
    #[derive(Elicit, Debug)]
    struct Survey {
        #[elicit(min_items = 1, max_items = 2)]
        reasons: Vec<Reason>,
    }
    let read = |picks: &[&str], text: &str| {
        let read = Survey::form().read_content(&json!({ "reasons": picks, "reasons_other": text }));
        read.map(|survey| survey.reasons).map_err(|invalid| invalid.to_string())
    };
    assert_eq!(read(&["Speed"], "Moving"), Ok(vec![Reason::Speed, Reason::Other("Moving".into())]));
    assert_eq!(read(&[], "Moving"), Ok(vec![Reason::Other("Moving".into())]));
    assert_eq!(read(&["Speed"], "Speed"), Ok(vec![Reason::Speed]));
    assert_eq!(read(&[], "").unwrap_err(), "`reasons` needs at least 1 option");
    assert_eq!(read(&["Speed", "Price"], "Moving").unwrap_err(), "`reasons` takes at most 2 options");
    assert_eq!(schema(&Survey::form())["properties"]["reasons"].get("minItems"), None);

    let form = Survey::form().prefill(&json!({ "reasons": ["Moving", "Price"] }));
    assert_eq!(suggested(&form), json!({ "reasons": ["Price"], "reasons_other": "Moving" }));
}

#[test]
fn a_built_form_gives_the_text_under_the_fields_name_and_finds_a_free_name_for_the_box() {
    let fields = [Field::select("x", ["a"]).own_text("Other"), Field::text("x_other")];
    let values = Form::new(fields).unwrap().read_content(r#"{"x_other_":"b","x_other":"c"}"#).unwrap();
    assert_eq!(json!(values), json!({ "x": "b", "x_other": "c" }));
}

#[test]
fn with_no_options_only_the_box_is_shown_and_it_is_required() {
    let form = Form::new([Field::select("x", [""; 0]).own_text("Name")]).unwrap();
    let expected = json!({ "x_other": { "type": "string", "title": "Name" } });
    assert_eq!(schema(&form), json!({ "type": "object", "properties": expected, "required": ["x_other"] }));
    assert_eq!(broken(&form.read_content(r#"{"x_other":""}"#).unwrap_err()), [("x_other", Rule::Required)]);
    assert_eq!(broken(&form.read_content(r#"{"x":"a"}"#).unwrap_err()), [("x_other", Rule::Required)]);
    assert_eq!(json!(form.read_content(r#"{"x":"a","x_other":"b"}"#).unwrap()), json!({ "x": "b" }));
    assert_eq!(schema(&form.options("x", ["a"]).unwrap()).get("required"), None);
}

#[test]
fn a_constraint_for_text_is_refused_beside_own_text_with_an_error_of_its_own() {
    for field in [Field::select("x", ["a"]), Field::multi_select("x", ["a"])] {
        for field in [field.clone().max_length(5), field.multiline()] {
            assert_eq!(Form::new([field.own_text("Other")]).unwrap_err().flaw(), Flaw::ConstrainedOwnText);
        }
    }
}
