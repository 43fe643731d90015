//! A client that answers from a script.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use rmcp::ServerHandler;
use serde_json::{Map, Value, json};

use super::session::Session;
use crate::dialog::Dialogs;
use crate::protocol::Revision;
use crate::staging::Principal;

/// Calls a server's handlers with no transport, and answers their questions by key.
///
/// Several replies under one key serve its attempts in turn. A call panics on a question that has none left,
/// and dropping the client panics on a reply that was never asked for.
#[must_use]
pub struct Client<S> {
    server: Arc<S>,
    revision: Revision,
    capabilities: Value,
    http: Option<http::request::Parts>,
    person: Option<(Dialogs, Principal)>,
    script: Script,
}

#[derive(Default)]
struct Script(BTreeMap<String, VecDeque<Reply>>);

/// Otherwise a test would still pass after its handler had lost a confirmation.
impl Drop for Script {
    fn drop(&mut self) {
        let unused =
            self.0.iter().find(|(_, replies)| !replies.is_empty()).filter(|_| !std::thread::panicking());
        assert!(
            unused.is_none(),
            "the script's reply for `{}` was never asked for",
            unused.map_or("", |(key, _)| key)
        );
    }
}

enum Reply {
    Result(Value),
    Approve,
    Deny,
    Submit(Value),
}

/// What a call asked, and how it ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transcript {
    /// Each question's key and `params`, in the order sent.
    pub questions: Vec<(String, Value)>,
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
    /// A client of this revision that declares forms and links.
    pub fn new(server: S, revision: Revision) -> Self {
        let capabilities = json!({ "elicitation": { "form": {}, "url": {} } });
        Self {
            server: Arc::new(server),
            revision,
            capabilities,
            http: None,
            person: None,
            script: Script::default(),
        }
    }

    /// Declares these `ClientCapabilities` instead.
    pub fn capabilities(self, capabilities: Value) -> Self {
        Self { capabilities, ..self }
    }

    /// Makes calls look as if they came in this HTTP request, for [`Dialogs::authenticated`].
    pub fn http(self, request: http::Request<()>) -> Self {
        Self { http: Some(request.into_parts().0), ..self }
    }

    /// Says who visits the pages of these dialogs, for [`approve`](Self::approve), [`deny`](Self::deny) and
    /// [`submit`](Self::submit).
    pub fn person(self, dialogs: &Dialogs, principal: Principal) -> Self {
        Self { person: Some((dialogs.clone(), principal)), ..self }
    }

    /// Accepts a form with this content.
    pub fn accept(self, key: &str, content: Value) -> Self {
        self.reply(key, Reply::Result(Value::from_iter([("action", "accept".into()), ("content", content)])))
    }

    /// Says yes to a confirmation.
    pub fn confirm(self, key: &str) -> Self {
        self.accept(key, json!({ "confirm": "yes" }))
    }

    /// Declines a form, a confirmation or a link.
    pub fn decline(self, key: &str) -> Self {
        self.reply(key, Reply::Result(json!({ "action": "decline" })))
    }

    /// Dismisses a form, a confirmation or a link.
    pub fn cancel(self, key: &str) -> Self {
        self.reply(key, Reply::Result(json!({ "action": "cancel" })))
    }

    /// Opens a link, and approves.
    pub fn approve(self, key: &str) -> Self {
        self.reply(key, Reply::Approve)
    }

    /// Opens a link, and denies.
    pub fn deny(self, key: &str) -> Self {
        self.reply(key, Reply::Deny)
    }

    /// Opens a link, and fills its page form in with this content.
    pub fn submit(self, key: &str, content: Value) -> Self {
        self.reply(key, Reply::Submit(content))
    }

    fn reply(mut self, key: &str, reply: Reply) -> Self {
        self.script.0.entry(key.to_owned()).or_default().push_back(reply);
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

        let (mut questions, mut id) = (Vec::new(), 1);
        session.send(json!({ "id": id, "method": method, "params": params }), self.http.as_ref());
        loop {
            let (mut message, key) = session.receive().await;
            if message["method"] == "elicitation/create" {
                let result =
                    self.answer(key.unwrap_or_default(), message["params"].take(), &mut questions).await;
                session.send(json!({ "id": message["id"], "result": result }), None);
            } else if message["result"]["resultType"] == "input_required" {
                let mut responses = Map::new();
                for (key, request) in message["result"]["inputRequests"].as_object().into_iter().flatten() {
                    responses.insert(
                        key.clone(),
                        self.answer(key.clone(), request["params"].clone(), &mut questions).await,
                    );
                }
                (params["inputResponses"], params["requestState"]) =
                    (responses.into(), message["result"]["requestState"].take());
                id += 1;
                session.send(json!({ "id": id, "method": method, "params": params }), self.http.as_ref());
            } else if message.get("method").is_none() {
                let result = message.get("result").cloned().ok_or_else(|| message["error"].take());
                return Transcript { questions, result };
            }
        }
    }

    async fn answer(&mut self, key: String, params: Value, questions: &mut Vec<(String, Value)>) -> Value {
        let reply = self.script.0.get_mut(&key).and_then(VecDeque::pop_front);
        let reply = reply.unwrap_or_else(|| {
            panic!("the script has no reply left for `{key}`, which asks {}", params["message"])
        });
        let record =
            params["url"].as_str().and_then(|url| url.rsplit('/').next()).unwrap_or_default().to_owned();
        questions.push((key, params));
        let visited = match (reply, &self.person) {
            (Reply::Result(result), _) => return result,
            (_, None) => panic!("call `Client::person` to say who visits the page"),
            (Reply::Approve, Some((dialogs, person))) => dialogs.store().approve(&record, person).await,
            (Reply::Deny, Some((dialogs, person))) => dialogs.store().deny(&record, person).await,
            (Reply::Submit(content), Some((dialogs, person))) => {
                dialogs.submit(&record, person, &content.to_string()).await
            }
        };
        visited.expect("the person can decide on the page");
        json!({ "action": "accept" })
    }
}

impl<S> fmt::Debug for Client<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("revision", &self.revision).finish_non_exhaustive()
    }
}
