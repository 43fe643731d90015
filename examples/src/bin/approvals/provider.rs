//! Signing in to a third party: OAuth's code flow with PKCE, and a state that Elicit binds to the person.

use axum::extract::{Query, State};
use axum::http::{StatusCode, request::Parts};
use axum::response::Redirect;
use elicit_runtime::{Ask, Dialogs, Halt, staging};
use oauth2::basic::BasicClient;
use oauth2::{
    AccessToken, AuthUrl, AuthorizationCode, ClientId, CsrfToken, EndpointNotSet, EndpointSet,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse, TokenUrl, reqwest,
};
use serde::Deserialize;

use crate::demo_login;

pub(crate) struct Provider {
    client: BasicClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>,
    http: reqwest::Client,
}

impl Provider {
    pub(crate) fn new(address: &str, callback: String) -> anyhow::Result<Self> {
        let client = BasicClient::new(ClientId::new("demo-bank".to_owned()))
            .set_auth_uri(AuthUrl::new(format!("{address}/auth"))?)
            .set_token_uri(TokenUrl::new(format!("{address}/token"))?)
            .set_redirect_uri(RedirectUrl::new(callback)?);
        Ok(Self {
            client,
            http: reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build()?,
        })
    }

    pub(crate) async fn sign_in(&self, ask: &Ask) -> Result<AccessToken, Halt> {
        let verifier: PkceCodeVerifier =
            ask.once("verifier", async { Ok(PkceCodeChallenge::new_random_sha256().1) }).await?;
        let address = |state: &str| {
            let request = self.client.authorize_url(|| CsrfToken::new(state.to_owned()));
            let request = request.set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&verifier));
            request.add_scope(Scope::new("openid".to_owned())).url().0.into()
        };
        let code: AuthorizationCode =
            ask.visit("sign-in", "Connect your accounting service", address).await?;
        let tokens =
            self.client.exchange_code(code).set_pkce_verifier(verifier).request_async(&self.http).await;
        let tokens =
            tokens.map_err(|_| "The provider gave no token for the sign-in, so nothing was connected.")?;
        Ok(tokens.access_token().clone())
    }
}

#[derive(Deserialize)]
pub(crate) struct Callback {
    state: String,
    code: Option<String>,
}

/// Where the provider sends the browser back to.
pub(crate) async fn callback(
    State(dialogs): State<Dialogs>,
    Query(Callback { state, code }): Query<Callback>,
    request: Parts,
) -> Result<Redirect, (StatusCode, &'static str)> {
    const REFUSED: (StatusCode, &str) = (
        StatusCode::FORBIDDEN,
        "This sign-in is another account's, or is no longer open. This visit connected nothing.",
    );
    let person = demo_login::visitor(&request).ok_or(REFUSED)?;
    let page = match code {
        Some(code) => dialogs.finish_visit(&state, &person, &code).await,
        None => dialogs.deny_visit(&state, &person).await,
    };
    match page {
        Ok(page) => Ok(Redirect::to(&page)),
        Err(staging::Error::Unavailable(_)) => {
            Err((StatusCode::SERVICE_UNAVAILABLE, "Something went wrong on our side. Reload this page."))
        }
        Err(_) => Err(REFUSED),
    }
}
