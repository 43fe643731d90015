//! Staged text, made safe to trust with the eyes. Escaping it for HTML is the template engine's job.

use std::fmt::Write;

/// Spells out whatever is invisible or reorders the text around it, as `[U+202E]`. A line break stays, and is marked.
pub(super) fn visible(text: &str) -> String {
    spell_out(text, |letter| letter.is_control() || is_invisible(letter))
}

/// Like [`visible`], and spells out the spaces at either end too: nobody could tell `"/tmp "` from `"/tmp"`.
pub(super) fn exact(text: &str) -> String {
    let (before, rest) = text.split_at(text.len() - text.trim_start().len());
    let (middle, after) = rest.split_at(rest.trim_end().len());
    [spell_out(before, |_| true), visible(middle), spell_out(after, |_| true)].concat()
}

fn spell_out(text: &str, is_hidden: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\n' => shown.push_str("↵\n"),
            _ if is_hidden(letter) => _ = write!(shown, "[U+{:04X}]", u32::from(letter)),
            _ => shown.push(letter),
        }
    }
    shown
}

/// Unicode's default ignorable code points and its line separators, but for the selectors that only colour an emoji.
fn is_invisible(letter: char) -> bool {
    matches!(
        u32::from(letter),
        0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5 | 0x180B..=0x180F | 0x200B..=0x200F | 0x2028..=0x202E | 0x2060..=0x206F
            | 0x3164 | 0xFE00..=0xFE0D | 0xFEFF | 0xFFA0 | 0xFFF0..=0xFFFB | 0x1_BCA0..=0x1_BCA3 | 0x1_D173..=0x1_D17A | 0xE_0000..=0xE_0FFF
    )
}
