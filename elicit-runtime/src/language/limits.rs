//! A field's bounds, to show beforehand and to word a failure.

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
