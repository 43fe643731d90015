//! Text on its way into a client, which may come from the model's arguments.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a character reorders the text around it, steers a terminal, or carries text that nobody sees.
/// Joiners and direction marks stay, since ordinary writing needs them.
pub(super) fn deceives(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\r' | '\t')
        || matches!(letter, '\u{200B}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E007F}')
}

/// Spells such characters out, as `[U+202E]`. So too a carriage return that could overwrite its line.
pub(in crate::dialog) fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(|letter| deceives(letter) || letter == '\r') {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for letter in text.replace("\r\n", "\n").chars() {
        if deceives(letter) || letter == '\r' {
            _ = write!(shown, "[U+{:04X}]", u32::from(letter));
        } else {
            shown.push(letter);
        }
    }
    shown.into()
}
