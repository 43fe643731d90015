//! The states that a dialog has handed out. Each is good for one turn, and a retry that is sent again gets the reply
//! that its turn had.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::reply::{Reply, Secret};

/// A client sends only its latest requests again, and a long dialog must not get slower with each round.
const MOST_KEPT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Turns {
    /// The turns that have had their reply, oldest first.
    past: VecDeque<Turn>,
    /// The turn of the last state that was handed out, until it has its reply.
    open: Option<Secret>,
    /// How many calls have had a reply since the last that came with no state.
    rounds: u32,
}

#[derive(Serialize, Deserialize)]
struct Turn {
    #[serde(with = "crate::digest::as_hex")]
    secret: Secret,
    reply: Reply,
}

fn same(one: &Secret, other: &Secret) -> bool {
    u128::from_ne_bytes(*one).ct_eq(&u128::from_ne_bytes(*other)).into()
}

impl Turns {
    /// Gives the number of the round if this turn is open, and otherwise the reply that it had.
    pub(super) fn enter(&self, turn: &Secret) -> Result<u32, &Reply> {
        if self.open.as_ref().is_some_and(|open| same(open, turn)) {
            return Ok(self.rounds + 1);
        }
        let past = self.past.iter().find(|past| same(&past.secret, turn));
        Err(past.map_or(&Reply::UnknownState, |past| &past.reply))
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open.is_none() && self.past.is_empty()
    }

    /// Gives the open turn its reply. A round opens the next turn.
    pub(super) fn close(&mut self, reply: &Reply) {
        self.past.extend(self.open.map(|secret| Turn { secret, reply: reply.clone() }));
        self.open = if let Reply::Round { turn, .. } = reply { Some(*turn) } else { None };
        self.rounds = if let Reply::Superseded = reply { 0 } else { self.rounds + 1 };
    }

    /// Takes back the reply that the call of this turn was to get.
    pub(super) fn reopen(&mut self, turn: Option<Secret>) {
        self.past.retain(|past| Some(past.secret) != turn);
        self.open = turn;
    }

    /// Forgets the oldest replies until the others fit, but never the newest.
    pub(super) fn trim(&mut self, bytes: usize) {
        while self.past.len() > MOST_KEPT || self.past.len() > 1 && self.weight() > bytes {
            self.past.pop_front();
        }
    }

    pub(super) fn weight(&self) -> usize {
        self.past.iter().map(|turn| turn.reply.weight()).sum()
    }
}
