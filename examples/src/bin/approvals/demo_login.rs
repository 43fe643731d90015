//! A DEMO login: it believes whoever names a user. Put your OAuth and your sessions in its place.

use axum::extract::{Query, State};
use axum::http::header::{AUTHORIZATION, COOKIE, SET_COOKIE};
use axum::http::{StatusCode, request::Parts};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Form, Router};
use elicit_runtime::staging::Principal;
use serde::Deserialize;

pub(crate) fn principal(user: &str) -> Option<Principal> {
    user.chars()
        .all(|letter| letter.is_ascii_alphanumeric())
        .then(|| Some(Principal::new("demo-login", "", user).ok()?.named(user)))?
}

/// Who calls over MCP. A real server verifies the token, and uses its issuer and subject.
pub(crate) fn caller(request: &Parts) -> Option<Principal> {
    principal(request.headers.get(AUTHORIZATION)?.to_str().ok()?.strip_prefix("Bearer ")?)
}

/// Who is at the browser. A real server looks the session up.
pub(crate) fn visitor(request: &Parts) -> Option<Principal> {
    principal(
        request
            .headers
            .get(COOKIE)?
            .to_str()
            .ok()?
            .split("; ")
            .find_map(|cookie| cookie.strip_prefix("demo_user="))?,
    )
}

pub(crate) fn router(pages_at: String) -> Router {
    Router::new().route("/login", get(show).post(submit)).with_state(pages_at)
}

#[derive(Deserialize)]
struct Link {
    #[serde(default)]
    return_to: String,
}

#[derive(Deserialize)]
struct Login {
    #[serde(default)]
    user: String,
    sign_out: Option<String>,
}

async fn show(request: Parts) -> Html<String> {
    page(&request, "")
}

fn page(request: &Parts, error: &'static str) -> Html<String> {
    let sign_out = if visitor(request).is_some() { "" } else { "hidden" };
    Html(include_str!("login.html").replace("{error}", error).replace("{sign_out}", sign_out))
}

async fn submit(
    State(pages_at): State<String>,
    Query(link): Query<Link>,
    request: Parts,
    Form(login): Form<Login>,
) -> Response {
    if login.sign_out.is_some() {
        // The same address still has the link to come back to.
        return ([(SET_COOKIE, "demo_user=; Path=/; Max-Age=0")], Redirect::to(&request.uri.to_string()))
            .into_response();
    }
    let user = login.user.trim();
    let refuse = |error| (StatusCode::BAD_REQUEST, page(&request, error)).into_response();
    if principal(user).is_none() {
        return refuse("A user name has only letters and digits.");
    }
    // A login that returns to any address lends your name to phishing.
    if !link.return_to.starts_with(&format!("{}/", pages_at.trim_end_matches('/'))) {
        return refuse("Open a link from your assistant first, and sign in from there.");
    }
    let cookie = format!("demo_user={user}; Path=/; HttpOnly; SameSite=Lax");
    ([(SET_COOKIE, cookie)], Redirect::to(&link.return_to)).into_response()
}
