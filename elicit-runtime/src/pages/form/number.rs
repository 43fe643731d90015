//! Numbers as people write them: in any digits, with either mark for decimals, and grouped or not.

use icu_properties::props::{EnumeratedProperty, GeneralCategory};
use serde_json::{Number, Value};

use super::{Doubt, tidy};

/// What is no number stays text, for the form's reader to refuse.
pub(super) fn read(typed: &str) -> Result<Value, Doubt> {
    let text: String = tidy(typed).chars().map(plain).collect();
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    // The last point or comma starts the decimals, unless it is one of several.
    let mark = digits.rfind(['.', ',']).filter(|&at| !digits[..at].contains(&digits[at..=at]));
    let (whole, decimals) = mark.map_or((digits, None), |at| (&digits[..at], Some(&digits[at + 1..])));
    if let Some(decimals) = decimals.filter(|decimals| are_groups(&[whole, decimals], 3)) {
        let fraction = format!("{sign}{whole}.{decimals}");
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.').to_owned();
        return Err(Doubt::TwoNumbers([format!("{sign}{whole}{decimals}"), fraction]));
    }
    let decimals = decimals.map_or_default(|decimals| format!(".{decimals}"));
    Ok(ungrouped(whole).map_or_else(|| typed.into(), |whole| exact(&format!("{sign}{whole}{decimals}"))))
}

/// Reads a number as a program writes it. It takes `+4`, `007` and `.5` too, which JSON does not.
pub(super) fn exact(text: &str) -> Value {
    let number =
        text.parse().ok().and_then(Number::from_i128).or_else(|| Number::from_f64(text.parse().ok()?));
    number.map_or_else(|| text.into(), Value::Number)
}

fn ungrouped(whole: &str) -> Option<String> {
    let Some(separator) = whole.chars().find(|letter| ".,' ".contains(*letter)) else {
        return Some(whole.to_owned());
    };
    let groups: Vec<_> = whole.split(separator).collect();
    // India writes 1,00,000.
    (are_groups(&groups, 3) || separator == ',' && are_groups(&groups, 2)).then(|| groups.concat())
}

fn are_groups(groups: &[&str], inner_length: usize) -> bool {
    let [first, inner @ .., last] = groups else { return false };
    groups.iter().all(|group| group.bytes().all(|digit| digit.is_ascii_digit()))
        && (1..=inner_length).contains(&first.len())
        && !first.starts_with('0')
        && inner.iter().all(|group| group.len() == inner_length)
        && last.len() == 3
}

fn plain(letter: char) -> char {
    let is_digit =
        |code| char::from_u32(code).map(GeneralCategory::for_char) == Some(GeneralCategory::DecimalNumber);
    match letter {
        '−' | '–' | 'ー' => '-',
        '’' | '٬' => '\'',
        '٫' => '.',
        // Unicode keeps each script's digits together, from zero to nine.
        _ if is_digit(letter.into()) => {
            let before = (0..letter.into()).rev().take_while(|&code| is_digit(code)).count();
            char::from(b"0123456789"[before % 10])
        }
        _ => letter,
    }
}
