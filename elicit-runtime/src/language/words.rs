//! One language: our messages in it, and the host's phrases.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use fluent_syntax::ast::Entry;
use once_cell::sync::Lazy;
use unic_langid::{CharacterDirection, LanguageIdentifier};

use super::error::CatalogueError;
use crate::form::Form;

pub(super) const ENGLISH_MESSAGES: &str = include_str!("../../languages/en.ftl");

/// What stands in for a message that a language lacks.
pub(super) static ENGLISH: Lazy<Words> = Lazy::new(|| Words::shipped("en", ENGLISH_MESSAGES));

/// A language to speak in. Clones are cheap.
#[derive(Clone)]
pub(crate) struct Words {
    messages: Arc<Messages>,
    phrases: Arc<HashMap<String, String>>,
}

struct Messages {
    tag: LanguageIdentifier,
    /// The later override the earlier.
    sources: Vec<Arc<FluentResource>>,
    bundle: FluentBundle<Arc<FluentResource>>,
}

impl Messages {
    fn new(tag: LanguageIdentifier, sources: Vec<Arc<FluentResource>>) -> Arc<Self> {
        let mut bundle = FluentBundle::new_concurrent(vec![tag.clone()]);
        // The marks that keep a name from reordering its sentence would show as boxes in some terminals.
        bundle.set_use_isolating(tag.character_direction() == CharacterDirection::RTL);
        for source in &sources {
            bundle.add_resource_overriding(Arc::clone(source));
        }
        Arc::new(Self { tag, sources, bundle })
    }
}

fn parse(messages: String) -> Result<FluentResource, CatalogueError> {
    FluentResource::try_new(messages).map_err(|(parsed, errors)| {
        let (at, cause) = errors.first().map_or_default(|error| (error.pos.start, error.to_string()));
        let line = parsed.source().bytes().take(at).filter(|byte| *byte == b'\n').count() + 1;
        CatalogueError::Syntax { line, cause }
    })
}

/// Putting a language together.
impl Words {
    pub(super) fn new(tag: LanguageIdentifier, parent: Option<&Self>) -> Self {
        let sources = parent.map_or_default(|parent| parent.messages.sources.clone());
        let phrases = parent.map_or_default(|parent| Arc::clone(&parent.phrases));
        Self { messages: Messages::new(tag, sources), phrases }
    }

    /// A test holds these to the checks of [`with_messages`](Self::with_messages).
    pub(super) fn shipped(tag: &str, messages: &str) -> Self {
        let source = FluentResource::try_new(messages.to_owned()).unwrap_or_else(|(source, _)| source);
        let messages = Messages::new(tag.parse().unwrap_or_default(), vec![Arc::new(source)]);
        Self { messages, phrases: Arc::default() }
    }

    pub(super) fn with_messages(&self, messages: &str) -> Result<Self, CatalogueError> {
        // Fluent's parser can panic on a mistake beside a letter of several bytes. A copy in ASCII has the same mistakes.
        parse(messages.replace(|letter: char| !letter.is_ascii(), "?"))?;
        let source = parse(messages.to_owned())?;
        let sources = self.messages.sources.iter().cloned().chain([Arc::new(source)]).collect();
        let words = Self { messages: Messages::new(self.tag().clone(), sources), ..self.clone() };
        for name in words.names() {
            if !ENGLISH.has(name) {
                return Err(CatalogueError::UnknownMessage(name.to_owned()));
            }
            if let Some(cause) = words.unresolved(name).difference(&ENGLISH.unresolved(name)).next() {
                return Err(CatalogueError::BadMessage { name: name.to_owned(), cause: cause.clone() });
            }
        }
        Ok(words)
    }

    pub(super) fn add_phrases(&mut self, phrases: impl Iterator<Item = (String, String)>) {
        Arc::make_mut(&mut self.phrases).extend(phrases);
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let entries = self.messages.sources.iter().flat_map(|source| source.entries());
        entries.filter_map(
            |entry| if let Entry::Message(message) = entry { Some(message.id.name) } else { None },
        )
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.format(name, None).is_some()
    }

    /// What a message lacks when it is given no variables.
    pub(super) fn unresolved(&self, name: &str) -> BTreeSet<String> {
        self.format(name, None).iter().flat_map(|(_, errors)| errors).map(ToString::to_string).collect()
    }

    fn format(&self, name: &str, variables: Option<&FluentArgs<'_>>) -> Option<(String, Vec<FluentError>)> {
        let (bundle, mut errors) = (&self.messages.bundle, Vec::new());
        let text = bundle.format_pattern(bundle.get_message(name)?.value()?, variables, &mut errors);
        Some((text.into_owned(), errors))
    }
}

/// Speaking it.
impl Words {
    pub(crate) fn tag(&self) -> &LanguageIdentifier {
        &self.messages.tag
    }

    /// As HTML's `dir` has it.
    #[cfg(feature = "pages")]
    pub(crate) fn direction(&self) -> &'static str {
        if self.tag().character_direction() == CharacterDirection::RTL { "rtl" } else { "ltr" }
    }

    pub(crate) fn say(&self, name: &str) -> String {
        self.fill(name, [])
    }

    /// A message with one variable.
    pub(crate) fn with<'a>(
        &self,
        name: &str,
        variable: &'a str,
        value: impl Into<FluentValue<'a>>,
    ) -> String {
        self.fill(name, [(variable, value.into())])
    }

    pub(crate) fn fill<'a>(
        &self,
        name: &str,
        variables: impl IntoIterator<Item = (&'a str, FluentValue<'a>)>,
    ) -> String {
        let variables = variables.into_iter().collect();
        let said =
            |words: &Self| words.format(name, Some(&variables)).filter(|(_, errors)| errors.is_empty());
        let text = said(self).or_else(|| said(&ENGLISH));
        debug_assert!(text.is_some(), "no message `{name}` takes these variables");
        text.map_or_else(|| name.to_owned(), |(text, _)| text)
    }

    /// A text of the host's, translated if the host has done so.
    pub(crate) fn phrase<'a>(&'a self, text: &'a str) -> &'a str {
        self.phrases.get(text).map_or(text, String::as_str)
    }

    /// The form with its titles and descriptions as the host has translated them.
    pub(crate) fn translate<'a>(&self, form: &'a Form<()>) -> Cow<'a, Form<()>> {
        if self.phrases.is_empty() {
            return Cow::Borrowed(form);
        }
        Cow::Owned(form.reworded(|text| self.phrases.get(text).map(String::as_str)))
    }

    /// A number with all its digits, which Fluent's floats would not keep.
    pub(crate) fn number(&self, number: impl std::fmt::Display) -> String {
        number.to_string().replace('.', &self.say("decimal-mark"))
    }
}
