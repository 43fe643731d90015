//! Which characters could deceive. One that its script or an emoji needs at its place does not.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{
    BidiClass, BidiControl, BinaryProperty, CanonicalCombiningClass, DefaultIgnorableCodePoint,
    EmojiModifier, EnumeratedProperty, ExtendedPictographic, GeneralCategory, GraphemeExtend, Ideographic,
    JoiningType, LineBreak, Script, VariationSelector,
};

const NON_JOINER: char = '\u{200C}';
const JOINER: char = '\u{200D}';
const EMOJI_STYLE: char = '\u{FE0F}';

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Hidden,
    Direction,
    /// A space at an end: nobody could tell `"/tmp "` from `"/tmp"`.
    Space,
    Lookalike,
    /// A letter that Unicode has a usual way to write, and that is written in another.
    Unnormalized,
    // Ordinary text has these, so they are drawn faintly.
    Break,
    Return,
    Tab,
    /// French and Japanese are written with these spaces, but no parser takes them for one.
    OtherSpace,
}

impl Mark {
    /// What is written in the character's place, unless it stays. The stylesheet draws the faint marks.
    pub(super) fn spell(self, letter: char) -> Option<String> {
        match self {
            Self::Hidden | Self::Direction => Some(code_point(letter)),
            Self::Space => Some("␣".into()),
            Self::Break | Self::Return => Some(String::new()),
            Self::Tab | Self::OtherSpace => Some(letter.into()),
            Self::Lookalike | Self::Unnormalized => None,
        }
    }

    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Hidden => "mark-hidden",
            Self::Direction => "mark-direction",
            Self::Space => "mark-space",
            Self::Lookalike => "mark-lookalike",
            Self::Unnormalized => "mark-unnormalized",
            Self::Break => "mark-break",
            Self::Return => "mark-return",
            Self::Tab => "mark-tab",
            Self::OtherSpace => "mark-other-space",
        }
    }

    /// What a legend shows of it, unless it explains itself.
    pub(super) fn sample(self) -> Option<&'static str> {
        match self {
            Self::Hidden | Self::Direction => Some("U+…"),
            Self::Space => Some("␣"),
            Self::Lookalike => Some("a"),
            Self::Unnormalized => Some("é"),
            Self::Return => Some(""),
            Self::OtherSpace => Some("\u{A0}"),
            Self::Break | Self::Tab => None,
        }
    }

    /// A code's Latin letters must not decide the direction of its line.
    pub(super) fn is_a_code(self) -> bool {
        matches!(self, Self::Hidden | Self::Direction)
    }
}

pub(super) fn code_point(letter: char) -> String {
    format!("U+{:04X}", u32::from(letter))
}

pub(super) fn is_right_to_left(letter: char) -> bool {
    matches!(
        BidiClass::for_char(letter),
        BidiClass::RightToLeft | BidiClass::ArabicLetter | BidiClass::ArabicNumber
    )
}

/// The mark of each character of a line, if it needs one.
pub(super) fn marks(letters: &[char]) -> Vec<Option<Mark>> {
    let mark = |(at, &letter): (usize, &char)| match letter {
        ' '..='~' => None,
        '\n' => Some(Mark::Break),
        '\r' if letters.get(at + 1) == Some(&'\n') => Some(Mark::Return),
        '\t' => Some(Mark::Tab),
        '\u{A0}' | '\u{202F}' | '\u{3000}' => Some(Mark::OtherSpace),
        _ if BidiControl::for_char(letter) => Some(Mark::Direction),
        _ => (is_hidden(letter) && !is_needed(&letters[..at], letter, &letters[at + 1..]))
            .then_some(Mark::Hidden),
    };
    let mut marks: Vec<_> = letters.iter().enumerate().map(mark).collect();
    if !letters.iter().all(char::is_ascii) {
        unmark_flags(letters, &mut marks);
        mark_lookalikes(letters, &mut marks);
        mark_unnormalized(letters, &mut marks);
    }
    marks
}

/// Marks the spaces at the end of a line, and at the start of the first. Any other indent shows against the line above.
pub(super) fn mark_ends(letters: &[char], is_first: bool, marks: &mut [Option<Mark>]) {
    let is_space = |at: &usize| letters[*at].is_whitespace();
    let leading = (0..letters.len()).take_while(|at| is_first && is_space(at));
    for at in leading.chain((0..letters.len()).rev().take_while(is_space)) {
        marks[at] = match marks[at] {
            None => Some(Mark::Space),
            Some(Mark::OtherSpace) => Some(Mark::Hidden),
            other => other,
        };
    }
}

pub(super) fn is_format(letter: char) -> bool {
    GeneralCategory::for_char(letter) == GeneralCategory::Format
}

fn is_hidden(letter: char) -> bool {
    use GeneralCategory::{
        Control, LineSeparator, ParagraphSeparator, PrivateUse, SpaceSeparator, Unassigned,
    };
    match (letter, GeneralCategory::for_char(letter)) {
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

/// Marks each letter that is not in Unicode's composed form, with its accents. It would look the same as one that is.
fn mark_unnormalized(letters: &[char], marks: &mut [Option<Mark>]) {
    let (text, mut at) = (letters.iter().collect::<String>(), 0);
    let mut rest = &*text;
    loop {
        let (usual, unusual) = ComposingNormalizerBorrowed::new_nfc().split_normalized(rest);
        let mut unusual = unusual.chars();
        if unusual.next().is_none() {
            return;
        }
        at += usual.chars().count();
        rest = unusual.as_str().trim_start_matches(GraphemeExtend::for_char);
        let length = 1 + unusual.as_str()[..unusual.as_str().len() - rest.len()].chars().count();
        marks[at..at + length].iter_mut().for_each(|mark| _ = mark.get_or_insert(Mark::Unnormalized));
        at += length;
    }
}
