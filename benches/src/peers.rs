//! The other ways to a checked struct, and the races against them.

use std::fmt::Debug;
use std::hint::black_box;

use elicit_bench_validators::{JsonText, ValidationError, Validator, text_validator, validator};
use elicit_runtime::form::{Invalid, Revision};
use elicit_runtime::{Elicit, Form};
use garde::Validate;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::race::{Races, Side};

pub fn schema_of<T>(form: &Form<T>) -> Value {
    form.schema(Revision::V2026_07_28).unwrap().to_value()
}

pub fn garde_checked<T: Validate<Context = ()>>(value: T) -> Result<T, garde::Report> {
    value.validate().map(|()| value)
}

/// A side's account of an invalid answer.
pub trait Refusal {
    fn fields(&self) -> Vec<String>;
}

impl Refusal for Invalid {
    fn fields(&self) -> Vec<String> {
        self.failures().iter().map(|failure| failure.field().to_owned()).collect()
    }
}

impl Refusal for garde::Report {
    fn fields(&self) -> Vec<String> {
        self.iter().map(|(path, _)| path.to_string()).collect()
    }
}

impl Refusal for Vec<ValidationError<'_>> {
    fn fields(&self) -> Vec<String> {
        self.iter().map(|error| error.instance_path().as_str()[1..].to_owned()).collect()
    }
}

/// A side that has been seen to give the expected value, or to refuse the expected fields.
pub fn agreeing<'a, T: Debug + PartialEq, E: Refusal>(
    name: &'static str,
    expected: &Result<T, Invalid>,
    job: impl Fn() -> Result<T, E> + 'a,
) -> Side<'a> {
    let sorted = |mut fields: Vec<String>| {
        fields.sort();
        fields
    };
    assert_eq!(
        job().as_ref().map_err(|refusal| sorted(refusal.fields())),
        expected.as_ref().map_err(|refusal| sorted(refusal.fields())),
        "{name} disagrees",
    );
    Side::new(name, job)
}

/// Takes jsonschema's quick way where that is enough, and otherwise lists every error as we do.
pub fn verdict<'a>(
    validator: &'a Validator,
    value: &'a Value,
    valid: bool,
) -> Result<(), Vec<ValidationError<'a>>> {
    if valid && validator.is_valid(value) { Ok(()) } else { Err(validator.iter_errors(value).collect()) }
}

/// Races `read_text` and `read_value` on one answer. `shape` ends their names.
pub fn race_reading<T>(races: &mut Races, shape: &str, text: &str)
where
    T: Elicit + DeserializeOwned + Validate<Context = ()> + Debug + PartialEq,
{
    let schema = schema_of(&T::form());
    let (of_value, of_text) = (validator(&schema), text_validator(&schema));
    let value: Value = serde_json::from_str(text).unwrap();
    let (text, value) = (|| black_box(text), || black_box(&value));
    let expected = &T::form().read_content(text());
    let parse = || serde_json::from_str::<T>(text()).unwrap();
    let convert = || T::deserialize(value()).unwrap();

    let mut sides = vec![
        agreeing("ours", expected, || T::form().read_content(text())),
        agreeing("serde + garde", expected, || garde_checked(parse())),
    ];
    if expected.is_ok() {
        sides.push(agreeing("jsonschema + serde", expected, || {
            assert!(of_text.is_valid(JsonText::parse(text().as_bytes()).unwrap().root()));
            Ok::<_, Invalid>(parse())
        }));
    }
    races.run(&format!("read_text{shape}"), sides);

    let sides = [
        agreeing("ours", expected, || T::form().read_content(value())),
        agreeing("serde + garde", expected, || garde_checked(convert())),
        agreeing("jsonschema + serde", expected, || {
            verdict(&of_value, value(), expected.is_ok()).map(|()| convert())
        }),
    ];
    races.run(&format!("read_value{shape}"), sides);
}

/// Races `load_form` on a parsed schema.
pub fn race_loading(races: &mut Races, shape: &str, schema: &Value) {
    let sides = [
        Side::new("ours", || Form::from_json(black_box(schema)).unwrap()),
        Side::new("jsonschema", || validator(black_box(schema))),
    ];
    races.run(&format!("load_form{shape}"), sides);
}

/// Races `check_loaded` on one answer.
pub fn race_checking(races: &mut Races, shape: &str, schema: &Value, answer: &Value) {
    let (form, validator) = (Form::from_json(schema).unwrap(), validator(schema));
    let expected = &form.check_content(answer);
    let sides = [
        agreeing("ours", expected, || form.check_content(black_box(answer))),
        agreeing("jsonschema", expected, || verdict(&validator, black_box(answer), expected.is_ok())),
    ];
    races.run(&format!("check_loaded{shape}"), sides);
}
