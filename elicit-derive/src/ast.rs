//! The item under the derive, as a form, a select or a newtype.

use proc_macro2::Ident;
use syn::{Data, DeriveInput, Fields, Type};

use crate::attr::Attrs;
use crate::errors::Errors;
use crate::spec::{Key, Place};

pub(crate) struct Item<'a> {
    pub input: &'a DeriveInput,
    pub attrs: Attrs,
    pub body: Body<'a>,
}

pub(crate) enum Body<'a> {
    Form(Vec<Member<'a, &'a Type>>),
    Select(Vec<Member<'a, &'a Fields>>),
    Newtype(&'a syn::Field),
    /// A tuple struct or a union.
    Unsupported,
}

/// A field with its type, or a variant with its data.
pub(crate) struct Member<'a, T> {
    pub ident: &'a Ident,
    pub name: String,
    pub attrs: Attrs,
    pub content: T,
}

impl<'a, T> Member<'a, T> {
    fn new(ident: &'a Ident, attrs: Attrs, container: &Attrs, content: T) -> Self {
        Self { ident, name: attrs.wire_name(ident, container), attrs, content }
    }

    pub(crate) fn holds_own_text(&self) -> bool {
        self.attrs.has(Key::OwnText)
    }

    pub(crate) fn is_skipped(&self) -> bool {
        self.attrs.has(Key::Skip)
    }
}

impl Member<'_, &Fields> {
    /// The one unnamed field of a variant that is marked `own_text`.
    pub(crate) fn own_text_type(&self) -> Option<&Type> {
        match self.content {
            Fields::Unnamed(fields) if self.holds_own_text() && fields.unnamed.len() == 1 => {
                Some(&fields.unnamed[0].ty)
            }
            _ => None,
        }
    }
}

impl<'a> Item<'a> {
    pub(crate) fn parse(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let (attrs, body) = match &input.data {
            Data::Struct(syn::DataStruct { fields: Fields::Unnamed(fields), .. })
                if fields.unnamed.len() == 1 =>
            {
                // A newtype's attributes mean the same on the struct and on its field.
                let inner = &fields.unnamed[0];
                (
                    Attrs::parse(input.attrs.iter().chain(&inner.attrs), Place::Newtype, errors),
                    Body::Newtype(inner),
                )
            }
            Data::Struct(syn::DataStruct { fields: Fields::Unnamed(_), .. }) | Data::Union(_) => {
                (Attrs::parse(&input.attrs, Place::Struct, errors), Body::Unsupported)
            }
            Data::Struct(data) => {
                let attrs = Attrs::parse(&input.attrs, Place::Struct, errors);
                let fields = data.fields.iter().filter_map(|field| {
                    Some(Member::new(
                        field.ident.as_ref()?,
                        Attrs::parse(&field.attrs, Place::Field, errors),
                        &attrs,
                        &field.ty,
                    ))
                });
                let body = Body::Form(fields.collect());
                (attrs, body)
            }
            Data::Enum(data) => {
                let attrs = Attrs::parse(&input.attrs, Place::Enum, errors);
                let variants = data.variants.iter().map(|variant| {
                    Member::new(
                        &variant.ident,
                        Attrs::parse(&variant.attrs, Place::Variant, errors),
                        &attrs,
                        &variant.fields,
                    )
                });
                let body = Body::Select(variants.collect());
                (attrs, body)
            }
        };
        Self { input, attrs, body }
    }

    pub(crate) fn is_generic(&self) -> bool {
        !self.input.generics.params.is_empty()
    }
}
