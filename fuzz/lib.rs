//! What the fuzz targets share: forms with every kind of field, a dialog with no SDK, and its pages.
#![expect(dead_code, reason = "the forms are only read into")]

use axum::Router;
use axum::body::{Body, to_bytes};
use elicit_runtime::dialog::adapter::{
    BoxFuture, Call, CancellationToken, Client, NoResult, Outcome, Output,
};
use elicit_runtime::pages::Pages;
use elicit_runtime::protocol::{Capabilities, Request, Revision, WireError};
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{Principal, Staging};
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use serde_json::{Map, Value};
use tower::ServiceExt;

#[derive(Elicit)]
enum Size {
    S,
    M,
    #[elicit(title = "Large")]
    L,
}

macro_rules! every_field {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Elicit)]
        $(#[$attribute])*
        pub struct $name {
            #[elicit(min_length = 1, max_length = 5)]
            text: Option<String>,
            #[elicit(format = "email")]
            mail: Option<String>,
            #[elicit(format = "uri")]
            uri: Option<String>,
            day: Option<jiff::civil::Date>,
            time: Option<jiff::Timestamp>,
            #[elicit(min = -3, default = 2)]
            int: i8,
            big: Option<std::num::NonZeroU64>,
            float: Option<f32>,
            #[elicit(default = true)]
            flag: bool,
            one: Option<Size>,
            #[elicit(max_items = 2)]
            many: Vec<Size>,
        }
    };
}
every_field!(Everything);
every_field!(
    #[elicit(page)]
    EverythingOnAPage
);

/// Each input has a runtime of its own, which takes its suspended handlers with it.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap()
        .block_on(future)
}

/// Whether a handler ended well.
pub struct Ended(pub bool);

impl Output for Ended {
    fn halted(_: Halt) -> Self {
        Self(false)
    }

    fn is_error(&self) -> bool {
        !self.0
    }

    fn remark(&mut self, _: String) {}

    fn write(&self) -> Option<String> {
        Some(self.0.to_string())
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }
}

/// What a client sends on 2026-07-28.
#[derive(Clone, Default)]
pub struct Message {
    pub arguments: Option<Map<String, Value>>,
    pub state: Option<String>,
    /// The result for the question `q`.
    pub result: Value,
    pub declares_nothing: bool,
}

pub async fn call<T, F>(
    dialogs: &Dialogs,
    mut message: Message,
    handler: impl FnOnce(Ask) -> F + Send + 'static,
) -> Result<Outcome<Ended>, WireError>
where
    F: Future<Output = Result<T, Halt>> + Send,
{
    let serving = dialogs.serve(Call {
        server: "fuzz",
        method: "tools/call",
        target: "fuzz",
        arguments: message.arguments.as_ref(),
        state: &mut message.state,
        responses: &mut Some([("q".to_owned(), message.result)].into()),
        http: None,
        within: None,
        revision: Some(Revision::V2026_07_28),
        capabilities: if message.declares_nothing {
            Capabilities::default()
        } else {
            Capabilities::declared(true, true)
        },
        cancelled: CancellationToken::new(),
        client: Box::new(Silent),
    });
    serving.run(|offer| async move { Ended(async { handler(offer.ask()?).await }.await.is_ok()) }).await
}

/// Suspended or restarted, on a store of their own.
pub fn dialogs(staging: &Staging, restarted: bool) -> Dialogs {
    let dialogs = Dialogs::local_user().staging(staging.clone());
    if restarted { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs }
}

pub const SITE: &str = "https://pages.example";

/// The pages, with the local user signed in.
pub fn pages(dialogs: &Dialogs) -> Router {
    Pages::new(dialogs, "/login", |_| async { Some(Principal::local()) }).router().unwrap()
}

/// Gives the status and the page, whose only markup must be ours.
pub async fn send(pages: &Router, request: axum::http::request::Builder, body: Vec<u8>) -> (u16, String) {
    let response =
        pages.clone().oneshot(request.header("origin", SITE).body(Body::from(body)).unwrap()).await.unwrap();
    let status = response.status().as_u16();
    let html = String::from_utf8(to_bytes(response.into_body(), usize::MAX).await.unwrap().into()).unwrap();
    assert!(!html.contains("<script") && !html.contains("<x"));
    (status, html)
}

struct Silent;

impl Client for Silent {
    fn request<'a>(&'a self, _: &'a str, _: &'a Request<()>) -> BoxFuture<'a, Result<Value, NoResult>> {
        unreachable!()
    }

    fn notify(&self, _: Value) -> BoxFuture<'_, ()> {
        unreachable!()
    }

    fn takes_progress(&self) -> bool {
        false
    }

    fn progress(&self, _: f64, _: Option<f64>, _: String) -> BoxFuture<'_, ()> {
        unreachable!()
    }

    fn is_gone(&self) -> bool {
        false
    }
}
