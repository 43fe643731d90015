//! A field's bounds, to show beforehand and to word a failure.

use super::words::Words;
use crate::form::{Bound, Field, Kind};

/// The bounds on a field's value. One that the field lacks is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    /// The fewest code points of text.
    pub min_length: Option<u32>,
    /// The most code points of text.
    pub max_length: Option<u32>,
    /// The fewest picks of a multi-select.
    pub min_items: Option<u32>,
    /// The most picks of a multi-select.
    pub max_items: Option<u32>,
    /// The lower end of a number's range. Every number has one.
    pub min: Option<Limit>,
    /// The upper end of a number's range. Every number has one.
    pub max: Option<Limit>,
}

/// One end of a number's range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limit {
    /// The number at this end.
    pub value: Bound,
    /// Whether the form's author set it. Otherwise it is the type's own, such as 255 for `u8`.
    pub stated: bool,
    /// Whether the number itself is out of range.
    pub exclusive: bool,
}

impl Field {
    pub(crate) fn limits(&self) -> Limits {
        let rules = &self.rules;
        let fewest = |kind| (rules.kind == kind && rules.fewest > 0).then_some(rules.fewest);
        let most = |kind| (rules.kind == kind && rules.most < u32::MAX).then_some(rules.most);
        let limit = |value, stated, exclusive| {
            matches!(rules.kind, Kind::Integer | Kind::Number).then(|| Limit {
                value: Bound(rules.shown(value)),
                stated,
                exclusive,
            })
        };
        Limits {
            min_length: fewest(Kind::Text),
            max_length: most(Kind::Text),
            min_items: fewest(Kind::MultiSelect),
            max_items: most(Kind::MultiSelect),
            min: limit(rules.min, rules.min_stated, rules.min_exclusive),
            max: limit(rules.max, rules.max_stated, rules.max_exclusive),
        }
    }
}

impl Words {
    /// The limits that the form's author set, in a line.
    pub(crate) fn limits(&self, field: &Field) -> Option<String> {
        let limits = field.limits();
        let end = |limit: Limit, inclusive, exclusive| {
            self.with(if limit.exclusive { exclusive } else { inclusive }, "limit", self.number(limit.value))
        };
        let mut sentences = match [limits.min, limits.max].map(|limit| limit.filter(|limit| limit.stated)) {
            [Some(min), Some(max)] if !min.exclusive && !max.exclusive => {
                let [min, max] = [min, max].map(|limit| self.number(limit.value).into());
                vec![self.fill("limit-range", [("min", min), ("max", max)])]
            }
            [min, max] => {
                let ends = [
                    min.map(|min| end(min, "limit-min", "limit-above")),
                    max.map(|max| end(max, "limit-max", "limit-below")),
                ];
                ends.into_iter().flatten().collect()
            }
        };
        for (message, count) in [
            ("limit-min-length", limits.min_length.filter(|count| *count > 1)),
            ("limit-max-length", limits.max_length),
            ("limit-min-items", limits.min_items),
            ("limit-max-items", limits.max_items),
        ] {
            sentences.extend(count.map(|count| self.with(message, "count", count)));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}
