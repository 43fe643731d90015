//! An adapter of a few lines, with no SDK.

use std::collections::BTreeMap;
use std::sync::Arc;

use elicit_runtime::dialog::adapter::{
    BoxFuture, Call, CancellationToken, Client, NoResult, Offer, Outcome, Output,
};
use elicit_runtime::protocol::{Capabilities, Request, Revision, WireError};
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::{Map, Value};

/// A handler's text, or its halt's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ended(pub Result<String, String>);

impl Output for Ended {
    fn halted(halt: Halt) -> Self {
        Self(Err(halt.to_string()))
    }

    fn is_error(&self) -> bool {
        self.0.is_err()
    }

    fn remark(&mut self, note: String) {
        let (Ok(text) | Err(text)) = &mut self.0;
        *text = format!("{text}\n{note}");
    }

    fn write(&self) -> Option<String> {
        serde_json::to_string(&self.0).ok()
    }

    fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().map(Self)
    }
}

/// Answers a request before 2026-07-28, given its key and its link.
pub(crate) type Person = Arc<dyn Fn(String, Option<String>) -> BoxFuture<'static, Value> + Send + Sync>;

/// What a client sends.
#[derive(Clone, Default)]
pub(crate) struct Message {
    pub arguments: Map<String, Value>,
    pub state: Option<String>,
    pub responses: Option<BTreeMap<String, Value>>,
    pub forms_only: bool,
    /// With one, the client speaks 2025-11-25.
    pub person: Option<Person>,
    /// Fires when the call's stream closes.
    pub gone: CancellationToken,
    /// The adapter can start its handler only once.
    pub is_single_use: bool,
}

pub(crate) type Reply = Result<Outcome<Ended>, WireError>;

pub(crate) async fn serve<F>(
    dialogs: &Dialogs,
    mut message: Message,
    cancelled: CancellationToken,
    handler: impl FnOnce(Ask) -> F + Clone + Send + 'static,
) -> Reply
where
    F: Future<Output = Result<String, Halt>> + Send,
{
    let serving = dialogs.serve(Call {
        server: "simulation",
        method: "tools/call",
        target: "tool",
        arguments: Some(&message.arguments),
        state: &mut message.state,
        responses: &mut message.responses,
        http: None,
        within: None,
        revision: Some(if message.person.is_some() { Revision::V2025_11_25 } else { Revision::V2026_07_28 }),
        capabilities: Capabilities::declared(true, !message.forms_only),
        cancelled,
        client: Box::new(Line { person: message.person, gone: message.gone }),
    });
    let handler = |offer: Offer| async move {
        Ended(async { handler(offer.ask()?).await }.await.map_err(String::from))
    };
    if message.is_single_use { serving.run(handler).await } else { serving.run_cloned(handler).await }
}

/// The id at the end of a link.
pub(crate) fn record(url: &str) -> String {
    url.rsplit('/').next().unwrap().to_owned()
}

/// A question's own key, which a round may have numbered.
pub(crate) fn key(sent_as: &str) -> String {
    sent_as.rsplit('~').next().unwrap().to_owned()
}

struct Line {
    person: Option<Person>,
    gone: CancellationToken,
}

impl Client for Line {
    fn request<'a>(
        &'a self,
        key: &'a str,
        request: &'a Request<()>,
    ) -> BoxFuture<'a, Result<Value, NoResult>> {
        let person = self.person.as_ref().expect("from 2026-07-28 a server sends no requests");
        Box::pin(async { Ok(person(key.to_owned(), request.as_url().map(record)).await) })
    }

    fn notify(&self, _: Value) -> BoxFuture<'_, ()> {
        Box::pin(async {})
    }

    fn takes_progress(&self) -> bool {
        self.person.is_some()
    }

    fn progress(&self, _: f64, _: Option<f64>, _: String) -> BoxFuture<'_, ()> {
        Box::pin(async {})
    }

    fn is_gone(&self) -> bool {
        self.gone.is_cancelled()
    }

    fn gone(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.gone.cancelled())
    }
}
