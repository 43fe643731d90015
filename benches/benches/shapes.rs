//! Forms and answers that are unlike the ten-field one.

use std::time::Duration;

use elicit_benches::loaded::{Case, reversed};
use elicit_benches::peers::{race_checking, race_loading, race_reading};
use elicit_benches::profile::Profile;
use elicit_benches::race::Races;
use elicit_runtime::Elicit;
use garde::Validate;
use serde::Deserialize;
use serde_json::{Value, json};

/// A struct of bounded text fields, and a valid answer to it.
macro_rules! form {
    ($name:ident: $($field:ident)*) => {
        #[derive(Debug, PartialEq, Elicit, Deserialize, Validate)]
        struct $name {$(
            #[elicit(min_length = 1, max_length = 80)]
            #[garde(length(chars, min = 1, max = 80))]
            $field: String,
        )*}

        impl $name {
            fn answer() -> String {
                Value::from_iter([$((stringify!($field), "A line of ordinary text")),*]).to_string()
            }
        }
    };
}

form!(One: name);
form!(Hundred:
    f00 f01 f02 f03 f04 f05 f06 f07 f08 f09 f10 f11 f12 f13 f14 f15 f16 f17 f18 f19
    f20 f21 f22 f23 f24 f25 f26 f27 f28 f29 f30 f31 f32 f33 f34 f35 f36 f37 f38 f39
    f40 f41 f42 f43 f44 f45 f46 f47 f48 f49 f50 f51 f52 f53 f54 f55 f56 f57 f58 f59
    f60 f61 f62 f63 f64 f65 f66 f67 f68 f69 f70 f71 f72 f73 f74 f75 f76 f77 f78 f79
    f80 f81 f82 f83 f84 f85 f86 f87 f88 f89 f90 f91 f92 f93 f94 f95 f96 f97 f98 f99
);

fn main() {
    let races = &mut Races::lasting(Duration::from_secs(1));
    race_reading::<One>(races, ", 1 field", &One::answer());
    race_reading::<Hundred>(races, ", 100 fields", &Hundred::answer());

    let Case { schema, answer } = Case::profile();
    let with = |changes: Value| {
        let mut answer = answer.clone();
        answer.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        answer
    };
    let answers = [
        (", reverse order", reversed(&answer)),
        (", long text", with(json!({ "note": "Plain words. ".repeat(5_000) }))),
        (", long non-ASCII text", with(json!({ "note": "Größe, 大きさ 📏. ".repeat(5_000) }))),
        (", 1 invalid field", with(json!({ "seats": 501 }))),
        (
            ", 4 invalid fields",
            with(json!({ "name": "", "email": "@", "start_date": "2027-02-30", "seats": 0 })),
        ),
    ];
    for (shape, answer) in answers {
        race_reading::<Profile>(races, shape, &answer.to_string());
        race_checking(races, shape, &schema, &answer);
    }

    let cases = [
        (", 1 field", Case::of_fields(1)),
        (", 100 fields", Case::of_fields(100)),
        (", 1,000 fields", Case::of_fields(1_000)),
        (", 1,000 options", Case::of_options(1_000)),
        (", 10,000 options", Case::of_options(10_000)),
    ];
    for (shape, Case { schema, answer }) in cases {
        race_loading(races, shape, &schema);
        race_checking(races, shape, &schema, &answer);
    }
    let Case { schema, answer } = Case::of_fields(1_000);
    race_checking(races, ", 1,000 fields in reverse", &schema, &reversed(&answer));
}
