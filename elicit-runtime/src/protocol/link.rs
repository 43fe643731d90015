//! Which URLs a person may be sent to.

use std::net::IpAddr;

use crate::form::Uri;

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

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
