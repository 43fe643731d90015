//! The four text formats of MCP. The checks are syntactic, and `const` so that defaults get them too.

mod class;
mod date;
mod email;
mod ip;
mod uri;

use super::rule::Rule;

pub(crate) use uri::Uri;

/// The format of a text field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// An address as in RFC 5321, in which letters need not be ASCII.
    Email,
    /// An absolute URI as in RFC 3986.
    Uri,
    /// A day as in RFC 3339: `2027-03-14`.
    Date,
    /// A moment as in RFC 3339, with its time zone: `2027-03-14T18:30:00+01:00`.
    DateTime,
}

impl Format {
    pub(crate) const fn named(name: &str) -> Option<Self> {
        match name.as_bytes() {
            b"email" => Some(Self::Email),
            b"uri" => Some(Self::Uri),
            b"date" => Some(Self::Date),
            b"date-time" => Some(Self::DateTime),
            _ => None,
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::Uri => "uri",
            Self::Date => "date",
            Self::DateTime => "date-time",
        }
    }

    pub(crate) const fn expected(self) -> &'static str {
        match self {
            Self::Email => "an email address, such as name@example.com",
            Self::Uri => {
                "a full address with no spaces or non-ASCII letters, such as https://example.com/page"
            }
            Self::Date => "a date written as year-month-day, such as 2027-03-14",
            Self::DateTime => "a date and time with its time zone, such as 2027-03-14T18:30:00+01:00",
        }
    }

    /// Whether any text in this format has a length within these bounds.
    pub(crate) const fn fits(self, fewest: u32, most: u32) -> bool {
        match self {
            Self::Email => most >= 3 && fewest as usize <= email::LONGEST,
            Self::Uri => most >= 2,
            Self::Date => most >= 10 && fewest <= 10,
            Self::DateTime => most >= 20 && !(fewest == 21 && most == 21),
        }
    }

    #[inline]
    pub(crate) const fn admits(self, text: &[u8]) -> bool {
        match self {
            Self::Email => email::is_email(text),
            Self::Uri => uri::is_uri(text),
            Self::Date => date::is_date(text),
            Self::DateTime => date::is_date_time(text),
        }
    }

    /// Names the cause, where a refused text is one of the usual near misses.
    #[cold]
    pub(crate) const fn why_not(self, text: &str) -> Rule {
        let trimmed = text.as_bytes().trim_ascii();
        if trimmed.len() < text.len() && self.admits(trimmed) {
            Rule::Spaces
        } else if matches!(self, Self::DateTime) && date::lacks_zone(trimmed) {
            Rule::Zone
        } else {
            Rule::Format
        }
    }
}
