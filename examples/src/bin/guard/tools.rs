//! The other server's tools, as a server that can be wrapped.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

use rmcp::model::{CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::relay::{OURS, Outbox};

type Context = RequestContext<RoleServer>;

pub(crate) struct Tools {
    server: Outbox,
    requests: AtomicU64,
    awaited: Mutex<HashMap<String, oneshot::Sender<Value>>>,
}

impl Tools {
    pub(crate) fn new(server: Outbox) -> Self {
        Self { server, requests: AtomicU64::new(0), awaited: Mutex::default() }
    }

    /// Takes a message of the server's if it is the reply to a request of ours, and gives any other back.
    pub(crate) fn take_reply(&self, message: Value) -> Option<Value> {
        let Some(id) =
            message["id"].as_str().filter(|id| id.starts_with(OURS) && message.get("method").is_none())
        else {
            return Some(message);
        };
        drop(self.awaited().remove(id)?.send(message));
        None
    }

    fn awaited(&self) -> MutexGuard<'_, HashMap<String, oneshot::Sender<Value>>> {
        self.awaited.lock().expect("nothing panics with it")
    }

    async fn request(&self, method: &str, mut params: Value, context: &Context) -> Result<Value, ErrorData> {
        let id = format!("{OURS}{}", self.requests.fetch_add(1, Ordering::Relaxed));
        let (listener, reply) = oneshot::channel();
        self.awaited().insert(id.clone(), listener);
        let _open = Open { tools: self, id: &id };
        params["_meta"] = json!(context.meta);
        self.server.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));

        let Some(Ok(mut reply)) = context.ct.run_until_cancelled(reply).await else {
            return Err(ErrorData::internal_error("The call was cancelled", None));
        };
        match reply.get_mut("error") {
            Some(error) => Err(parse(error.take())?),
            None => Ok(reply["result"].take()),
        }
    }
}

/// Cancels a request that nobody waits for any more.
struct Open<'a> {
    tools: &'a Tools,
    id: &'a str,
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        if self.tools.awaited().remove(self.id).is_some() {
            let params = json!({ "requestId": self.id });
            self.tools
                .server
                .send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": params }));
        }
    }
}

impl ServerHandler for Tools {
    /// The guard reads the annotations here, anew for each call.
    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        parse(self.request("tools/list", json!(page.unwrap_or_default()), &context).await?)
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let result = self.request("tools/call", json!(call), &context).await?;
        match result["resultType"].as_str() {
            Some("input_required") => parse(result).map(CallToolResponse::InputRequired),
            Some("task") => parse(result).map(CallToolResponse::Task),
            _ => parse(result).map(CallToolResponse::Complete),
        }
    }
}

fn parse<T: DeserializeOwned>(reply: Value) -> Result<T, ErrorData> {
    serde_json::from_value(reply)
        .map_err(|_| ErrorData::internal_error("The server's reply is not valid MCP", None))
}
