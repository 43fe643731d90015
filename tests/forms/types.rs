//! Every type that a field can have.

use std::collections::{BTreeSet, HashSet};
use std::num::NonZero;

use elicit_runtime::form::{Format, Rule, TextField};
use elicit_runtime::{Elicit, ElicitPage};
use secrecy::ExposeSecret;
use serde_json::json;

use crate::{rule, schema};

/// Reads JSON text into a form whose one field has this type.
macro_rules! read {
    ($(#[$attribute:meta])* $type:ty, $text:expr) => {{
        #[derive(Elicit)]
        struct One {
            $(#[$attribute])*
            x: $type,
        }
        One::form().read_content(&format!("{{\"x\":{}}}", $text)).map(|one| one.x)
    }};
}

#[test]
fn every_integer_takes_its_whole_range_and_nothing_past_it() {
    macro_rules! check {
        ($($integer:ty)*) => {$(
            let (min, max) = (<$integer>::MIN, <$integer>::MAX);
            assert_eq!((read!($integer, min), read!($integer, max)), (Ok(min), Ok(max)));
            assert!(matches!(rule(read!($integer, i128::try_from(min).unwrap() - 1)), Rule::Min | Rule::Inexact));
            assert_eq!(rule(read!($integer, i128::try_from(max).unwrap() + 1)), Rule::Max);
            assert_eq!(read!(NonZero<$integer>, max).unwrap().get(), max);
            assert_eq!(rule(read!(NonZero<$integer>, 0)), if min == 0 { Rule::Min } else { Rule::NonZero });
        )*};
    }
    check!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
}

#[test]
fn a_float_too_large_to_be_exact_is_no_integer() {
    assert_eq!(read!(i64, "9007199254740991.0"), Ok(9_007_199_254_740_991));
    assert_eq!(read!(i64, "9007199254740993"), Ok(9_007_199_254_740_993));
    for text in ["9007199254740993.0", "-9007199254740992.0", "1e18"] {
        assert_eq!(rule(read!(i64, text)), Rule::Inexact);
    }
}

#[test]
fn floats_are_read_exactly_and_never_become_infinite() {
    assert_eq!(read!(f64, "0.30000000000000004"), Ok(0.1 + 0.2));
    assert_eq!(read!(f64, "7"), Ok(7.0));
    assert_eq!(
        read!(
            #[elicit(min = 0.1, max = 0.1)]
            f32,
            "0.1"
        ),
        Ok(0.1)
    );
    assert_eq!(rule(read!(f32, "1e39")), Rule::Max);
    assert_eq!(
        rule(read!(
            #[elicit(max = 9_007_199_254_740_992.0)]
            f64,
            "9007199254740993"
        )),
        Rule::Max
    );
}

#[derive(Elicit, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
enum Day {
    #[elicit(skip)]
    Sunday = 7,
    Monday = 1,
    #[elicit(rename = "tue")]
    Tuesday = 2,
}

#[test]
fn enums_fill_selects_and_every_collection() {
    assert_eq!(read!(Day, "\"tue\""), Ok(Day::Tuesday));
    assert_eq!(rule(read!(Day, "\"Sunday\"")), Rule::Option);
    assert_ne!(read!(Day, "\"Monday\""), Ok(Day::Sunday));
    assert_eq!(read!(BTreeSet<Day>, r#"["tue","Monday"]"#), Ok([Day::Monday, Day::Tuesday].into()));
    assert_eq!(read!(HashSet<Day>, r#"["tue","tue"]"#), Ok([Day::Tuesday].into()));
    assert_eq!(read!(Option<Vec<Day>>, "null"), Ok(None));
    assert_eq!(read!(Option<Vec<Day>>, "[]"), Ok(Some(vec![])));
    assert_eq!(read!(#[elicit(default = [Day::Tuesday])] Vec<Day>, "null"), Ok(vec![Day::Tuesday]));
    assert_eq!(rule(read!(#[elicit(min_items = 1)] Vec<Day>, "null")), Rule::Required);
}

/// How many are coming
#[derive(Elicit, Debug, PartialEq)]
#[elicit(min = 1, max = 12, default = 2)]
struct Guests(u8);

#[derive(Elicit, Debug, PartialEq)]
struct Even(#[elicit(check = even)] u8);

#[expect(clippy::trivially_copy_pass_by_ref)]
fn even(number: &u8) -> Result<(), &'static str> {
    if number.is_multiple_of(2) { Ok(()) } else { Err("must be even") }
}

#[test]
fn a_newtype_carries_its_constraints_and_a_field_narrows_them() {
    type Alias = Option<Guests>;
    assert_eq!(read!(Guests, "null"), Ok(Guests(2)));
    assert_eq!(rule(read!(Alias, 13)), Rule::Max);
    assert_eq!(
        read!(
            #[elicit(max = 4, default = 3)]
            Guests,
            "null"
        ),
        Ok(Guests(3))
    );
    assert_eq!(
        rule(read!(
            #[elicit(max = 4)]
            Guests,
            5
        )),
        Rule::Max
    );
    assert_eq!(
        rule(read!(
            #[elicit(max = 4)]
            Guests,
            0
        )),
        Rule::Min
    );
    assert_eq!((read!(Even, 4), rule(read!(Option<Even>, 5))), (Ok(Even(4)), Rule::Check("must be even")));
}

#[derive(Debug, PartialEq)]
struct Mailbox(String);

impl std::str::FromStr for Mailbox {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_suffix("@example.com").map(|name| Self(name.into())).ok_or_else(|| format!("bad: {text}"))
    }
}

impl TextField for Mailbox {
    const RULE: &str = "must be at example.com";
    const FORMAT: Option<Format> = Some(Format::Email);
}

#[test]
fn a_users_text_type_is_checked_by_its_format_and_then_by_its_parser() {
    assert_eq!(read!(Mailbox, "\"ada@example.com\""), Ok(Mailbox("ada".into())));
    assert_eq!(rule(read!(Mailbox, "\"ada\"")), Rule::Format);
    assert_eq!(read!(Mailbox, "\"ada@example.org\"").unwrap_err().to_string(), "`x` must be at example.com");
}

#[test]
fn the_three_calendars_read_the_same_dates() {
    assert_eq!(read!(chrono::NaiveDate, "\"2028-02-29\"").ok(), chrono::NaiveDate::from_ymd_opt(2028, 2, 29));
    assert_eq!(read!(jiff::civil::Date, "\"2028-02-29\""), Ok(jiff::civil::date(2028, 2, 29)));
    assert_eq!(read!(time::Date, "\"2028-02-29\"").ok(), time::Date::from_ordinal_date(2028, 60).ok());
    for edge in ["\"0000-01-01\"", "\"9999-12-31\""] {
        assert!(
            read!(chrono::NaiveDate, edge).is_ok()
                && read!(jiff::civil::Date, edge).is_ok()
                && read!(time::Date, edge).is_ok()
        );
    }
    assert_eq!(
        read!(
            #[elicit(default = "2027-03-14")]
            jiff::civil::Date,
            "\"\""
        ),
        Ok(jiff::civil::date(2027, 3, 14))
    );
}

#[test]
fn the_three_calendars_read_the_same_moments_and_guess_no_zone() {
    let moments = [
        ("2027-03-14T18:30:00+01:00", 1_805_045_400),
        ("2027-03-14t17:30:00.999999999999z", 1_805_045_400),
        ("2027-03-14T17:30:00-00:00", 1_805_045_400),
        ("1998-12-31T23:59:60Z", 915_148_799),
    ];
    for (text, second) in moments.map(|(text, second)| (json!(text), second)) {
        assert_eq!(read!(chrono::DateTime<chrono::Utc>, text).unwrap().timestamp(), second);
        assert_eq!(read!(chrono::DateTime<chrono::FixedOffset>, text).unwrap().timestamp(), second);
        assert_eq!(read!(jiff::Timestamp, text).unwrap().as_second(), second);
        assert_eq!(read!(time::OffsetDateTime, text).unwrap().unix_timestamp(), second);
    }
    assert_eq!(rule(read!(jiff::Timestamp, "\"2027-03-14T18:30:00\"")), Rule::Zone);
}

#[test]
fn urls_and_uuids_are_parsed() {
    assert_eq!(read!(url::Url, "\"https://example.com/a\"").unwrap().path(), "/a");
    assert_eq!(rule(read!(url::Url, "\"example.com\"")), Rule::Format);
    assert!(matches!(rule(read!(url::Url, "\"https://example.com:99999\"")), Rule::Check(_)));
    assert_eq!(read!(uuid::Uuid, "\"00000000-0000-0000-0000-00000000002a\"").unwrap().as_u128(), 42);
    assert_eq!(rule(read!(uuid::Uuid, "\"\"")), Rule::Required);
}

#[test]
fn a_newtypes_doc_comment_describes_a_field_that_has_none() {
    #[derive(Elicit)]
    struct Table {
        _adults: Guests,
        /// Under twelve
        _children: Guests,
    }
    let fields = &schema(&Table::form())["properties"];
    assert_eq!(
        [&fields["_adults"]["description"], &fields["_children"]["description"]],
        ["How many are coming", "Under twelve"]
    );
}

#[test]
fn a_page_form_holds_secrets_and_is_checked_like_any_other() {
    #[derive(Elicit)]
    #[elicit(page)]
    struct Login {
        #[elicit(min_length = 4)]
        api_key: secrecy::SecretString,
        pin: secrecy::SecretBox<u16>,
        password: Option<zeroize::Zeroizing<String>>,
    }
    let login = Login::page().read_content(r#"{"api_key":"abcd","pin":1234,"password":"p"}"#).unwrap();
    assert_eq!(
        (login.api_key.expose_secret(), *login.pin.expose_secret(), login.password.unwrap().as_str()),
        ("abcd", 1234, "p")
    );
    assert_eq!(rule(Login::page().read_content(r#"{"api_key":"abc","pin":1}"#)), Rule::MinLength);
}
