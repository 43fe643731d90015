//! Finds the values that `serde_json` silently writes as `null`, by walking a value as a
//! serializer that writes nothing. Once they are text, they can no longer be told from a real null.

use std::fmt::Display;

use serde::{Serialize, Serializer, ser};

use super::FieldsError;

pub(crate) fn check<T: Serialize + ?Sized>(value: &T) -> Result<(), FieldsError> {
    value.serialize(Walk).map(drop).map_err(|stop| stop.0)
}

struct Walk;

/// What a value becomes in JSON.
enum Json {
    Null,
    Other,
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Stop(FieldsError);

impl ser::Error for Stop {
    fn custom<T: Display>(_: T) -> Self {
        Self(FieldsError::Unserializable)
    }
}

fn keep_if(lossless: bool) -> Result<Json, Stop> {
    lossless.then_some(Json::Other).ok_or(Stop(FieldsError::Lossy))
}

/// Methods whose result does not depend on their arguments.
macro_rules! constant {
    ($output:ty = $value:expr; $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self $(, _: $argument)*) -> Result<$output, Stop> {
            Ok($value)
        }
    )*};
}

type Name = &'static str;

impl Serializer for Walk {
    type Ok = Json;
    type Error = Stop;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    constant! { Json = Json::Null; serialize_none() serialize_unit() serialize_unit_struct(Name) }

    constant! { Json = Json::Other;
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_bool(bool)
        serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_unit_variant(Name, u32, Name)
    }

    constant! { Self = Self;
        serialize_seq(Option<usize>) serialize_map(Option<usize>)
        serialize_tuple(usize) serialize_tuple_struct(Name, usize) serialize_struct(Name, usize)
        serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct_variant(Name, u32, Name, usize)
    }

    fn serialize_f32(self, value: f32) -> Result<Json, Stop> {
        keep_if(value.is_finite())
    }

    fn serialize_f64(self, value: f64) -> Result<Json, Stop> {
        keep_if(value.is_finite())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Json, Stop> {
        keep_if(matches!(value.serialize(self)?, Json::Other))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<Json, Stop> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        value: &T,
    ) -> Result<Json, Stop> {
        value.serialize(self).map(|_| Json::Other)
    }
}

/// Containers, which are lossless when all their parts are.
macro_rules! containers {
    ($($container:ident { $($method:ident($($key:ty)?))* })*) => {$(
        impl ser::$container for Walk {
            type Ok = Json;
            type Error = Stop;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? part: &T) -> Result<(), Stop> {
                part.serialize(Walk).map(drop)
            })*

            constant! { Json = Json::Other; end() }
        }
    )*};
}

containers! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}
