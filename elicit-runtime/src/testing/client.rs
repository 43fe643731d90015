//! A client that answers from a script.

use std::fmt;
use std::sync::Arc;

use rmcp::ServerHandler;
use serde_json::{Map, Value, json};

use super::person::{Choice, Script};
use super::session::Session;
use super::way::{ClientKind, Way};
use crate::approvals::deciding::Part;
use crate::approvals::stored_form::StagedForm;
use crate::approvals::terms::Terms;
use crate::dialog::Dialogs;
use crate::protocol::Revision;
use crate::rmcp::{CALL_AGAIN, Rehearsal};
use crate::staging::{Kind, Principal};

/// Calls a wrapped server's handlers with no transport, and answers their questions by key.
///
/// It plays the client, the person in the client and on the pages, and the model that is told to call again.
/// Several replies under one key serve its attempts in turn. A call panics on a question that has none left,
/// and dropping the client panics on a reply that was never asked for.
#[must_use]
pub struct Client<S> {
    server: Arc<S>,
    revision: Revision,
    rehearsal: Rehearsal,
    kind: ClientKind,
    capabilities: Value,
    http: Option<http::request::Parts>,
    person: Option<(Dialogs, Principal)>,
    script: Script,
}

/// What a call asked, and how it ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transcript {
    /// Each question's key and `params`, in the order sent. An approval or a form with details also has the `fields` that
    /// its page shows, and a visit the `address` that its page leads to.
    pub questions: Vec<(String, Value)>,
    /// How often the model called: once, and once more each time that it was told to.
    pub calls: usize,
    /// The call's JSON-RPC `result`, or its `error`.
    pub result: Result<Value, Value>,
}

impl Transcript {
    /// The first text of a tool's result, a prompt or a resource, or else the error's message.
    pub fn text(&self) -> &str {
        let (Ok(value) | Err(value)) = &self.result;
        let places = ["/content/0/text", "/messages/0/content/text", "/contents/0/text", "/message"];
        places.iter().find_map(|place| value.pointer(place)?.as_str()).unwrap_or_default()
    }

    /// Whether the call failed, in the protocol or as a tool.
    pub fn is_error(&self) -> bool {
        self.result.as_ref().map_or(true, |result| result["isError"] == true)
    }
}

impl<S: ServerHandler> Client<S> {
    /// A client that shows forms and links. `way` is a [`Revision`], or one of [`Way::all`].
    pub fn new(server: S, way: impl Into<Way>) -> Self {
        let (Way { revision, restarted }, kind) = (way.into(), ClientKind::FormsAndLinks);
        Self {
            server: Arc::new(server),
            revision,
            rehearsal: Rehearsal::new(restarted),
            kind,
            capabilities: kind.capabilities(),
            http: None,
            person: None,
            script: Script::default(),
        }
    }

    /// Plays another kind of client. The script stays the same: what the client cannot show is answered on a page.
    pub fn kind(self, kind: ClientKind) -> Self {
        Self { kind, capabilities: kind.capabilities(), ..self }
    }

    /// Declares these `ClientCapabilities` instead.
    pub fn capabilities(self, capabilities: Value) -> Self {
        Self { capabilities, ..self }
    }

    /// Makes calls look as if they came in this HTTP request, for [`Dialogs::authenticated`].
    pub fn http(self, request: http::Request<()>) -> Self {
        Self { http: Some(request.into_parts().0), ..self }
    }

    /// Says who visits the pages of these dialogs, which is otherwise the caller.
    pub fn person(self, dialogs: &Dialogs, principal: Principal) -> Self {
        Self { person: Some((dialogs.clone(), principal)), ..self }
    }

    /// Accepts a form with this content.
    pub fn accept(self, key: &str, content: Value) -> Self {
        self.reply(key, Choice::Accept(content))
    }

    /// Says yes to a confirmation.
    pub fn confirm(self, key: &str) -> Self {
        self.accept(key, json!({ "confirm": "yes" }))
    }

    /// Declines a form, a confirmation or a link.
    pub fn decline(self, key: &str) -> Self {
        self.reply(key, Choice::Decline)
    }

    /// Dismisses a form, a confirmation or a link.
    pub fn cancel(self, key: &str) -> Self {
        self.reply(key, Choice::Cancel)
    }

    /// Opens a link, and approves. A page form is sent as it was prefilled.
    pub fn approve(self, key: &str) -> Self {
        self.reply(key, Choice::Approve)
    }

    /// Opens a link, and denies.
    pub fn deny(self, key: &str) -> Self {
        self.deny_because(key, "")
    }

    /// Opens a link, and denies with a reason.
    pub fn deny_because(self, key: &str, reason: &str) -> Self {
        self.reply(key, Choice::Deny(reason.to_owned()))
    }

    /// Opens a link, and fills its page form in with this content.
    pub fn submit(self, key: &str, content: Value) -> Self {
        self.reply(key, Choice::Submit(content))
    }

    /// Opens a link, changes these values of its prefilled page form, and sends it.
    pub fn correct(self, key: &str, changes: Value) -> Self {
        self.reply(key, Choice::Correct(changes))
    }

    /// Opens a guard's link, approves, and allows the tool for as long as the page offers.
    pub fn allow(self, key: &str) -> Self {
        self.reply(key, Choice::Allow)
    }

    /// Has somebody else approve, for [`Ask::approve_by`](crate::Ask::approve_by).
    pub fn approve_as(self, key: &str, approver: Principal) -> Self {
        self.reply(key, Choice::As(approver, Box::new(Choice::Approve)))
    }

    /// Has somebody else deny, with a reason that may be empty.
    pub fn deny_as(self, key: &str, approver: Principal, reason: &str) -> Self {
        self.reply(key, Choice::As(approver, Box::new(Choice::Deny(reason.to_owned()))))
    }

    /// Goes through a [visit](crate::Ask::visit), which the host's callback finishes with this outcome.
    pub fn finish_visit(self, key: &str, outcome: Value) -> Self {
        self.submit(key, outcome)
    }

    fn reply(mut self, key: &str, choice: Choice) -> Self {
        self.script.push(key, choice);
        self
    }

    /// Calls a tool, through all of its rounds.
    pub async fn call_tool(&mut self, name: &str, arguments: Value) -> Transcript {
        self.call("tools/call", Value::from_iter([("name", name.into()), ("arguments", arguments)])).await
    }

    /// Gets a prompt, through all of its rounds.
    pub async fn get_prompt(&mut self, name: &str, arguments: Value) -> Transcript {
        self.call("prompts/get", Value::from_iter([("name", name.into()), ("arguments", arguments)])).await
    }

    /// Reads a resource, through all of its rounds.
    pub async fn read_resource(&mut self, uri: &str) -> Transcript {
        self.call("resources/read", json!({ "uri": uri })).await
    }

    async fn call(&mut self, method: &str, mut params: Value) -> Transcript {
        let (version, info) = (self.revision.as_str(), json!({ "name": "elicit-testing", "version": "0" }));
        let initialized =
            json!({ "protocolVersion": version, "capabilities": self.capabilities, "clientInfo": info });
        let mut session = Session::start(Arc::clone(&self.server), initialized);
        if self.revision >= Revision::V2026_07_28 {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": version,
                "io.modelcontextprotocol/clientCapabilities": self.capabilities,
                "io.modelcontextprotocol/clientInfo": info,
            });
        }

        let (mut questions, mut calls, mut id) = (Vec::new(), 1, 0);
        let mut next = Some(params.clone());
        loop {
            if let Some(params) = next.take() {
                id += 1;
                session.call(
                    json!({ "id": id, "method": method, "params": params }),
                    self.http.as_ref(),
                    &self.rehearsal,
                );
            }
            let (mut message, key) = session.receive().await;
            let call_again =
                message["result"]["_meta"].get(CALL_AGAIN).or(message["error"]["data"].get(CALL_AGAIN));
            if let Some(links) = call_again.and_then(Value::as_object) {
                for (key, url) in links {
                    // A link is given again for as long as it waits.
                    if !questions.iter().any(|(_, asked): &(_, Value)| asked["url"] == *url) {
                        self.answer(key, json!({ "url": url }), &mut questions).await;
                    }
                }
                (next, calls) = (Some(params.clone()), calls + 1);
            } else if message["method"] == "elicitation/create" {
                let result =
                    self.answer(&key.unwrap_or_default(), message["params"].take(), &mut questions).await;
                session.answer(json!({ "id": message["id"], "result": result }));
            } else if message["result"]["resultType"] == "input_required" {
                let mut responses = Map::new();
                for (key, request) in message["result"]["inputRequests"].as_object().into_iter().flatten() {
                    responses.insert(
                        key.clone(),
                        self.answer(key, request["params"].clone(), &mut questions).await,
                    );
                }
                let retry = next.insert(params.clone());
                (retry["inputResponses"], retry["requestState"]) =
                    (responses.into(), message["result"]["requestState"].take());
            } else if message.get("method").is_none() {
                let result = message.get("result").cloned().ok_or_else(|| message["error"].take());
                return Transcript { questions, calls, result };
            }
        }
    }

    /// Gives the client's result for a question. One with no `mode` is a link in a result.
    async fn answer(
        &mut self,
        sent_as: &str,
        mut question: Value,
        questions: &mut Vec<(String, Value)>,
    ) -> Value {
        let key = self.script.key(sent_as);
        let result = match question["url"].as_str().and_then(|url| url.rsplit('/').next()).map(str::to_owned)
        {
            Some(record) => self.follow(key, &record, &mut question).await,
            None if self.kind == ClientKind::Terminal
                && is_hard_to_draw(&question)
                && self.script.accepts_next(key) =>
            {
                json!({ "action": "accept", "content": {} })
            }
            None => self.script.next(key, &question).in_a_form(key),
        };
        questions.push((key.to_owned(), question));
        result
    }

    async fn follow(&mut self, key: &str, record: &str, question: &mut Value) -> Value {
        let visitor = self
            .person
            .clone()
            .or_else(|| self.rehearsal.caller())
            .expect("call `Client::person` to say who visits the page");
        let shown = visitor
            .0
            .0
            .approvals
            .store()
            .resolve(record, &visitor.1)
            .await
            .expect("the person can open the page");
        if question.get("message").is_none() {
            question["message"] = shown.action.into();
        }
        let staged = StagedForm::from_text(shown.fields.as_json()).filter(|_| shown.kind == Kind::Page);
        if shown.kind == Kind::Approval {
            question["fields"] = shown.fields.parse().unwrap_or_default();
        } else if let Some(details) = staged.as_ref().and_then(|staged| staged.details.as_ref()) {
            question["fields"] = serde_json::from_str(details.get()).unwrap_or_default();
        }
        if let Ok(Part { terms: Some(Terms::Visit { address, .. }), .. }) =
            Part::new(&visitor.0.0.approvals, record, visitor.1.clone()).await
        {
            question["address"] = address.into();
        }
        match self.script.next(key, question) {
            refusal @ (Choice::Decline | Choice::Cancel) if question.get("mode").is_some() => {
                refusal.in_a_form(key)
            }
            choice => {
                let choice = match &staged {
                    Some(staged) => choice.with_suggestions(&staged.form),
                    None => choice,
                };
                choice.on_a_page(record, shown.kind, &visitor).await;
                json!({ "action": "accept" })
            }
        }
    }
}

fn is_hard_to_draw(question: &Value) -> bool {
    let mut fields = question["requestedSchema"]["properties"].as_object().into_iter().flat_map(Map::values);
    fields.any(|field| matches!(field["type"].as_str(), Some("number" | "integer" | "array")))
}

impl<S> fmt::Debug for Client<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("revision", &self.revision).finish_non_exhaustive()
    }
}
