//! Generated code works whatever the user's scope holds, and trips no lint.
#![deny(
    warnings,
    unused_qualifications,
    unused_results,
    trivial_numeric_casts,
    missing_debug_implementations
)]

mod shadowed {
    #![allow(dead_code, non_camel_case_types, non_upper_case_globals, clippy::unnecessary_wraps)]
    #![no_implicit_prelude]

    struct Option;
    struct Result;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct Default;
    struct Field;
    struct str;
    struct i128;
    const value: u8 = 0;
    const sheet: u8 = 0;
    mod core {}
    mod std {}
    mod elicit_runtime {}

    const fn fine(_: &Count) -> ::std::result::Result<(), &'static ::std::primitive::str> {
        ::std::result::Result::Ok(())
    }

    #[derive(::elicit_runtime::Elicit)]
    pub(super) enum Answer {
        Some,
        None,
        Answered,
        Reader,
    }

    #[derive(::elicit_runtime::Elicit)]
    pub(super) struct Count(#[elicit(max = 2 + value)] u8);

    #[derive(::elicit_runtime::Elicit)]
    pub(super) struct Form {
        #[elicit(default = Answer::None)]
        value: Answer,
        #[elicit(check = fine)]
        pub(super) sheet: Count,
        #[elicit(skip)]
        field: u8,
    }
}

mod facade {
    pub(crate) use elicit_runtime as renamed;
}

#[derive(facade::renamed::Elicit, Debug, PartialEq)]
#[elicit(crate = facade::renamed)]
enum Keyword {
    r#Match,
}

macro_rules! form {
    ($name:ident, $field:ident: $type:ty, $doc:literal, $max:expr, $default:expr, $rename:literal) => {
        #[derive(elicit_runtime::Elicit, Debug, PartialEq)]
        struct $name {
            #[doc = $doc]
            #[elicit(max = $max, default = $default, rename = $rename)]
            $field: $type,
            r#type: Keyword,
            #[elicit(max_length = Self::LONGEST, title = TITLE)]
            text: Option<String>,
        }
    };
}

const TITLE: &str = "Anything";
form!(Generated, r#loop: i32, "Rounds", 2 * 5, -1, "rounds");

impl Generated {
    const LONGEST: usize = 3;
}

#[test]
fn forms_work_among_shadowed_names_and_from_macros() {
    use elicit_runtime::Elicit;

    assert!(shadowed::Form::form().read_content(r#"{"sheet":2}"#).is_ok());
    assert!(Range::form().read_content(r#"{"low":2,"high":1}"#).is_err());
    let read = Generated::form().read_content(r#"{"type":"Match"}"#);
    assert_eq!(read, Ok(Generated { r#loop: -1, r#type: Keyword::Match, text: None }));
    let invalid =
        Generated::form().read_content(r#"{"type":"Match","rounds":11,"text":"four"}"#).unwrap_err();
    assert_eq!(invalid.to_string(), "`rounds` must be at most 10; `text` must have at most 3 characters");
}

#[derive(elicit_runtime::Elicit)]
#[elicit(check = in_order)]
struct Range {
    low: u8,
    high: u8,
}

fn in_order(range: &Range) -> Result<(), &'static str> {
    if range.low <= range.high { Ok(()) } else { Err("out of order") }
}
