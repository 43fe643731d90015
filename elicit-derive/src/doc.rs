//! A doc comment as a field's description.

/// A doc comment as prose: lines are joined, and paragraphs and the items of a list kept apart.
pub(crate) fn prose(doc: &str) -> String {
    let (mut prose, mut gap) = (String::new(), "");
    for line in doc.lines().map(str::trim) {
        let item = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
        if line.is_empty() {
            gap = if prose.is_empty() { "" } else { "\n\n" };
        } else {
            let starts_item = ["- ", "* ", ". "].iter().any(|marker| item.starts_with(marker));
            prose.extend([if starts_item && gap == " " { "\n" } else { gap }, line]);
            gap = " ";
        }
    }
    prose
}

/// The lines of a doc attribute, without the stars down the side of a block comment.
pub(crate) fn lines(text: &str) -> String {
    let block = text.contains('\n');
    text.split('\n')
        .flat_map(|line| [if block { line.trim_start().trim_start_matches('*') } else { line }, "\n"])
        .collect()
}
