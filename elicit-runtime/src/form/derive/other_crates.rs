//! Types of other crates, each behind the feature of that crate's name.
#![allow(unused_imports, unused_macros, reason = "which are used depends on the features")]

use super::field_type::{FieldType, TextField, field_type};
use super::shape::Shape;
use crate::form::answer::Slot;
use crate::form::field::Field;
use crate::form::rules::{Format, Rule};

/// A crate's date and timestamp types. Each holds every valid date, so a date may have a default.
macro_rules! calendar {
    ($date:ty: $parse_date:expr; $($timestamp:ty: $parse_timestamp:expr;)*) => {
        field_type!([] $date, Shape { uncheckable: false, ..Shape::parsed(Some(Format::Date)) }, |slot, field| {
            $parse_date(&slot.text(field)?).map_err(|_| Rule::Format)
        });
        $(field_type!([] $timestamp, Shape::parsed(Some(Format::DateTime)), |slot, field| {
            $parse_timestamp(&slot.text(field)?).map_err(|_| Rule::Check("is not a moment that the calendar has"))
        });)*
    };
}

#[cfg(feature = "chrono")]
calendar! {
    chrono::NaiveDate: str::parse;
    chrono::DateTime<chrono::FixedOffset>: Self::parse_from_rfc3339;
    chrono::DateTime<chrono::Utc>: |text| chrono::DateTime::parse_from_rfc3339(text).map(|moment| moment.to_utc());
}

#[cfg(feature = "jiff")]
calendar! {
    jiff::civil::Date: str::parse;
    jiff::Timestamp: |text| to_nanoseconds(text).parse::<Self>();
}

/// Cuts a fraction to the nine digits that jiff takes, as chrono and time do by themselves.
#[cfg(feature = "jiff")]
fn to_nanoseconds(timestamp: &str) -> std::borrow::Cow<'_, str> {
    const END: usize = "2027-03-14T18:30:00.123456789".len();
    match timestamp.rfind(['Z', 'z', '+', '-']) {
        Some(zone) if zone > END => [&timestamp[..END], &timestamp[zone..]].concat().into(),
        _ => timestamp.into(),
    }
}

#[cfg(feature = "time")]
calendar! {
    time::Date: |text| Self::parse(text, &time::format_description::well_known::Iso8601::DATE);
    time::OffsetDateTime: |text| Self::parse(text, &time::format_description::well_known::Rfc3339);
}

#[cfg(feature = "url")]
impl TextField for url::Url {
    const RULE: &str = "must be an address with a valid host and port";
    const FORMAT: Option<Format> = Some(Format::Uri);
}

#[cfg(feature = "uuid")]
impl TextField for uuid::Uuid {
    const RULE: &str = "must be a UUID, such as 123e4567-e89b-12d3-a456-426614174000";
}

#[cfg(feature = "secrecy")]
field_type!([] secrecy::SecretString, String::SHAPE.secret(), |slot, field| String::take(slot, field).map(Self::from));

#[cfg(feature = "secrecy")]
field_type!([T: FieldType + secrecy::zeroize::Zeroize] secrecy::SecretBox<T>, T::SHAPE.secret(), |slot, field| {
    T::take(slot, field).map(|value| Self::new(Box::new(value)))
});

#[cfg(feature = "zeroize")]
field_type!([T: FieldType + zeroize::Zeroize] zeroize::Zeroizing<T>, T::SHAPE.secret(), |slot, field| {
    T::take(slot, field).map(Self::new)
});
