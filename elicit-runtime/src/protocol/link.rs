//! Which URLs a person may be sent to.

use std::net::IpAddr;

use crate::form::rules::Uri;

/// Why a URL was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UrlFlaw {
    /// It is relative, has no host, or holds characters that a URL cannot.
    #[error(
        "`url` must be absolute, with a host and a valid port; percent-encode spaces and non-ASCII letters"
    )]
    Malformed,
    /// It is neither HTTPS nor HTTP on loopback.
    #[error("`url` must be HTTPS, or HTTP on loopback")]
    Insecure,
    /// It holds a user name or a password.
    #[error("`url` must hold no user name or password")]
    UserInfo,
    /// It is the address of the pages, and has a query or a fragment.
    #[error("the address of the pages must have no query or fragment")]
    NotABase,
}

pub(crate) fn check(url: &str, any_http: bool) -> Result<(), UrlFlaw> {
    let uri = Uri::parse(url.as_bytes()).ok_or(UrlFlaw::Malformed)?;
    let (host, port) = (String::from_utf8_lossy(uri.host), String::from_utf8_lossy(uri.port));
    let http = uri.scheme.eq_ignore_ascii_case(b"http");
    if !http && !uri.scheme.eq_ignore_ascii_case(b"https") {
        Err(UrlFlaw::Insecure)
    } else if host.is_empty() || !port.is_empty() && port.parse::<u16>().is_err() {
        Err(UrlFlaw::Malformed)
    } else if uri.has_user_info {
        Err(UrlFlaw::UserInfo)
    } else if http && !any_http && !is_loopback(&host) {
        Err(UrlFlaw::Insecure)
    } else {
        Ok(())
    }
}

/// The origin of an absolute URL, as a browser writes it.
#[cfg(feature = "pages")]
pub(crate) fn origin(url: &str) -> Option<String> {
    let uri = Uri::parse(url.as_bytes()).filter(|uri| !uri.host.is_empty())?;
    let [scheme, host, port] =
        [uri.scheme, uri.host, uri.port].map(|part| String::from_utf8_lossy(part).to_lowercase());
    Some(match (&*scheme, port.parse::<u16>()) {
        ("https", Ok(443)) | ("http", Ok(80)) | (_, Err(_)) => format!("{scheme}://{host}"),
        (_, Ok(port)) => format!("{scheme}://{host}:{port}"),
    })
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
