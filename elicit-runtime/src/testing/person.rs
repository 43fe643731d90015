//! The person of a test, who answers from a script wherever a question is shown.

use std::collections::{BTreeMap, VecDeque};

use serde_json::{Map, Value, json};

use crate::approvals::deciding::{Act, Part};
use crate::approvals::terms::Terms;
use crate::dialog::Dialogs;
use crate::form::Form;
use crate::staging::{Kind, Principal};

pub(super) enum Choice {
    Accept(Value),
    Decline,
    Cancel,
    Approve,
    Allow,
    /// Somebody else does this.
    As(Principal, Box<Self>),
    Deny(String),
    Submit(Value),
    /// Changes these values of a prefilled form.
    Correct(Value),
}

#[derive(Default)]
pub(super) struct Script(BTreeMap<String, VecDeque<Choice>>);

impl Script {
    pub(super) fn push(&mut self, key: &str, choice: Choice) {
        self.0.entry(key.to_owned()).or_default().push_back(choice);
    }

    /// The handler's own key. The questions of one round may come numbered, to keep their order.
    pub(super) fn key<'k>(&self, sent_as: &'k str) -> &'k str {
        match sent_as.split_once('~') {
            Some((number, key)) if number.parse::<usize>().is_ok() && !self.0.contains_key(sent_as) => key,
            _ => sent_as,
        }
    }

    pub(super) fn accepts_next(&self, key: &str) -> bool {
        matches!(self.0.get(key).and_then(VecDeque::front), Some(Choice::Accept(_)))
    }

    pub(super) fn next(&mut self, key: &str, question: &Value) -> Choice {
        let choice = self.0.get_mut(key).and_then(VecDeque::pop_front);
        choice.unwrap_or_else(|| {
            panic!("the script has no reply left for `{key}`, which asks {}", question["message"])
        })
    }
}

/// Otherwise a test would still pass after its handler had lost a confirmation.
impl Drop for Script {
    fn drop(&mut self) {
        let unused =
            self.0.iter().find(|(_, choices)| !choices.is_empty()).filter(|_| !std::thread::panicking());
        assert!(
            unused.is_none(),
            "the script's reply for `{}` was never asked for",
            unused.map_or("", |(key, _)| key)
        );
    }
}

impl Choice {
    /// The client's result for a form.
    pub(super) fn in_a_form(self, key: &str) -> Value {
        match self {
            Self::Accept(content) => json!({ "action": "accept", "content": content }),
            Self::Decline => json!({ "action": "decline" }),
            Self::Cancel => json!({ "action": "cancel" }),
            _ => panic!("the script opens a link for `{key}`, which is a form in the client"),
        }
    }

    /// The choice on the page of this form, where a value that the person leaves alone is sent as it was suggested.
    pub(super) fn with_suggestions(self, form: &Form<()>) -> Self {
        let changes = match self {
            Self::Approve => Map::new(),
            Self::Correct(Value::Object(changes)) => changes,
            other => return other,
        };
        let suggested =
            form.fields().iter().filter_map(|field| Some((field.name().to_owned(), field.suggestion()?)));
        Self::Submit(suggested.chain(changes).collect())
    }

    /// Decides on a record's page.
    pub(super) async fn on_a_page(self, record: &str, kind: Kind, (dialogs, caller): &(Dialogs, Principal)) {
        let (person, choice) = match self {
            Self::As(person, choice) => (person, *choice),
            choice => (caller.clone(), choice),
        };
        let part =
            Part::new(&dialogs.0.approvals, record, person).await.expect("the person can open the page");
        let decided = match (choice, kind) {
            (Self::Accept(content), Kind::Page) | (Self::Submit(content), _) => {
                part.decide(Act::Submit(&content.to_string())).await
            }
            (Self::Accept(content), _) if content["confirm"] == "yes" => part.decide(Act::Approve).await,
            (Self::Approve, _) => part.decide(Act::Approve).await,
            (Self::Allow, _) => {
                assert!(
                    matches!(part.terms, Some(Terms::Allowance { .. })),
                    "the page does not offer to allow the tool"
                );
                part.decide(Act::Allow).await
            }
            (Self::Deny(reason), _) => part.decide(Act::Deny(&reason)).await,
            (Self::Accept(_) | Self::Decline | Self::As(..), _) => part.decide(Act::Deny("")).await,
            (Self::Cancel, _) => part.take_back().await,
            (Self::Correct(_), _) => panic!("`correct` takes an object, and needs a page form"),
        };
        decided.expect("the person can decide on the page");
    }
}
