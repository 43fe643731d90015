//! The one description of a form: checked fields, their indexes, and the cached schemas.

use std::borrow::Cow;

use once_cell::sync::OnceCell;

use super::field::{Blank, Choice, Field};
use super::flaw::{Flaw, FormError, MAX_FIELDS, MAX_OPTIONS};
use super::index::Index;
use super::json::Json;
use super::literal::Literal;
use super::render;
use super::revision::Revision;
use super::rules::{Kind, Rule, Rules};
use super::secret::looks_secret;

const DEFAULT_ANSWER_LIMIT: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct Descriptor {
    pub(crate) fields: Vec<Field>,
    names: Index,
    pub(crate) answer_limit: usize,
    /// The form was loaded or built in code, so no Rust type stands behind its options.
    pub(crate) untyped: bool,
    /// An answer may hold no other keys than the fields.
    pub(crate) closed: bool,
    /// For 2025-06-18, and for the revisions since.
    schemas: [Rendered; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Rendered {
    schema: OnceCell<Json>,
    /// Whatever a caller has made from the schema. It goes when the form changes.
    pub attached: OnceCell<std::sync::Arc<dyn std::any::Any + Send + Sync>>,
}

impl Descriptor {
    /// The compiler has checked these fields.
    pub(crate) fn derived(fields: &[Field]) -> Self {
        let indexed = |field: &Field| Field {
            index: Index::new(&field.options, Choice::value).unwrap_or(Index::NONE),
            ..field.clone()
        };
        Self {
            fields: fields.iter().map(indexed).collect(),
            names: Index::new(fields, Field::name).unwrap_or(Index::NONE),
            answer_limit: DEFAULT_ANSWER_LIMIT,
            untyped: false,
            closed: false,
            schemas: Default::default(),
        }
    }

    pub(crate) fn checked(mut fields: Vec<Field>) -> Result<Self, FormError> {
        if fields.len() > MAX_FIELDS {
            return Err(Flaw::TooManyFields.into());
        }
        let names =
            Index::new(&fields, Field::name).map_err(|field| Flaw::RepeatedField.in_field(&field.name))?;
        for field in &mut fields {
            check(field).map_err(|flaw| flaw.in_field(&field.name))?;
        }
        Ok(Self { fields, names, untyped: true, ..Self::derived(&[]) })
    }

    #[inline]
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.names.find(&self.fields, Field::name, name)
    }

    pub(crate) fn suggest(&mut self, name: &str, value: Literal) -> Result<(), FormError> {
        let at = self.position(name).ok_or_else(|| Flaw::UnknownField.in_field(name))?;
        check_default(&self.fields[at], &value).map_err(|flaw| flaw.in_field(name))?;
        self.show(at, Some(value));
        Ok(())
    }

    /// Changes what a field is filled with. A default that is no longer shown no longer stands in.
    pub(crate) fn show(&mut self, at: usize, value: Option<Literal>) {
        let field = &mut self.fields[at];
        let same = match (&field.default, &value) {
            (Some(Literal::Number(a)), Some(Literal::Number(b))) => {
                let (a, b) = (field.rules.shown(*a), field.rules.shown(*b));
                !a.below(b) && !b.below(a)
            }
            (a, b) => a == b,
        };
        if field.blank == Blank::Default && !same {
            field.blank = Blank::Refused;
        }
        field.default = value;
        self.schemas = Default::default();
    }

    pub(crate) fn offer(&mut self, name: &str, options: Cow<'static, [Choice]>) -> Result<(), FormError> {
        let at = self.position(name).ok_or_else(|| Flaw::UnknownField.in_field(name))?;
        let field = &mut self.fields[at];
        if !(field.live || self.untyped && field.has_options()) {
            return Err(Flaw::OptionsMisplaced.in_field(name));
        }
        field.options = options;
        check(field).map_err(|flaw| flaw.in_field(name))?;
        self.schemas = Default::default();
        Ok(())
    }

    /// The fields, for a change that keeps their names and their options' values.
    pub(crate) fn fields_mut(&mut self) -> &mut [Field] {
        self.schemas = Default::default();
        &mut self.fields
    }

    pub(crate) fn rendered(&self, revision: Revision) -> &Rendered {
        &self.schemas[usize::from(revision > Revision::V2025_06_18)]
    }

    pub(crate) fn schema(&self, revision: Revision) -> Result<&Json, FormError> {
        self.rendered(revision).schema.get_or_try_init(|| render::schema(&self.fields, revision).map(Json))
    }
}

/// Does at run time what the derive has the compiler do, and indexes the options.
fn check(field: &mut Field) -> Result<(), Flaw> {
    if let Some(flaw) = field.flaw {
        return Err(flaw);
    }
    check_layout(&field.rules, field.multiline, field.keep_spaces)?;
    let mut names = [Some(&field.name), field.title.as_ref()].into_iter().flatten();
    if field.secret.is_none() && names.any(|name| looks_secret(name, field.kind())) {
        return Err(Flaw::SecretName);
    }
    if field.has_options() {
        check_option_count(field.options.len(), field.rules.fewest)?;
    }
    field.index = Index::new(&field.options, Choice::value).map_err(|_| Flaw::RepeatedOption)?;
    field.default.as_ref().map_or(Ok(()), |default| check_default(field, default))
}

pub(crate) const fn check_layout(rules: &Rules, multiline: bool, keep_spaces: bool) -> Result<(), Flaw> {
    match rules {
        Rules { kind: Kind::Text, format: None, .. } => Ok(()),
        _ if multiline => Err(Flaw::MultilineMisplaced),
        _ if keep_spaces => Err(Flaw::KeepSpacesMisplaced),
        _ => Ok(()),
    }
}

pub(crate) const fn check_option_count(options: usize, fewest_picks: u32) -> Result<(), Flaw> {
    match options {
        0 => Err(Flaw::NoOptions),
        _ if options > MAX_OPTIONS => Err(Flaw::TooManyOptions),
        _ if options < fewest_picks as usize => Err(Flaw::TooFewOptions),
        _ => Ok(()),
    }
}

fn check_default(field: &Field, value: &Literal) -> Result<(), Flaw> {
    value.check(&field.rules)?;
    if field.has_options() {
        Index::new(value.picks(), |pick| pick).map_err(|_| Flaw::Default(Rule::Repeated))?;
        if value.picks().iter().any(|pick| field.option(pick).is_none()) {
            return Err(Flaw::Default(Rule::Option));
        }
    }
    Ok(())
}
