//! [`Catalogue`]: the languages on offer, and the choice among them.

use std::cmp::Reverse;
use std::fmt;

use once_cell::sync::Lazy;
use unic_langid::LanguageIdentifier;

use super::error::CatalogueError;
use super::words::{ENGLISH, ENGLISH_MESSAGES, Words};

const TRANSLATIONS: [(&str, &str); 5] = [
    ("de", include_str!("../../languages/de.ftl")),
    ("es", include_str!("../../languages/es.ftl")),
    ("fr", include_str!("../../languages/fr.ftl")),
    ("ja", include_str!("../../languages/ja.ftl")),
    ("zh", include_str!("../../languages/zh.ftl")),
];

/// The languages that a server speaks. The default has English, German, Spanish, French, Japanese and Chinese.
#[derive(Clone)]
#[must_use]
pub struct Catalogue(Vec<Words>);

impl Default for Catalogue {
    fn default() -> Self {
        Self::shipped().clone()
    }
}

impl Catalogue {
    /// Every message in English, as Fluent text: the starting point of a translation.
    pub const ENGLISH: &str = ENGLISH_MESSAGES;

    pub(crate) fn shipped() -> &'static Self {
        static SHIPPED: Lazy<Catalogue> = Lazy::new(|| {
            let translations = TRANSLATIONS.iter().map(|(tag, messages)| Words::shipped(tag, messages));
            Catalogue([ENGLISH.clone()].into_iter().chain(translations).collect())
        });
        &SHIPPED
    }

    /// Adds a language, or replaces some of a language's messages. `messages` is Fluent text.
    ///
    /// A regional variant starts from what its language has so far, as `de-CH` does from `de`. What is still missing is said in English.
    pub fn messages(mut self, language: &str, messages: &str) -> Result<Self, CatalogueError> {
        let tag = tag(language)?;
        if let Some(words) = self.0.iter_mut().find(|words| *words.tag() == tag) {
            *words = words.with_messages(messages)?;
        } else {
            let parent = self.0.iter().find(|words| words.tag().language == tag.language);
            self.0.push(Words::new(tag, parent).with_messages(messages)?);
        }
        Ok(self)
    }

    /// Translates texts of your own: actions, titles, descriptions, labels and the messages of checks.
    ///
    /// Each pair is a whole text as your program has it, and its translation. An approval's values are never translated.
    pub fn phrases(
        mut self,
        language: &str,
        phrases: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Self, CatalogueError> {
        let at = self.position(language)?;
        let phrases = phrases.into_iter().map(|(text, translation)| (text.into(), translation.into()));
        self.0[at].add_phrases(phrases);
        Ok(self)
    }

    /// Keeps only these languages. The first is for people who read none of them, which is otherwise English.
    pub fn only<'a>(self, languages: impl IntoIterator<Item = &'a str>) -> Result<Self, CatalogueError> {
        let kept = languages.into_iter().map(|language| Ok(self.0[self.position(language)?].clone()));
        kept.collect::<Result<_, _>>().map(Self)
    }

    /// The tags of the languages.
    pub fn languages(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|words| words.tag().to_string())
    }

    /// The names of the messages that a language lacks, for a test of your translation.
    pub fn missing(&self, language: &str) -> Result<Vec<&'static str>, CatalogueError> {
        let words = &self.0[self.position(language)?];
        Ok(ENGLISH.names().filter(|name| !words.has(name)).collect())
    }

    /// The best language for a tag, or for a list of them as in `Accept-Language`.
    pub(crate) fn find(&self, wanted: &str) -> Option<&Words> {
        let weighted = wanted.split(',').filter_map(|entry| {
            let (tag, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
            let weight: f32 = weight.split_once('=')?.1.trim().parse().ok()?;
            (weight > 0.0).then_some((tag.trim().parse::<LanguageIdentifier>().ok()?, weight))
        });
        let mut wanted: Vec<_> = weighted.collect();
        wanted.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        wanted.iter().find_map(|(tag, _)| self.closest(tag))
    }

    /// Among the variants of a language, the script counts first, also where it is only implied, and then the region.
    fn closest(&self, wanted: &LanguageIdentifier) -> Option<&Words> {
        let script = |tag: &LanguageIdentifier| {
            let mut likely = tag.clone();
            likely.maximize();
            likely.script
        };
        self.0.iter().filter(|words| words.tag().language == wanted.language).min_by_key(|words| {
            let tag = words.tag();
            Reverse((
                tag == wanted,
                script(tag) == script(wanted),
                tag.region == wanted.region,
                tag.region.is_none(),
            ))
        })
    }

    /// The best language, or else the first.
    pub(crate) fn choose(&self, wanted: Option<&str>) -> &Words {
        wanted.and_then(|wanted| self.find(wanted)).or(self.0.first()).unwrap_or_else(|| &ENGLISH)
    }

    fn position(&self, language: &str) -> Result<usize, CatalogueError> {
        let tag = tag(language)?;
        let position = self.0.iter().position(|words| *words.tag() == tag);
        position.ok_or_else(|| CatalogueError::UnknownLanguage(language.to_owned()))
    }
}

fn tag(language: &str) -> Result<LanguageIdentifier, CatalogueError> {
    language.parse().map_err(|_| CatalogueError::BadTag(language.to_owned()))
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Catalogue").field(&self.languages().collect::<Vec<_>>()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_language_passes_the_checks_of_a_hosts_and_uses_the_variables_of_the_english() {
        let variables = |messages: &str| {
            let names = messages.split('$').skip(1).map(|rest| rest.split(' ').next().unwrap().to_owned());
            names.collect::<std::collections::BTreeSet<_>>()
        };
        for (tag, messages) in TRANSLATIONS.into_iter().chain([("en", Catalogue::ENGLISH)]) {
            let alone = Catalogue(Vec::new()).messages(tag, messages).unwrap();
            assert_eq!(alone.missing(tag).unwrap(), [""; 0], "{tag}");
            assert_eq!(variables(messages), variables(Catalogue::ENGLISH), "{tag}");
            for name in ENGLISH.names() {
                assert_eq!(alone.0[0].unresolved(name), ENGLISH.unresolved(name), "{tag}: {name}");
            }
        }
    }
}
