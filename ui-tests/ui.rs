//! After changing a message, run with `TRYBUILD=overwrite` and read each `.stderr` as a user would.

#[test]
fn mistakes_get_the_expected_errors() {
    trybuild::TestCases::new().compile_fail("fail/*.rs");
}

// Ordinary modules, so that clippy reads the generated code too.
#[path = "pass/hygiene.rs"]
mod hygiene;
#[path = "pass/not_secrets.rs"]
mod not_secrets;
