//! A dialog and an allowance belong to one server.

use std::time::Duration;

use axum::http::Request;
use elicit_runtime::guard::{Ruling, destructive};
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{MemoryStore, Staging};
use elicit_runtime::{Ask, Dialogs};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use crate::server::{PAGES, PAID, Server, consent, link, local, me};
use crate::teams::{Visitor, waiting_link};
use crate::wire::{NEWEST, Wire, text, tool};

struct AtHost(&'static str, Server);

impl ServerHandler for AtHost {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        context.extensions.insert(Request::post("/").header("host", self.0).body(()).unwrap().into_parts().0);
        self.1.call_tool(request, context).await
    }
}

/// Serves one payment under two hosts, and has it approved on the first. Also gives the reply that had the link.
async fn approved_on_one_of_two(set_up: impl FnOnce(Dialogs) -> Dialogs) -> (Wire, Wire, Value) {
    let staging = local().1;
    let dialogs = Dialogs::authenticated(|_| Some(me())).staging(staging.clone()).pages_at(PAGES).unwrap();
    let server = Server::payment(&set_up(dialogs));
    let mut one = Wire::to(AtHost("one.example", server.clone()), NEWEST).await;
    let asked = one.call(tool()).await;
    staging.approve(link(&asked), &me()).await.unwrap();
    (one, Wire::to(AtHost("other.example", server), NEWEST).await, asked)
}

#[both_ways(start_paused = true)]
async fn an_approval_on_one_host_runs_nothing_on_another() {
    let (mut one, mut other, asked) = approved_on_one_of_two(|dialogs| dialogs).await;
    assert!(text(&other.call(consent(&asked)).await).starts_with("Invalid or expired"));
    assert_ne!(link(&other.call(tool()).await), link(&asked));
    assert_eq!(text(&one.call(tool()).await), PAID);
}

#[both_ways(start_paused = true)]
async fn a_server_that_is_named_is_one_under_every_host() {
    let (_, mut other, _) = approved_on_one_of_two(|dialogs| dialogs.server_name("bank")).await;
    assert_eq!(text(&other.call(tool()).await), PAID);
}

struct Named(&'static str);

impl ServerHandler for Named {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::default().with_server_info(Implementation::new(self.0, "1"))
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        Ok(CallToolResult::success(vec![ContentBlock::text("written")]).into())
    }
}

async fn guarded(dialogs: &Dialogs, name: &'static str) -> Wire {
    let allowing = destructive(Ruling::ApproveOrAllow(Duration::from_hours(1)));
    Wire::declaring(dialogs.clone().guard(allowing).wrap(Named(name)), NEWEST, json!({})).await
}

async fn allow(dialogs: &Dialogs, wire: &mut Wire) {
    Visitor::new(dialogs, "me").submit(waiting_link(&wire.call(tool()).await), "decision=allow").await;
    assert_eq!(text(&wire.call(tool()).await), "written");
}

#[both_ways(start_paused = true)]
async fn a_tool_that_is_allowed_on_one_server_is_asked_about_on_another_with_the_same_store() {
    let dialogs = local().0;
    allow(&dialogs, &mut guarded(&dialogs, "notes").await).await;
    assert_eq!(text(&guarded(&dialogs, "notes").await.call(tool()).await), "written");
    waiting_link(&guarded(&dialogs, "payroll").await.call(tool()).await);
}

#[tokio::test]
async fn sealing_keeps_an_allowance_past_a_restart_and_restarts_no_handler() {
    let store = std::sync::Arc::new(MemoryStore::new());
    let process = |key| {
        let dialogs = Dialogs::local_user().staging(Staging::new(store.clone()));
        dialogs.pages_at(PAGES).unwrap().seal_with(Keys::new(&[key; 32]))
    };
    let before = process(1);
    allow(&before, &mut guarded(&before, "notes").await).await;
    assert_eq!(text(&guarded(&process(1), "notes").await.call(tool()).await), "written");
    waiting_link(&guarded(&process(2), "notes").await.call(tool()).await);

    let server = Server::new(&before, async |ask: Ask, _| ask.confirm("sure", "m").await);
    Wire::to(server.clone(), NEWEST).await.script([crate::wire::yes()]).await;
    assert_eq!(server.runs.get(), 1);
}
