//! Asking a form through the client, three attempts in all.

use super::digest::{self, Hasher};
use super::exchange::{ATTEMPTS, Run};
use super::halt::{Halt, Unsupported};
use super::state::Reply;
use crate::form::{Answer, Fault, Flaw, Form};
use crate::protocol::{Mode, Request};

impl Run {
    /// Fails where the client cannot show this form, or nobody could.
    pub(super) fn supports_form<T>(&self, form: &Form<T>) -> Result<(), Halt> {
        match form.check_schema(self.supports(Mode::Form)?) {
            Ok(()) => Ok(()),
            Err(error) if error.flaw() == Flaw::NoMultiSelect => {
                Err(Halt::Unsupported(Unsupported { mode: Mode::Form, undeclared_on: None }))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub(super) async fn form<T>(&self, key: &str, message: &str, form: &Form<T>) -> Result<T, Halt> {
        let digest = Hasher::new("elicit form v1").bytes(message).bytes(digest::of_form(form)?);
        let mut question = self.begin(key, digest.finish())?;
        loop {
            let entry = &mut question.entry;
            let shown = form.filled(&entry.filled);
            let invalid = match &entry.reply {
                Reply::Unasked | Reply::Due => None,
                Reply::Missing => Some(Fault::Missing.into()),
                Reply::Result(result) => match shown.read(result) {
                    Ok(Answer::Accepted(value)) => return Ok(value),
                    Ok(Answer::Declined) => return Err(Halt::Declined),
                    Ok(Answer::Cancelled) => return Err(Halt::Cancelled),
                    Err(invalid) => {
                        shown.keep_valid(result, &invalid, &mut entry.filled);
                        Some(invalid)
                    }
                },
            };
            let message = match invalid {
                None => message.to_owned(),
                Some(invalid) if entry.attempts >= ATTEMPTS => return Err(Halt::Invalid(invalid)),
                Some(invalid) => format!("{message}\n\nPlease correct this: {}.", form.corrections(&invalid)),
            };
            self.supports_form(form)?;
            let request = Request::form(message, form.filled(&entry.filled).erased())?;
            question.send(request, self.dialogs.0.timeout).await?;
        }
    }
}
