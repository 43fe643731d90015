//! The four formats, at their edges.

use elicit_runtime::Form;
use elicit_runtime::form::{Field, Format, Rule};
use proptest::prelude::*;
use serde_json::json;

use crate::oracle::seeded;

fn verdict(format: Format, text: &str) -> Option<Rule> {
    let form = Form::new([Field::text("x").formatted(format)]).unwrap();
    form.check_content(&json!({ "x": text })).err().map(|invalid| invalid.failures()[0].rule())
}

#[track_caller]
fn check(format: Format, valid: &[&str], invalid: &[&str]) {
    for text in valid {
        assert_eq!(verdict(format, text), None, "{text}");
    }
    for text in invalid {
        assert_eq!(verdict(format, text), Some(Rule::Format), "{text}");
    }
}

#[test]
fn email_admits_letters_of_any_script_and_nothing_invisible() {
    let valid = [
        "a@b",
        "o'neil+tag@sub.example.co",
        "\"a\\\"b\"@x.io",
        "a@[10.0.0.1]",
        "a@[IPv6:fe80::1]",
        "zoë@müller.example",
        "e\u{301}@x.io",
        "用户@例子.中国",
        "संपर्क@डाटा.भारत",
        "δοκιμή@παράδειγμα.δοκιμή",
    ];
    let invalid = [
        "a",
        "a@@b",
        "a@b..c",
        "a@b.",
        "a@-b.c",
        "a@b-.c",
        "a@b_c.d",
        "a(c)@b",
        "\"a@b",
        "a@[::1]",
        "a\u{a0}b@c",
        "a\u{200b}@b",
        "a@b\u{202e}c",
        "\u{feff}a@b",
        "😀@b.c",
        "a\u{2019}s@b",
        "a＠b",
        "a@b。c",
        "a\0@b",
        "mailto:a@b",
    ];
    check(Format::Email, &valid, &invalid);
    let (local, label) = ("a".repeat(64), "b".repeat(63));
    check(
        Format::Email,
        &[&format!("{local}@{label}")],
        &[&format!("a{local}@b"), &format!("a@b{label}"), &format!("a@{}c", "b.".repeat(126))],
    );
}

#[test]
fn a_uri_is_absolute_and_well_formed() {
    let valid =
        ["a:", "file:///x", "https://u:p@h:8/p?q=/?#f/?", "x://[v1.a:b]/", "x://[::]", "x://h:", "data:,%41"];
    let invalid = [
        "www.example.com",
        "x://[::1",
        "x://[::1]a",
        "x://a@b@c",
        "x:#a#b",
        "x://h:8a",
        "x://[v.a]",
        "https://bücher.example",
        "x:a b",
    ];
    check(Format::Uri, &valid, &invalid);
}

#[test]
fn dates_and_timestamps_are_on_the_calendar() {
    check(
        Format::Date,
        &["2000-02-29", "2028-02-29"],
        &["1900-02-29", "2027-02-29", "2027-4-1", "14.03.2027", "03/14/2027"],
    );
    let valid = ["2027-01-01T00:29:60+00:30", "2027-03-14T18:30:00.5-23:59"];
    check(
        Format::DateTime,
        &valid,
        &[
            "2027-03-14 18:30:00Z",
            "2027-03-14T18:30Z",
            "2027-03-14T18:30:00.Z",
            "2027-03-14T18:30:00+0100",
            "2027-03-14",
        ],
    );
}

#[test]
fn a_near_miss_is_told_its_cause() {
    assert_eq!(verdict(Format::Email, " ada@example.com"), Some(Rule::Spaces));
    assert_eq!(verdict(Format::Date, "2027-03-14\n"), Some(Rule::Spaces));
    assert_eq!(verdict(Format::DateTime, "2027-03-14T18:30"), Some(Rule::Zone));
    assert_eq!(verdict(Format::DateTime, "2027-03-14T18:30:00.000"), Some(Rule::Zone));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn ip_addresses_are_judged_as_std_judges_them(v6 in "(::)?([0-9a-g]{1,5}::?){0,8}([0-9a-f]{1,2}|1\\.2\\.3\\.[0-9]{1,3})?", v4 in "([0-9]{1,3}\\.){2,4}[0-9]{1,3}") {
        prop_assert_eq!(verdict(Format::Uri, &format!("x://[{v6}]")).is_none(), v6.parse::<std::net::Ipv6Addr>().is_ok());
        prop_assert_eq!(verdict(Format::Email, &format!("a@[{v4}]")).is_none(), v4.parse::<std::net::Ipv4Addr>().is_ok());
    }
}
