//! All that can change on a request's page while it is open in a tab. It holds no field and no answer.

use askama::Template;

use super::notice::Notice;
use super::query::{after, with_flag};
use super::text::Text;
use super::view::Tab;
use super::visit::Visit;
use crate::approvals::allowance::Allowance;
use crate::approvals::deciding::{Part, Signed};
use crate::approvals::history::list_channel;
use crate::approvals::listing::{outstanding, waiting_for};
use crate::approvals::outcome::{ApprovalOutcome, Standing, standing};
use crate::approvals::terms::Terms;
use crate::staging::news::Channel;
use crate::staging::{Content, RecordId};

pub(super) struct Status {
    /// `None` while the request is open.
    pub notice: Option<Notice>,
    pub action: Option<Text>,
    pub is_unattended: bool,
    pub changes_until_ms: Option<u64>,
    pub reason: Option<Text>,
    /// The person has allowed the tool for a while.
    pub has_allowed: bool,
    pub take_back_token: Option<String>,
    pub previous: Vec<Previous>,
    /// The request's place in its queue, such as "1 of 8".
    pub queue: Option<String>,
    /// The address of the request that this tab shows next.
    pub next: Option<String>,
    /// Where the script gets updates, if anything can still change.
    pub follow_at: Option<String>,
    pub channels: Vec<Channel>,
}

/// A request that the tab showed before.
pub(super) struct Previous {
    pub record: String,
    pub action: Text,
    pub notice: Notice,
}

/// The update of a page whose request is still open.
#[derive(Template)]
#[template(path = "request.html")]
pub(super) struct StillOpen<'a> {
    pub tab: &'a Tab<'a>,
    pub status: &'a Status,
}

#[derive(Template)]
#[template(path = "notice.html")]
pub(super) struct NoticePage<'a> {
    tab: &'a Tab<'a>,
    status: &'a Status,
    notice: Notice,
    /// The person has just tried to decide, after it had been decided.
    is_late: bool,
}

impl<'a> NoticePage<'a> {
    pub(super) fn new(tab: &'a Tab<'a>, status: &'a Status, notice: Notice) -> Self {
        Self { tab, status, notice, is_late: tab.query.is_late }
    }

    fn tone(&self) -> &'static str {
        if self.is_late { "unsure" } else { self.notice.tone() }
    }
}

impl Status {
    pub(super) fn is_open(&self) -> bool {
        self.notice.is_none()
    }

    pub(super) fn stage(&self) -> &'static str {
        match self.changes_until_ms {
            _ if self.is_open() => "open",
            Some(_) => "passing",
            None => "ended",
        }
    }

    /// Where the script takes a tab that the person is watching. An answer that can be taken back keeps its tab.
    pub(super) fn moves_on_to(&self, tab: &Tab<'_>) -> Option<&str> {
        let may_move = tab.query.is_watching && !tab.query.stays && self.take_back_token.is_none();
        self.next.as_deref().filter(|_| may_move && !self.is_open())
    }
}

impl Visit<'_> {
    /// The status for a page that is about to be sent. A server that shuts down waits until that is the ending.
    pub(super) async fn status_to_draw(&self) -> Result<(Status, Option<Content>), Notice> {
        let (status, content) = self.status().await?;
        if let Some(tabs) = &self.tab.site.local_tabs {
            tabs.note_drawn(status.changes_until_ms.is_none());
        }
        Ok((status, content))
    }

    /// Also gives what there is to decide, if the request is open.
    pub(super) async fn status(&self) -> Result<(Status, Option<Content>), Notice> {
        let Self { tab, approvals, record, part, .. } = self;
        let Standing { progress, action, series, is_unattended, changes_until_ms, mut channels } =
            standing(approvals, record, &self.principal).await?;
        let (content, notice) =
            progress.open().map_or_else(|notice| (None, Some(notice)), |it| (Some(it), None));

        // Local requests share a tab. Elsewhere, only the questions of one dialog do.
        let is_local = tab.site.local_tabs.is_some();
        let mut queued = Vec::new();
        if is_local || notice == Some(Notice::Running) {
            channels.push(list_channel(&part.person));
            queued = waiting_for(approvals, &part.person).await?;
            queued.retain(|it| it.record != *record && (is_local || series.is_some() && it.series == series));
            queued.sort_by_key(|it| it.series != series);
        }
        let (place, total) = (tab.query.done + 1, tab.query.done + 1 + queued.len());
        let is_denied = notice == Some(Notice::Ended(ApprovalOutcome::Denied));
        let signature = if is_denied { Signed::Decision.signature(approvals, record).await? } else { None };
        let may_take_back = notice == Some(Notice::Waiting) && part.may_take_back().await?;
        let mut previous = Vec::from_iter(self.previous(&mut channels).await);
        if is_local && tab.query.done > 1 {
            previous.splice(..0, self.unfinished_in_the_queue().await?);
        }
        let can_change =
            is_local || changes_until_ms.is_some() || previous.iter().any(|it| it.notice.is_passing());
        let status = Status {
            notice,
            action: action.map(|action| Text::without_legend(tab.words().phrase(&action))),
            is_unattended: is_unattended && tab.role.is_none(),
            changes_until_ms,
            reason: signature
                .as_ref()
                .and_then(|it| it.denial.as_deref())
                .filter(|it| !it.is_empty())
                .map(Text::without_legend),
            has_allowed: notice.is_some_and(Notice::is_approved) && self.has_allowed().await?,
            take_back_token: may_take_back.then(|| self.token()).transpose()?,
            previous,
            queue: (total > 1)
                .then(|| tab.words().fill("queue", [("place", place.into()), ("total", total.into())])),
            // A tab that has come to rest begins a new queue.
            next: queued.first().map(|next| {
                after(
                    &next.record,
                    record,
                    if changes_until_ms.is_none() && tab.query.follows { 0 } else { place },
                )
            }),
            follow_at: can_change
                .then(|| with_flag(&tab.address(), if tab.query.stays { "stay&follow" } else { "follow" })),
            channels,
        };
        if let Some(tabs) = &tab.site.local_tabs {
            let is_seen = !tab.query.follows || tab.query.is_watching;
            let seen = queued.iter().map(|it| &*it.record).chain([*record]).filter(|_| is_seen);
            tabs.note_seen(seen);
        }
        Ok((status, content))
    }

    /// Whether the person has allowed the tool of this request, and that still holds.
    async fn has_allowed(&self) -> Result<bool, Notice> {
        let Some(scope) = self.part.terms.as_ref().and_then(Terms::scope) else { return Ok(false) };
        Ok(Allowance::exists(self.approvals, &self.part.person, scope).await?)
    }

    /// The requests before the previous one that are not known to have gone well. The person would miss their failure.
    async fn unfinished_in_the_queue(&self) -> Result<Vec<Previous>, Notice> {
        let shown = [Some(self.record), self.tab.query.previous.as_ref().map(RecordId::as_str)];
        let answered = outstanding(self.approvals, &self.part.person).await?.1.into_iter();
        let earlier = answered.filter(|(listed, _)| !shown.contains(&Some(&listed.record))).filter_map(
            |(listed, progress)| {
                let parts: Vec<_> = [self.tab.words().phrase(&listed.action)]
                    .into_iter()
                    .chain(listed.preview.as_deref())
                    .collect();
                let action = Text::without_legend(&parts.join(" · "));
                Some(Previous { record: listed.record.clone(), action, notice: progress.open().err()? })
            },
        );
        Ok(earlier.collect())
    }

    /// A request that the visitor may not see is left out.
    async fn previous(&self, channels: &mut Vec<Channel>) -> Option<Previous> {
        let record = self.tab.query.previous.as_ref()?.as_str();
        let part = Part::new(self.approvals, record, self.part.person.clone()).await.ok()?;
        let standing = standing(self.approvals, record, &part.owner).await.ok()?;
        channels.extend(standing.channels);
        let action = Text::without_legend(self.tab.words().phrase(&standing.action?));
        Some(Previous { record: record.to_owned(), action, notice: standing.progress.open().err()? })
    }
}
