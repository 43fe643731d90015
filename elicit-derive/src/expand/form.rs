//! A struct with named fields: one constant for each field, and the lines that fill the struct.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Type;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::shape::{call, check, default_tokens, shape};
use crate::ast::{Item, Member};
use crate::spec::Key;

pub(super) fn expand(item: &Item<'_>, fields: &[Member<'_, &Type>]) -> TokenStream {
    let owner = &item.input.ident;
    let (skipped, asked): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.is_skipped());
    let constants: Vec<_> = (0..asked.len()).map(|at| format_ident!("__FIELD_{at}")).collect();
    let values: Vec<_> = (0..asked.len()).map(|at| format_ident!("__value_{at}")).collect();
    let idents = asked.iter().map(|field| field.ident);

    let declarations = asked.iter().map(|Member { ident, name, attrs, content: ty }| {
        let shape = shape(owner, ident, ty, attrs, is_page(item));
        let ident = ident.unraw().to_string();
        call("field", default_tokens(attrs, ty), quote!(#shape, #name, #ident))
    });
    // `take` has the bound that the constant has, on the same tokens, so a bad type is reported once.
    let takes =
        asked.iter().map(|Member { attrs, content: ty, .. }| match attrs.expr(Key::Check).map(check) {
            Some(check) => quote!(<#ty as __elicit::FieldType>::take_checked(__slots, #check)),
            None => quote!(<#ty as __elicit::FieldType>::take_next(__slots)),
        });
    let defaults = skipped.iter().map(|Member { ident, content: ty, .. }| {
        quote_spanned!(ty.span()=> #ident: ::core::default::Default::default())
    });
    let value = quote!(Self { #(#idents: #values,)* #(#defaults,)* });
    let value = match item.attrs.expr(Key::Check).map(check) {
        Some(check) => quote!(__slots.check_whole(#value, #check)),
        None => quote!(__elicit::Ok(#value)),
    };
    let entry = entry(item, |method| {
        quote! {
            static __CACHE: __elicit::Cache = __elicit::Cache::new();
            __CACHE.#method()
        }
    });

    quote! {
        #(const #constants: __elicit::Field = #declarations;)*

        #[automatically_derived]
        impl __elicit::Derived for #owner {
            fn fields<__Late>() -> &'static [__elicit::Field] {
                const { &[#(#constants),*] }
            }

            fn build(__slots: &mut __elicit::Slots<'_, '_>) -> __elicit::Result<Self, __elicit::Invalid> {
                match (#(#takes,)*) {
                    (#(__elicit::Some(#values),)*) => #value,
                    // Bound as a whole, the values are dropped by far less code than one by one.
                    __taken => __elicit::Err(__slots.invalid()),
                }
            }
        }

        #entry
    }
}

fn is_page(item: &Item<'_>) -> bool {
    item.attrs.has(Key::Page)
}

/// Implements the public trait. `body` is given the name of its method.
pub(super) fn entry(item: &Item<'_>, body: impl FnOnce(&TokenStream) -> TokenStream) -> TokenStream {
    let (name, method, form) = if is_page(item) {
        (quote!(ElicitPage), quote!(page), quote!(PageForm))
    } else {
        (quote!(Elicit), quote!(form), quote!(Form))
    };
    let (parameters, arguments, bounds) = item.input.generics.split_for_impl();
    let (owner, body) = (&item.input.ident, body(&method));
    quote! {
        #[automatically_derived]
        impl #parameters __elicit::#name for #owner #arguments #bounds {
            fn #method() -> __elicit::#form<Self> {
                #body
            }
        }
    }
}
