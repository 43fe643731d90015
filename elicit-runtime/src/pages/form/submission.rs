//! What a browser posts, by the names of the controls.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use zeroize::Zeroize;

use crate::form::Field;
use crate::pages::text::trim_unseen;

/// One of the controls that a field can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Value,
    Zone,
    /// Which of two readings was meant, or that a space in a secret was.
    Meant,
    /// Stands for a secret that was entered before.
    Kept,
}

impl Part {
    /// It cannot be one of the page's own names, such as `token`.
    pub(super) fn name(self, field: &Field) -> String {
        format!("{}.{}", self.prefix(), field.name())
    }

    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Value => "field",
            Self::Zone => "zone",
            Self::Meant => "meant",
            Self::Kept => "kept",
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::pages) struct Submission(HashMap<String, Vec<String>>);

impl Submission {
    pub(in crate::pages) fn parse(body: &[u8]) -> Self {
        let mut submission = Self::default();
        for (name, value) in form_urlencoded::parse(body) {
            // A browser posts every line break as CRLF.
            submission.0.entry(name.into_owned()).or_default().push(value.replace("\r\n", "\n"));
        }
        submission
    }

    pub(in crate::pages) fn only(&self, name: &str) -> Option<&str> {
        if let [value] = self.all(name) { Some(value) } else { None }
    }

    pub(in crate::pages) fn is_from_a_form(&self) -> bool {
        self.0.contains_key("form")
    }

    pub(super) fn all(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn part(&self, field: &Field, part: Part) -> &str {
        self.only(&part.name(field)).unwrap_or_default()
    }

    /// Puts a secret of the last try into each box that was left empty to stand for it.
    pub(in crate::pages) fn restore_secrets(&mut self, fields: &[Field], last: &Self) {
        for field in fields.iter().filter(|field| field.is_secret()) {
            let typed = self.part(field, Part::Value);
            let typed = if field.keeps_spaces() { typed.trim_matches('\n') } else { trim_unseen(typed) };
            if typed.is_empty() && !self.part(field, Part::Kept).is_empty() {
                for part in [Part::Value, Part::Meant] {
                    self.0.insert(part.name(field), vec![last.part(field, part).to_owned()]);
                }
            }
        }
    }

    pub(in crate::pages) fn forget_secrets(&mut self, fields: &[Field]) {
        for field in fields.iter().filter(|field| field.is_secret()) {
            self.0.remove(&Part::Value.name(field)).zeroize();
        }
    }
}

impl Drop for Submission {
    fn drop(&mut self) {
        self.0.values_mut().for_each(Zeroize::zeroize);
    }
}
