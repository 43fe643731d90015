//! An approval's fields. All of them, in their order, with numbers in the very digits that were staged.

use std::collections::{HashMap, HashSet};

use askama::Template;
use serde_json::value::RawValue;

use super::text::{Legend, Text};
use crate::approvals::Diff;
use crate::form::rules::readable;
use crate::language::Words;
use crate::staging::{Members, members};

/// Past this many characters, a text no longer fits beside its label.
const SHORT: usize = 40;

#[derive(Template)]
#[template(path = "detail.html")]
pub(super) enum Detail {
    Short(Text),
    Long(Text),
    /// Text that would pass for a number or a word of ours without quotation marks.
    Quoted(Text),
    Number(String),
    /// A word of ours, for a value that is not text.
    Word(String),
    Block {
        size: String,
        text: Text,
    },
    Diff {
        size: String,
        text: Text,
    },
    /// A key, or the label that stands for it.
    Key(Text),
    Members(Vec<(Detail, Detail)>),
    List {
        size: String,
        items: Vec<Detail>,
    },
    Table {
        size: String,
        columns: Vec<Detail>,
        rows: Vec<Vec<Detail>>,
    },
}

impl askama::filters::HtmlSafe for Detail {}

impl Detail {
    /// Whether it stands below its label, and not beside it.
    fn is_wide(&self) -> bool {
        !matches!(self, Self::Short(_) | Self::Quoted(_) | Self::Number(_) | Self::Word(_))
    }
}

/// `None` if there are no fields. A tool's arguments keep their keys, since it may read `dry_run` and ignore `dryRun`.
pub(super) fn details(
    object: &str,
    are_arguments: bool,
    words: &Words,
    legend: &mut Legend,
) -> serde_json::Result<Option<Detail>> {
    let mut members = members(object)?;
    // The outermost keys are a struct's fields. Any deeper key may be data.
    let labels: Vec<_> = members.iter().map(|(key, _)| words.phrase(&readable(key)).to_owned()).collect();
    let distinct = labels.iter().collect::<HashSet<_>>().len() == labels.len();
    if !are_arguments && distinct && members.iter().all(|(key, _)| is_name(key)) {
        members.iter_mut().zip(labels).for_each(|((key, _), label)| *key = label);
    }
    let mut layout = Layout { words, legend };
    // A diff that is all there is to show.
    if serde_json::from_str::<Diff>(object).is_ok() {
        return layout.value(serde_json::from_str(object)?).map(Some);
    }
    (!members.is_empty()).then(|| layout.members(members)).transpose()
}

/// Whether a key is written as a programmer names things: `total_due`, `totalDue` or `line2`.
fn is_name(key: &str) -> bool {
    key.split('_').all(|word| {
        let letters = word.strip_suffix(|last: char| last.is_ascii_digit()).unwrap_or(word);
        letters.starts_with(|first: char| first.is_ascii_lowercase())
            && letters.chars().all(|letter| letter.is_ascii_alphabetic())
    })
}

struct Layout<'a> {
    words: &'a Words,
    legend: &'a mut Legend,
}

impl Layout<'_> {
    fn value(&mut self, value: &RawValue) -> serde_json::Result<Detail> {
        let word = |name| Detail::Word(self.words.say(name));
        Ok(match value.get().as_bytes() {
            [b'{', ..] => match members(value.get())? {
                members if members.is_empty() => word("empty-object"),
                _ if let Ok(diff) = serde_json::from_str::<Diff>(value.get()) => {
                    let (text, size) = Text::diff(diff.before(), diff.after(), self.words, self.legend);
                    Detail::Diff { size, text }
                }
                members => self.members(members)?,
            },
            [b'[', ..] => match serde_json::from_str::<Vec<_>>(value.get())? {
                items if items.is_empty() => word("empty-list"),
                items => self.list(&items)?,
            },
            b"null" => word("null"),
            b"true" => word("yes"),
            b"false" => word("no"),
            b"\"\"" => word("empty-text"),
            [b'"', ..] => self.text(&serde_json::from_str::<String>(value.get())?),
            _ => Detail::Number(value.get().to_owned()),
        })
    }

    fn text(&mut self, value: &str) -> Detail {
        let text = Text::new(value, self.legend);
        let is_long = value.chars().count() > SHORT;
        if text.lines() > 1 || text.is_code() && is_long {
            Detail::Block { size: self.words.with("lines", "count", text.lines()), text }
        } else if serde_json::from_str::<&RawValue>(value).is_ok() || value.starts_with('“') {
            Detail::Quoted(text)
        } else if is_long {
            Detail::Long(text)
        } else {
            Detail::Short(text)
        }
    }

    fn key(&mut self, key: &str) -> Detail {
        if key.is_empty() {
            Detail::Word(self.words.say("empty-text"))
        } else {
            Detail::Key(Text::new(key, self.legend))
        }
    }

    fn members(&mut self, members: Members<'_>) -> serde_json::Result<Detail> {
        let member = |(key, value): (String, _)| Ok((self.key(&key), self.value(value)?));
        members.into_iter().map(member).collect::<Result<_, _>>().map(Detail::Members)
    }

    fn list(&mut self, items: &[&RawValue]) -> serde_json::Result<Detail> {
        let Some((columns, rows)) = grid(items) else {
            let size = self.words.with("items", "count", items.len());
            return Ok(Detail::List {
                size,
                items: items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?,
            });
        };
        let size =
            self.words.fill("table-size", [("rows", rows.len().into()), ("columns", columns.len().into())]);
        let are_positions = items[0].get().starts_with('[');
        let heading = |column: String| if are_positions { Detail::Word(column) } else { self.key(&column) };
        let columns = columns.into_iter().map(heading).collect();
        let mut cell = |cell: Option<_>| match cell {
            Some(value) => self.value(value),
            None => Ok(Detail::Word(self.words.say("absent"))),
        };
        let rows = rows.into_iter().map(|row| row.into_iter().map(&mut cell).collect());
        Ok(Detail::Table { size, columns, rows: rows.collect::<Result<_, _>>()? })
    }
}

type Row<'a> = Vec<Option<&'a RawValue>>;

/// The columns and rows of a list that makes a table: objects with mostly the same keys, or lists, whose cells are
/// mostly plain values. A diff is no row.
fn grid<'a>(items: &[&'a RawValue]) -> Option<(Vec<String>, Vec<Row<'a>>)> {
    let [first, _, ..] = items else { return None };
    let is_nested = |value: &RawValue| value.get().starts_with(['{', '[']) && value.get().len() > "[]".len();
    let row = |item: &&'a RawValue| {
        if first.get().starts_with('{') {
            return members(item.get()).ok();
        }
        let cells: Vec<_> = serde_json::from_str(item.get()).ok()?;
        Some((1..).map(|number: usize| number.to_string()).zip(cells).collect())
    };
    let rows: Vec<Members<'a>> = items.iter().map(row).collect::<Option<_>>()?;
    let (mut columns, mut positions, mut cells, mut nested) = (Vec::new(), HashMap::new(), 0, 0);
    for (key, value) in rows.iter().flatten() {
        nested += usize::from(is_nested(value));
        positions.entry(key).or_insert_with(|| {
            columns.push(key.clone());
            columns.len() - 1
        });
        cells += 1;
    }
    if cells * 2 <= columns.len() * rows.len()
        || nested * 3 > cells
        || columns.iter().any(|key| key == "$before")
    {
        return None;
    }
    let spread = |row: &Members<'a>| {
        let mut cells = vec![None; columns.len()];
        for (key, value) in row {
            cells[positions[key]] = Some(*value);
        }
        cells
    };
    let rows = rows.iter().map(spread).collect();
    Some((columns, rows))
}
