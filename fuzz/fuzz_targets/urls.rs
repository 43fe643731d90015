//! A browser reads any link that we admit as we do: HTTPS or loopback, with no user info.
#![no_main]

use elicit_runtime::protocol::Request;
use url::{Host, Url};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for link in [text.to_owned(), format!("http://{text}"), format!("https://{text}")] {
        let (Ok(_), Ok(url)) = (Request::url("m", &link), Url::parse(&link)) else { continue };
        let loopback = match url.host().unwrap() {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(ip) => ip.is_loopback(),
            Host::Ipv6(ip) => ip.is_loopback(),
        };
        assert!(url.scheme() == "https" || url.scheme() == "http" && loopback);
        assert!(url.username().is_empty() && url.password().is_none());
    }
});
