//! The calls of one dialog: whose turn it is, and the replies that are kept for a call that is sent again.
//!
//! In JSON, these types are part of a stored format.

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::handle::{Handle, Secret};
use super::handler::Returned;
use super::kept_request::{ITEM, KeptRequest};
use super::{BAD_STATE, LOST, Reply, refuse};
use crate::dialog::adapter::{CallAgain, Outcome, Output};
use crate::dialog::delivery::{Arrival, Pause};
use crate::dialog::halt::STORE_FAULT;
use crate::protocol::WireError;
use crate::staging::random;

const NOT_KEPT: WireError = WireError::invalid_params(
    "This call has ended, and its result was too large to keep. It may have run: check its outcome before calling again",
);
const MOVED_ON: WireError = WireError::invalid_params(
    "This requestState was already used, and its dialog has gone on in a later call",
);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Turns {
    #[serde(with = "hex")]
    pub dialog: Secret,
    /// The turns that have had their reply, oldest first.
    past: Vec<Turn>,
    /// The turn of the last state that was handed out, until it has its reply.
    open: Option<Secret>,
    /// How many replies with a state there have been since the last call that had none.
    rounds: u32,
    /// Whether a call with no state may go on with the dialog.
    pub joinable: bool,
    /// How the dialog ended, until a call has been told.
    pub ending: Option<Kept>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Turn {
    #[serde(with = "hex")]
    secret: Secret,
    reply: Kept,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Kept {
    Round { requests: Vec<(String, KeptRequest)>, state: String },
    CallAgain(CallAgain),
    Output(String),
    TooLarge,
    MovedOn,
}

impl Turns {
    pub(super) fn new() -> Result<Self, WireError> {
        Ok(Self::of(random().map_err(|_| STORE_FAULT)?, None, 0))
    }

    pub(super) fn of(dialog: Secret, open: Option<Secret>, rounds: u32) -> Self {
        Self { dialog, past: Vec::new(), open, rounds, joinable: false, ending: None }
    }

    /// Lets a call with a state in. If its turn is over, this gives the reply that it had.
    pub(super) fn enter(&mut self, handle: Handle) -> Result<Arrival, Reply> {
        let is_it = |secret: &Secret| bool::from(secret.ct_eq(&handle.turn));
        if self.open.as_ref().is_some_and(is_it) {
            self.joinable = false;
            return Ok(Arrival::Retry(self.rounds + 1));
        }
        let turn = self.past.iter().rfind(|turn| is_it(&turn.secret));
        Err(turn.map_or_else(|| Err(refuse(&"the dialog has no such turn")), |turn| turn.reply.reply()))
    }

    /// Lets a call with no state in. The call that was lost cannot come back after that, so only one is told the outcome.
    pub(super) fn join(&mut self) -> Arrival {
        self.close(|| Kept::MovedOn);
        self.rounds = 0;
        Arrival::Join
    }

    /// Ends a call before its dialog.
    pub(super) fn pause(&mut self, pause: Pause, depth: u8, on_a_page: bool, limit: usize) -> Reply {
        let (kept, next) = match pause {
            Pause::Lost => {
                self.joinable |= on_a_page;
                return Err(LOST);
            }
            Pause::CallAgain(call_again) => (Kept::CallAgain(call_again), None),
            Pause::Round(requests) => {
                let turn = random().map_err(|_| STORE_FAULT)?;
                let state = Handle { depth, dialog: self.dialog, turn }.write();
                let requests =
                    requests.into_iter().map(|(key, request)| (key, KeptRequest::Live(request))).collect();
                (Kept::Round { requests, state }, Some(turn))
            }
        };
        self.close(|| kept.clone());
        (self.open, self.joinable) = (next, next.is_none());
        self.rounds += 1;
        self.trim(limit);
        kept.into_reply()
    }

    /// Notes how the dialog ended.
    pub(super) fn end(&mut self, output: &dyn Output, limit: usize) {
        let text = output.write().filter(|text| text.len() <= limit);
        self.trim(limit - text.as_ref().map_or(0, String::len));
        self.ending = Some(text.map_or(Kept::TooLarge, Kept::Output));
    }

    /// Tells a call how the dialog ended. From then on an identical call is a new dialog.
    pub(super) fn tell_ending(&mut self) {
        if let Some(ending) = self.ending.take() {
            self.close(|| ending);
            self.joinable = false;
        }
    }

    /// Gives up all that is kept, for a store that has no room.
    pub(super) fn shed(&mut self) {
        for kept in self.past.iter_mut().map(|turn| &mut turn.reply).chain(&mut self.ending) {
            *kept =
                if matches!(kept, Kept::Output(_) | Kept::TooLarge) { Kept::TooLarge } else { Kept::MovedOn };
        }
    }

    /// About how many bytes the kept replies take.
    pub(super) fn weight(&self) -> usize {
        self.past
            .iter()
            .map(|turn| &turn.reply)
            .chain(&self.ending)
            .map(|kept| size_of::<Turn>() + kept.weight())
            .sum()
    }

    fn close(&mut self, reply: impl FnOnce() -> Kept) {
        self.past.extend(self.open.take().map(|secret| Turn { secret, reply: reply() }));
    }

    /// Forgets the oldest replies past `limit`, but never the newest.
    fn trim(&mut self, limit: usize) {
        let mut weight = 0;
        for turn in self.past.iter_mut().rev().skip(1).take_while(|turn| turn.reply.weight() > 0) {
            weight += turn.reply.weight();
            if weight > limit {
                turn.reply = Kept::MovedOn;
            }
        }
    }
}

impl Kept {
    pub(super) fn reply(&self) -> Reply {
        self.clone().into_reply()
    }

    fn into_reply(self) -> Reply {
        match self {
            Self::Round { requests, state } => {
                let loaded = requests.into_iter().map(|(key, request)| Some((key, request.load()?)));
                let requests = loaded.collect::<Option<_>>().ok_or(BAD_STATE)?;
                Ok(Outcome::InputRequired { requests, state })
            }
            Self::CallAgain(call_again) => Ok(Outcome::CallAgain(call_again)),
            Self::Output(text) => Ok(Outcome::Done { output: Returned::Earlier(text), asked: true }),
            Self::TooLarge => Err(NOT_KEPT),
            Self::MovedOn => Err(MOVED_ON),
        }
    }

    fn weight(&self) -> usize {
        let of_request = |(key, request): &(String, KeptRequest)| key.len() + request.weight();
        match self {
            Self::Round { requests, state } => state.len() + requests.iter().map(of_request).sum::<usize>(),
            Self::CallAgain(call_again) => call_again.text.len() + call_again.links.len() * ITEM,
            Self::Output(text) => text.len(),
            Self::TooLarge | Self::MovedOn => 0,
        }
    }
}
