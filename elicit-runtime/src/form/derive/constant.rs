//! The constants that attributes hold, read by const code from expressions of any type.
#![expect(missing_docs, clippy::missing_panics_doc, reason = "only generated code sees these")]

use std::borrow::Cow;
use std::marker::PhantomData;

use crate::form::field::Text;
use crate::form::rules::Number;

/// The value of a bound or a default.
#[derive(Clone, Copy)]
pub enum Constant {
    Boolean(bool),
    Number(Number),
    Text(&'static str),
    List(&'static [Text]),
}

/// One item of a multi-select's default.
#[track_caller]
pub const fn pick(item: Constant) -> Text {
    match item {
        Constant::Text(value) => Cow::Borrowed(value),
        _ => panic!("a multi-select's default lists variants, such as `[Extra::Cake]`"),
    }
}

/// A type whose constants can be bounds or defaults.
///
/// Const code cannot call a trait's method, so each type names another whose inherent `read` it can.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be a bound or a default",
    label = "write text, a number, a bool, a derived enum's variant, or `[..]` of variants"
)]
pub trait Readable {
    type Reader;
    const READER: Self::Reader;
}

pub const fn reader<T: Readable>(value: T) -> T::Reader {
    discard(value);
    T::READER
}

/// Const code cannot drop a value whose type it does not know.
pub const fn discard<T>(value: T) {
    std::mem::forget(value);
}

pub struct Reader<T>(PhantomData<T>);

macro_rules! readable {
    ($($($type:ty),+ => |$value:ident| $constant:expr;)*) => {$($(
        impl Readable for $type {
            type Reader = Reader<Self>;
            const READER: Reader<Self> = Reader(PhantomData);
        }

        impl Reader<$type> {
            #[allow(clippy::cast_lossless)]
            pub const fn read(self, $value: $type) -> Constant {
                $constant
            }
        }
    )+)*};
}

readable! {
    bool => |value| Constant::Boolean(value);
    &'static str => |text| Constant::Text(text);
    f32, f64 => |float| Constant::Number(Number::Float(float as f64));
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => |integer| Constant::Number(Number::Integer(integer as i128));
}
