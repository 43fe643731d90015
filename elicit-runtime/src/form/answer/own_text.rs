//! Joins what was picked in a field with what was written in its box for own text.

use std::mem;

use super::slot::{Picks, Slot, pick};
use crate::form::field::{Field, Literal};
use crate::form::rules::{Kind, Rule};

/// Moves the text in `written` into `picked`, and leaves [`Slot::Missing`] behind. Text that is not used
/// leaves [`Slot::Blank`].
pub(crate) fn join<'a>([field, text_box]: [&Field; 2], picked: &mut Slot<'a>, written: &mut Slot<'a>) {
    if !field.is_shown() {
        // The field is not in the schema, so its key is ignored like any unknown one.
        *picked = Slot::Missing;
    }
    let text = match mem::replace(written, Slot::Blank) {
        Slot::Text(text) if !text.trim().is_empty() => Some(text),
        failed @ Slot::Failed(_) => {
            *written = failed;
            return picked.fail(Rule::Required);
        }
        _ => None,
    };
    let is_suggested =
        |field: &Field, text: &str| matches!(&field.default, Some(Literal::Text(shown)) if shown == text);
    match (text, &mut *picked) {
        (_, Slot::Failed(_)) | (None, Slot::Missing | Slot::Blank | Slot::Pick(_)) => {}
        // A client may not let a pick be undone, so text wins, unless only the pick is the person's own doing.
        (Some(text), Slot::Pick(at))
            if is_suggested(text_box, &text) && !is_suggested(field, field.options[*at].value()) => {}
        (Some(text), _) if field.kind() == Kind::Select => {
            *picked = field.option(&text).map_or(Slot::Text(text), Slot::Pick);
            *written = Slot::Missing;
        }
        (text, _) => {
            let mut picks = if let Slot::Picks(picks) = picked { mem::take(picks) } else { Picks::new() };
            let option = text.as_deref().and_then(|text| pick(field, text));
            picks.extend(option.filter(|option| !picks.contains(option)));
            let text = text.filter(|_| option.is_none());
            *picked = match (field.rules.check_picks(picks.len() + usize::from(text.is_some())), text) {
                (Err(rule), _) => Slot::Failed(rule),
                (Ok(()), Some(text)) => Slot::PicksAndOwnText((picks, text.into_owned()).into()),
                (Ok(()), None) => Slot::Picks(picks),
            };
        }
    }
}
