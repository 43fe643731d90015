//! Dates and times, and time zones by the names of their places.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Timestamp, ToSpan};
use once_cell::sync::Lazy;

use super::Doubt;

/// The areas of the time zone database that hold places, and the messages that name them.
const AREAS: [(&str, &str); 9] = [
    ("Africa", "area-africa"),
    ("America", "area-america"),
    ("Antarctica", "area-antarctica"),
    ("Asia", "area-asia"),
    ("Atlantic", "area-atlantic"),
    ("Australia", "area-australia"),
    ("Europe", "area-europe"),
    ("Indian", "area-indian"),
    ("Pacific", "area-pacific"),
];

/// For each area, its message and the names of its zones, in the order of their places.
pub(super) static ZONES: Lazy<[(&str, Vec<String>); 9]> = Lazy::new(|| {
    AREAS.map(|(area, message)| {
        let names = jiff::tz::db().available().map(|name| name.to_string());
        let mut names: Vec<_> = names.filter(|name| name.split('/').next() == Some(area)).collect();
        names.sort_by_cached_key(|name| (city(name).to_owned(), Reverse(name.len())));
        // A place that has moved within its area keeps its old name too.
        names.dedup_by(|one, other| city(one) == city(other));
        (message, names)
    })
});

fn city(zone: &str) -> &str {
    zone.rsplit('/').next().unwrap_or(zone)
}

/// "New York" for `America/New_York`, and "San Juan, Argentina" for `America/Argentina/San_Juan`.
pub(in crate::pages) fn place(zone: &str) -> String {
    let within_area = zone.split_once('/').map_or(zone, |(_, rest)| rest);
    within_area.rsplit('/').collect::<Vec<_>>().join(", ").replace('_', " ")
}

/// A zone's place with its offsets in the coming year, as in "Berlin (UTC+01:00/+02:00)".
pub(super) fn label(zone: &str) -> String {
    let (Ok(rules), false) = (TimeZone::get(zone), zone == "UTC") else { return place(zone) };
    let moments = Timestamp::now().series((24 * 61).hours()).take(6);
    let minutes: BTreeSet<_> = moments.map(|moment| rules.to_offset(moment).seconds() / 60).collect();
    let offset = |minutes: i32| {
        format!("{}{:02}:{:02}", if minutes < 0 { '−' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
    };
    format!("{} (UTC{})", place(zone), minutes.into_iter().map(offset).collect::<Vec<_>>().join("/"))
}

/// A browser takes a year typed as `27` for the year 27.
pub(super) fn date(typed: &str) -> Result<&str, Doubt> {
    if typed.starts_with('0') && typed.find('-') == Some(4) {
        Err(Doubt::Cause("short-year"))
    } else {
        Ok(typed)
    }
}

/// Joins a local time, whose seconds a browser may leave out, to a zone's name or an offset.
pub(super) fn timestamp(local: &str, zone: &str) -> Result<String, Doubt> {
    let Ok(time) = date(local)?.parse::<DateTime>() else { return Ok(local.to_owned()) };
    if zone.starts_with(['+', '-']) {
        return Ok(format!("{time}{zone}"));
    }
    let written = |offset: Offset| match offset.to_timestamp(time) {
        // RFC 3339 cannot write an offset with seconds, as places had before standard time.
        Ok(moment) if offset.seconds() % 60 == 0 => moment.display_with_offset(offset).to_string(),
        Ok(moment) => moment.to_string(),
        Err(_) => local.to_owned(),
    };
    match TimeZone::get(zone).map_err(|_| Doubt::NoZone)?.to_ambiguous_timestamp(time).offset() {
        AmbiguousOffset::Unambiguous { offset } => Ok(written(offset)),
        AmbiguousOffset::Gap { .. } => Err(Doubt::Cause("skipped-time")),
        AmbiguousOffset::Fold { before, after } => Err(Doubt::TwoTimes([before, after].map(written))),
    }
}

/// A valid timestamp's local time to the second, and its offset.
pub(super) fn split(timestamp: &str) -> (String, String) {
    let text = timestamp.to_uppercase().replace('Z', "+00:00");
    let part = |part: Option<&str>| part.unwrap_or_default().to_owned();
    (
        part(text.get(.."2027-03-14T18:30:00".len())),
        part(text.get(text.len().saturating_sub("+00:00".len())..)),
    )
}
