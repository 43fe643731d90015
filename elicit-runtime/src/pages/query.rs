//! The query of a page's address: how the tab has come there. It changes nothing, and shows nothing more.

use http::request::Parts;

use crate::staging::RecordId;

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(super) struct Query {
    /// The request that this tab showed before.
    pub previous: Option<RecordId>,
    /// How many requests of its queue the tab has been through.
    pub done: usize,
    /// The person has chosen this request, so the tab does not move on by itself.
    pub stays: bool,
    /// Their click came after the request had been settled.
    pub is_late: bool,
    /// Their click came so soon that it was meant for the request before.
    pub is_early: bool,
    /// The script wants a stream of updates.
    pub follows: bool,
    /// The person is looking at the tab that follows.
    pub is_watching: bool,
}

impl Query {
    pub(super) fn of(request: &Parts) -> Self {
        let mut query = Self::default();
        for (name, value) in form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes()) {
            match &*name {
                "previous" => query.previous = value.parse().ok(),
                "done" => query.done = value.parse::<u16>().unwrap_or(0).into(),
                "stay" => query.stays = true,
                "late" => query.is_late = true,
                "early" => query.is_early = true,
                "follow" => query.follows = true,
                "watching" => query.is_watching = true,
                _ => {}
            }
        }
        query
    }
}

/// The address of a request that takes the place of another in a tab.
pub(super) fn after(record: &str, previous: &str, done: usize) -> String {
    format!("{record}?previous={previous}&done={done}")
}

pub(super) fn with_flag(address: &str, flag: &str) -> String {
    format!("{address}{}{flag}", if address.contains('?') { '&' } else { '?' })
}
