//! A form on a page: its controls, and the reading of what a browser posts.

mod address;
mod inputs;
mod moment;
mod number;
mod reading;
mod submission;

pub(super) use inputs::{FormView, Visitor};
pub(super) use moment::place;
pub(super) use reading::Reading;
pub(super) use submission::Submission;

/// Why something typed gives no value, where the form's own reader would not know or would take it.
#[derive(Debug, PartialEq)]
enum Doubt {
    /// With the name of the message that gives the cause.
    Cause(&'static str),
    NoZone,
    LostLines,
    /// A box of one line may have made a space of a line break in a secret.
    WrappedSecret,
    /// It is either of these numbers, as `2.500` is.
    TwoNumbers([String; 2]),
    /// It is either of these timestamps, since the clocks went back.
    TwoTimes([String; 2]),
}

impl Doubt {
    fn message(&self) -> &'static str {
        match self {
            Self::Cause(message) => message,
            Self::NoZone => "no-zone",
            Self::LostLines => "lost-lines",
            Self::WrappedSecret => "wrapped-secret",
            Self::TwoNumbers(_) => "two-numbers",
            Self::TwoTimes(_) => "two-times",
        }
    }

    /// The values that the person can choose between.
    fn readings(&self) -> &[String] {
        match self {
            Self::TwoNumbers(readings) | Self::TwoTimes(readings) => readings,
            _ => &[],
        }
    }
}

/// Drops what a paste brings along unseen, and narrows the full-width letters of East Asian keyboards.
fn tidy(text: &str) -> String {
    let narrow = |letter| match letter {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(letter) - 0xFEE0).unwrap_or(letter),
        '。' => '.',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    };
    super::text::without_hidden(text).trim().chars().map(narrow).collect()
}
