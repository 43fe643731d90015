//! The generated code. Expansion cannot fail: after an error it emits what it can, so that the item's
//! other mistakes are found too and its uses stay quiet.

mod form;
mod newtype;
mod select;
mod shape;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::ast::{Body, Item};
use crate::spec::Key;

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let body = match &item.body {
        _ if item.is_generic() => stub(item),
        Body::Form(fields) => form::expand(item, fields),
        Body::Select(variants) => select::expand(item, variants),
        Body::Newtype(inner) => newtype::expand(item, inner),
        Body::Unsupported => stub(item),
    };
    let runtime =
        item.attrs.expr(Key::Crate).map_or_else(|| quote!(::elicit_runtime), ToTokens::to_token_stream);
    quote! {
        const _: () = {
            use #runtime::__private as __elicit;
            #body
        };
    }
}

/// Stands in for an item that has an error, and so is never run.
fn stub(item: &Item<'_>) -> TokenStream {
    let never = quote!(::core::unreachable!());
    let mut stub = field_type(item, &quote!(__elicit::Shape::BROKEN), &never);
    stub.extend(form::entry(item, |_| never));
    stub
}

/// `take` may use `__slot` and `__field`.
fn field_type(item: &Item<'_>, shape: &TokenStream, take: &TokenStream) -> TokenStream {
    let name = &item.input.ident;
    let (parameters, arguments, bounds) = item.input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters __elicit::FieldType for #name #arguments #bounds {
            const SHAPE: __elicit::Shape = #shape;
            type Answered = Self;

            #[inline]
            fn take(__slot: &mut __elicit::Slot<'_>, __field: &__elicit::Field) -> __elicit::Result<Self, __elicit::Rule> {
                #take
            }

            #[inline]
            fn answered(&self) -> __elicit::Option<&Self> {
                __elicit::Some(self)
            }
        }
    }
}
