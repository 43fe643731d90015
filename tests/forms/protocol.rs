//! Requests, responses, capabilities and errors.

use std::collections::BTreeMap;

use elicit_runtime::Elicit;
use elicit_runtime::form::Fault;
use elicit_runtime::protocol::Revision::{V2025_06_18, V2025_11_25, V2026_07_28};
use elicit_runtime::protocol::{Mode, Request, RequestError, Response, Revision, UrlFlaw, WireError};
use serde_json::{Value, json};

#[derive(Elicit, Debug, PartialEq)]
struct City {
    city: String,
}

fn form() -> Request<City> {
    Request::form("Where to?", City::form()).unwrap()
}

fn link() -> Request<std::convert::Infallible> {
    Request::url("Open", "https://example.com/a").unwrap().with_id("e1")
}

#[test]
fn a_request_is_bare_and_has_only_what_its_revision_knows() {
    let request = |params| json!({ "method": "elicitation/create", "params": params });
    let schema = crate::schema(&City::form());
    assert_eq!(
        form().to_json(V2025_06_18).unwrap().to_value(),
        request(json!({ "message": "Where to?", "requestedSchema": schema }))
    );
    assert_eq!(
        form().to_json(V2026_07_28).unwrap().to_value(),
        request(json!({ "mode": "form", "message": "Where to?", "requestedSchema": schema }))
    );
    let mut params = json!({ "mode": "url", "message": "Open", "url": "https://example.com/a" });
    assert_eq!(link().to_json(V2026_07_28).unwrap().to_value(), request(params.clone()));
    params["elicitationId"] = "e1".into();
    assert_eq!(link().to_json(V2025_11_25).unwrap().to_value(), request(params));
    assert_eq!(link().to_json(V2025_06_18).unwrap_err(), RequestError::Revision(V2025_06_18));
    assert_eq!(
        Request::url("Open", "https://example.com").unwrap().to_json(V2025_11_25).unwrap_err(),
        RequestError::NoId
    );
}

#[test]
fn a_url_is_https_or_loopback_and_has_no_user_info() {
    let cases = [
        ("HTTPS://example.com:8443/a?b#c", None),
        ("http://localhost:3000", None),
        ("http://127.8.0.1/", None),
        ("http://[::1]:80/", None),
        ("http://localhost.example.com/", Some(UrlFlaw::Insecure)),
        ("http://127.0.0.1.example.com/", Some(UrlFlaw::Insecure)),
        ("http://0.0.0.0/", Some(UrlFlaw::Insecure)),
        ("ftp://example.com/", Some(UrlFlaw::Insecure)),
        ("data:text/html,a", Some(UrlFlaw::Insecure)),
        ("http://localhost@example.com/", Some(UrlFlaw::UserInfo)),
        ("https://@example.com/", Some(UrlFlaw::UserInfo)),
        ("https://example.com\\@other.example/", Some(UrlFlaw::Malformed)),
        ("https:example.com", Some(UrlFlaw::Malformed)),
        ("https:///a", Some(UrlFlaw::Malformed)),
        ("https://example.com:65536", Some(UrlFlaw::Malformed)),
        (" https://example.com", Some(UrlFlaw::Malformed)),
        ("/a", Some(UrlFlaw::Malformed)),
    ];
    for (url, flaw) in cases {
        assert_eq!(Request::url("Open", url).err(), flaw.map(RequestError::Url), "{url}");
    }
    assert!(Request::insecure_url_for_development("Open", "http://dev.example/").is_ok());
    assert!(Request::insecure_url_for_development("Open", "http://u@dev.example/").is_err());
}

#[test]
fn a_malformed_request_is_told_what_is_wrong() {
    let empty = json!({ "type": "object", "properties": {} });
    let cases = [
        (json!({ "requestedSchema": empty }), "`message` is missing"),
        (json!({ "message": "m" }), "`requestedSchema` is missing"),
        (json!({ "message": "m", "mode": "page" }), r#"`mode` must be "form" or "url""#),
        (json!({ "message": "m", "mode": "url" }), "`url` is missing"),
        (
            json!({ "message": "m", "requestedSchema": empty, "url": "https://example.com" }),
            "`url` is not supported here, and is never ignored; remove it",
        ),
    ];
    for (params, message) in cases {
        assert_eq!(
            Request::from_json(&json!({ "method": "elicitation/create", "params": params }))
                .unwrap_err()
                .to_string(),
            message
        );
    }
    assert!(
        Request::from_json(
            &json!({ "method": "roots/list", "params": { "message": "m", "requestedSchema": empty } })
        )
        .is_err()
    );
}

#[test]
fn a_mode_is_supported_only_where_it_was_declared() {
    let cases = [
        (json!({}), false, false),
        (json!(null), false, false),
        (json!({ "elicitation": true }), false, false),
        (json!({ "elicitation": {} }), true, false),
        (json!({ "elicitation": { "form": {} } }), true, false),
        (json!({ "elicitation": { "url": {} } }), false, true),
        (json!({ "elicitation": { "form": false, "url": null } }), false, false),
        (json!({ "elicitation": { "form": {}, "url": {} } }), true, true),
    ];
    for (capabilities, forms, links) in cases {
        assert_eq!(
            (form().supported_by(&capabilities), link().supported_by(&capabilities)),
            (forms, links),
            "{capabilities}"
        );
    }
}

#[test]
fn a_response_is_read_by_its_key_alone() {
    let responses = json!({
        "a": { "action": "accept", "content": { "city": "Oslo" } },
        "b": { "action": "decline" },
        "c": { "action": "cancel" },
        "d": "junk",
    });
    let read = |key| form().response(&responses, key);
    assert_eq!(read("a"), Response::Accepted(City { city: "Oslo".into() }));
    assert_eq!(
        [read("b"), read("c"), read("z")],
        [Response::Declined, Response::Cancelled, Response::Missing]
    );
    assert_eq!(read("d"), Response::Invalid(Fault::NotAnObject.into()));
    assert_eq!(form().response(&None::<BTreeMap<String, Value>>, "a"), Response::Missing);
    assert_eq!(form().response(&json!([]), "a"), Response::Invalid(Fault::NotAnObject.into()));
}

#[test]
fn accepting_a_link_is_consent_and_its_content_must_still_be_flat() {
    assert_eq!(link().read(r#"{"action":"accept","content":{"done":true}}"#), Response::Consented);
    assert_eq!(
        link().read(r#"{"action":"accept","content":{"done":{}}}"#),
        Response::Invalid(Fault::Nested.into())
    );
}

#[test]
fn an_invalid_response_is_one_generic_error_on_the_wire() {
    let Response::Invalid(invalid) = form().read(r#"{"action":"accept"}"#) else { panic!() };
    assert_eq!(
        json!(WireError::from(invalid)),
        json!({ "code": -32602, "message": "Invalid elicitation response" })
    );
}

#[test]
fn each_error_and_notification_exists_only_on_its_revision() {
    let completion =
        json!({ "method": "notifications/elicitation/complete", "params": { "elicitationId": "e1" } });
    for &revision in Revision::ALL {
        assert_eq!(
            link().completion(revision).ok().map(|json| json.to_value()),
            (revision == V2025_11_25).then(|| completion.clone())
        );
        let url_required = WireError::url_required(&[link()], revision).ok();
        assert_eq!(
            url_required
                .map(|error| (error.code, error.data.unwrap()["elicitations"][0]["elicitationId"].clone())),
            (revision == V2025_11_25).then(|| (-32042, json!("e1")))
        );
        let missing = WireError::missing_capability(Mode::Url, revision)
            .ok()
            .map(|error| (error.code, error.data.unwrap()));
        assert_eq!(
            missing,
            (revision == V2026_07_28)
                .then(|| (-32021, json!({ "requiredCapabilities": { "elicitation": { "url": {} } } })))
        );
    }
}

#[test]
fn a_protocol_version_follows_the_newest_revision_before_it() {
    let revisions =
        ["2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28", "2027-05-01", "latest"].map(Revision::of);
    assert_eq!(
        revisions,
        [None, Some(V2025_06_18), Some(V2025_11_25), Some(V2026_07_28), Some(V2026_07_28), None]
    );
}
