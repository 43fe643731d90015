//! What a Rust type says about the field that has it.
#![expect(missing_docs, reason = "only generated code sees these")]

use super::constant::Constant;
use crate::form::field::Choice;
use crate::form::rules::{Flaw, Format, Kind, MAX_OPTIONS, Number, Rules, looks_secret};

#[derive(Clone, Copy)]
pub(super) enum Secrecy {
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
    pub(super) rules: Rules,
    pub(super) options: &'static [Choice],
    pub(super) title: Option<&'static str>,
    pub(super) description: Option<&'static str>,
    pub(super) default: Option<Constant>,
    pub(super) secrecy: Secrecy,
    pub(super) optional: bool,
    pub(super) live: bool,
    pub(super) own_text: Option<&'static str>,
    pub(super) own_variant: Option<&'static Choice>,
    pub(super) parsed: bool,
    pub(super) multiline: bool,
    pub(super) keep_spaces: bool,
    /// Only code that runs later can tell whether a value is valid.
    pub(super) uncheckable: bool,
    /// Why the type cannot be a field, though its parts can.
    pub(super) refusal: Option<&'static str>,
    /// The type's own derive failed.
    pub(super) broken: bool,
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
            own_text: None,
            own_variant: None,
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

    /// A select with a variant for own text, whose box has this title.
    #[must_use]
    pub const fn with_own_text(self, variant: &'static Choice, title: &'static str) -> Self {
        let secrecy = if looks_secret(title, Kind::Text) { Secrecy::Name } else { Secrecy::None };
        Self { secrecy, own_text: Some(title), own_variant: Some(variant), ..self }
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
    pub(super) const fn is_plain_text(&self) -> bool {
        matches!(self.rules, Rules { kind: Kind::Text, format: None, fewest: 0, most: u32::MAX, .. })
            && !self.parsed
            && !matches!(self.secrecy, Secrecy::Type)
    }
}
