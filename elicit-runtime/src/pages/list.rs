//! The one page that is about a person: what waits for them, and what they have allowed for a while.

use askama::Template;
use axum::response::Response;
use http::StatusCode;
use http::request::Parts;

use super::form::Submission;
use super::notice::Notice;
use super::text::{Legend, Text};
use super::view::{LIST, STYLE, Tab};
use crate::approvals::Approvals;
use crate::approvals::allowance::Allowance;
use crate::approvals::listing::{Listed, waiting_for};
use crate::staging::Principal;

pub(super) struct List<'a> {
    tab: &'a Tab<'a>,
    approvals: &'a Approvals,
    person: Principal,
}

#[derive(Template)]
#[template(path = "list.html")]
struct ListPage<'a> {
    tab: &'a Tab<'a>,
    /// Each with the message that heads it.
    sections: Vec<(&'static str, Vec<Row>)>,
    legend: Legend,
    token: String,
}

struct Row {
    title: Text,
    /// A message, and whom it names.
    whose: Option<(&'static str, Text)>,
    time: String,
    /// The record to open, or the scope of the allowance to end.
    id: String,
    is_allowance: bool,
}

impl<'a> List<'a> {
    pub(super) async fn new(tab: &'a Tab<'a>, request: &Parts) -> Result<Self, Notice> {
        let person = (tab.site.pages.identify)(request.clone()).await.ok_or(Notice::SignedOut)?;
        Ok(Self { tab, approvals: &tab.site.pages.approvals, person })
    }

    pub(super) async fn show(&self) -> Result<Response, Notice> {
        let (waiting, allowed) = tokio::try_join!(
            waiting_for(self.approvals, &self.person),
            Allowance::all(self.approvals, &self.person)
        )?;
        let is_for_others = |listed: &Listed| listed.requester.as_ref().is_some_and(|by| by.is(&self.person));
        let (for_others, for_them): (Vec<_>, Vec<_>) = waiting.into_iter().partition(is_for_others);

        let mut legend = Legend::new();
        let mut sections = vec![
            ("list-waiting", for_them.into_iter().map(|listed| self.request(listed, &mut legend)).collect()),
            ("list-others", for_others.into_iter().map(|listed| self.request(listed, &mut legend)).collect()),
            (
                "list-allowed",
                allowed
                    .into_iter()
                    .map(|allowance| self.allowance(allowance, &mut legend))
                    .collect::<Vec<_>>(),
            ),
        ];
        sections.retain(|(_, rows)| !rows.is_empty());
        let token = self.tab.token(&self.person)?;
        Ok(self.tab.page(StatusCode::OK, &ListPage { tab: self.tab, sections, legend, token }))
    }

    pub(super) async fn end_allowance(&self, body: &[u8]) -> Result<Response, Notice> {
        let submission = Submission::parse(body);
        self.tab.check_token(&self.person, &submission)?;
        Allowance::end(self.approvals, &self.person, submission.only("end").ok_or(Notice::Forged)?).await?;
        Ok(self.tab.redirect(LIST))
    }

    fn request(&self, listed: Listed, legend: &mut Legend) -> Row {
        let requester = listed.requester.filter(|by| !by.is(&self.person)).and_then(|by| by.name);
        Row {
            title: Text::new(self.tab.words().phrase(&listed.action), legend),
            whose: requester.map(|name| ("requested-by", Text::new(&name, legend))),
            time: self.tab.time_left(listed.expires_at_ms),
            id: listed.record,
            is_allowance: false,
        }
    }

    fn allowance(&self, allowance: Allowance, legend: &mut Legend) -> Row {
        let left = self.tab.span(allowance.until_ms.saturating_sub(self.approvals.store().now()));
        Row {
            title: Text::new(&allowance.tool, legend),
            whose: allowance.oauth_client.map(|client| ("allowed-through", Text::new(&client, legend))),
            time: self.tab.words().with("allowed-for", "span", left),
            id: allowance.scope,
            is_allowance: true,
        }
    }
}

impl Tab<'_> {
    /// A time in the one unit that reads best, rounded up.
    pub(super) fn span(&self, ms: u64) -> String {
        let minutes = ms.div_ceil(60_000);
        match minutes {
            0..120 => self.words().with("span-minutes", "count", minutes),
            120..2880 => self.words().with("span-hours", "count", minutes.div_ceil(60)),
            _ => self.words().with("span-days", "count", minutes.div_ceil(1440)),
        }
    }
}
