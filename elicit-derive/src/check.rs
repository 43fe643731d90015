//! The mistakes that show in the item's spelling alone.

use std::collections::HashSet;

use quote::ToTokens;
use syn::{Data, Fields};

use crate::ast::{Body, Item, Member};
use crate::errors::Errors;
use crate::spec::Key;

pub(crate) fn check(item: &Item<'_>, errors: &mut Errors) {
    not_generic(item, errors);
    match &item.body {
        Body::Form(fields) => {
            not_empty(
                item,
                fields,
                "a form needs a field to ask for; add one, or use `ask.confirm` for yes or no",
                errors,
            );
            distinct_names(fields, "field", errors);
            skip_stands_alone(fields, errors);
        }
        Body::Select(variants) => {
            not_empty(item, variants, "there is nothing to choose from; add a variant", errors);
            distinct_names(variants, "option", errors);
            skip_stands_alone(variants, errors);
            no_data(variants, errors);
            one_variant_of_own_text(variants, errors);
        }
        Body::Newtype(_) => {}
        Body::Unsupported => match &item.input.data {
            Data::Struct(data) => {
                errors.on(&data.fields, "a form's fields need names; write `struct Name { field: Type }`")
            }
            _ => errors.on(&item.input.ident, "a union cannot be a form; use a struct with named fields"),
        },
    }
}

fn not_generic(item: &Item<'_>, errors: &mut Errors) {
    if item.is_generic() {
        errors.on(
            &item.input.generics,
            "a form is checked where it is declared, so it cannot be generic; use concrete, owned types",
        );
    }
}

fn not_empty<T>(item: &Item<'_>, members: &[Member<'_, T>], message: &str, errors: &mut Errors) {
    if members
        .iter()
        .all(|member| member.is_skipped() || member.holds_own_text() && matches!(item.body, Body::Select(_)))
    {
        errors.on(&item.input.ident, message);
    }
}

fn distinct_names<T>(members: &[Member<'_, T>], noun: &str, errors: &mut Errors) {
    let mut names = HashSet::new();
    for member in members.iter().filter(|member| !member.is_skipped() && !names.insert(&member.name)) {
        let tokens = member
            .attrs
            .get(Key::Rename)
            .map_or_else(|| member.ident.to_token_stream(), |rename| rename.tokens.clone());
        errors.on(
            tokens,
            format!(
                "another {noun} is already named {:?}; give one of them another name with `rename`",
                member.name
            ),
        );
    }
}

fn skip_stands_alone<T>(members: &[Member<'_, T>], errors: &mut Errors) {
    let attrs = members.iter().filter(|member| member.is_skipped()).flat_map(|member| &member.attrs.list);
    for attr in attrs.filter(|attr| attr.key != Key::Skip) {
        errors.on(&attr.tokens, format!("`{}` has no effect beside `skip`; remove one of them", attr.name));
    }
}

fn no_data(variants: &[Member<'_, &Fields>], errors: &mut Errors) {
    for variant in variants
        .iter()
        .filter(|variant| !variant.is_skipped() && !variant.holds_own_text() && !variant.content.is_empty())
    {
        let advice = match variant.content {
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                "for a `String` that the person writes, mark the variant `#[elicit(own_text = \"Something else\")]`; \
                ask for other data in a field of its own"
            }
            _ => "make this a unit variant, and ask for the data in a field of its own",
        };
        errors.on(variant.content, format!("an option holds no data; {advice}"));
    }
}

fn one_variant_of_own_text(variants: &[Member<'_, &Fields>], errors: &mut Errors) {
    let marked = variants.iter().filter_map(|variant| Some((variant, variant.attrs.get(Key::OwnText)?)));
    for (earlier, (variant, own_text)) in marked.enumerate() {
        if earlier > 0 {
            errors.on(&own_text.tokens, "only one variant can hold own text; remove this one");
        } else if variant.own_text_type().is_none() {
            errors.on(variant.ident, "this variant must hold the text; write it like `Other(String)`");
        }
        for attr in variant.attrs.list.iter().filter(|attr| matches!(attr.key, Key::Title | Key::Rename)) {
            errors.on(&attr.tokens, format!("`{}` has no effect beside `own_text`; remove it", attr.name));
        }
    }
}
