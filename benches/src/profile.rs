//! The ten-field form. One struct carries every side's attributes, so their results compare directly.

use chrono::NaiveDate;
use elicit_runtime::Elicit;
use garde::Validate;
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Elicit, Deserialize, Serialize, JsonSchema, Validate)]
pub struct Profile {
    #[elicit(min_length = 1, max_length = 80)]
    #[garde(length(chars, min = 1, max = 80))]
    #[schemars(title = "Name")]
    pub name: String,

    #[elicit(format = "email")]
    #[garde(email)]
    #[schemars(title = "Email")]
    pub email: String,

    #[elicit(format = "uri")]
    #[garde(url)]
    #[schemars(title = "Website")]
    pub website: String,

    #[elicit(format = "date")]
    #[garde(custom(date))]
    #[schemars(title = "Start date", extend("format" = "date"))]
    pub start_date: String,

    #[elicit(min = 1, max = 500)]
    #[garde(range(min = 1, max = 500))]
    #[schemars(title = "Seats")]
    pub seats: u16,

    #[elicit(min = 0.0, max = 100.0)]
    #[garde(range(min = 0.0, max = 100.0))]
    #[schemars(title = "Discount")]
    pub discount: f64,

    #[garde(skip)]
    #[schemars(title = "Newsletter", extend("default" = false))]
    pub newsletter: bool,

    #[garde(skip)]
    #[schemars(title = "Plan")]
    pub plan: Plan,

    #[elicit(min_items = 1, max_items = 3)]
    #[garde(length(min = 1, max = 3))]
    #[schemars(title = "Topics")]
    pub topics: Vec<Topic>,

    #[elicit(max_length = 100_000)]
    #[garde(length(chars, max = 100_000))]
    #[schemars(title = "Note")]
    pub note: Option<String>,
}

#[derive(Debug, PartialEq, Elicit, Deserialize, Serialize, JsonSchema)]
#[schemars(inline)]
pub enum Plan {
    Free,
    Team,
    Business,
}

#[derive(Debug, PartialEq, Elicit, Deserialize, Serialize, JsonSchema)]
#[schemars(inline)]
pub enum Topic {
    Billing,
    Releases,
    Security,
    Events,
}

pub const ANSWER: &str = concat!(
    r#"{"name":"Example Trading Company","email":"accounts.payable@example.com","#,
    r#""website":"https://www.example.com/about/team?lang=en","start_date":"2027-03-14","#,
    r#""seats":42,"discount":12.5,"newsletter":true,"plan":"Team","topics":["Billing","Security"],"#,
    r#""note":"Please call before noon."}"#,
);

/// Garde has no rule for dates. This takes a shorter way than chrono's parser.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "garde's signature")]
fn date(text: &str, (): &()) -> garde::Result {
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |number, digit| Some(number * 10 + char::from(*digit).to_digit(10)?))
    };
    let day = || match *text.as_bytes() {
        [y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] => NaiveDate::from_ymd_opt(
            number(&[y1, y2, y3, y4])?.cast_signed(),
            number(&[m1, m2])?,
            number(&[d1, d2])?,
        ),
        _ => None,
    };
    day().map(drop).ok_or_else(|| garde::Error::new("not a date"))
}
