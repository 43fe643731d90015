//! Requests to the pages' router, as a browser makes them. `scripts/test-browser` uses a real one.

use axum::Router;
use axum::body::{Body, BodyDataStream, to_bytes};
use axum::http::{HeaderMap, Request, request};
use elicit_runtime::Dialogs;
use elicit_runtime::pages::Pages;
use tower::ServiceExt;

use crate::server::me;
use crate::support::person;

pub(crate) struct Browser(Router);

pub(crate) struct Page {
    pub status: u16,
    pub headers: HeaderMap,
    pub html: String,
}

impl Browser {
    /// The pages, behind a proxy that strips `/mcp`. The cookie names the visitor.
    pub(crate) fn new(dialogs: &Dialogs) -> Self {
        let identify = |request: request::Parts| async move {
            let name = request.headers.get("cookie")?.to_str().ok()?;
            Some(if name == "me" { me() } else { person(name) })
        };
        Self(Router::new().nest(
            "/pages",
            Pages::new(dialogs, "/login?site=1", identify).name("A <b>Bank").router().unwrap(),
        ))
    }

    pub(crate) async fn send(&self, request: request::Builder, record: &str, body: String) -> Page {
        let response = self
            .0
            .clone()
            .oneshot(request.uri(format!("/pages/{record}")).body(Body::from(body)).unwrap())
            .await
            .unwrap();
        let (head, body) = response.into_parts();
        Page {
            status: head.status.as_u16(),
            headers: head.headers,
            html: String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().into()).unwrap(),
        }
    }

    pub(crate) async fn get(&self, record: &str) -> Page {
        self.send(Request::get("/").header("cookie", "me"), record, String::new()).await
    }

    /// The stream of updates that the script of an open tab reads.
    pub(crate) async fn follow(&self, record: &str) -> BodyDataStream {
        let request = Request::get(format!("/pages/{record}?follow")).header("cookie", "me");
        let response = self.0.clone().oneshot(request.body(Body::empty()).unwrap()).await;
        response.unwrap().into_body().into_data_stream()
    }

    /// Posts, and follows the redirect.
    pub(crate) async fn post(&self, record: &str, body: String) -> Page {
        let request = Request::post("/").header("cookie", "me").header("origin", "https://bank.example");
        let page = self.send(request, record, body).await;
        match page.headers.get("location") {
            Some(location) => self.get(location.to_str().unwrap()).await,
            None => page,
        }
    }

    /// Opens the page, and posts its form with these inputs.
    pub(crate) async fn submit(&self, record: &str, inputs: &str) -> Page {
        self.post(record, self.get(record).await.posting(inputs)).await
    }
}

impl Page {
    pub(crate) fn token(&self) -> &str {
        self.between("name=\"token\" value=\"", "\"")[0]
    }

    /// What its form posts with these inputs: they and its hidden ones.
    pub(crate) fn posting(&self, inputs: &str) -> String {
        let form = self.html.split("</form>").next().unwrap();
        let hidden = form
            .split("<input type=\"hidden\" name=\"")
            .skip(1)
            .map(|input| input.split("\">").next().unwrap().replace("\" value=\"", "="));
        hidden.chain([inputs.to_owned()]).collect::<Vec<_>>().join("&")
    }

    pub(crate) fn heading(&self) -> (u16, &str) {
        (self.status, self.between("<h1>", "</h1>")[0])
    }

    /// What is read between each `start` and `end`, without its markup.
    pub(crate) fn texts(&self, start: &str, end: &str) -> Vec<String> {
        let text = |html: &str| html.split('<').map(|part| part.rsplit('>').next().unwrap()).collect();
        self.between(start, end).into_iter().map(text).collect()
    }

    pub(crate) fn between(&self, start: &str, end: &str) -> Vec<&str> {
        self.html.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
    }
}
