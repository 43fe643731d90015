//! Dates and timestamps, RFC 3339.

use super::class::{DIGIT, skip};

/// Two digits as a number; anything else is at least 100, which is too large for every use here.
#[inline]
const fn pair(tens: u8, ones: u8) -> i32 {
    let (tens, ones) = (tens.wrapping_sub(b'0') as i32, ones.wrapping_sub(b'0') as i32);
    if ones < 10 { tens * 10 + ones } else { 100 }
}

pub(super) const fn is_date(text: &[u8]) -> bool {
    let &[c1, c2, y1, y2, b'-', m1, m2, b'-', d1, d2] = text else { return false };
    let (century, year, day) = (pair(c1, c2), pair(y1, y2), pair(d1, d2));
    let days = match pair(m1, m2) {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 if (if year == 0 { century } else { year }) % 4 == 0 => 29,
        2 => 28,
        _ => 0,
    };
    century < 100 && year < 100 && 1 <= day && day <= days
}

/// Minutes since midnight, of `hh:mm` at the start of `text`, and what follows.
const fn clock(text: &[u8]) -> Option<(i32, &[u8])> {
    match text {
        [h1, h2, b':', m1, m2, rest @ ..] if pair(*h1, *h2) < 24 && pair(*m1, *m2) < 60 => {
            Some((pair(*h1, *h2) * 60 + pair(*m1, *m2), rest))
        }
        _ => None,
    }
}

/// The clock of `yyyy-mm-ddThh:mm` at the start of `text`, and what follows.
const fn local_minute(text: &[u8]) -> Option<(i32, &[u8])> {
    match text.split_at_checked(10) {
        Some((date, [b'T' | b't', time @ ..])) if is_date(date) => clock(time),
        _ => None,
    }
}

/// The second of `:ss` or `:ss.fff` at the start of `text`, and what follows.
const fn second(text: &[u8]) -> Option<(i32, &[u8])> {
    match text {
        [b':', s1, s2, b'.', b'0'..=b'9', rest @ ..] => Some((pair(*s1, *s2), skip(rest, DIGIT))),
        [b':', s1, s2, rest @ ..] => Some((pair(*s1, *s2), rest)),
        _ => None,
    }
}

pub(super) const fn is_date_time(text: &[u8]) -> bool {
    const DAY: i32 = 24 * 60;
    let Some((minute, rest)) = local_minute(text) else { return false };
    let Some((second, zone)) = second(rest) else { return false };
    let utc_minute = match zone {
        [b'Z' | b'z'] => minute,
        [sign, offset @ ..] => match (sign, clock(offset)) {
            (b'+', Some((offset, []))) => minute - offset,
            (b'-', Some((offset, []))) => minute + offset,
            _ => return false,
        },
        [] => return false,
    };
    // A leap second ends a day in UTC.
    second < 60 || second == 60 && utc_minute.rem_euclid(DAY) == DAY - 1
}

/// Whether this is a local time, as date pickers send it.
pub(super) const fn lacks_zone(text: &[u8]) -> bool {
    match local_minute(text) {
        Some((_, rest)) => rest.is_empty() || matches!(second(rest), Some((..=60, []))),
        None => false,
    }
}
