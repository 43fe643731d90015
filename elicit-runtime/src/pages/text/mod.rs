//! Other people's text, laid out so that it can be trusted with the eyes. The template escapes it for HTML.

mod direction;
mod marks;

use std::collections::BTreeSet;

use askama::Template;
pub(super) use marks::Mark;

/// The kinds of mark on a page, each of which it explains once.
pub(super) type Legend = BTreeSet<Mark>;

#[derive(Template)]
#[template(path = "text.html")]
pub(super) struct Text {
    lines: Vec<Line>,
    is_code: bool,
}

impl askama::filters::HtmlSafe for Text {}

struct Line {
    right_to_left: bool,
    /// What a diff does to the line, as a CSS class.
    change: Option<&'static str>,
    pieces: Vec<(Look, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Plain,
    /// It runs against the direction of its line.
    Turned,
    Marked(Mark),
}

impl Text {
    pub(super) fn new(text: &str, legend: &mut Legend) -> Self {
        let is_code = is_code(text);
        let is_diff = text.lines().any(|line| line.starts_with("@@ ") || line.starts_with("+++ "));
        let is_alone = !text.trim().contains('\n');
        let line = |line: &str| {
            let letters: Vec<_> = line.chars().collect();
            let mut marks = marks::marks(&letters, is_code);
            if is_alone {
                marks::mark_ends(&letters, &mut marks);
            }
            legend.extend(marks.iter().flatten());
            let change = match letters.first() {
                Some('+') if is_diff => Some("added"),
                Some('-') if is_diff => Some("removed"),
                _ => None,
            };
            Line { change, ..Line::new(&letters, &marks, is_code) }
        };
        let lines = if is_alone { vec![text] } else { text.lines().collect() };
        Self { lines: lines.into_iter().map(line).collect(), is_code: is_code || is_diff }
    }

    pub(super) fn lines(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn is_code(&self) -> bool {
        self.is_code
    }
}

impl Line {
    fn new(letters: &[char], marks: &[Option<Mark>], is_code: bool) -> Self {
        // A mark would split a figure in two, and the halves would then swap places.
        let right_to_left =
            !is_code && marks.iter().all(Option::is_none) && direction::starts_right_to_left(letters);
        let turned = direction::turned(letters, right_to_left);
        let mut pieces: Vec<(Look, String)> = Vec::new();
        for ((&letter, mark), turned) in letters.iter().zip(marks).zip(turned) {
            let look = mark.map_or(if turned { Look::Turned } else { Look::Plain }, Look::Marked);
            match (pieces.last_mut(), mark) {
                (_, Some(mark)) => pieces.push((look, mark.spell(letter))),
                (Some((last, text)), None) if *last == look => text.push(letter),
                (_, None) => pieces.push((look, letter.into())),
            }
        }
        Self { right_to_left, change: None, pieces }
    }

    fn direction(&self, turned: bool) -> &'static str {
        if self.right_to_left == turned { "ltr" } else { "rtl" }
    }
}

/// Whether text has the signs of code, which prose lacks even with an address, a quotation or a signature in it.
fn is_code(text: &str) -> bool {
    let is_address = |word: &str| word.contains("://") || word.starts_with('<') && word.contains('@');
    let is_sign = |word: &str| {
        word.contains(['<', '>', '=', '{', '}', '|', '\\', '`'])
            || ["--", "//", "/*"].iter().any(|comment| word.contains(comment))
            || word == "#"
    };
    text.lines().filter(|line| !line.chars().all(|letter| "- ".contains(letter))).any(|line| {
        let mut words = line.trim_start_matches(['>', ' ']).split_whitespace();
        line.trim_end().ends_with(';') || words.any(|word| is_sign(word) && !is_address(word))
    })
}

/// For where there can be no markup: what is hidden is spelled out in brackets.
pub(super) fn visible(text: &str) -> String {
    replace_hidden(text, |mark, letter| format!("[{}]", mark.spell(letter)))
}

/// What a person meant by pasting this.
pub(super) fn without_hidden(text: &str) -> String {
    replace_hidden(text, |_, letter| if letter.is_whitespace() { " ".to_owned() } else { String::new() })
}

/// Takes from both ends whatever nobody can see there.
pub(super) fn trim_unseen(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || marks::is_format(letter))
}

fn replace_hidden(text: &str, replacement: impl Fn(Mark, char) -> String) -> String {
    let letters: Vec<_> = text.chars().collect();
    let shown = |(&letter, mark): (&char, _)| match mark {
        Some(mark @ (Mark::Hidden | Mark::Direction)) => replacement(mark, letter),
        _ => letter.to_string(),
    };
    letters.iter().zip(marks::marks(&letters, false)).map(shown).collect()
}
