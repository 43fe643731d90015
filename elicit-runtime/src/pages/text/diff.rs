//! Two texts as one, with what differs marked. Every line of both is there, so no two diffs look the same.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::{Legend, Line, Part, Text};
use crate::language::Words;

/// After this time the search for what is unchanged ends, and the rest is shown as replaced.
const SEARCH_TIME: Duration = Duration::from_millis(100);

/// A browser is slow to draw more marks than this, and nobody would read them. Lines past it are shown as replaced.
const MOST_MARKED_WORDS: usize = 10_000;

/// This many unchanged lines stay in view beside a change.
const CONTEXT: usize = 3;

impl Text {
    /// Also gives the words for its size.
    pub(in crate::pages) fn diff(
        before: &str,
        after: &str,
        words: &Words,
        legend: &mut Legend,
    ) -> (Self, String) {
        let deadline = Instant::now() + SEARCH_TIME;
        let [old, new] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let (mut parts, mut removed, mut added, mut marks_left) = (Vec::new(), 0, 0, MOST_MARKED_WORDS);
        for operation in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)) {
            let (tag, in_old, in_new) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                let mut lines =
                    |range: Range<usize>| range.map(|at| Line::new(new[at], at + 1, &[], legend)).collect();
                let start = if in_old.start + in_new.start == 0 { 0 } else { in_new.start + CONTEXT };
                let is_last = (in_old.end, in_new.end) == (old.len(), new.len());
                let end = in_new.end.saturating_sub(if is_last { 0 } else { CONTEXT });
                if start + CONTEXT < end {
                    let summary = Some(words.with("diff-unchanged", "count", end - start));
                    parts.push(Part { summary: None, lines: lines(in_new.start..start) });
                    parts.push(Part { summary, lines: lines(start..end) });
                    parts.push(Part { summary: None, lines: lines(end..in_new.end) });
                } else {
                    parts.push(Part { summary: None, lines: lines(in_new) });
                }
                continue;
            }
            (removed, added) = (removed + in_old.len(), added + in_new.len());
            let mut marked = changed_words(&old[in_old.clone()], &new[in_new.clone()], deadline);
            match marks_left.checked_sub(marked.iter().flatten().map(Vec::len).sum()) {
                Some(left) => marks_left = left,
                None => marked.iter_mut().flatten().for_each(Vec::clear),
            }
            let [old_words, new_words] = marked;
            for (text, range, changed, change) in
                [(&old, in_old, old_words, "removed"), (&new, in_new, new_words, "added")]
            {
                let line = |(at, changed): (usize, Vec<_>)| Line {
                    change: Some(change),
                    ..Line::new(text[at], at + 1, &changed, legend)
                };
                parts.push(Part { summary: None, lines: range.zip(changed).map(line).collect() });
            }
        }
        let size = words.fill("diff-size", [("removed", removed.into()), ("added", added.into())]);
        (Self { parts, is_code: true }, size)
    }
}

/// For each of the lines that are removed and of those that replace them, the bytes that the other side lacks.
fn changed_words(old: &[&str], new: &[&str], deadline: Instant) -> [Vec<Vec<Range<usize>>>; 2] {
    let mut changed = [old, new].map(|lines| vec![Vec::new(); lines.len()]);
    if old.is_empty() || new.is_empty() || Instant::now() >= deadline {
        return changed;
    }
    let [(old_words, old_places), (new_words, new_places)] = [old, new].map(split_into_words);
    for operation in capture_diff_slices_deadline(Algorithm::Myers, &old_words, &new_words, Some(deadline)) {
        let (tag, in_old, in_new) = operation.as_tag_tuple();
        for (lines, places) in changed.iter_mut().zip([&old_places[in_old], &new_places[in_new]]) {
            for (line, bytes) in places.iter().filter(|_| tag != DiffTag::Equal) {
                lines[*line].push(bytes.clone());
            }
        }
    }
    changed
}

/// Each run of letters and digits, and each other character, with its line and its bytes there.
fn split_into_words<'a>(lines: &[&'a str]) -> (Vec<&'a str>, Vec<(usize, Range<usize>)>) {
    let (mut words, mut places) = (Vec::new(), Vec::new());
    for (number, line) in lines.iter().enumerate() {
        let mut start = 0;
        while let Some(first) = line[start..].chars().next() {
            let run =
                line[start..].find(|letter: char| !letter.is_alphanumeric()).unwrap_or(line.len() - start);
            let end = start + run.max(first.len_utf8());
            words.push(&line[start..end]);
            places.push((number, start..end));
            start = end;
        }
    }
    (words, places)
}
