//! The const expression that takes a field's type through its attributes. Each step is a call to the
//! runtime that carries the span of the tokens it judges, which is where its error appears.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprLit, Lit, Type};

use crate::attr::{Attr, Attrs};
use crate::spec::Key;
use crate::value::{Value, without_self};

/// These attributes change how the type and the names are judged, so they are applied first, in this order.
const FIRST: [Key; 3] = [Key::Options, Key::OwnText, Key::NotSecret];

/// `__elicit::function(arguments)`, reaching from the first token of `on` to the last.
pub(super) fn call(function: &str, on: impl ToTokens, arguments: TokenStream) -> TokenStream {
    let mut spans = on.into_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    let mut arguments = Group::new(Delimiter::Parenthesis, arguments);
    arguments.set_span(spans.last().unwrap_or(first));
    let function = Ident::new(function, first);
    quote_spanned!(first=> __elicit::#function #arguments)
}

/// The shape of a field or a newtype, but for the check of its default. `page` lets secrets pass.
pub(super) fn shape(owner: &Ident, ident: &Ident, ty: &Type, attrs: &Attrs, page: bool) -> TokenStream {
    let with = |shape, attr: &Attr| {
        let attribute = attribute(attr, owner);
        call("with", &attr.tokens, quote!(#shape, #attribute))
    };
    let ty = without_self(ty, owner);
    let mut shape = quote!(<#ty as __elicit::FieldType>::SHAPE);

    shape = FIRST.iter().filter_map(|&key| attrs.get(key)).fold(shape, with);
    shape = call("typed", ty, quote!(#shape, #page));
    if !attrs.has(Key::NotSecret) {
        let name = ident.unraw().to_string();
        shape = call("named", ident, quote!(#shape, #name, #page));
        for attr in
            attrs.list.iter().filter(|attr| matches!(attr.key, Key::Rename | Key::Title | Key::OwnText))
        {
            let name = without_self(attr.value.expr(), owner);
            shape = call("named", &attr.tokens, quote!(#shape, #name, #page));
        }
    }
    if !attrs.doc.is_empty() {
        let doc = &attrs.doc;
        shape = quote!(__elicit::with(#shape, __elicit::Attribute::Description(#doc)));
    }
    attrs
        .list
        .iter()
        .filter(|attr| !FIRST.contains(&attr.key) && !matches!(attr.key, Key::Rename | Key::Crate))
        .fold(shape, with)
}

/// The tokens to blame for a bad default: the attribute, or else the type that brought it.
pub(super) fn default_tokens(attrs: &Attrs, ty: &Type) -> TokenStream {
    attrs.get(Key::Default).map_or_else(|| ty.to_token_stream(), |attr| attr.tokens.clone())
}

fn attribute(attr: &Attr, owner: &Ident) -> TokenStream {
    let variant = Ident::new(&format!("{:?}", attr.key), Span::call_site());
    let value = match (&attr.value, attr.key) {
        (Value::None, _) | (_, Key::Check) => return quote!(__elicit::Attribute::#variant),
        (Value::Expr(text), Key::Title | Key::Description | Key::Format | Key::OwnText) => {
            without_self(text, owner)
        }
        (Value::Expr(expr), _) => constant(expr, owner),
        (Value::List(items), _) => {
            let picks = items.iter().map(|item| call("pick", item, constant(item, owner)));
            quote!(__elicit::Constant::List(const { &[#(#picks),*] }))
        }
    };
    quote!(__elicit::Attribute::#variant(#value))
}

fn constant(expr: &Expr, owner: &Ident) -> TokenStream {
    let tokens = without_self(expr, owner);
    let number = match arithmetic(expr) {
        Some(Operands::Integers) => quote!(Integer(#tokens)),
        Some(Operands::Floats) => quote!(Float(#tokens)),
        _ => match expr {
            Expr::Lit(ExprLit { lit: Lit::Bool(_), .. }) => {
                return quote!(__elicit::Constant::Boolean(#tokens));
            }
            Expr::Lit(ExprLit { lit: Lit::Str(_), .. }) => return quote!(__elicit::Constant::Text(#tokens)),
            _ => return read(&tokens),
        },
    };
    quote!(__elicit::Constant::Number(__elicit::Number::#number))
}

#[derive(PartialEq)]
enum Operands {
    Integers,
    Floats,
}

/// Arithmetic of bare literals has no type yet by which to find a reader. It is done in the widest one.
fn arithmetic(expr: &Expr) -> Option<Operands> {
    match expr {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) if int.suffix().is_empty() => Some(Operands::Integers),
        Expr::Lit(ExprLit { lit: Lit::Float(float), .. }) if float.suffix().is_empty() => {
            Some(Operands::Floats)
        }
        Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. }) => arithmetic(expr),
        Expr::Binary(binary) if matches!(binary.op, BinOp::Shl(_) | BinOp::Shr(_)) => {
            arithmetic(&binary.left)
        }
        Expr::Binary(binary) => {
            arithmetic(&binary.left).filter(|left| arithmetic(&binary.right).as_ref() == Some(left))
        }
        _ => None,
    }
}

fn read(value: &TokenStream) -> TokenStream {
    let reader = call("reader", value, value.clone());
    quote!(#reader.read(#value))
}

/// A `check` function as a closure, so that `&String` coerces to `&str` on the way in.
pub(super) fn check(path: &Expr) -> TokenStream {
    // Errors point at the path, and lints know that the closure is not the user's.
    let span = Span::call_site().located_at(path.span());
    quote_spanned!(span=> |__value| #path(__value))
}
