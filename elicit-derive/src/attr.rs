//! Parses the `#[elicit(..)]` attributes and the doc comment of one item.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Meta, Token};

use crate::doc;
use crate::errors::Errors;
use crate::spec::{Key, Place, admit, converter};
use crate::value::{self, Value};

pub(crate) struct Attr {
    pub key: Key,
    pub name: &'static str,
    pub value: Value,
    /// The key and the value, to underline.
    pub tokens: TokenStream,
}

/// The attributes of one item that are well formed and in their place, each once.
#[derive(Default)]
pub(crate) struct Attrs {
    pub list: Vec<Attr>,
    pub doc: String,
}

impl Attrs {
    pub(crate) fn parse<'a>(
        attributes: impl IntoIterator<Item = &'a syn::Attribute>,
        place: Place,
        errors: &mut Errors,
    ) -> Self {
        let mut attrs = Self::default();
        let mut doc = String::new();
        for attribute in attributes {
            match &attribute.meta {
                Meta::NameValue(meta) if meta.path.is_ident("doc") => {
                    doc.extend(value::string(&meta.value).map(|text| doc::lines(&text.value())));
                }
                Meta::List(list) if list.path.is_ident("elicit") => {
                    let parsed = (|input: ParseStream<'_>| attrs.parse_list(input, place, errors))
                        .parse2(list.tokens.clone());
                    errors.keep(parsed);
                }
                meta if meta.path().is_ident("elicit") => {
                    errors.on(meta, "write attributes in parentheses: `#[elicit(title = \"..\")]`")
                }
                _ => {}
            }
        }
        Self { doc: doc::prose(&doc), ..attrs }
    }

    fn parse_list(&mut self, input: ParseStream<'_>, place: Place, errors: &mut Errors) -> syn::Result<()> {
        while !input.is_empty() {
            let mut cursor = input.cursor();
            let key = Ident::parse_any(input)
                .map_err(|error| syn::Error::new(error.span(), "expected an attribute's name"))?;
            // `length(min = 1)` and the like get the error for their key.
            let called = input.peek(syn::token::Paren) && input.parse::<TokenTree>().is_ok();
            let value = input.parse()?;
            let mut tokens = TokenStream::new();
            while let Some((token, next)) = cursor.token_tree().filter(|_| cursor < input.cursor()) {
                tokens.extend([token]);
                cursor = next;
            }
            match admit(&key.to_string(), (!called).then_some(&value), place) {
                Ok(spec) if self.has(spec.key) => {
                    errors.on(tokens, format!("`{key}` is given twice; remove one"))
                }
                Ok(spec) => self.list.push(Attr { key: spec.key, name: spec.name, value, tokens }),
                Err(message) => errors.on(tokens, message),
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    pub(crate) fn get(&self, key: Key) -> Option<&Attr> {
        self.list.iter().find(|attr| attr.key == key)
    }

    pub(crate) fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    pub(crate) fn expr(&self, key: Key) -> Option<&Expr> {
        self.get(key)?.value.expr()
    }

    fn string(&self, key: Key) -> Option<String> {
        Some(self.get(key)?.value.string()?.value())
    }

    /// The name on the wire of the field or variant that has these attributes.
    pub(crate) fn wire_name(&self, ident: &Ident, container: &Self) -> String {
        let name = ident.unraw().to_string();
        let converted = || Some(converter(&container.string(Key::RenameAll)?)?(&name));
        self.string(Key::Rename).or_else(converted).unwrap_or(name)
    }
}
