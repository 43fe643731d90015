//! The `check` program, on every case in `tests/cases`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

fn check(request: &[u8], response: Option<&[u8]>) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_check"));
    for (name, bytes) in [("request.json", Some(request)), ("response.json", response)] {
        if let Some(bytes) = bytes {
            fs::write(folder.path().join(name), bytes).unwrap();
            command.arg(folder.path().join(name));
        }
    }
    let output = command.output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).lines().count(), 1);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let refused = report["outcome"] == "invalid" || report["outcome"] == "bad_request";
    assert_eq!((output.status.success(), report["error"].is_string()), (!refused, refused));
    report
}

#[test]
fn every_case_prints_what_it_expects() {
    for file in [
        include_str!("../../tests/cases/answers.json"),
        include_str!("../../tests/cases/requests.json"),
        include_str!("../../tests/cases/other-sdks.json"),
    ] {
        for case in serde_json::from_str::<Vec<Value>>(file).unwrap() {
            let response = case["response_text"]
                .as_str()
                .map(String::from)
                .or(case.get("response").map(Value::to_string));
            let report =
                check(case["request"].to_string().as_bytes(), response.as_deref().map(str::as_bytes));
            for (key, expected) in case["expect"].as_object().unwrap() {
                assert_eq!(&report[key], expected, "{}", case["why"]);
            }
        }
    }
}

#[test]
fn a_file_that_is_not_json_text_still_gets_one_line() {
    let request = json!({ "method": "elicitation/create", "params": { "mode": "url", "message": "m", "url": "https://example.com" } });
    for bytes in [&b""[..], b"\xff\xfe{\0", b"{"] {
        assert_eq!(check(bytes, None)["outcome"], "bad_request");
        assert_eq!(check(request.to_string().as_bytes(), Some(bytes))["outcome"], "invalid");
    }
}
