//! A DEMO login: it believes whoever names a user. Put your OAuth and your sessions in its place.

use axum::extract::{Query, State};
use axum::http::header::{AUTHORIZATION, COOKIE, SET_COOKIE};
use axum::http::{StatusCode, request::Parts};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Form, Router};
use elicit_runtime::staging::Principal;
use serde::Deserialize;

fn principal(user: &str) -> Option<Principal> {
    user.chars()
        .all(|letter| letter.is_ascii_alphanumeric())
        .then(|| Principal::new("demo-login", "", user).ok())?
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
    Router::new().route("/login", get(Html(include_str!("login.html"))).post(sign_in)).with_state(pages_at)
}

#[derive(Deserialize)]
struct Link {
    return_to: String,
}

#[derive(Deserialize)]
struct Login {
    user: String,
}

async fn sign_in(
    State(pages_at): State<String>,
    Query(link): Query<Link>,
    Form(login): Form<Login>,
) -> Response {
    let user = login.user.trim();
    // A login that returns to any address lends your name to phishing.
    if principal(user).is_none()
        || !link.return_to.starts_with(&format!("{}/", pages_at.trim_end_matches('/')))
    {
        return (
            StatusCode::BAD_REQUEST,
            "Open a link from your assistant, and give a user name of letters and digits.",
        )
            .into_response();
    }
    (
        [(SET_COOKIE, format!("demo_user={user}; Path=/; HttpOnly; SameSite=Lax"))],
        Redirect::to(&link.return_to),
    )
        .into_response()
}
