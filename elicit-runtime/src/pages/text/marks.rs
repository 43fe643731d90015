//! Which characters could deceive. One that its script or an emoji needs at its place does not.

use icu_properties::props::{
    BidiControl, BinaryProperty, CanonicalCombiningClass, DefaultIgnorableCodePoint, EmojiModifier,
    EnumeratedProperty, ExtendedPictographic, GeneralCategory, Ideographic, JoiningType, LineBreak, Script,
    VariationSelector,
};

const NON_JOINER: char = '\u{200C}';
const JOINER: char = '\u{200D}';
const EMOJI_STYLE: char = '\u{FE0F}';

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::pages) enum Mark {
    Hidden,
    Direction,
    /// White space at an end: nobody could tell `"/tmp "` from `"/tmp"`.
    Space,
    Lookalike,
}

impl Mark {
    /// What is shown in the character's place.
    pub(super) fn spell(self, letter: char) -> String {
        match (self, letter) {
            (Self::Lookalike, _) => letter.into(),
            (Self::Space, '\t') => "⇥".into(),
            (Self::Space, '\n' | '\r') => "↵".into(),
            (Self::Space, _) => "␣".into(),
            _ => format!("U+{:04X}", u32::from(letter)),
        }
    }

    /// A sample, and the name of the message that explains it.
    pub(in crate::pages) fn explanation(self) -> (&'static str, &'static str) {
        match self {
            Self::Hidden => ("U+…", "mark-hidden"),
            Self::Direction => ("U+…", "mark-direction"),
            Self::Space => ("␣", "mark-space"),
            Self::Lookalike => ("a", "mark-lookalike"),
        }
    }
}

/// The mark of each character of a line, if it needs one.
pub(super) fn marks(letters: &[char], is_code: bool) -> Vec<Option<Mark>> {
    let mark = |(at, &letter): (usize, &char)| {
        if BidiControl::for_char(letter) {
            Some(Mark::Direction)
        } else {
            let hidden = is_hidden(letter, is_code) && !is_needed(&letters[..at], letter, &letters[at + 1..]);
            hidden.then_some(Mark::Hidden)
        }
    };
    let mut marks: Vec<_> = letters.iter().enumerate().map(mark).collect();
    unmark_flags(letters, &mut marks);
    mark_lookalikes(letters, &mut marks);
    marks
}

pub(super) fn mark_ends(letters: &[char], marks: &mut [Option<Mark>]) {
    let is_space = |at: &usize| letters[*at].is_whitespace();
    for at in (0..letters.len()).take_while(is_space).chain((0..letters.len()).rev().take_while(is_space)) {
        marks[at] = Some(if letters[at].is_ascii_whitespace() { Mark::Space } else { Mark::Hidden });
    }
}

pub(super) fn is_format(letter: char) -> bool {
    GeneralCategory::for_char(letter) == GeneralCategory::Format
}

fn is_hidden(letter: char, is_code: bool) -> bool {
    use GeneralCategory::{
        Control, LineSeparator, ParagraphSeparator, PrivateUse, SpaceSeparator, Unassigned,
    };
    match (letter, GeneralCategory::for_char(letter)) {
        (' ' | '\t', _) => false,
        // French and Japanese are written with these spaces, but no parser takes them for one.
        ('\u{A0}' | '\u{2009}' | '\u{202F}' | '\u{3000}', _) => is_code,
        // The empty Braille cell, and the marks of annotations.
        ('\u{2800}' | '\u{FFF9}'..='\u{FFFC}', _)
        | (_, Control | LineSeparator | ParagraphSeparator | SpaceSeparator | PrivateUse | Unassigned) => {
            true
        }
        _ => DefaultIgnorableCodePoint::for_char(letter),
    }
}

/// Whether an invisible character shapes its neighbours, much as UAX #31 and UTS #51 have it.
fn is_needed(before: &[char], letter: char, after: &[char]) -> bool {
    let Some(&last) = before.last() else { return false };
    let next = after.first().copied().unwrap_or(' ');
    let is_emoji = ExtendedPictographic::for_char;
    let after_virama = CanonicalCombiningClass::for_char(last) == CanonicalCombiningClass::Virama;
    match letter {
        NON_JOINER => after_virama || would_join(before, after),
        JOINER => {
            after_virama
                || is_emoji(next) && (is_emoji(last) || last == EMOJI_STYLE || EmojiModifier::for_char(last))
        }
        '\u{FE0E}' | EMOJI_STYLE => is_emoji(last) || next == '\u{20E3}',
        // Thai and Khmer have no other space between words.
        '\u{200B}' => [last, next].map(LineBreak::for_char) == [LineBreak::ComplexContext; 2],
        _ => {
            let has_variants = Ideographic::for_char(last) || Script::for_char(last) == Script::Mongolian;
            VariationSelector::for_char(letter) && has_variants && !VariationSelector::for_char(last)
        }
    }
}

fn would_join(before: &[char], after: &[char]) -> bool {
    let solid =
        |letter: &char| Some(JoiningType::for_char(*letter)).filter(|kind| *kind != JoiningType::Transparent);
    matches!(before.iter().rev().find_map(solid), Some(JoiningType::DualJoining | JoiningType::LeftJoining))
        && matches!(after.iter().find_map(solid), Some(JoiningType::DualJoining | JoiningType::RightJoining))
}

/// Tag characters can smuggle any text. Three flags are all that they are good for.
fn unmark_flags(letters: &[char], marks: &mut [Option<Mark>]) {
    for (at, _) in letters.iter().enumerate().filter(|(_, letter)| **letter == '🏴') {
        let tags = || letters[at + 1..].iter().take(6).map(|&tag| u32::from(tag) ^ 0xE_0000);
        if [b"gbeng\x7F", b"gbsct\x7F", b"gbwls\x7F"].iter().any(|flag| tags().eq(flag.map(u32::from))) {
            marks[at + 1..=at + 6].fill(None);
        }
    }
}

/// In a word that mixes Latin letters with Cyrillic or Greek ones, marks whichever are fewer. A unit such as `μs` passes.
fn mark_lookalikes(letters: &[char], marks: &mut [Option<Mark>]) {
    let mut start = 0;
    for word in letters.split(|letter| !letter.is_alphabetic()) {
        let of = |scripts: &[Script]| -> Vec<_> {
            (start..start + word.len())
                .filter(|&at| scripts.contains(&Script::for_char(letters[at])))
                .collect()
        };
        let (latin, others) = (of(&[Script::Latin]), of(&[Script::Cyrillic, Script::Greek]));
        if word.len() > 2 {
            for at in if latin.len() < others.len() { latin } else { others } {
                marks[at] = Some(Mark::Lookalike);
            }
        }
        start += word.len() + 1;
    }
}
