//! The actions that take time, as futures. Each ends in the event that tells the core what came of it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout};

use super::client::NoResult;
use super::core::{Answer, Event, Job, Outgoing, PageLink, Referral, Stop};
use super::hook::contained;
use super::render;
use super::run::Run;
use crate::approvals::decision::{self, Finding};
use crate::approvals::outcome::PageUpdate;
use crate::approvals::request::{PageRequest, Requester};
use crate::approvals::retry_while_unavailable;
use crate::protocol::Revision;
use crate::staging::{self, Principal, millis, spawn};

/// How long a reply waits for the pages to be brought up to date.
const PATIENCE: Duration = Duration::from_secs(1);

const CLIENT_FAILED: &str = "The client failed to put the question to the person, so the call was stopped.";
const CONNECTION_LOST: &str = "The connection to the client was lost, so the call was stopped.";
const NOT_PASSED_ON: &str =
    "The server could not pass the request on to those who may approve it, so the call was stopped.";
pub(super) const OVER_QUOTA: &str = "This caller has used up their room on the server, so the call was stopped before it asked. There is room again once their earlier requests have expired.";

/// Only a known caller gets as far as a page.
fn caller(run: &Run) -> Principal {
    Principal::or_anonymous(run.principal())
}

pub(super) fn start(run: Arc<Run>, key: String, job: Job, deadline_ms: u64) -> BoxFuture<'static, Event> {
    let page_read = |key| move |finding| Event::PageRead { key, finding };
    match job {
        Job::Request(Outgoing::Link(link)) => Box::pin(async move {
            // Some clients answer the request only after the person has been to the page.
            let answered = request(&run, key.clone(), Outgoing::Link(link.clone()));
            tokio::select! {
                biased;
                event = answered => event,
                finding = watch(&run, &link) => page_read(key)(finding),
            }
        }),
        Job::Request(form) => request(&run, key, form).boxed(),
        Job::Look(link) => async move { look(&run, &link).await }.map(page_read(key)).boxed(),
        Job::Watch(link) => async move { watch(&run, &link).await }.map(page_read(key)).boxed(),
        Job::Redeem(link) => {
            async move { redeem(&run, &link, deadline_ms).await }.map(page_read(key)).boxed()
        }
    }
}

/// Sends a question and awaits its result, before 2026-07-28. Dropping this cancels the request.
fn request(run: &Run, key: String, outgoing: Outgoing) -> impl Future<Output = Event> + use<> {
    let (call, is_a_link) = (run.latest_call(), matches!(outgoing, Outgoing::Link(_)));
    let request = render::request(outgoing, run.approvals(), run.language.as_deref());
    let (mut sender, result) = oneshot::channel();
    let (client_call, sent_key) = (Arc::clone(&call), key.clone());
    call.send_errand(async move {
        let Some(request) = request else { return drop(sender.send(Err(NoResult::Refused))) };
        tokio::select! {
            biased;
            () = sender.closed() => {}
            result = client_call.client.request(&sent_key, &request) => drop(sender.send(result)),
        }
    });
    result.map(move |result| {
        let answer = match result.unwrap_or(Err(NoResult::Closed)) {
            Ok(result) => Answer::of(result),
            Err(NoResult::Refused) => Answer::Unshown,
            // The person may have the link all the same, and can be given it again in the result.
            Err(_) if is_a_link => Answer::Unshown,
            Err(NoResult::Failed) => Answer::Stopped(Stop::failed(CLIENT_FAILED)),
            Err(NoResult::Closed) => Answer::Stopped(Stop::failed(CONNECTION_LOST)),
        };
        Event::ClientAnswered { key, answer }
    })
}

pub(super) fn complete(run: &Run, link: PageLink) {
    let request = render::request(Outgoing::Link(link), run.approvals(), run.language.as_deref());
    if let Some(Ok(notification)) = request.map(|request| request.completion(Revision::V2025_11_25)) {
        let call = run.latest_call();
        Arc::clone(&call).send_errand(async move { call.client.notify(notification.to_value()).await });
    }
}

async fn look(run: &Run, link: &PageLink) -> Result<Finding, Stop> {
    let caller = caller(run);
    let found = retry_while_unavailable(|| decision::look(run.approvals(), &link.record, &caller), || false);
    found.await.map_err(|_| Stop::StoreFault)
}

async fn watch(run: &Run, link: &PageLink) -> Result<Finding, Stop> {
    let approvals = run.approvals();
    if let Some(browser) = approvals.browser() {
        browser.open(approvals, &link.record).await.map_err(Stop::Failed)?;
    }
    let _read_again = approvals.store().wait(&link.record, &caller(run)).await;
    look(run, link).await
}

async fn redeem(run: &Run, link: &PageLink, deadline_ms: u64) -> Result<Finding, Stop> {
    let (caller, dialog) = (caller(run), run.seed().map_err(|_| Stop::StoreFault)?.id.into());
    let redeem = || async {
        let (request, process) = ((&*link.record, &caller), run.presence().await?);
        decision::redeem(run.approvals(), request, link.is_for_others, (dialog, deadline_ms), process).await
    };
    retry_while_unavailable(redeem, || false).await.map_err(|_| Stop::StoreFault)
}

/// Approvers are sent their link only by whoever has made the record, so they are never sent it twice.
pub(super) async fn stage(
    run: &Run,
    (request, referral): (&PageRequest, Option<&Referral>),
    record: &str,
    expires_ms: u64,
    patience: Duration,
) -> Result<(), Stop> {
    let (approvals, caller, started, mut tries) = (run.approvals(), caller(run), Instant::now(), 0);
    let language = run
        .language
        .as_deref()
        .and_then(|wanted| Some(approvals.languages().find(wanted)?.tag().to_string()));
    let stage = || {
        tries += 1;
        async {
            // A restarted dialog waits in the store, and needs no process.
            let holder = if run.origin().settings.restarts { None } else { run.presence().await? };
            let series = hex::encode(run.seed()?.id);
            let requester = Requester { owner: &caller, language: language.clone(), series, holder };
            request.stage(approvals, record, &requester, expires_ms).await
        }
    };
    let is_new = match retry_while_unavailable(stage, || started.elapsed() >= patience).await {
        // A write whose reply was lost has still happened.
        Ok(is_new) => is_new || tries > 1,
        Err(staging::Error::Quota) => return Err(Stop::failed(OVER_QUOTA)),
        Err(staging::Error::InvalidFields(why)) => return Err(Stop::Failed(why.to_string())),
        Err(_) => return Err(Stop::StoreFault),
    };
    if let Some(Referral { pass_on, .. }) = referral.filter(|_| is_new) {
        let passed = async { pass_on(approvals.link_to(record)).await.map_err(Into::into) };
        contained("passing a link on to its approvers", passed).await.ok_or(Stop::failed(NOT_PASSED_ON))?;
    }
    Ok(())
}

/// An update outlasts an outage in a task of its own, and is waited for only a moment.
pub(super) fn update_page(
    run: Arc<Run>,
    record: String,
    update: PageUpdate,
    deadline_ms: u64,
) -> BoxFuture<'static, Event> {
    let ((done, is_done), updated) = (oneshot::channel::<()>(), Event::PageUpdated(record.clone()));
    let share = run.origin().settings.activity.begin_work();
    spawn(async move {
        let (approvals, caller) = (run.approvals(), caller(&run));
        // By then the record has expired, which does the same.
        let until_ms =
            deadline_ms.max(approvals.store().now()).saturating_add(millis(approvals.store().ttl()));
        let make = || update.make(approvals, &record, &caller);
        let _logged = retry_while_unavailable(make, || approvals.store().now() >= until_ms).await;
        drop((done, share));
    });
    async { timeout(PATIENCE, is_done).await }.map(|_| updated).boxed()
}
