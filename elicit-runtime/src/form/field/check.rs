//! Does at run time, for a field that is loaded, built or changed, what the derive has the compiler do.

use std::collections::HashSet;

use super::choice::Choice;
use super::field::{Blank, Field, OptionSource};
use super::literal::Literal;
use crate::form::rules::{Flaw, Kind, Rule, looks_secret};
use crate::index::Index;

impl Field {
    /// Also indexes the options, and drops the repeats among live ones.
    pub(crate) fn check(&mut self) -> Result<(), Flaw> {
        if let Some(flaw) = self.flaw.or(self.rules.check_layout(self.multiline, self.keep_spaces).err()) {
            return Err(flaw.beside_own_text(self.has_options() && self.own_text.is_some()));
        }
        let kind = if self.own_text.is_some() { Kind::Text } else { self.kind() };
        let names = [Some(&self.name), self.title.as_ref(), self.own_text.as_ref()];
        if self.secret.is_none() && names.into_iter().flatten().any(|name| looks_secret(name, kind)) {
            return Err(Flaw::SecretName);
        }
        if self.has_options() {
            self.check_options()?;
        } else if self.own_text.is_some() {
            return Err(Flaw::OwnTextMisplaced);
        }
        self.default.as_ref().map_or(Ok(()), |default| self.check_default(default))
    }

    fn check_options(&mut self) -> Result<(), Flaw> {
        let live = self.source == OptionSource::Live;
        let may_be_blank = matches!(self.blank, Blank::Absent | Blank::Empty);
        if !(live && may_be_blank && self.options.is_empty()) {
            self.rules.check_option_count(self.options.len(), self.own_text.is_some())?;
        }
        match Index::new(&self.options, Choice::value) {
            Ok(index) => self.index = index,
            Err(_) if live => {
                let mut seen = HashSet::new();
                self.options.to_mut().retain(|option| seen.insert(option.value.clone()));
                return self.check_options();
            }
            Err(_) => return Err(Flaw::RepeatedOption),
        }
        Ok(())
    }

    fn check_default(&self, value: &Literal) -> Result<(), Flaw> {
        match self.split_suggestion(value.clone())? {
            (_, Some(_)) => Err(Flaw::Default(Rule::Option)),
            _ => Ok(()),
        }
    }

    /// Holds a suggestion to the field's rules. Gives the part that the field shows, and the part that is own text.
    pub(crate) fn split_suggestion(
        &self,
        value: Literal,
    ) -> Result<(Option<Literal>, Option<Literal>), Flaw> {
        value.check(&self.rules)?;
        if !self.has_options() {
            return Ok((Some(value), None));
        }
        Index::new(value.picks(), |pick| pick).map_err(|_| Flaw::Default(Rule::Repeated))?;
        let (offered, other): (Vec<_>, Vec<_>) =
            value.picks().iter().cloned().partition(|pick| self.option(pick).is_some());
        match &*other {
            [] => Ok((Some(value), None)),
            [own] if self.own_text.is_some() && !own.trim().is_empty() => {
                let offered = (!offered.is_empty()).then(|| Literal::List(offered.into()));
                Ok((offered, Some(Literal::Text(own.clone()))))
            }
            _ => Err(Flaw::Default(Rule::Option)),
        }
    }
}
