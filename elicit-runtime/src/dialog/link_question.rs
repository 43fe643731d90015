//! Asking on the server's own page: stage a record, send its link, and redeem it once it is approved.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use super::digest::{self, Digest, Hasher};
use super::exchange::{ATTEMPTS, Question, Run};
use super::halt::Halt;
use super::settings::Dialogs;
use super::state::{Link, Reply, Standing};
use crate::form::{Fault, PageForm};
use crate::protocol::{Mode, Request, Response};
use crate::seal;
use crate::staging::{self, Fields, Kind, Principal, Redeemed};

impl Run {
    /// The caller, and the address of the pages.
    pub(super) fn pages(&self) -> Result<(&Principal, &str), &'static str> {
        let principal = self
            .principal
            .as_ref()
            .ok_or("An anonymous caller cannot approve. Use `Dialogs::authenticated`")?;
        Ok((
            principal,
            self.dialogs
                .0
                .pages
                .as_deref()
                .ok_or("This question needs a page. Mount the pages, and call `Dialogs::pages_at`")?,
        ))
    }

    pub(super) async fn approve<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        action: &str,
        fields: T,
    ) -> Result<T, Halt> {
        let fields = Fields::new(&fields)?;
        // Nobody should be asked to approve what the handler could not then read.
        fields.parse::<T>()?;
        let digest = Hasher::new("elicit approval v1").bytes(action).question(&fields.parse()?);
        let mut question = self.begin(key, digest.finish())?;
        Ok(question.link(Kind::Approval, action, fields).await?.content.fields.parse()?)
    }

    pub(super) async fn page<T>(&self, key: &str, action: &str, form: &PageForm<T>) -> Result<T, Halt> {
        let mut fields = Fields::from_json(form.to_text(None)?)?;
        let digest = Hasher::new("elicit page v1").bytes(action).bytes(digest::of_form(&form.shown())?);
        let mut question = self.begin(key, digest.finish())?;
        loop {
            let sealed = question.link(Kind::Page, action, fields).await?.answer.ok_or(Halt::Expired)?;
            let record = question.entry.link.as_ref().map_or("", |link| &link.record);
            let answer = Zeroizing::new(self.dialogs.key_ring()?.open(&answer_context(record), &sealed)?);
            // The page has checked the answer, but may have lacked the form's own code.
            let invalid = match form.read_content(str::from_utf8(&answer).unwrap_or_default()) {
                Ok(value) => return Ok(value),
                Err(invalid) if question.entry.attempts >= ATTEMPTS => return Err(Halt::Invalid(invalid)),
                Err(invalid) => invalid,
            };
            fields = Fields::from_json(form.to_text(Some(&invalid))?)?;
            self.ledger().discarded.extend(question.entry.link.take());
        }
    }
}

fn answer_context(record: &str) -> Digest {
    Hasher::new("elicit page answer v1").bytes(record).finish()
}

impl Dialogs {
    /// Stores what was typed into a page, encrypted so that it opens for this record alone.
    #[cfg_attr(not(any(feature = "pages", all(feature = "testing", feature = "rmcp"))), expect(dead_code))]
    pub(crate) async fn submit(
        &self,
        record: &str,
        principal: &Principal,
        content: &str,
    ) -> Result<(), staging::Error> {
        let sealed = self.key_ring().and_then(|keys| keys.seal(&answer_context(record), content.as_bytes()));
        let sealed = sealed.map_err(|error: seal::Error| staging::Error::Unavailable(error.into()))?;
        self.store().submit(record, principal, sealed).await
    }
}

impl Question<'_> {
    /// Takes the question's link to its end, staging it if there is none yet. A refusal is recorded for good.
    async fn link(&mut self, kind: Kind, action: &str, fields: Fields) -> Result<Redeemed, Halt> {
        let run = self.run;
        let (principal, pages) = run.pages().map_err(Halt::misuse)?;
        let mut link = match self.entry.link.clone() {
            Some(link) => link,
            None => self.stage(principal, kind, action, fields).await?,
        };
        if let Some(halt) = link.standing.halt() {
            return Err(halt);
        }

        // The id of the request must not give the record's away to a log.
        let id = hex::encode(&Hasher::new("elicit request id v1").bytes(&link.record).finish()[..16]);
        let request = Request::url(action, format!("{pages}/{}", link.record))?.with_id(id).erased();
        let outcome = self.follow(principal, &link.record, &request).await;

        let before = link.standing;
        link.standing =
            outcome.as_ref().map_or_else(Standing::of, |_| Some(Standing::Redeemed)).unwrap_or(before);
        match outcome {
            Ok(_) | Err(Halt::Denied) => self.complete(&request).await,
            // What was redeemed in an earlier round stays so, and is wiped when the dialog ends.
            Err(_) if before == Standing::Redeemed => link.standing = before,
            Err(Halt::Expired) => {}
            Err(_) => drop(run.dialogs.store().withdraw(&link.record, principal).await),
        }
        self.entry.link = Some(link);
        self.record();
        outcome
    }

    async fn stage(
        &mut self,
        principal: &Principal,
        kind: Kind,
        action: &str,
        fields: Fields,
    ) -> Result<Link, Halt> {
        self.run.supports(Mode::Url)?;
        self.in_time()?;
        // A link must not outlive its dialog.
        let store = self.run.dialogs.store();
        let store = store.with_ttl(store.ttl().min(self.run.time_left())).map_err(|_| Halt::TimedOut)?;
        let record = store.stage_as(kind, principal, action, fields).await?.id.to_string();
        let link =
            Link { record, holds_answer: kind == Kind::Page, awaited: false, standing: Standing::Open };
        (self.entry.link, self.entry.reply) = (Some(link.clone()), Reply::Unasked);
        self.record();
        Ok(link)
    }

    /// The client's reply says only whether to wait. The record alone says whether the person approved.
    async fn follow(
        &mut self,
        principal: &Principal,
        record: &str,
        request: &Request<()>,
    ) -> Result<Redeemed, Halt> {
        let (run, store) = (self.run, self.run.dialogs.store());
        let refusal =
            |error| Standing::after(&error).and_then(Standing::halt).unwrap_or_else(|| error.into());
        let decision = || async { store.wait(record, principal).await.map_err(refusal) };
        let mut fresh = matches!(self.entry.reply, Reply::Unasked);
        loop {
            let response = match &self.entry.reply {
                Reply::Result(result) => Response::<()>::to_link(result.into()),
                _ => Response::Missing,
            };
            match response {
                Response::Declined => return Err(Halt::Declined),
                Response::Cancelled => return Err(Halt::Cancelled),
                _ if run.client.is_cancelled() => return Err(Halt::Cancelled),
                _ if std::mem::take(&mut fresh) => {}
                _ => match store.redeem(record, principal, run.dialog()?, run.deadline_ms).await {
                    Err(staging::Error::Pending) => {}
                    redeemed => return redeemed.map_err(refusal),
                },
            }
            match response {
                Response::Consented if run.parks() => {
                    self.in_time()?;
                    match self.park(None).await? {}
                }
                Response::Consented => run.wait(Duration::MAX, decision()).await?,
                _ if self.entry.attempts >= ATTEMPTS => return Err(Halt::Invalid(Fault::Missing.into())),
                _ if run.parks() => self.send(request.clone(), Duration::MAX).await?,
                // Some clients answer the request only after the person has been to the page.
                _ => tokio::select! {
                    biased;
                    sent = self.send(request.clone(), Duration::MAX) => sent?,
                    decided = decision() => decided?,
                },
            }
        }
    }

    async fn complete(&self, request: &Request<()>) {
        if let Some(Ok(notification)) = self.run.revision.map(|revision| request.completion(revision)) {
            self.run.client.notify(notification.to_value()).await;
        }
    }
}
