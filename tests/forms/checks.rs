//! Rules across fields, and the attributes that only a page acts on.

use elicit_runtime::form::{Fault, Field, Form, Objection, Rule};
use elicit_runtime::{Elicit, ElicitPage};
use serde_json::json;

use crate::{broken, rule, schema};

#[derive(Elicit, Debug)]
#[elicit(check = in_order, rename_all = "camelCase")]
struct Pages {
    first_page: u8,
    last_page: u8,
}

fn in_order(pages: &Pages) -> Result<(), Objection> {
    if pages.first_page <= pages.last_page { Ok(()) } else { Err(Objection::to("last_page", "is too early")) }
}

fn pages(first: u32, last: u32) -> serde_json::Value {
    json!({ "firstPage": first, "lastPage": last })
}

#[test]
fn a_rule_across_fields_can_mark_one_by_either_of_its_names() {
    let invalid = Pages::form().read_content(&pages(2, 1)).unwrap_err();
    assert_eq!((invalid.fault(), broken(&invalid)), (None, vec![("lastPage", Rule::Check("is too early"))]));

    let marking =
        |name| Pages::form().check(move |_| Err(Objection::to(name, "no"))).read_content(&pages(1, 2));
    assert_eq!(broken(&marking("firstPage").unwrap_err()), [("firstPage", Rule::Check("no"))]);
    let unmarked = marking("misspelt").unwrap_err();
    assert_eq!((unmarked.fault(), &*unmarked.to_string()), (Some(Fault::Check("no")), "`misspelt` no"));
}

#[test]
fn added_rules_run_in_order_after_all_others_and_only_for_that_form() {
    let (most, odd) = (9, 1);
    let form = Pages::form()
        .check(move |pages| if pages.last_page <= most { Ok(()) } else { Err("too long") })
        .check(move |pages| if pages.last_page % 2 == odd { Ok(()) } else { Err("even") })
        .suggest("firstPage", 1)
        .unwrap();
    let refusal =
        |first, last| form.clone().read_content(&pages(first, last)).err().map(|invalid| invalid.to_string());
    assert_eq!(refusal(1, 3), None);
    assert_eq!(refusal(1, 4).unwrap(), "even");
    assert_eq!(refusal(1, 10).unwrap(), "too long");
    assert_eq!(refusal(11, 10).unwrap(), "`lastPage` is too early");
    assert_eq!(refusal(1, 300).unwrap(), "`lastPage` must be at most 255");
    assert!(form.read(&json!({ "action": "accept", "content": pages(1, 4) })).is_err());
    assert!(Pages::form().read_content(&pages(1, 10)).is_ok());
}

#[test]
fn a_built_form_and_a_page_form_take_an_added_rule_too() {
    #[derive(Elicit)]
    #[elicit(page)]
    struct Key {
        #[elicit(multiline, keep_spaces)]
        private_key: String,
    }
    let page = Key::page().check(|key| if key.private_key == " k\n" { Ok(()) } else { Err("wrong") });
    assert!(page.read_content(&json!({ "private_key": " k\n" })).is_ok());
    assert!(page.read_content(&json!({ "private_key": "k" })).is_err());

    let built = Form::new([Field::text("x")]).unwrap().check(|_| Err(Objection::to("x", "no")));
    assert_eq!(rule(built.check_content(r#"{"x":"a"}"#)), Rule::Check("no"));
}

#[test]
fn the_schema_has_no_word_of_lines() {
    let form = Form::new([Field::text("story").multiline()]).unwrap();
    assert_eq!(schema(&form)["properties"]["story"], json!({ "type": "string", "title": "Story" }));
}

#[test]
fn an_objection_marks_what_the_person_filled_in_and_never_a_hidden_field() {
    let refusal = |field: Field, content: &str| {
        let form = Form::new([field]).unwrap().check(|_| Err(Objection::to("x", "is taken")));
        let invalid = form.read_content(content).unwrap_err();
        (invalid.to_string(), invalid.failures().len())
    };
    let select = |options: &[&str]| Field::select("x", options.iter().copied());
    let cases = [
        (select(&["a"]).own_text("New"), r#"{"x":"a"}"#, "`x` is taken", 1),
        (select(&["a"]).own_text("New"), r#"{"x_other":"b"}"#, "`x_other` is taken", 1),
        (select(&[]).own_text("New"), r#"{"x_other":"b"}"#, "`x_other` is taken", 1),
        (select(&[]).optional(), "{}", "`x` is taken", 0),
    ];
    for (field, content, message, marked) in cases {
        assert_eq!(refusal(field, content), (message.to_owned(), marked), "{content}");
    }
}
