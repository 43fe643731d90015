//! The main program, talking to the booking server.

use std::process::Command;

const ANSWERS: &str = include_str!("../answers.json");

/// Whether it succeeded, and what it printed.
fn book(answers: &str, revision: &str) -> (bool, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, answers).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_elicit-examples"));
    let output = command.args(["--revision", revision, "--answers"]).arg(file.path()).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn it_books_corrects_and_stops_alike_on_every_revision() {
    for revision in ["2025-06-18", "2025-11-25", "2026-07-28"] {
        let (booked, output) = book(ANSWERS, revision);
        assert!(
            booked && output.contains("Book a table for 4") && output.contains("seating: Terrace"),
            "{output}"
        );

        let (booked, output) = book(&ANSWERS.replace('4', "40"), revision);
        assert_eq!(
            (booked, output.matches("Please correct this: Guests must be at most 12.").count()),
            (false, 2),
            "{output}"
        );

        let (booked, output) = book(&ANSWERS.replace("yes", "no"), revision);
        assert!(!booked && output.contains("declined") && !output.contains("Booked"), "{output}");
    }
}
