//! Other people's test data, read in place from the folder that `ELICIT_REFERENCE` names.
//! `scripts/test-reference` runs these, and says what the folder holds.

use std::fs;
use std::path::PathBuf;

use elicit_runtime::form::Form;
use elicit_runtime::protocol::{Capabilities, Mode, Request, Response, Revision, WireError};
use serde_json::{Value, json};

use crate::one_field;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ELICIT_REFERENCE").expect("ELICIT_REFERENCE names the folder")).join(name)
}

fn read(path: PathBuf) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn examples(kind: &str) -> Vec<Value> {
    let examples: Vec<_> = fs::read_dir(path("mcp-examples").join(kind))
        .unwrap()
        .map(|file| read(file.unwrap().path()))
        .collect();
    assert_ne!(examples.len(), 0);
    examples
}

fn is_valid(field: &Value, value: &Value) -> bool {
    Form::from_json(&one_field(field)).unwrap().check_content(&json!({ "x": value })).is_ok()
}

const FIELD_KINDS: [&str; 7] = [
    "BooleanSchema",
    "NumberSchema",
    "StringSchema",
    "TitledMultiSelectEnumSchema",
    "TitledSingleSelectEnumSchema",
    "UntitledMultiSelectEnumSchema",
    "UntitledSingleSelectEnumSchema",
];

#[test]
#[ignore = "needs the reference folder: scripts/test-reference"]
fn formats_follow_the_json_schema_suite() {
    for format in ["email", "uri", "date", "date-time"] {
        let groups = read(path(&format!("formats/{format}.json")));
        let tests = groups.as_array().unwrap().iter().flat_map(|group| group["tests"].as_array().unwrap());
        let strings: Vec<_> = tests.filter(|test| test["data"].is_string()).collect();
        assert!(strings.len() > 20);
        for test in strings {
            assert_eq!(
                is_valid(&json!({ "type": "string", "format": format }), &test["data"]),
                test["valid"],
                "{test}"
            );
        }
    }
}

#[test]
#[ignore = "needs the reference folder: scripts/test-reference"]
fn keywords_follow_the_json_schema_suite() {
    for test in read(path("keywords.json")).as_array().unwrap() {
        assert_eq!(is_valid(&test["field"], &test["value"]), test["valid"], "{test}");
    }
}

#[test]
#[ignore = "needs the reference folder: scripts/test-reference"]
fn the_specs_example_fields_load_and_render_unchanged() {
    for schema in FIELD_KINDS.into_iter().flat_map(examples).map(|field| one_field(&field)) {
        assert_eq!(crate::schema(&Form::from_json(&schema).unwrap()), schema);
    }
}

#[test]
#[ignore = "needs the reference folder: scripts/test-reference"]
fn the_specs_example_messages_are_understood() {
    let example = |name: &str| read(path(&format!("mcp-examples/{name}.json")));
    let request = |name| {
        Request::from_json(&json!({ "method": "elicitation/create", "params": example(name) })).unwrap()
    };
    for (params, result) in
        [("elicit-single-field", "input-single-field"), ("elicit-multiple-fields", "input-multiple-fields")]
    {
        let result = example(&format!("ElicitResult/{result}"));
        let params = example(&format!("ElicitRequestFormParams/{params}"));
        let request =
            Request::from_json(&json!({ "method": "elicitation/create", "params": params })).unwrap();
        let Response::Accepted(values) = request.read(&result) else { panic!("{result}") };
        assert_eq!(json!(values), result["content"]);
    }
    let link = request("ElicitRequestURLParams/elicit-sensitive-data");
    assert_eq!(link.read(&example("ElicitResult/accept-url-mode-no-content")), Response::Consented);

    let responses = example("InputResponses/elicitation-and-sampling-input-responses");
    let asked = [
        example("ElicitRequest/elicitation-request"),
        example("InputRequests/elicitation-and-sampling-input-requests")["github_login"].take(),
        example("InputRequiredResult/input-required-result-with-elicitation-and-sampling-and-request-state")
            ["inputRequests"]["github_login"]
            .take(),
    ];
    for request in asked {
        assert!(matches!(
            Request::from_json(&request).unwrap().response(&responses, "github_login"),
            Response::Accepted(_)
        ));
    }

    let capabilities = |name| Capabilities::from(&example(&format!("ClientCapabilities/elicitation-{name}")));
    assert_eq!(capabilities("form-and-url-mode-support"), Capabilities { form: true, url: true });
    assert_eq!(capabilities("form-only-implicit"), Capabilities { form: true, url: false });
    let error = &example("MissingRequiredClientCapabilityError/missing-elicitation-capability")["error"];
    let ours = WireError::missing_capability(Mode::Form, Revision::V2026_07_28).unwrap();
    assert_eq!(error["code"], ours.code);
    assert_eq!(
        Capabilities::from(&error["data"]["requiredCapabilities"]),
        Capabilities::from(&ours.data.unwrap()["requiredCapabilities"])
    );
}

fn official(revision: Revision, definition: &str) -> impl Fn(Value) + use<> {
    let mut schema = read(path(&format!("mcp-schema/{revision}.json")));
    let definitions = if schema.get("$defs").is_some() { "$defs" } else { "definitions" };
    schema["$ref"] = format!("#/{definitions}/{definition}").into();
    let validator = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
    assert!(!validator.is_valid(&json!({})));
    move |mut message| {
        message["jsonrpc"] = "2.0".into();
        message["id"] = 1.into();
        assert!(validator.is_valid(&message), "{revision}: {message}");
    }
}

#[test]
#[ignore = "needs the reference folder: scripts/test-reference"]
fn whatever_we_render_is_valid_under_its_revisions_official_schema() {
    let link = Request::url("Open", "https://example.com/a").unwrap().with_id("e1");
    for &revision in Revision::ALL {
        let check = official(revision, "ElicitRequest");
        let render = |request: Result<elicit_runtime::form::Json, _>, multi_select: bool| match request {
            Ok(request) => check(request.to_value()),
            Err(_) => assert!(multi_select && revision == Revision::V2025_06_18),
        };
        let loaded = |schema: &Value| {
            let request = Request::form("Fill in", Form::from_json(schema).unwrap()).unwrap();
            render(request.to_json(revision), schema.to_string().contains("\"array\""));
        };
        FIELD_KINDS.into_iter().flat_map(examples).for_each(|field| loaded(&one_field(&field)));
        proptest::proptest!(crate::oracle::seeded(300), |((_, schema) in crate::oracle::form_and_content())| loaded(&schema));
        render(
            Request::form("Book", <crate::schemas::Booking as elicit_runtime::Elicit>::form())
                .unwrap()
                .to_json(revision),
            false,
        );
        render(
            Request::form("Pick", <crate::schemas::Lists as elicit_runtime::Elicit>::form())
                .unwrap()
                .to_json(revision),
            true,
        );
        if revision > Revision::V2025_06_18 {
            check(link.to_json(revision).unwrap().to_value());
        }
    }
    let (middle, newest) = (Revision::V2025_11_25, Revision::V2026_07_28);
    official(middle, "ElicitationCompleteNotification")(link.completion(middle).unwrap().to_value());
    official(middle, "URLElicitationRequiredError")(
        json!({ "error": WireError::url_required(&[link], middle).unwrap() }),
    );
    official(newest, "MissingRequiredClientCapabilityError")(
        json!({ "error": WireError::missing_capability(Mode::Url, newest).unwrap() }),
    );
}
