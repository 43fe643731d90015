//! Any text is read without a panic, and gets the verdict that its parsed value gets.
#![no_main]

use elicit_fuzz::Everything;
use elicit_runtime::Elicit;
use elicit_runtime::form::Fault;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let form = Everything::form();
    for result in [text, &format!(r#"{{"action":"accept","content":{{{text}}}}}"#)] {
        let read = form.read(result);
        let malformed =
            read.as_ref().is_err_and(|invalid| invalid.fault().is_some_and(|fault| fault != Fault::Action));
        match serde_json::from_str::<serde_json::Value>(result) {
            // A `Value` keeps only the last of a repeated key, so it cannot show every fault.
            Ok(_) if malformed => assert!(!read.unwrap_err().to_string().is_empty()),
            Ok(value) => assert_eq!(format!("{read:?}"), format!("{:?}", form.read(&value))),
            Err(_) => {
                assert!(read.is_err() || result.starts_with('\u{feff}') || result.contains("$serde_json"))
            }
        }
    }
});
