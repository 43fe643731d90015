//! What stands after the `=` of an attribute.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, LitStr, Token, token};

pub(crate) enum Value {
    /// The attribute is a bare word.
    None,
    Expr(Box<Expr>),
    List(Vec<Expr>),
}

impl Parse for Value {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.parse::<Option<Token![=]>>()?.is_none() {
            return Ok(Self::None);
        }
        if input.peek(Token![&]) && input.peek2(token::Bracket) {
            input.parse::<Token![&]>()?;
        }
        if !input.peek(token::Bracket) {
            return Ok(Self::Expr(Box::new(bare(input.parse()?))));
        }
        let items;
        syn::bracketed!(items in input);
        Ok(Self::List(
            Punctuated::<Expr, Token![,]>::parse_terminated(&items)?.into_iter().map(bare).collect(),
        ))
    }
}

impl Value {
    pub(crate) fn expr(&self) -> Option<&Expr> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }

    pub(crate) fn string(&self) -> Option<&LitStr> {
        string(self.expr()?)
    }
}

pub(crate) fn string(expr: &Expr) -> Option<&LitStr> {
    match expr {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(string), .. }) => Some(string),
        Expr::Group(group) => string(&group.expr),
        _ => None,
    }
}

/// Without parentheses, and without the invisible ones that `macro_rules!` puts around its arguments.
fn bare(expr: Expr) -> Expr {
    match expr {
        Expr::Group(group) => bare(*group.expr),
        Expr::Paren(paren) => bare(*paren.expr),
        expr => expr,
    }
}

/// Spells `Self` out, since generated constants stand outside any `impl`.
pub(crate) fn without_self(tokens: impl ToTokens, name: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            let mut name = name.clone();
            name.set_span(ident.span());
            name.into()
        }
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), without_self(group.stream(), name));
            replaced.set_span(group.span());
            replaced.into()
        }
        token => token,
    };
    tokens.into_token_stream().into_iter().map(replace).collect()
}
