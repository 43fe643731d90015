//! What a Rust type says about the field that has it.
#![expect(missing_docs, reason = "only generated code sees these")]

use crate::form::declare::Constant;
use crate::form::field::Choice;
use crate::form::flaw::{Flaw, MAX_OPTIONS};
use crate::form::format::Format;
use crate::form::number::Number;
use crate::form::rules::{Kind, Rules};

#[derive(Clone, Copy)]
pub enum Secrecy {
    None,
    /// A name looks secret, which `not_secret` overrides.
    Name,
    /// The type is secret, which nothing overrides.
    Type,
}

/// A field before it has a name. It is `Copy`, as const code cannot drop.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Shape {
    pub(in crate::form) rules: Rules,
    pub(in crate::form) options: &'static [Choice],
    pub(in crate::form) title: Option<&'static str>,
    pub(in crate::form) description: Option<&'static str>,
    pub(in crate::form) default: Option<Constant>,
    pub(in crate::form) secrecy: Secrecy,
    pub(in crate::form) optional: bool,
    pub(in crate::form) live: bool,
    pub(in crate::form) parsed: bool,
    pub(in crate::form) multiline: bool,
    pub(in crate::form) keep_spaces: bool,
    /// Only code that runs later can tell whether a value is valid.
    pub(in crate::form) uncheckable: bool,
    /// Why the type cannot be a field, though its parts can.
    pub(in crate::form) refusal: Option<&'static str>,
    /// The type's own derive failed.
    pub(in crate::form) broken: bool,
}

impl Shape {
    pub const BROKEN: Self = Self { broken: true, ..Self::of(Kind::Text) };

    pub(super) const fn of(kind: Kind) -> Self {
        Self {
            rules: Rules::of(kind),
            options: &[],
            title: None,
            description: None,
            default: None,
            secrecy: Secrecy::None,
            optional: false,
            live: false,
            parsed: false,
            multiline: false,
            keep_spaces: false,
            uncheckable: false,
            refusal: None,
            broken: false,
        }
    }

    pub const fn select(options: &'static [Choice]) -> Self {
        let refusal = if options.len() > MAX_OPTIONS { Some(Flaw::TooManyOptions.message()) } else { None };
        Self { options, refusal, ..Self::of(Kind::Select) }
    }

    pub(super) const fn integer(min: i128, max: i128, nonzero: bool) -> Self {
        let rules = Rules {
            min: Number::Integer(min),
            max: Number::Integer(max),
            nonzero,
            ..Rules::of(Kind::Integer)
        };
        Self { rules, ..Self::of(Kind::Integer) }
    }

    /// Text that another type parses.
    pub(super) const fn parsed(format: Option<Format>) -> Self {
        Self {
            rules: Rules { format, ..Rules::of(Kind::Text) },
            parsed: true,
            uncheckable: true,
            ..Self::of(Kind::Text)
        }
    }

    pub(super) const fn secret(self) -> Self {
        Self { secrecy: Secrecy::Type, ..self }
    }

    pub(super) const fn optional(self) -> Self {
        const TWICE: &str =
            "a field is answered or blank, so `Option<Option<_>>` has one `Option` too many; remove it";
        Self { optional: true, refusal: if self.optional { Some(TWICE) } else { self.refusal }, ..self }
    }

    /// A collection of this type.
    pub(super) const fn many(self) -> Self {
        const UNLISTABLE: &str =
            "only options can be listed; list a derived enum, or `String` with `#[elicit(options)]`";
        let listable = !self.optional && (matches!(self.rules.kind, Kind::Select) || self.is_plain_text());
        let refusal =
            if listable || matches!(self.secrecy, Secrecy::Type) { self.refusal } else { Some(UNLISTABLE) };
        Self { rules: Rules::of(Kind::MultiSelect), default: None, refusal, ..self }
    }

    /// Whether any option offered at run time would be a valid value.
    pub(in crate::form) const fn is_plain_text(&self) -> bool {
        matches!(self.rules, Rules { kind: Kind::Text, format: None, fewest: 0, most: u32::MAX, .. })
            && !self.parsed
            && !matches!(self.secrecy, Secrecy::Type)
    }
}
