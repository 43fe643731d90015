//! [`Ask`], with which a handler puts its questions.

use std::fmt;
use std::sync::Arc;

use once_cell::sync::Lazy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::exchange::Run;
use super::halt::Halt;
use crate::form::{Elicit, ElicitPage, Field, Form, FormError, PageForm};
use crate::protocol::Mode;

/// Asks the person questions. Take it as an argument of a handler.
///
/// **On MCP 2026-07-28 the handler starts again after every question**, and gets the earlier answers at once.
/// Code before a question runs again. Code after the last question runs at most once, so effects belong there.
///
/// Each question has a key of its own. Ask from the handler's own task; `try_join!` asks several at once.
#[derive(Clone)]
pub struct Ask(pub(super) Arc<Run>);

impl Ask {
    /// Asks for a derived form. An invalid answer is asked again with what to correct, three attempts in all.
    pub async fn form<T: Elicit>(&self, key: &str, message: impl AsRef<str>) -> Result<T, Halt> {
        self.0.form(key, message.as_ref(), &T::form()).await
    }

    /// Like [`form`](Self::form), for a form that was loaded or built, or has suggestions or live options.
    pub async fn form_with<T>(&self, key: &str, message: impl AsRef<str>, form: &Form<T>) -> Result<T, Halt> {
        self.0.form(key, message.as_ref(), form).await
    }

    /// Asks yes or no. "No" is [`Halt::Declined`].
    ///
    /// The client answers this, and could do so without the person. Where that matters, use [`approve`](Self::approve).
    pub async fn confirm(&self, key: &str, message: impl AsRef<str>) -> Result<(), Halt> {
        // A required choice with no default: clients accept empty forms by themselves, and mishandle a lone checkbox.
        static CONFIRM: Lazy<Result<Form, FormError>> = Lazy::new(|| {
            Form::new([Field::select("confirm", [("no", "No"), ("yes", "Yes")]).titled("Go ahead?")])
        });
        let answer = self.0.form(key, message.as_ref(), CONFIRM.as_ref().map_err(Clone::clone)?).await?;
        if answer.get("confirm").is_some_and(|choice| choice == "yes") { Ok(()) } else { Err(Halt::Declined) }
    }

    /// Shows `fields`, a struct or a map, on the server's own page, and gives them back *as stored* once the
    /// caller has approved them there. `action` heads the page, in at most 256 bytes.
    ///
    /// Only what was shown comes back: a field marked `#[serde(skip)]` has its default value.
    pub async fn approve<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        action: impl AsRef<str>,
        fields: T,
    ) -> Result<T, Halt> {
        self.0.approve(key, action.as_ref(), fields).await
    }

    /// Asks for a form on the server's own page, so that its answer never passes through the client.
    /// `action` heads the page, in at most 256 bytes.
    pub async fn page<T: ElicitPage>(&self, key: &str, action: impl AsRef<str>) -> Result<T, Halt> {
        self.0.page(key, action.as_ref(), &T::page()).await
    }

    /// Like [`page`](Self::page), for a form with suggestions or live options.
    pub async fn page_with<T>(
        &self,
        key: &str,
        action: impl AsRef<str>,
        form: &PageForm<T>,
    ) -> Result<T, Halt> {
        self.0.page(key, action.as_ref(), form).await
    }

    /// Whether this call can ask in a [`Mode`], or can ask a certain [`&Form`](Form).
    ///
    /// [`Mode::Url`] stands for approvals and pages, which also need a known caller and mounted pages.
    pub fn supports(&self, needs: impl Needs) -> bool {
        needs.met_by(self)
    }

    /// Names this dialog, the same in all of its rounds: an idempotency key for its effect.
    pub fn id(&self) -> Result<String, Halt> {
        Ok(hex::encode(<[u8; 16]>::from(self.0.dialog()?)))
    }
}

impl fmt::Debug for Ask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ask")
            .field("revision", &self.0.revision)
            .field("round", &self.0.round)
            .finish_non_exhaustive()
    }
}

/// What [`Ask::supports`] takes.
pub trait Needs {
    #[doc(hidden)]
    fn met_by(self, ask: &Ask) -> bool;
}

impl Needs for Mode {
    fn met_by(self, ask: &Ask) -> bool {
        ask.0.supports(self).is_ok() && (self == Self::Form || ask.0.pages().is_ok())
    }
}

impl<T> Needs for &Form<T> {
    fn met_by(self, ask: &Ask) -> bool {
        ask.0.supports_form(self).is_ok()
    }
}
