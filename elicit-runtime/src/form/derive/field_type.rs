//! The Rust types that can be fields.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};
use std::mem;
use std::num::NonZero;
use std::str::FromStr;

use super::shape::Shape;
use crate::form::answer::{Slot, Slots};
use crate::form::field::Field;
use crate::form::rules::{Format, Kind, Number, Rule, Rules};

/// A field's `check` function. Its message is static, so that it cannot quote the answer.
type Check<T> = fn(&T) -> Result<(), &'static str>;

/// A type that a form's field can have.
///
/// To add one, derive `Elicit` for an enum or a newtype, or implement [`TextField`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a form",
    label = "a form is flat: no nested struct, map or tuple",
    note = "use text, a number, a bool, or an enum or newtype with `#[derive(Elicit)]`; move a nested struct's fields into this one",
    note = "types of chrono, jiff, time, url and uuid need the elicit-runtime feature of that name; for other text, implement `TextField` on a type of your own",
    note = "a secret needs `#[elicit(page)]` on the struct, and the `secrecy` or `zeroize` feature"
)]
pub trait FieldType: Sized {
    #[doc(hidden)]
    const SHAPE: Shape;

    /// What a `check` function sees: the type without its `Option`.
    #[doc(hidden)]
    type Answered;

    /// Moves a checked value out of its slot. It fails on a slot that has failed.
    #[doc(hidden)]
    fn take(slot: &mut Slot<'_>, field: &Field) -> Result<Self, Rule>;

    #[doc(hidden)]
    fn answered(&self) -> Option<&Self::Answered>;

    #[doc(hidden)]
    fn checked(self, check: Check<Self::Answered>) -> Result<Self, Rule> {
        self.answered().map_or(Ok(()), check).map(|()| self).map_err(Rule::Check)
    }

    #[doc(hidden)]
    #[inline]
    fn take_next(slots: &mut Slots<'_, '_>) -> Option<Self> {
        let (slot, field) = slots.next_declared();
        // This is compiled for every enum of every form, and combinators would be too.
        match Self::take(slot, field) {
            Ok(value) => Some(value),
            Err(rule) => {
                slot.fail(rule);
                None
            }
        }
    }

    #[doc(hidden)]
    fn take_checked(slots: &mut Slots<'_, '_>, check: Check<Self::Answered>) -> Option<Self> {
        let (slot, field) = slots.next_declared();
        Self::take(slot, field).and_then(|value| value.checked(check)).map_err(|rule| slot.fail(rule)).ok()
    }
}

/// Makes a type that implements [`FromStr`] a text field.
///
/// ```
/// use elicit_runtime::form::TextField;
///
/// struct Host(std::net::IpAddr);
///
/// impl std::str::FromStr for Host {
///     type Err = std::net::AddrParseError;
///
///     fn from_str(text: &str) -> Result<Self, Self::Err> {
///         text.parse().map(Self)
///     }
/// }
///
/// impl TextField for Host {
///     const RULE: &str = "must be an IP address";
/// }
/// ```
pub trait TextField: FromStr {
    /// What the person is told when parsing fails. The parser's own error is dropped, since it may quote the answer.
    const RULE: &'static str = "is not valid";
    /// A format that is sent to the client, and checked before parsing.
    const FORMAT: Option<Format> = None;
    /// Whether the type holds a secret, and so compiles only in a page form.
    const SECRET: bool = false;
}

/// Implements [`FieldType`] for a type that is no `Option`.
macro_rules! field_type {
    ($(#[$meta:meta])* [$($generics:tt)*] $type:ty, $shape:expr, |$slot:ident, $field:pat_param| $take:expr) => {
        $(#[$meta])*
        impl<$($generics)*> FieldType for $type {
            const SHAPE: Shape = $shape;
            type Answered = Self;

            #[inline]
            fn take($slot: &mut Slot<'_>, $field: &Field) -> Result<Self, Rule> {
                $take
            }

            fn answered(&self) -> Option<&Self> {
                Some(self)
            }
        }
    };
}
pub(super) use field_type;

impl Slot<'_> {
    #[inline]
    pub(super) fn text<'a>(&'a mut self, field: &'a Field) -> Result<Cow<'a, str>, Rule> {
        match self {
            Self::Text(text) => Ok(mem::take(text)),
            Self::Pick(at) => Ok(field.options[*at].value().into()),
            _ => Err(Rule::Type),
        }
    }

    #[inline]
    fn number(&self) -> Result<Number, Rule> {
        if let Self::Number(number) = self { Ok(*number) } else { Err(Rule::Type) }
    }

    /// A multi-select's items, each as a slot of its own, and how many are picks.
    #[inline]
    fn items(&self) -> Option<(usize, impl Iterator<Item = Slot<'_>>)> {
        let (picks, own_text) = match self {
            Self::Picks(picks) => (picks, None),
            Self::PicksAndOwnText(both) => (&both.0, Some(both.1.as_str())),
            _ => return None,
        };
        let own_text = own_text.into_iter().map(|text| Slot::Text(text.into()));
        Some((picks.len(), picks.iter().map(|&at| Slot::Pick(at.into())).chain(own_text)))
    }

    /// This is compiled for every enum that a form lists, so it does as little as it can.
    #[inline]
    fn collect<T: FieldType, C, Added>(
        &self,
        field: &Field,
        with_capacity: fn(usize) -> C,
        add: fn(&mut C, T) -> Added,
    ) -> Result<C, Rule> {
        let Some((picks, items)) = self.items() else { return Err(Rule::Type) };
        let mut collection = with_capacity(picks);
        for mut item in items {
            add(&mut collection, T::take(&mut item, field)?);
        }
        Ok(collection)
    }
}

field_type!([] String, Shape::of(Kind::Text), |slot, field| slot.text(field).map(Cow::into_owned));
field_type!([] bool, Shape::of(Kind::Boolean), |slot, _| if let Slot::Boolean(value) = slot { Ok(*value) } else { Err(Rule::Type) });
field_type!([] f64, Shape::of(Kind::Number), |slot, _| slot.number().map(Number::float));
field_type!([] f32, SINGLE, |slot, _| slot.number().map(Number::single));

const SINGLE: Shape = {
    let (min, max) = (Number::Float(f32::MIN as f64), Number::Float(f32::MAX as f64));
    Shape { rules: Rules { min, max, single: true, ..Rules::of(Kind::Number) }, ..Shape::of(Kind::Number) }
};

macro_rules! integers {
    ($($integer:ty)*) => {$(
        field_type!([] $integer, Shape::integer(Self::MIN as i128, Self::MAX as i128, false), |slot, _| {
            slot.number()?.whole().and_then(|whole| whole.try_into().ok()).ok_or(Rule::Type)
        });
        field_type!([] NonZero<$integer>, Shape::integer(Self::MIN.get() as i128, Self::MAX.get() as i128, true), |slot, field| {
            Self::new(<$integer>::take(slot, field)?).ok_or(Rule::NonZero)
        });
    )*};
}
integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

field_type!([T: FieldType] Vec<T>, T::SHAPE.many(), |slot, field| slot.collect(field, Self::with_capacity, Self::push));
field_type!([T: FieldType + Ord] BTreeSet<T>, T::SHAPE.many(), |slot, field| slot.collect(field, |_| Self::new(), Self::insert));
field_type!([T: FieldType + Eq + Hash, S: BuildHasher + Default] HashSet<T, S>, T::SHAPE.many(), |slot, field| {
    slot.collect(field, |count| Self::with_capacity_and_hasher(count, S::default()), Self::insert)
});

field_type!(
    #[diagnostic::do_not_recommend]
    [T: TextField] T,
    if T::SECRET { Shape::parsed(T::FORMAT).secret() } else { Shape::parsed(T::FORMAT) },
    |slot, field| slot.text(field)?.parse().map_err(|_| Rule::Check(T::RULE))
);

impl<T: FieldType> FieldType for Option<T> {
    const SHAPE: Shape = T::SHAPE.optional();
    type Answered = T;

    #[inline]
    fn take(slot: &mut Slot<'_>, field: &Field) -> Result<Self, Rule> {
        if let Slot::Blank = slot { Ok(None) } else { T::take(slot, field).map(Some) }
    }

    fn answered(&self) -> Option<&T> {
        self.as_ref()
    }
}
