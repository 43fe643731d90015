//! The one description of a form: its checked fields, an index of their names, and its rendered schemas.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::field::{Blank, Choice, Field, Literal, OptionSource};
use super::rules::{Flaw, FormError, MAX_FIELDS};
use super::schema::{Revision, render};
use crate::index::Index;
use crate::json::Json;

#[derive(Clone)]
pub(crate) struct Descriptor {
    pub fields: Vec<Field>,
    names: Index,
    pub answer_limit: usize,
    /// The form was loaded or built in code, so no Rust type stands behind its options.
    untyped: bool,
    /// An answer may hold no other keys than the fields.
    pub closed: bool,
    pub has_own_text: bool,
    /// For 2025-06-18, and for the revisions since.
    schemas: [Rendered; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Rendered {
    schema: OnceCell<Json>,
    /// Whatever a caller has made from the schema. It is dropped when the form changes.
    pub attached: OnceCell<Arc<dyn Any + Send + Sync>>,
}

impl Descriptor {
    /// For fields that have been checked, and have their boxes for own text.
    pub(crate) fn new(fields: Vec<Field>) -> Self {
        Self::with_index(Index::new(&fields, Field::name).unwrap_or(Index::NONE), fields)
    }

    fn with_index(names: Index, fields: Vec<Field>) -> Self {
        Self {
            names,
            has_own_text: fields.iter().any(|field| field.own_text.is_some()),
            fields,
            answer_limit: 1 << 20,
            untyped: false,
            closed: false,
            schemas: Default::default(),
        }
    }

    /// For fields that the compiler has checked.
    pub(crate) fn derived(fields: &[Field]) -> Self {
        Self::new(with_boxes(fields.iter().cloned().map(Field::indexed).collect()))
    }

    pub(crate) fn checked(mut fields: Vec<Field>) -> Result<Self, FormError> {
        if fields.len() > MAX_FIELDS {
            return Err(Flaw::TooManyFields.into());
        }
        for field in &mut fields {
            field.check().map_err(|flaw| flaw.in_field(&field.name))?;
        }
        let fields = with_boxes(fields);
        let names =
            Index::new(&fields, Field::name).map_err(|field| Flaw::RepeatedField.in_field(&field.name))?;
        Ok(Self { untyped: true, ..Self::with_index(names, fields) })
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.names.find(&self.fields, Field::name, name)
    }

    /// Finds a field by its name on the wire, or else by its name in Rust.
    pub(crate) fn position_by_any_name(&self, name: &str) -> Option<usize> {
        self.position(name)
            .or_else(|| self.fields.iter().position(|field| field.ident.as_deref() == Some(name)))
    }

    pub(crate) fn suggest(&mut self, at: usize, value: Literal) -> Result<(), Flaw> {
        let (shown, own) = self.fields[at].split_suggestion(value)?;
        self.show(at, shown);
        if self.fields[at].own_text.is_some() {
            self.show(at + 1, own);
        }
        Ok(())
    }

    /// Changes what a field is filled with. A default that is no longer shown no longer stands in for a blank.
    pub(crate) fn show(&mut self, at: usize, value: Option<Literal>) {
        let field = &mut self.fields_mut()[at];
        let unchanged = match (&field.default, &value) {
            (Some(Literal::Number(a)), Some(Literal::Number(b))) => {
                let (a, b) = (field.rules.shown(*a), field.rules.shown(*b));
                !a.below(b) && !b.below(a)
            }
            (a, b) => a == b,
        };
        if field.blank == Blank::Default && !unchanged {
            field.blank = Blank::Refused;
        }
        field.default = value;
    }

    pub(crate) fn offer(&mut self, at: usize, options: Cow<'static, [Choice]>) -> Result<(), Flaw> {
        let untyped = self.untyped;
        let field = &mut self.fields_mut()[at];
        if !field.has_options() || field.source == OptionSource::Fixed && !untyped {
            return Err(Flaw::OptionsMisplaced);
        }
        (field.options, field.source) = (options, OptionSource::Live);
        field.check()?;
        if field.own_text.is_some() {
            self.fields[at + 1].blank = blank_of_box(field);
        }
        Ok(())
    }

    /// The fields, for a change that keeps their names.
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

/// MCP has no field that takes both an option and text. So the text gets a field of its own, after the options.
fn with_boxes(mut fields: Vec<Field>) -> Vec<Field> {
    for at in (0..fields.len()).rev() {
        let Some(title) = fields[at].own_text.clone() else { continue };
        let mut name = format!("{}_other", fields[at].name);
        while fields.iter().any(|field| field.name == name) {
            name.push('_');
        }
        let (blank, secret) = (blank_of_box(&fields[at]), fields[at].secret);
        fields.insert(at + 1, Field { title: Some(title), blank, secret, ..Field::text(name) });
    }
    fields
}

/// The box for own text is required where it is the only way to answer a required field.
fn blank_of_box(field: &Field) -> Blank {
    if field.blank == Blank::Refused && !field.is_shown() { Blank::Refused } else { Blank::Absent }
}
