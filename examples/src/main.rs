//! Asks for a booking at the terminal, and prints the typed value.

mod terminal;

use std::path::PathBuf;

use clap::Parser;
use elicit_runtime::Elicit;
use elicit_runtime::form::Answer;

#[derive(Elicit, Debug)]
#[expect(dead_code, reason = "only printed")]
struct Booking {
    /// Name for the reservation
    #[elicit(min_length = 1, max_length = 80)]
    name: String,
    #[elicit(format = "email")]
    email: String,
    #[elicit(min = 1, max = 12, default = 2)]
    guests: u8,
    seating: Seating,
    note: Option<String>,
}

#[derive(Elicit, Debug)]
enum Seating {
    Indoor,
    #[elicit(title = "On the terrace")]
    Terrace,
}

#[derive(Parser)]
struct Args {
    /// Take the answers from this JSON file, and need no terminal
    #[arg(long)]
    answers: Option<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let form = Booking::form();
    if let Some(path) = Args::parse().answers {
        println!("{:#?}", form.read_content(&std::fs::read_to_string(path)?)?);
        return Ok(());
    }
    let mut message = "Tell us about your visit".to_owned();
    loop {
        match form.read(&terminal::fill_in(&message, form.fields())?) {
            Ok(Answer::Accepted(booking)) => break println!("{booking:#?}"),
            Ok(refusal) => break println!("{refusal:?}"),
            Err(invalid) => message = format!("Please correct this: {invalid}"),
        }
    }
    Ok(())
}
