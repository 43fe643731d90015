//! The attribute that runs a test of dialogs suspended and restarted.

use proc_macro::TokenStream;
use quote::quote;
use syn::{ItemFn, parse_macro_input};

/// Stands in for `#[tokio::test]`, and takes the same arguments. It makes the tests `NAME::suspended` and
/// `NAME::restarted`, which tell the helpers in `crate::server` how to set their dialogs up.
#[proc_macro_attribute]
pub fn both_ways(arguments: TokenStream, test: TokenStream) -> TokenStream {
    let test = parse_macro_input!(test as ItemFn);
    let arguments = parse_macro_input!(arguments with syn::punctuated::Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated);
    let name = &test.sig.ident;
    let tests = quote! {
        #test

        mod #name {
            #[tokio::test(#arguments)]
            async fn suspended() {
                crate::server::IS_RESTARTED.set(false);
                super::#name().await
            }

            #[tokio::test(#arguments)]
            async fn restarted() {
                crate::server::IS_RESTARTED.set(true);
                super::#name().await
            }
        }
    };
    tests.into()
}
