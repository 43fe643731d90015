//! What loads also renders, loads again as the same form, and accepts its own suggestions.
#![no_main]

use elicit_runtime::form::{Form, Revision, Rule};
use elicit_runtime::protocol::Request;

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop(Request::from_json(text).map_err(|error| error.to_string()));
    let one_field = format!(r#"{{"type":"object","properties":{{"x":{{{text}}}}},"required":["x"]}}"#);
    for form in [text, &one_field].into_iter().filter_map(|schema| Form::from_json(schema).ok()) {
        let names: Vec<_> = form.fields().iter().map(|field| field.name()).collect();
        for &revision in Revision::ALL {
            let Ok(schema) = form.schema(revision).map(ToString::to_string) else { continue };
            assert_eq!(
                Form::from_json_not_secret(&schema, &names).unwrap().schema(revision).unwrap().to_string(),
                schema
            );
        }
        // The schema's `examples` serve as what a model has given.
        let schema: serde_json::Value = serde_json::from_str(&one_field).unwrap_or_default();
        let form = form.clone().prefill(&serde_json::json!({ "x": schema["properties"]["x"]["examples"] }));
        let suggestions: serde_json::Value =
            form.fields().iter().map(|field| (field.name(), field.suggestion())).collect();
        if let Err(invalid) = form.read_content(&suggestions) {
            assert!(
                invalid.fault().is_none()
                    && invalid
                        .failures()
                        .iter()
                        .all(|failure| matches!(failure.rule(), Rule::Required | Rule::Const(_))),
                "{invalid}"
            );
        }
    }
});
