//! The formats agree with other parsers, and an address holds nothing that is blank or invisible.
#![no_main]

use std::sync::LazyLock;

use elicit_runtime::form::{Field, Form, Format};

static FORMS: LazyLock<[Form; 4]> = LazyLock::new(|| {
    [Format::Email, Format::Uri, Format::Date, Format::DateTime]
        .map(|format| Form::new([Field::text("x").formatted(format)]).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let content = serde_json::json!({ "x": text });
    let [email, uri, date, date_time] = FORMS.each_ref().map(|form| form.check_content(&content).is_ok());
    assert_eq!(uri, fluent_uri::Uri::parse(text).is_ok());
    assert_eq!(
        date,
        text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok_and(|date| date.to_string() == text)
    );
    if date_time {
        text[..19].parse::<jiff::civil::DateTime>().unwrap();
    }
    if email {
        assert!(
            text.contains('@')
                && !text
                    .contains(|letter: char| letter.is_control() || letter.is_whitespace() && letter != ' ')
        );
    }
});
