//! A newtype: its inner type, narrowed by its attributes.

use proc_macro2::TokenStream;
use quote::quote;

use super::field_type;
use super::shape::{call, check, default_tokens, shape};
use crate::ast::Item;
use crate::spec::Key;

pub(super) fn expand(item: &Item<'_>, inner: &syn::Field) -> TokenStream {
    let (owner, ty) = (&item.input.ident, &inner.ty);
    // A newtype may be secret. It is the form that uses it which must be a page.
    let shape = call("newtype", default_tokens(&item.attrs, ty), shape(owner, owner, ty, &item.attrs, true));
    let mut take = quote!(<#ty as __elicit::FieldType>::take(__slot, __field));
    if let Some(check) = item.attrs.expr(Key::Check).map(check) {
        take = quote!(#take.and_then(|__inner| <#ty as __elicit::FieldType>::checked(__inner, #check)));
    }
    let field_type = field_type(item, &quote!(__SHAPE), &quote!(#take.map(Self)));
    quote! {
        const __SHAPE: __elicit::Shape = #shape;
        #field_type
    }
}
