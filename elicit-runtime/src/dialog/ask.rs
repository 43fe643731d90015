//! [`Ask`], with which a handler puts its questions.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::core::QuestionKind;
use super::halt::Halt;
use super::question::{
    Approvers, Asker, ask_approval, ask_confirmation, ask_form, ask_page, ask_visit, can_ask, run_once,
};
use super::run::Run;
use crate::form::{Elicit, ElicitPage, Form, PageForm};
use crate::protocol::Mode;
use crate::staging::Principal;

/// Asks the person questions. Take it as an argument of a handler.
///
/// Each question has a key of its own. Ask from the handler's own task; `try_join!` asks several at once.
///
/// ```
/// # use elicit_runtime::{Ask, Halt};
/// async fn clean(ask: Ask, files: Vec<String>) -> Result<(), Halt> {
///     for file in files {
///         ask.confirm(&file, format!("Delete {file}?")).await?;
///         std::fs::remove_file(&file)?;
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone)]
pub struct Ask {
    pub(crate) run: Arc<Run>,
    pub(super) optional: bool,
}

impl Ask {
    /// Asks for a derived form. An invalid answer is asked again with what to correct, three attempts in all.
    ///
    /// ```
    /// # use elicit_runtime::{Ask, Elicit, Halt};
    /// #[derive(Elicit)]
    /// struct Trip {
    ///     city: String,
    /// }
    ///
    /// # async fn handler(ask: Ask) -> Result<(), Halt> {
    /// let trip: Trip = ask.form("trip", "Where to?").await?;
    /// # Ok(()) }
    /// ```
    pub async fn form<T: Elicit>(&self, key: &str, message: impl AsRef<str>) -> Result<T, Halt> {
        ask_form(self.asker(), key, QuestionKind::Form, message.as_ref(), &T::form()).await
    }

    /// Like [`form`](Self::form), for a form that was loaded or built, or has suggestions or live options.
    pub async fn form_with<T>(&self, key: &str, message: impl AsRef<str>, form: &Form<T>) -> Result<T, Halt> {
        ask_form(self.asker(), key, QuestionKind::Form, message.as_ref(), form).await
    }

    /// Asks yes or no. "No" is [`Halt::Declined`].
    ///
    /// The client answers this, and could do so without the person. Where that matters, use [`approve`](Self::approve).
    pub async fn confirm(&self, key: &str, message: impl AsRef<str>) -> Result<(), Halt> {
        ask_confirmation(self.asker(), key, message.as_ref()).await
    }

    /// Shows `fields`, a struct or a map, on the server's own page, and gives them back *as shown* once the
    /// caller has approved them there. `action` heads the page, in at most 256 bytes.
    ///
    /// Only what was shown comes back: a field marked `#[serde(skip)]` has its default value.
    ///
    /// ```
    /// # use elicit_runtime::{Ask, Halt};
    /// # async fn handler(ask: Ask) -> Result<(), Halt> {
    /// let payment = ask.approve("pay", "Pay the bill", serde_json::json!({ "amount": "120.00 EUR" })).await?;
    /// # Ok(()) }
    /// ```
    pub async fn approve<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        action: impl AsRef<str>,
        fields: T,
    ) -> Result<T, Halt> {
        Ok(ask_approval(self.asker(), (key, action.as_ref()), fields, None, None).await?.0)
    }

    /// Like [`approve`](Self::approve), but somebody else decides. The page says who is asking, so the caller's
    /// principal must be [named](Principal::named).
    ///
    /// The call ends at once, and tells the model to call again later. That call gets the outcome.
    ///
    /// ```
    /// # use elicit_runtime::{Ask, Halt, dialog::Approvers, staging::Principal};
    /// # async fn mail_the_managers(link: String) -> Result<(), Halt> { Ok(()) }
    /// # async fn handler(ask: Ask, managers: Vec<Principal>) -> Result<(), Halt> {
    /// let approvers = Approvers::new(managers, mail_the_managers);
    /// let refund = ask.approve_by("refund", "Refund an order", serde_json::json!({ "euros": 900 }), &approvers).await?;
    /// # Ok(()) }
    /// ```
    pub async fn approve_by<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        action: impl AsRef<str>,
        fields: T,
        approvers: &Approvers,
    ) -> Result<T, Halt> {
        let (terms, referral) = approvers.refer(&self.run)?;
        Ok(ask_approval(self.asker(), (key, action.as_ref()), fields, Some(terms), Some(referral)).await?.0)
    }

    /// Sends the person to a third party, such as an OAuth provider, by way of a page that checks who they are.
    /// Gives what your callback passes to [`Dialogs::finish_visit`](super::Dialogs::finish_visit). Neither that nor the address reaches the client.
    ///
    /// `address` gives the third party's URL for a `state`, which the callback has to get back. It is called several
    /// times, and must depend on nothing else that changes.
    ///
    /// ```
    /// # use elicit_runtime::{Ask, Halt};
    /// # async fn handler(ask: Ask) -> Result<(), Halt> {
    /// let address = |state: &str| format!("https://calendar.example/authorize?client_id=notes&state={state}");
    /// let code: String = ask.visit("calendar", "Connect your calendar", address).await?;
    /// # Ok(()) }
    /// ```
    pub async fn visit<T: DeserializeOwned>(
        &self,
        key: &str,
        action: impl AsRef<str>,
        address: impl Fn(&str) -> String,
    ) -> Result<T, Halt> {
        ask_visit(self.asker(), key, action.as_ref(), address).await
    }

    /// Asks for a form on the server's own page, so that its answer never passes through the client.
    /// `action` heads the page, in at most 256 bytes.
    pub async fn page<T: ElicitPage>(&self, key: &str, action: impl AsRef<str>) -> Result<T, Halt> {
        ask_page(self.asker(), key, action.as_ref(), &T::page()).await
    }

    /// Like [`page`](Self::page), for a form with suggestions or live options.
    pub async fn page_with<T>(
        &self,
        key: &str,
        action: impl AsRef<str>,
        form: &PageForm<T>,
    ) -> Result<T, Halt> {
        ask_page(self.asker(), key, action.as_ref(), form).await
    }

    /// Runs `step` once in this dialog, and gives its value in every run of a restarted handler. A suspended
    /// handler simply runs it.
    ///
    /// The value is recorded as JSON, and an error as its text. A step asks no questions.
    ///
    /// ```
    /// # use elicit_runtime::{Ask, Halt};
    /// # async fn quote() -> std::io::Result<u32> { Ok(1) }
    /// # async fn handler(ask: Ask) -> Result<(), Halt> {
    /// let price = ask.once("price", async { Ok(quote().await?) }).await?;
    /// ask.confirm("pay", format!("Pay {price}?")).await?;
    /// # Ok(()) }
    /// ```
    pub async fn once<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        step: impl Future<Output = Result<T, Halt>>,
    ) -> Result<T, Halt> {
        if self.run.origin().settings.restarts { run_once(&self.run, key, step).await } else { step.await }
    }

    /// An `Ask` whose refusals a restarted handler gets to read. Otherwise a refusal ends its dialog with no
    /// further run. A suspended handler reads every refusal.
    ///
    /// ```
    /// # use elicit_runtime::{Ask, Halt};
    /// # async fn handler(ask: Ask) -> Result<(), Halt> {
    /// let wants_news = ask.optional().confirm("news", "Send you our news too?").await.is_ok();
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn optional(&self) -> Self {
        Self { optional: true, ..self.clone() }
    }

    /// Whether this call has a way to ask in a [`Mode`], or to ask a certain [`&Form`](Form).
    ///
    /// [`Mode::Url`] stands for approvals and pages, which need a known caller and pages, and nothing of the client.
    pub fn supports(&self, needs: impl Needs) -> bool {
        needs.met_by(self)
    }

    /// Names this dialog, the same in all of its calls: an idempotency key for its effect.
    pub fn id(&self) -> Result<String, Halt> {
        Ok(hex::encode(self.run.seed()?.id))
    }

    /// The caller, unless they are anonymous.
    pub fn principal(&self) -> Option<&Principal> {
        self.run.principal()
    }

    /// The tag of the language in which this dialog asks, for messages that you put together yourself.
    pub fn language(&self) -> String {
        self.run.words().tag().to_string()
    }

    /// Reports progress to whichever call of the dialog is open, if that has asked for it.
    pub async fn progress(&self, done: f64, total: Option<f64>, message: impl Into<String>) {
        self.run.latest_call().progress(done, total, message.into()).await;
    }

    fn asker(&self) -> Asker<'_> {
        Asker { run: &self.run, optional: self.optional }
    }
}

/// For a guard, which asks through the same `Ask` as its tool.
#[cfg(feature = "rmcp")]
impl Ask {
    /// Like [`approve`](Self::approve), on a page with these terms. It also gives the id of the approved record.
    pub(crate) async fn approve_on_terms<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        action: &str,
        fields: T,
        terms: crate::approvals::terms::Terms,
    ) -> Result<(T, String), Halt> {
        ask_approval(self.asker(), (key, action), fields, Some(terms), None).await
    }

    /// Tells the audit trail that an allowance has stood in for a question. The person's own decisions are numbered from 1.
    pub(crate) async fn record_allowance(
        &self,
        key: &str,
        message: String,
        fields: String,
    ) -> Result<(), Halt> {
        use super::core::{Channel, Decided, Evidence, Stop, Verdict};
        let (key, evidence) = (key.to_owned(), Evidence { message, fields: Some(fields), signature: None });
        let decided = Decided {
            number: 0,
            key,
            evidence,
            verdict: Verdict::Approved,
            reason: None,
            channel: Channel::Allowance,
        };
        if self.run.audit(decided).await { Ok(()) } else { Err(Stop::Unrecorded.into()) }
    }
}

impl fmt::Debug for Ask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ask").field("optional", &self.optional).finish_non_exhaustive()
    }
}

/// What [`Ask::supports`] takes: a [`Mode`], or a [`&Form`](Form).
pub trait Needs: sealed::Needs {}

impl<N: sealed::Needs> Needs for N {}

mod sealed {
    use super::{Ask, Form, Mode, can_ask};

    pub trait Needs {
        fn met_by(self, ask: &Ask) -> bool;
    }

    impl Needs for Mode {
        fn met_by(self, ask: &Ask) -> bool {
            ask.run.lacks_pages().is_none() || self == Self::Form && ask.run.support().capabilities.form
        }
    }

    impl<T> Needs for &Form<T> {
        fn met_by(self, ask: &Ask) -> bool {
            can_ask(&ask.run, &self.clone().erased())
        }
    }
}
