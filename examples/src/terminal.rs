//! Shows any form at the terminal, as an MCP client would.

use elicit_runtime::form::{Choice, Field, Kind};
use inquire::{Confirm, InquireError, MultiSelect, Select, Text};
use serde_json::{Map, Value, json};

/// Gives the `ElicitResult`. Escape declines, and Ctrl-C cancels.
pub(crate) fn fill_in(fields: &[Field]) -> Result<Value, InquireError> {
    let content: Result<Map<_, _>, _> =
        fields.iter().map(|field| Ok((field.name().to_owned(), prompt(field)?))).collect();
    match content {
        Ok(content) => Ok(json!({ "action": "accept", "content": content })),
        Err(InquireError::OperationCanceled) => Ok(json!({ "action": "decline" })),
        Err(InquireError::OperationInterrupted) => Ok(json!({ "action": "cancel" })),
        Err(error) => Err(error),
    }
}

fn prompt(field: &Field) -> Result<Value, InquireError> {
    let label =
        printable(&format!("{}{}:", field.title(), if field.is_optional() { " (optional)" } else { "" }));
    let suggestion = field.suggestion().unwrap_or_default();
    let options = field.options();
    let titles = || options.iter().map(|option| printable(&option.title())).collect();
    match field.kind() {
        Kind::Boolean => Confirm::new(&label).with_default(suggestion == true).prompt().map(Value::from),
        Kind::Select => {
            let start = options.iter().position(|option| suggestion == option.value()).unwrap_or(0);
            let picked = Select::new(&label, titles()).with_starting_cursor(start).raw_prompt()?;
            Ok(options[picked.index].value().into())
        }
        Kind::MultiSelect => {
            let suggested = |option: &Choice| {
                suggestion.as_array().is_some_and(|values| values.contains(&option.value().into()))
            };
            let ticked: Vec<_> = (0..options.len()).filter(|&at| suggested(&options[at])).collect();
            let picked = MultiSelect::new(&label, titles()).with_default(&ticked).raw_prompt()?;
            Ok(picked.iter().map(|picked| options[picked.index].value()).collect())
        }
        kind @ (Kind::Text | Kind::Integer | Kind::Number) => {
            let initial = match suggestion {
                Value::Null => String::new(),
                Value::String(text) => printable(&text),
                number => number.to_string(),
            };
            let help = field.description().map(printable);
            let typed = Text { help_message: help.as_deref(), ..Text::new(&label) }
                .with_initial_value(&initial)
                .prompt()?;
            // What is not a number goes as text, and the server says what it expects.
            let number = typed.trim().parse().ok().filter(|_| kind != Kind::Text);
            Ok(number.map_or_else(|| typed.trim().into(), Value::Number))
        }
    }
}

/// Text that cannot move the cursor or change colours.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}
