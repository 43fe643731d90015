//! A visit to a third party: out by way of our page, and back by way of the host's callback.

use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use super::deciding::Act;
use super::terms::Terms;
use crate::dialog::ask::Ask;
use crate::dialog::digest::{Digest, Hasher};
use crate::dialog::halt::Halt;
use crate::dialog::settings::Dialogs;
use crate::protocol::link;
use crate::staging::{self, Fields, FieldsError, Principal, Staged, random};

/// A state leads to its record only for the person whom it was made for.
fn key(state: &str, person: &Principal) -> Digest {
    Hasher::new("elicit visit v1").bytes(state).bytes(person.digest().as_bytes()).finish()
}

impl Ask {
    /// Sends the person to a third party, such as an OAuth provider, by way of a page that checks who they are.
    /// Gives what your callback passes to [`Dialogs::finish_visit`]. Neither that nor the address reaches the client.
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
        let action = action.as_ref();
        let digest =
            || Hasher::new("elicit visit question v1").bytes(action).bytes(address("state")).finish();
        let prompt = || {
            let state = hex::encode(random::<32>().map_err(staging::Error::random)?);
            let address = address(&state);
            if link::check(&address, false).is_err() {
                return Err(Halt::misuse(
                    "The address of a visit must be an absolute URL with no user name: HTTPS, or HTTP on loopback",
                ));
            }
            let prompt = self.run.page(staging::Kind::Page, action, Fields::from_json("{}")?)?;
            Ok(prompt.with(Some(Terms::Visit { address, state }.into())))
        };
        Ok(serde_json::from_slice(&self.ask_elsewhere(key, digest, prompt).await?)?)
    }
}

impl Dialogs {
    /// Finishes an [`Ask::visit`] with `outcome`, from the callback that the third party sends the browser to.
    /// `person` is whoever is signed in there. Gives the address of the page to redirect them to.
    ///
    /// A state works once, and for anybody else it is [`NotFound`](staging::Error::NotFound).
    pub async fn finish_visit(
        &self,
        state: &str,
        person: &Principal,
        outcome: &(impl Serialize + ?Sized),
    ) -> Result<String, staging::Error> {
        let outcome =
            Zeroizing::new(serde_json::to_string(outcome).map_err(|_| FieldsError::Unserializable)?);
        self.end_visit(state, person, Act::Submit(&outcome)).await
    }

    /// Like [`finish_visit`](Self::finish_visit), where the person has refused. The handler gets [`Halt::Denied`].
    pub async fn deny_visit(&self, state: &str, person: &Principal) -> Result<String, staging::Error> {
        self.end_visit(state, person, Act::Deny("")).await
    }

    async fn end_visit(
        &self,
        state: &str,
        person: &Principal,
        act: Act<'_>,
    ) -> Result<String, staging::Error> {
        let record: String = self.read_note(key(state, person)).await?.ok_or(staging::Error::NotFound)?;
        self.part(&record, person.clone()).await?.decide(act).await?;
        Ok(self.link_to(&record).unwrap_or_default())
    }

    pub(super) async fn expect_back(
        &self,
        state: &str,
        staged: &Staged,
        person: &Principal,
    ) -> Result<(), staging::Error> {
        self.keep_note(key(state, person), person, &staged.id.as_str(), staged.expires_at_ms).await
    }
}
