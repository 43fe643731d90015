//! Which way each part of a line runs.
//!
//! Left to itself, Unicode's algorithm lets a Hebrew or Arabic word turn the figures and signs beside it around. So
//! a page sets every direction itself: only the words of such a script, and prose in it, run from right to left.

use std::ops::Range;

use icu_properties::props::{BidiClass, EnumeratedProperty, GeneralCategory};

fn is_right_to_left(letter: char) -> bool {
    matches!(BidiClass::for_char(letter), BidiClass::RightToLeft | BidiClass::ArabicLetter)
}

/// Whether a line starts with such a word, perhaps after the number of a list's item.
pub(super) fn starts_right_to_left(letters: &[char]) -> bool {
    let is_numbering = |letter: &&char| letter.is_whitespace() || letter.is_numeric() || **letter == '.';
    letters.iter().find(|letter| !is_numbering(letter)).is_some_and(|letter| is_right_to_left(*letter))
}

/// For each character, whether it runs against its line.
pub(super) fn turned(letters: &[char], right_to_left: bool) -> Vec<bool> {
    let mut turned = vec![false; letters.len()];
    for stretch in if right_to_left { figures_and_names(letters) } else { phrases(letters) } {
        let accents = letters[stretch.end..].iter().take_while(|letter| is_accent(**letter)).count();
        turned[stretch.start..stretch.end + accents].fill(true);
    }
    turned
}

fn is_accent(letter: char) -> bool {
    BidiClass::for_char(letter) == BidiClass::NonspacingMark
}

/// Right-to-left words that follow each other. Any sign that means something in code ends a phrase.
fn phrases(letters: &[char]) -> Vec<Range<usize>> {
    let is_word = |at: usize| letters.get(at).is_some_and(|letter| is_right_to_left(*letter));
    stretches(letters.len(), is_word, |at| match letters[at] {
        // Hebrew abbreviations have these inside.
        '"' | '\'' => is_word(at.wrapping_sub(1)) && is_word(at + 1),
        ' ' | '\u{A0}' | '\u{200C}' | '\u{200D}' => true,
        letter if letter.is_ascii() => false,
        letter => is_accent(letter) || GeneralCategory::for_char(letter) == GeneralCategory::OtherPunctuation,
    })
}

/// All that stands between right-to-left words and has letters or digits, with the signs that belong to it.
fn figures_and_names(letters: &[char]) -> Vec<Range<usize>> {
    let is_other = |at: usize| !is_right_to_left(letters[at]);
    let is_core = |at: usize| is_other(at) && letters[at].is_alphanumeric() && !is_accent(letters[at]);
    let is_unit = |letter: &&char| BidiClass::for_char(**letter) == BidiClass::EuropeanTerminator;
    let widen = |Range { mut start, mut end }| {
        // After a word, a hyphen joins a Hebrew prefix and is no minus.
        let signs = letters[..start]
            .iter()
            .rev()
            .take_while(|sign| is_unit(sign) || "+-−@/.~".contains(**sign))
            .count();
        if signs == start || is_other(start - signs - 1) {
            start -= signs;
        }
        end += letters[end..].iter().take_while(is_unit).count();
        let count = |bracket| letters[start..end].iter().filter(|letter| **letter == bracket).count();
        let (opened, closed) = (count('('), count(')'));
        start -= usize::from(opened < closed && letters[..start].ends_with(&['(']));
        end += usize::from(opened > closed && letters[end..].starts_with(&[')']));
        start..end
    };
    stretches(letters.len(), is_core, is_other).into_iter().map(widen).collect()
}

/// The longest ranges that start and end with a core, and have only cores and glue between.
fn stretches(
    length: usize,
    is_core: impl Fn(usize) -> bool,
    is_glue: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let (mut stretches, mut open) = (Vec::<Range<usize>>::new(), false);
    for at in 0..length {
        match (is_core(at), stretches.last_mut()) {
            (true, Some(last)) if open => last.end = at + 1,
            (true, _) => {
                stretches.push(at..at + 1);
                open = true;
            }
            (false, _) => open = open && is_glue(at),
        }
    }
    stretches
}
