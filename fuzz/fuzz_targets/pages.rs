//! Any submission and any staged fields give a page whose only markup is ours.
#![no_main]

use axum::http::Request;
use elicit_fuzz::{Ended, EverythingOnAPage, Message, SITE, block_on, call, pages, send};
use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::{Fields, Principal, Staging};
use elicit_runtime::{Ask, Dialogs};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let staging = Staging::memory();
    let dialogs = Dialogs::local_user().staging(staging.clone()).pages_at(SITE).unwrap();
    let pages = pages(&dialogs);
    let handler = async |ask: Ask| ask.page::<EverythingOnAPage>("q", "m").await;
    block_on(async {
        if let Ok(fields) = Fields::from_json(format!("{{{}}}", String::from_utf8_lossy(bytes))) {
            let record = staging.stage_approval(&Principal::local(), "m", fields).await.unwrap().id;
            assert_eq!(send(&pages, Request::get(format!("/{record}")), Vec::new()).await.0, 200);
        }

        let accept = Message { result: serde_json::json!({ "action": "accept" }), ..Message::default() };
        let Ok(Outcome::InputRequired { requests, state }) = call(&dialogs, accept.clone(), handler).await
        else {
            panic!()
        };
        let link = requests[0].1.as_url().unwrap();
        let (_, html) = send(&pages, Request::get(link), Vec::new()).await;
        let token = html.split("name=\"token\" value=\"").nth(1).unwrap().split('"').next().unwrap();
        let body = [format!("token={token}&decision=approve&").as_bytes(), bytes].concat();
        assert!([303, 403].contains(&send(&pages, Request::post(link), body).await.0));
        let (status, html) = send(&pages, Request::get(link), Vec::new()).await;
        assert_eq!(status, 200);
        // What the page takes, the handler takes.
        if html.contains("<h1>Waiting for your assistant") {
            assert!(matches!(
                call(&dialogs, Message { state: Some(state), ..accept }, handler).await,
                Ok(Outcome::Done { output: Ended(true), .. })
            ));
        }
        tokio::task::yield_now().await;
    });
});
