//! A field's constraints: how they are narrowed, and how a value is held to them.

use super::flaw::{Flaw, MAX_OPTIONS};
use super::format::Format;
use super::kind::Kind;
use super::number::{EXACT, Number};
use super::rule::Rule;

/// One step that narrows a field's [`Rules`].
#[derive(Clone, Copy)]
pub(crate) enum Constraint {
    MinLength(Number),
    MaxLength(Number),
    MinItems(Number),
    MaxItems(Number),
    Min(Number),
    Max(Number),
    Above(Number),
    Below(Number),
    Format(Format),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Rules {
    pub kind: Kind,
    pub format: Option<Format>,
    /// The bounds on code points, or on picked options.
    pub fewest: u32,
    pub most: u32,
    pub min: Number,
    pub max: Number,
    /// Whether `min` and `max` were asked for, or are the type's own.
    pub min_stated: bool,
    pub max_stated: bool,
    /// Whether `min` and `max` themselves are out of range.
    pub min_exclusive: bool,
    pub max_exclusive: bool,
    /// The only answer that a boolean takes.
    pub constant: Option<bool>,
    pub nonzero: bool,
    /// The value becomes an `f32`, and is compared as one.
    pub single: bool,
}

impl Rules {
    /// The widest rules of a kind.
    pub(crate) const fn of(kind: Kind) -> Self {
        let (min, max) = match kind {
            Kind::Integer => (Number::Integer(i64::MIN as i128), Number::Integer(u64::MAX as i128)),
            _ => (Number::Float(f64::MIN), Number::Float(f64::MAX)),
        };
        Self {
            kind,
            format: None,
            fewest: 0,
            most: u32::MAX,
            min,
            max,
            min_stated: false,
            max_stated: false,
            min_exclusive: false,
            max_exclusive: false,
            constant: None,
            nonzero: false,
            single: false,
        }
    }

    pub(crate) const fn narrow(&mut self, constraint: Constraint) -> Result<(), Flaw> {
        use Constraint::{Above, Below, Max, MaxItems, MaxLength, Min, MinItems, MinLength};
        match (constraint, self.kind) {
            (MinLength(n), Kind::Text) | (MinItems(n), Kind::MultiSelect) => self.narrow_count(n, true),
            (MaxLength(n), Kind::Text) | (MaxItems(n), Kind::MultiSelect) => self.narrow_count(n, false),
            (Min(n) | Above(n), Kind::Integer | Kind::Number) => {
                self.narrow_range(n, true, matches!(constraint, Above(_)))
            }
            (Max(n) | Below(n), Kind::Integer | Kind::Number) => {
                self.narrow_range(n, false, matches!(constraint, Below(_)))
            }
            (Constraint::Format(format), Kind::Text) => match self.format.replace(format) {
                Some(before) if before as u8 != format as u8 => Err(Flaw::SecondFormat),
                _ => self.format_fits(),
            },
            (_, Kind::Select) => Err(Flaw::ConstrainedSelect),
            (MinLength(_) | MaxLength(_), _) => Err(Flaw::LengthMisplaced),
            (MinItems(_) | MaxItems(_), _) => Err(Flaw::ItemsMisplaced),
            (Min(_) | Max(_) | Above(_) | Below(_), _) => Err(Flaw::RangeMisplaced),
            (Constraint::Format(_), _) => Err(Flaw::FormatMisplaced),
        }
    }

    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss)]
    const fn narrow_count(&mut self, bound: Number, lower: bool) -> Result<(), Flaw> {
        let count = match bound.whole() {
            Some(count @ 0..=0xFFFF_FFFF) => count as u32,
            Some(1..) if !lower => u32::MAX,
            _ => return Err(Flaw::BadCount),
        };
        if if lower { count < self.fewest } else { count > self.most } {
            return Err(Flaw::OutsideType);
        }
        *(if lower { &mut self.fewest } else { &mut self.most }) = count;
        if self.fewest > self.most { Err(Flaw::MinAboveMax) } else { self.format_fits() }
    }

    const fn format_fits(&self) -> Result<(), Flaw> {
        match self.format {
            Some(format) if !format.fits(self.fewest, self.most) => Err(Flaw::FormatCannotFit),
            _ => Ok(()),
        }
    }

    const fn narrow_range(&mut self, bound: Number, lower: bool, exclusive: bool) -> Result<(), Flaw> {
        let bound = match (self.kind, bound.whole()) {
            _ if !bound.float().is_finite() => return Err(Flaw::NotFinite),
            (Kind::Integer, Some(whole)) => Number::Integer(whole),
            (Kind::Integer, None) => return Err(Flaw::FractionalBound),
            _ => bound,
        };
        match self.check_range(bound) {
            Ok(()) => {}
            Err(Rule::Max) if lower && self.max_stated => return Err(Flaw::MinAboveMax),
            Err(Rule::Min) if !lower && self.min_stated => return Err(Flaw::MinAboveMax),
            Err(_) => return Err(Flaw::OutsideType),
        }
        if lower {
            (self.min, self.min_stated, self.min_exclusive) = (bound, true, exclusive);
        } else {
            (self.max, self.max_stated, self.max_exclusive) = (bound, true, exclusive);
        }
        match (self.min, self.max) {
            (Number::Integer(0), Number::Integer(0)) if self.nonzero => Err(Flaw::OutsideType),
            (min, max) if (self.min_exclusive || self.max_exclusive) && !min.below(max) => {
                Err(Flaw::MinAboveMax)
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(crate) const fn check_text(&self, text: &str) -> Result<(), Rule> {
        // A code point takes one to four bytes, which settles most lengths without counting.
        let (fewest, most) = (self.fewest as usize, self.most as usize);
        if text.len() > most || text.len() / 4 < fewest {
            let length = code_points(text.as_bytes(), fewest, most);
            if length < fewest {
                return Err(Rule::MinLength);
            } else if length > most {
                return Err(Rule::MaxLength);
            }
        }
        match self.format {
            Some(format) if !format.admits(text.as_bytes()) => Err(format.why_not(text)),
            _ => Ok(()),
        }
    }

    /// Gives an integer field's value as an integer, however it was written.
    #[inline(always)]
    pub(crate) const fn check_number(&self, mut number: Number) -> Result<Number, Rule> {
        let mut exact = true;
        if let (Kind::Integer, Number::Float(_)) = (self.kind, number) {
            let Some(whole) = number.whole() else { return Err(Rule::Type) };
            (number, exact) = (Number::Integer(whole), -EXACT < whole && whole < EXACT);
        }
        match self.check_range(number) {
            Err(rule) => Err(rule),
            Ok(()) if !exact => Err(Rule::Inexact),
            Ok(()) if self.nonzero && matches!(number, Number::Integer(0)) => Err(Rule::NonZero),
            Ok(()) => Ok(number),
        }
    }

    #[inline(always)]
    const fn check_range(&self, number: Number) -> Result<(), Rule> {
        let (low, high) = if self.single {
            (number.single() < self.min.single(), self.max.single() < number.single())
        } else {
            (number.below(self.min), self.max.below(number))
        };
        match (low, high) {
            (true, _) => Err(Rule::Min),
            (_, true) => Err(Rule::Max),
            _ if self.min_exclusive && !self.min.below(number) => Err(Rule::Min),
            _ if self.max_exclusive && !number.below(self.max) => Err(Rule::Max),
            _ => Ok(()),
        }
    }

    pub(crate) const fn check_boolean(&self, value: bool) -> Result<(), Rule> {
        match self.constant {
            Some(constant) if constant != value => Err(Rule::Const(constant)),
            _ => Ok(()),
        }
    }

    /// Whether a field can have several lines, and can keep its spaces, if it asks to.
    pub(crate) const fn check_layout(&self, multiline: bool, keep_spaces: bool) -> Result<(), Flaw> {
        match self {
            Self { kind: Kind::Text, format: None, .. } => Ok(()),
            _ if multiline => Err(Flaw::MultilineMisplaced),
            _ if keep_spaces => Err(Flaw::KeepSpacesMisplaced),
            _ => Ok(()),
        }
    }

    /// Whether a field can have this many options. Own text counts as one more.
    pub(crate) const fn check_option_count(&self, options: usize, own_text: bool) -> Result<(), Flaw> {
        match options + own_text as usize {
            _ if options > MAX_OPTIONS => Err(Flaw::TooManyOptions),
            0 => Err(Flaw::NoOptions),
            count if count < self.fewest as usize => Err(Flaw::TooFewOptions),
            _ => Ok(()),
        }
    }

    pub(crate) const fn check_picks(&self, count: usize) -> Result<(), Rule> {
        if count < self.fewest as usize {
            Err(Rule::MinItems)
        } else if count > self.most as usize {
            Err(Rule::MaxItems)
        } else {
            Ok(())
        }
    }

    /// A number as people should see it: an integer has no point, and an `f32` has fewer digits.
    pub(crate) fn shown(&self, number: Number) -> Number {
        match number {
            Number::Float(_) if self.kind == Kind::Integer => number.whole().map_or(number, Number::Integer),
            Number::Float(_) if self.single => Number::from_single(number.single()),
            _ => number,
        }
    }
}

/// `chars().count()` for const code: every byte counts that does not continue a code point. It sums in blocks,
/// which become vector code, and stops once the rest cannot take the count outside `fewest..=most`.
const fn code_points(mut bytes: &[u8], fewest: usize, most: usize) -> usize {
    let mut count = 0;
    while !bytes.is_empty() && (count < fewest || count + bytes.len() > most) {
        let (block, rest) = bytes.split_at(if bytes.len() < 192 { bytes.len() } else { 192 });
        let (mut starts, mut at) = (0u8, 0);
        while at < block.len() {
            starts += (block[at] & 0xC0 != 0x80) as u8;
            at += 1;
        }
        (count, bytes) = (count + starts as usize, rest);
    }
    count
}
