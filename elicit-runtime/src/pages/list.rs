//! The one page that is about a person: their requests that have not ended, and what they have allowed for a while.

use askama::Template;
use axum::response::Response;
use http::StatusCode;

use super::form::Submission;
use super::notice::Notice;
use super::text::{Legend, Text};
use super::view::Tab;
use crate::approvals::allowance::Allowance;
use crate::approvals::deciding::take_back_covered;
use crate::approvals::history::list_channel;
use crate::approvals::listing::{LIST, Listed, outstanding};
use crate::approvals::outcome::Progress;
use crate::staging::Principal;
use crate::staging::news::Channel;

#[derive(Template)]
#[template(path = "list.html")]
pub(super) struct ListPage<'a> {
    pub tab: &'a Tab<'a>,
    pub rows: &'a Rows,
}

pub(super) struct Rows {
    /// Each with the message that heads it.
    sections: Vec<(&'static str, Vec<Row>)>,
    legend: Legend,
    token: String,
    pub channel: Channel,
}

struct Row {
    title: Text,
    preview: Option<Text>,
    /// A message, and whom it names.
    whose: Option<(&'static str, Text)>,
    /// Where a request stands that has been answered.
    notice: Option<Notice>,
    until_ms: u64,
    /// The record to open, or the scope of the allowance to end.
    id: String,
    is_allowance: bool,
}

impl Rows {
    pub(super) async fn read(tab: &Tab<'_>, person: &Principal) -> Result<Self, Notice> {
        let approvals = &tab.site.pages.approvals;
        let ((pending, answered), allowed) =
            tokio::try_join!(outstanding(approvals, person), Allowance::all(approvals, person))?;
        let is_for_others = |listed: &Listed| listed.requester.as_ref().is_some_and(|by| by.is(person));
        let (for_others, for_them): (Vec<_>, Vec<_>) = pending.into_iter().partition(is_for_others);
        let (ended, answered): (Vec<_>, Vec<_>) =
            answered.into_iter().partition(|(_, progress)| matches!(progress, Progress::Ended(_)));

        let mut legend = Legend::default();
        let mut request = |listed, notice| Row::of_request(tab, person, listed, notice, &mut legend);
        let mut sections: Vec<(_, Vec<_>)> = vec![
            ("list-waiting", for_them.into_iter().map(|listed| request(listed, None)).collect()),
            ("list-others", for_others.into_iter().map(|listed| request(listed, None)).collect()),
        ];
        for (heading, rows) in [("list-answered", answered), ("list-unfinished", ended)] {
            let rows = rows.into_iter().map(|(listed, progress)| request(listed, progress.open().err()));
            sections.push((heading, rows.collect()));
        }
        sections.push((
            "list-allowed",
            allowed.into_iter().map(|it| Row::of_allowance(it, &mut legend)).collect(),
        ));
        sections.retain(|(_, rows)| !rows.is_empty());
        Ok(Self { sections, legend, token: tab.token(person)?, channel: list_channel(person) })
    }

    /// When the first row runs out that has not done so yet.
    pub(super) fn next_expiry_ms(&self, now_ms: u64) -> Option<u64> {
        self.sections
            .iter()
            .flat_map(|(_, rows)| rows)
            .map(|row| row.until_ms)
            .filter(|&ms| ms > now_ms)
            .min()
    }
}

impl Row {
    fn of_request(
        tab: &Tab<'_>,
        person: &Principal,
        listed: Listed,
        notice: Option<Notice>,
        legend: &mut Legend,
    ) -> Self {
        let requester = listed.requester.filter(|by| !by.is(person)).and_then(|by| by.name);
        Self {
            title: Text::new(tab.words().phrase(&listed.action), legend),
            preview: listed.preview.map(|preview| Text::new(&preview, legend)),
            whose: requester.map(|name| ("requested-by", Text::new(&name, legend))),
            notice,
            until_ms: listed.expires_at_ms,
            id: listed.record,
            is_allowance: false,
        }
    }

    fn of_allowance(allowance: Allowance, legend: &mut Legend) -> Self {
        Self {
            title: Text::new(&allowance.tool, legend),
            preview: None,
            whose: allowance.oauth_client.map(|client| ("allowed-through", Text::new(&client, legend))),
            notice: None,
            until_ms: allowance.until_ms,
            id: allowance.scope,
            is_allowance: true,
        }
    }

    fn hint(&self, tab: &Tab<'_>) -> String {
        if self.is_allowance {
            let left = tab.span(self.until_ms.saturating_sub(tab.site.pages.approvals.store().now()));
            return tab.words().with("allowed-for", "span", left);
        }
        let state = match self.notice {
            None => tab.time_left(self.until_ms),
            Some(Notice::Waiting) => tab.words().say("list-not-run"),
            Some(notice) => tab.words().say(notice.heading()),
        };
        format!("{} · {state}", tab.reference(&self.id))
    }
}

pub(super) async fn show(tab: &Tab<'_>, person: &Principal) -> Result<Response, Notice> {
    Ok(tab.page(StatusCode::OK, &ListPage { tab, rows: &Rows::read(tab, person).await? }))
}

pub(super) async fn end_allowance(
    tab: &Tab<'_>,
    person: &Principal,
    body: &[u8],
) -> Result<Response, Notice> {
    let submission = Submission::parse(body);
    tab.check_token(person, &submission)?;
    let (approvals, scope) = (&tab.site.pages.approvals, submission.only("end").ok_or(Notice::Forged)?);
    take_back_covered(approvals, person, scope).await?;
    Allowance::end(approvals, person, scope).await?;
    Ok(tab.redirect(LIST))
}
