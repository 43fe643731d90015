//! Numbers that keep every 64-bit integer exact.

use std::fmt;

/// Up to here a float stands for one integer only, and so does a number in JavaScript.
pub(crate) const EXACT: i128 = 1 << 53;

/// A bound, a default or an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// Wide enough for both `i64` and `u64`.
    Integer(i128),
    /// Written with a fraction or an exponent.
    Float(f64),
}

#[expect(clippy::cast_possible_truncation, clippy::cast_precision_loss, clippy::float_cmp)]
impl Number {
    pub(crate) const fn float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// The nearest `f32`.
    pub(crate) const fn single(self) -> f32 {
        self.float() as f32
    }

    /// The integer that this is, if it has no fraction.
    pub(crate) const fn whole(self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Float(float) if float % 1.0 == 0.0 => Some(float as i128),
            Self::Float(_) => None,
        }
    }

    pub(crate) const fn below(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a < b,
            (Self::Float(a), Self::Float(b)) => a < b,
            (Self::Integer(a), Self::Float(b)) if a as f64 == b => a < b as i128,
            (Self::Float(a), Self::Integer(b)) if a == b as f64 => (a as i128) < b,
            _ => self.float() < other.float(),
        }
    }

    /// `None` for what JSON cannot hold: infinity, NaN and integers past 64 bits.
    pub(crate) fn to_json(self) -> Option<serde_json::Number> {
        match self {
            Self::Integer(integer) => serde_json::Number::from_i128(integer),
            Self::Float(float) => serde_json::Number::from_f64(float),
        }
    }

    pub(crate) fn from_json(number: &serde_json::Number) -> Self {
        match number.as_i128() {
            Some(integer) => Self::Integer(integer),
            None => Self::Float(number.as_f64().unwrap_or(f64::INFINITY)),
        }
    }

    /// The `f64` that reads like this `f32`: 0.1, where a cast would give 0.10000000149.
    pub(crate) fn from_single(single: f32) -> Self {
        Self::Float(single.to_string().parse().unwrap_or(single.into()))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(float) if float.abs() < 1e21 => float.fmt(f),
            Self::Float(float) => write!(f, "{float:e}"),
        }
    }
}

/// A bound on a number. Any integer or float converts to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound(pub(crate) Number);

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! integer_bounds {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Bound {
            #[allow(clippy::cast_lossless)]
            fn from(integer: $integer) -> Self {
                Self(Number::Integer(integer as i128))
            }
        }
    )*};
}
integer_bounds!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl From<f64> for Bound {
    fn from(float: f64) -> Self {
        Self(Number::Float(float))
    }
}

impl From<f32> for Bound {
    fn from(single: f32) -> Self {
        Self(Number::from_single(single))
    }
}
