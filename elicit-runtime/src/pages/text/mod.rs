//! Other people's text, laid out so that it can be trusted with the eyes. The template escapes it for HTML.
//!
//! Each line is a paragraph of its own to the browser's bidirectional algorithm. Whether a text looks like code decides
//! only its font and whether its lines are numbered.

mod diff;
mod marks;

use std::collections::BTreeSet;
use std::ops::Range;

use askama::Template;
use marks::Mark;

/// The browser lays a long text out one part at a time, as each comes into view.
const LINES_IN_A_PART: usize = 200;

/// What a page has to explain about its texts.
#[derive(Default)]
pub(super) struct Legend {
    marks: BTreeSet<Mark>,
    /// The page offers to show its texts in the order that they are stored.
    pub has_right_to_left: bool,
}

impl Legend {
    /// For each kind of mark on the page, its class and a sample. The class also names the message that explains it.
    pub(super) fn samples(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.marks.iter().filter_map(|mark| Some((mark.class(), mark.sample()?)))
    }
}

#[derive(Template)]
#[template(path = "text.html")]
pub(super) struct Text {
    parts: Vec<Part>,
    is_code: bool,
}

impl askama::filters::HtmlSafe for Text {}

struct Part {
    /// If the lines are folded away, the words that stand for them.
    summary: Option<String>,
    lines: Vec<Line>,
}

struct Line {
    number: usize,
    /// What a diff does to the line, as a CSS class.
    change: Option<&'static str>,
    pieces: Vec<Piece>,
    /// It ends in a line break that is not among its pieces. An element for each would slow a long text down.
    has_plain_break: bool,
}

struct Piece {
    text: String,
    mark: Option<Mark>,
    /// It is among the words that a diff changes.
    is_changed: bool,
}

impl Text {
    pub(super) fn new(text: &str, legend: &mut Legend) -> Self {
        let is_patch = text.lines().any(|line| line.starts_with("@@ ") || line.starts_with("+++ "));
        let lines = text.split_inclusive('\n').zip(1..).map(|(line, number)| {
            let change = match line.as_bytes() {
                [b'+', ..] if is_patch => Some("added"),
                [b'-', ..] if is_patch => Some("removed"),
                _ => None,
            };
            Line { change, ..Line::new(line, number, &[], legend) }
        });
        Self {
            parts: vec![Part { summary: None, lines: lines.collect() }],
            is_code: is_patch || is_code(text),
        }
    }

    /// For a text whose marks no legend explains.
    pub(super) fn without_legend(text: &str) -> Self {
        Self::new(text, &mut Legend::default())
    }

    pub(super) fn lines(&self) -> usize {
        self.parts.iter().map(|part| part.lines.len()).sum()
    }

    pub(super) fn is_code(&self) -> bool {
        self.is_code
    }
}

impl Line {
    /// `changed` has ranges of bytes, in order.
    fn new(text: &str, number: usize, mut changed: &[Range<usize>], legend: &mut Legend) -> Self {
        legend.has_right_to_left |= !text.is_ascii() && text.contains(marks::is_right_to_left);
        let letters: Vec<_> = text.chars().collect();
        let mut marks = marks::marks(&letters);
        marks::mark_ends(&letters, number == 1, &mut marks);
        let mut pieces: Vec<Piece> = Vec::new();
        for ((at, letter), mark) in text.char_indices().zip(marks) {
            while changed.first().is_some_and(|range| range.end <= at) {
                changed = &changed[1..];
            }
            let is_changed = changed.first().is_some_and(|range| range.contains(&at));
            match (pieces.last_mut(), mark.and_then(|mark| mark.spell(letter))) {
                (Some(last), None) if (last.mark, last.is_changed) == (mark, is_changed) => {
                    last.text.push(letter)
                }
                (_, spelled) => {
                    legend.marks.extend(mark);
                    pieces.push(Piece { text: spelled.unwrap_or_else(|| letter.into()), mark, is_changed });
                }
            }
        }
        let plain_break = pieces.pop_if(|last| last.mark == Some(Mark::Break) && !last.is_changed);
        Self { number, change: None, pieces, has_plain_break: plain_break.is_some() }
    }

    /// The element around the words that a diff changes in this line.
    fn element(&self) -> &'static str {
        if self.change == Some("added") { "ins" } else { "del" }
    }
}

/// Whether a third of the lines have the signs of code, which prose lacks even with an address or a quotation in it.
fn is_code(text: &str) -> bool {
    let is_address = |word: &str| word.contains("://") || word.starts_with('<') && word.contains('@');
    let is_sign = |word: &str| {
        word.contains(['<', '>', '=', '{', '}', '\\', '`'])
            || ["--", "//", "/*", "&&"].iter().any(|sign| word.contains(sign))
    };
    let has_signs = |line: &&str| {
        let words = line.trim_start_matches(['>', ' ']).split_whitespace();
        // French has a space before a semicolon.
        words.clone().next_back().is_some_and(|last| last.len() > 1 && last.ends_with(';'))
            || words.into_iter().any(|word| is_sign(word) && !is_address(word))
    };
    let lines = || text.lines().filter(|line| !line.chars().all(|letter| "- ".contains(letter)));
    3 * lines().filter(has_signs).count() >= lines().count().max(1)
}

/// For where there can be no markup: what is hidden is spelled out in brackets.
pub(super) fn visible(text: &str) -> String {
    replace_hidden(text, |letter| format!("[{}]", marks::code_point(letter)))
}

/// What a person meant by pasting this.
pub(super) fn without_hidden(text: &str) -> String {
    replace_hidden(text, |letter| if letter.is_whitespace() { " ".to_owned() } else { String::new() })
}

/// Takes from both ends whatever nobody can see there.
pub(super) fn trim_unseen(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || marks::is_format(letter))
}

fn replace_hidden(text: &str, replacement: impl Fn(char) -> String) -> String {
    let letters: Vec<_> = text.chars().collect();
    let shown = |(&letter, mark): (&char, _)| match mark {
        Some(Mark::Hidden | Mark::Direction | Mark::Break | Mark::Return) => replacement(letter),
        _ => letter.to_string(),
    };
    letters.iter().zip(marks::marks(&letters)).map(shown).collect()
}
