//! The approval page, its guards and its dead ends.

use std::time::Duration;

use axum::http::Request;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use elicit_runtime::Dialogs;
use elicit_runtime::pages::{Pages, PagesError};
use elicit_runtime::protocol::UrlFlaw;
use elicit_runtime::staging::{Fields, Staging, Status};
use sha2::{Digest, Sha256};

use crate::browser::Browser;
use crate::probe::{Health, Probe};
use crate::server::{PAGES, local, me};

async fn stage(staging: &Staging, action: &str, fields: &str) -> String {
    staging.stage_approval(&me(), action, Fields::from_json(fields).unwrap()).await.unwrap().id.to_string()
}

async fn pending() -> (Browser, Staging, String) {
    let (dialogs, staging) = local();
    let record = stage(&staging, "Pay the FIELD", r#"{"to":"FIELD"}"#).await;
    (Browser::new(&dialogs), staging, record)
}

#[both_ways]
async fn a_page_shows_every_field_as_staged_and_labels_only_the_outermost() {
    let (dialogs, staging) = local();
    let fields = r#"{"totalDue": 12.50, "big_id": 123456789012345678901234567890, "to": {"john_smith": true, "tags": ["x", []]}, "memo": "", "note": null, "line2": "7"}"#;
    let page = Browser::new(&dialogs).get(&stage(&staging, "Pay", fields).await).await;
    assert_eq!(
        page.texts("<dt>", "</dt>"),
        ["Total due", "Big ID", "To", "john_smith", "tags", "Memo", "Note", "Line2"]
    );
    assert_eq!(
        page.texts("<span class=\"number\" dir=\"ltr\">", "<"),
        ["12.50", "123456789012345678901234567890"]
    );
    assert_eq!(page.texts("<i>", "<"), ["Yes", "empty list", "empty text", "no value"]);
    assert_eq!(page.texts("<q class=\"text short\">", "</q>"), ["7"]);
}

#[both_ways]
async fn staged_text_stays_text_and_nothing_in_it_is_invisible() {
    let (dialogs, staging) = local();
    let long = "y".repeat(50_000);
    let fields = format!(
        r#"{{"<i onclick=\"a\">": "<script>a</script>", "to": "a\u202eb\u0000\u200b\nc", "long": "{long}"}}"#
    );
    let page = Browser::new(&dialogs).get(&stage(&staging, "<img src=a>\u{2066}", &fields).await).await;
    assert!(
        ["<script>", "<img", "<i on", "<b>", "\u{2066}"].iter().all(|markup| !page.html.contains(markup))
    );
    assert_eq!(page.texts("<dd>", "</dd>")[1..], ["2 linesaU+202EbU+0000U+200Bc", &long]);
}

#[both_ways(start_paused = true)]
async fn the_time_left_counts_down_until_the_link_is_no_longer_open() {
    let (browser, _, record) = pending().await;
    for (seconds, text) in [
        (0, "This link expires in 10 minutes."),
        (540, "This link expires in 1 minute."),
        (45, "This link expires in less than a minute."),
    ] {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        let page = browser.get(&record).await;
        assert_eq!(page.between("aria-label=\"Time left\">", "<"), [text]);
    }
    tokio::time::sleep(Duration::from_secs(15)).await;
    assert_eq!(browser.get(&record).await.heading().1, "This link has expired");
}

#[both_ways]
async fn a_link_with_a_slash_after_it_leads_to_the_link() {
    let (browser, _, record) = pending().await;
    assert_eq!(browser.get(&format!("{record}/")).await.headers["location"], format!("../{record}"));
}

#[both_ways]
async fn every_response_forbids_framing_caching_other_scripts_and_outside_referrers() {
    let (browser, _, record) = pending().await;
    for page in [
        browser.get(&record).await,
        browser.get("unknown").await,
        browser.send(Request::get("/"), &record, String::new()).await,
    ] {
        let header = |name| page.headers[name].to_str().unwrap();
        assert_eq!(
            [header("x-frame-options"), header("cache-control"), header("referrer-policy")],
            ["DENY", "no-store", "same-origin"]
        );
        let policy = header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && policy.contains("frame-ancestors 'none'"));
        let script = page.between("<script type=\"module\">", "</script>").concat();
        let allowed = format!("; script-src 'sha256-{}';", STANDARD.encode(Sha256::digest(script)));
        assert!(page.status == 303 || policy.contains(&allowed), "{policy}");
    }
}

#[both_ways]
async fn a_visitor_who_is_not_signed_in_is_sent_to_log_in_and_back() {
    let (browser, _, record) = pending().await;
    let page = browser.send(Request::get("/").header("host", "other.example"), &record, String::new()).await;
    let expected = format!("/login?site=1&return_to=https%3A%2F%2Fbank.example%2Fmcp%2Fpages%2F{record}");
    assert_eq!((page.status, page.headers["location"].to_str().unwrap()), (303, &*expected));
}

#[both_ways(start_paused = true)]
async fn a_wrong_user_token_origin_or_size_changes_nothing_and_sees_no_field() {
    let (browser, staging, record) = pending().await;
    let token = browser.get(&record).await.token().to_owned();
    let other_token = browser.get(&stage(&staging, "Other", "{}").await).await.token().to_owned();
    let (own, good) = ("https://bank.example", format!("token={token}&decision=approve"));
    let cases = [
        (vec![("cookie", "stranger"), ("origin", own)], good.clone(), 403),
        (vec![("origin", own)], good.clone(), 403),
        (vec![("cookie", "me")], good.clone(), 403),
        (vec![("cookie", "me"), ("origin", "null")], good.clone(), 403),
        (vec![("cookie", "me"), ("origin", "https://bank.example.other.example")], good.clone(), 403),
        (vec![("cookie", "me"), ("origin", own), ("sec-fetch-site", "same-site")], good.clone(), 403),
        (vec![("cookie", "me"), ("origin", own)], "decision=approve".to_owned(), 403),
        (vec![("cookie", "me"), ("origin", own)], format!("token={other_token}&decision=approve"), 403),
        (vec![("cookie", "me"), ("origin", own)], format!("token={token}"), 403),
        (vec![("cookie", "me"), ("origin", own)], format!("{good}&decision=deny"), 403),
        (
            vec![("cookie", "me"), ("origin", own)],
            format!("{good:&<0$}", 60_000) + &"&".repeat(262_145 - 60_000),
            413,
        ),
        (
            vec![("cookie", "me"), ("origin", own)],
            format!("token={token}&decision=deny&reason={:x<1001}", ""),
            413,
        ),
        (vec![("cookie", "me"), ("origin", own)], good.clone() + &"&".repeat(64 << 20), 413),
    ];
    for (headers, body, status) in cases {
        let page = browser
            .send(
                headers
                    .iter()
                    .fold(Request::post("/"), |request, (name, value)| request.header(*name, *value)),
                &record,
                body,
            )
            .await;
        assert!(page.status == status && !page.html.contains("FIELD"), "{headers:?}");
    }
    let foreign = browser.send(Request::get("/").header("cookie", "stranger"), &record, String::new()).await;
    assert!(
        foreign.heading() == (403, "This link is for another account") && !foreign.html.contains("FIELD")
    );
    browser.get(&format!("{record}?{good}")).await;
    assert_eq!(staging.status(&record, &me()).await.unwrap(), Status::Pending);

    let largest = good.clone() + &"&".repeat(262_144 - good.len());
    assert_eq!(browser.post(&record, largest).await.heading(), (200, "Waiting for your assistant"));
    assert_eq!(browser.post(&record, good).await.heading(), (200, "Waiting for your assistant"));
}

#[both_ways(start_paused = true)]
async fn each_dead_end_has_its_own_page() {
    let probe = Probe::new();
    let staging = crate::server::on_tokio_time(probe.builder().sweep_interval(Duration::from_hours(1)));
    let browser = Browser::new(&Dialogs::local_user().staging(staging.clone()).pages_at(PAGES).unwrap());
    let [denied, withdrawn, expired] = [
        stage(&staging, "a", "{}").await,
        stage(&staging, "a", "{}").await,
        stage(&staging, "a", "{}").await,
    ];
    let hosts = staging.stage(&me(), "a", Fields::from_json("{}").unwrap()).await.unwrap().id;

    assert_eq!(browser.submit(&denied, "decision=deny").await.heading(), (200, "Denied"));
    assert_eq!(browser.get(&denied).await.heading(), (200, "Denied"));
    staging.withdraw(&withdrawn, &me()).await.unwrap();
    assert_eq!(browser.get(&withdrawn).await.heading(), (410, "This will not run"));
    for unknown in [hosts.as_str(), &expired[1..], &"A".repeat(43)] {
        assert_eq!(browser.get(unknown).await.heading(), (404, "This link is not known"));
    }
    tokio::time::sleep(Duration::from_mins(10)).await;
    assert_eq!(browser.get(&expired).await.heading(), (410, "This link has expired"));
    probe.set(Health::Down);
    assert_eq!(browser.get(&expired).await.heading(), (503, "Something went wrong on our side"));
}

#[test]
fn addresses_that_cannot_work_are_refused_at_the_start() {
    let pages = |dialogs: &Dialogs, login| Pages::new(dialogs, login, |_| async { None });
    assert_eq!(pages(&Dialogs::local_user(), "/login").router::<()>().unwrap_err(), PagesError::NoAddress);
    assert_eq!(pages(&local().0, "login").router::<()>().unwrap_err(), PagesError::BadAddress("login"));
    assert_eq!(
        pages(&local().0, "/login").logo("/a b.png").router::<()>().unwrap_err(),
        PagesError::BadAddress("logo")
    );
    for (url, flaw) in [
        ("http://bank.example", UrlFlaw::Insecure),
        ("https://bank.example/?a", UrlFlaw::NotABase),
        ("/pages", UrlFlaw::Malformed),
    ] {
        assert_eq!(Dialogs::local_user().pages_at(url).unwrap_err(), flaw);
    }
}
