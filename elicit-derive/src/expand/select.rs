//! An enum of unit variants: its options, and the ways between a variant and its option.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Fields;
use syn::ext::IdentExt;

use super::field_type;
use super::shape::call;
use crate::ast::{Item, Member};
use crate::spec::Key;
use crate::value::without_self;

pub(super) fn expand(item: &Item<'_>, variants: &[Member<'_, &Fields>]) -> TokenStream {
    let (owner, visibility) = (&item.input.ident, &item.input.vis);
    let offered: Vec<_> =
        variants.iter().filter(|variant| !variant.is_skipped() && variant.content.is_empty()).collect();
    let choice = |Member { ident, name, attrs, .. }: &Member<'_, &Fields>| {
        let ident = ident.unraw().to_string();
        let title = attrs.expr(Key::Title).map(|title| without_self(title, owner));
        let title = title.map_or_else(|| quote!(None), |title| quote!(Some(#title)));
        quote!(__elicit::choice(#name, #ident, __elicit::#title))
    };
    let options = offered.iter().copied().map(choice);
    let own_text = variants.iter().find_map(|variant| Some((variant, variant.own_text_type()?)));
    let with_own_text = own_text.map(|(variant, _)| {
        let (choice, title) = (choice(variant), without_self(variant.attrs.expr(Key::OwnText), owner));
        quote!(.with_own_text(const { &#choice }, #title))
    });
    // The span makes a type other than `String` an error of its own.
    let take_own_text = own_text.map(|(Member { ident, .. }, ty)| {
        let text = call("own_text", ty, quote!(__text));
        quote!(__elicit::Slot::Text(__text) => __elicit::Ok(Self::#ident(#text)),)
    });
    let shape = if offered.is_empty() {
        quote!(__elicit::Shape::BROKEN)
    } else {
        quote!(__elicit::Shape::select(const { &[#(#options),*] }) #with_own_text)
    };
    let (positions, idents) = (0..offered.len(), offered.iter().map(|variant| variant.ident));
    let take = quote! {
        match __slot {
            #(__elicit::Slot::Pick(#positions) => __elicit::Ok(Self::#idents {}),)*
            #take_own_text
            _ => __elicit::Err(__elicit::Rule::Option),
        }
    };
    let field_type = field_type(item, &shape, &take);

    // A variant that is no option gets the empty name, which no option has.
    let names = variants
        .iter()
        .map(|variant| if variant.is_skipped() || variant.holds_own_text() { "" } else { &variant.name });
    let idents = variants.iter().map(|variant| variant.ident);
    quote! {
        #field_type

        const fn __name(__variant: &#owner) -> &'static __elicit::str {
            match *__variant { #(#owner::#idents { .. } => #names,)* }
        }

        #visibility struct __Reader;

        impl __Reader {
            #visibility const fn read(self, __variant: #owner) -> __elicit::Constant {
                let __text = __name(&__variant);
                __elicit::discard(__variant);
                __elicit::Constant::Text(__text)
            }
        }

        #[automatically_derived]
        impl __elicit::Readable for #owner {
            type Reader = __Reader;
            const READER: __Reader = __Reader;
        }

        #[automatically_derived]
        impl __elicit::Textual for #owner {
            #[inline]
            fn into_text(self) -> __elicit::Cow<'static, __elicit::str> {
                __elicit::Cow::Borrowed(__name(&self))
            }
        }
    }
}
