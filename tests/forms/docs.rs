//! What the README and the docs show is what the code does.

use std::fs;
use std::path::Path;

use elicit_runtime::Elicit;

const README: &str = include_str!("../../README.md");

fn block(language: &str) -> &'static str {
    README.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn the_readmes_schema_is_that_of_its_struct() {
    #[derive(Elicit)]
    #[expect(dead_code)]
    struct Booking {
        #[elicit(format = "email")]
        email: String,
        #[elicit(min = 1, max = 12, default = 2)]
        guests: u8,
    }
    assert!(block("rust").lines().skip(1).all(|line| include_str!("docs.rs").contains(line)));
    assert_eq!(crate::schema(&Booking::form()), block("json").parse::<serde_json::Value>().unwrap());
}

#[test]
fn the_readmes_compile_error_is_real() {
    let stderr = include_str!("../../ui-tests/fail/defaults.stderr");
    assert!(block("text").lines().all(|line| stderr.contains(line.trim_start())));
}

#[test]
fn the_tests_that_hold_the_specification_exist() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["forms", "dialogs"].into_iter().flat_map(|folder| fs::read_dir(tests.join(folder)).unwrap());
    let code: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let quoted = include_str!("../../docs/specification.md").split('`').skip(1).step_by(2);
    let names: Vec<_> = quoted.filter(|word| word.matches('_').count() > 3 && !word.contains('/')).collect();
    assert!(names.len() > 30);
    for name in names {
        assert!(code.contains(&format!("fn {name}(")), "{name}");
    }
}
